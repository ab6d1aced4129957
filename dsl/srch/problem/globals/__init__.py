"""The global conditions, one to a module.

A module has a subclass of `expr.Global`, which says what such a class must and may define, and a function
that builds it. With an entry in `ground.functions.FUNCTIONS`, that is enough for every solver to take it.
A solver that has a better method than the decomposition lists the class in its own `FORMS`.
"""
