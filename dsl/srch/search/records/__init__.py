"""What searchers are made of. These records hide how states are packed and fetched.

    nodes      the states reached, numbered, with a hash table
    space      a node's goal test and successors
    reached    the rules by which a path to a state replaces the one known
    frontiers  a queue and a priority queue, on `buckets` and `heap`
    ties       the orders that `--ties` asks for
    stack      the same parts for iterative deepening, which keeps only one `path`
    pruning    the automaton by which it skips redundant sequences of steps
    observer   writes a trace of what the others do

Methods marked `@inline`, generators, and all that those call keep to the subset of `srch.native`.
"""
