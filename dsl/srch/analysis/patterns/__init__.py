"""Pattern databases: estimates that never overestimate, derived from a Problem alone.

`cases` splits the operators; `factors` and `tokens` make small automata of them; `selection` groups these
into patterns and shares out the costs; `tables` and `regression` find the distances; `estimates` reads them.
"""
