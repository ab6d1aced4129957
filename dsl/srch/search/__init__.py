"""State-space search. Each layer uses only those below it:

solving, exploration   the entry points
auto, counting         runs of several searches
attempt                starts searches, and records what they find and prove in an outcome
subtrees, graph        iterative deepening on many workers; passes over a listed graph
driver                 runs one searcher within the budget
searchers/             the algorithms, in the subset of Python that `srch.native` compiles
heuristics/            their estimates
records/               their frontiers, reached sets and traces
compiled/              the code that is generated for one problem
"""
