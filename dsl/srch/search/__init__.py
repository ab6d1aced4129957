"""State-space search. Each layer uses only those below it:

auto, exploration      the schedule of `auto`; the figures of a whole state space
rewards                `auto` for the objective of a plan
lanes                  a schedule on several threads
entry, scheduler       run one named search; share the effort among those of a `schedule`, by `prices`
leadership, turns      the scheduler's parts: which search leads the proof, and one search's turn
roster                 where a schedule stands
counting               counts and lists the cheapest plans
running                starts one search, and records what it finds and proves
solver_run             what the searches of one run share, and their outcome
subtrees, graph        iterative deepening on many workers; passes over a listed graph
driver                 runs one searcher within the budget
searchers/             the algorithms, in the subset of Python that `srch.native` compiles
heuristics/            their estimates
records/               their frontiers, reached sets and traces
reductions/            symmetry and stubborn sets
compiled/              the code that is generated for one problem
"""
