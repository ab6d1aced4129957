"""What is known of a plan's objective without searching.

`ceilings` bounds the value that can still be reached from a state, and `dominance` finds the variables of
which more, or less, is never worse.
"""
