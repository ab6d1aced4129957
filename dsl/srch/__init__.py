"""Describe a problem in a few lines; solve it by search or by constraint solvers."""
