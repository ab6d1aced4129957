"""Pattern databases: estimates that never overestimate, derived from a Problem alone.

`factors` and `tokens` make small automata of the finite-domain task; `selection` groups these into patterns
and partitions the costs; `tables` and `regression` find the distances; `estimates` reads them.
"""
