"""Pattern databases: estimates that never overestimate, derived from a Problem alone.

`factors`, `variables` and `tokens` make small automata of the finite-domain task; `selection` groups these
into patterns; `tables` shares the costs among them, by the distances and saturated costs that `regression`
finds; `estimates` reads the tables. They are too large to keep their arcs, unlike the abstractions of
`search/heuristics/abstractions/`, which are made from the same automata.
"""
