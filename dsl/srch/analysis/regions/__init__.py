"""Reasoning about sets of states: a `region` is one, and the other modules prove bounds within one."""
