"""Saturated cost partitioning over many small abstractions (Seipp, Keller and Helmert, 2020).

    labels        the factored system, as arrays
    mutexes       pairs of facts that are in no plan, which make every abstraction tighter
    store         abstractions of any kind, each of which offers distances and saturated costs
    projections   abstractions that follow a few factors, and the patterns worth trying
    cartesian     abstractions that are refined wherever their plans fail
    partitioning  chooses abstractions, and shares the costs among them in an order that suits a state
    online        the heuristic: the greatest of several such sums, which grow in number as a search goes on

All the long loops keep to the subset of `srch.native` and read only arrays, so one piece of machine code
serves every model. Their effort is counted in *ticks*, each about one visit to one element.
"""
