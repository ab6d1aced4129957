"""Reasoning about sets of states: a `region` is one, `cases` are steps from one, and `prover` bounds them."""
