"""The solvers of games. Each layer uses only those below it:

entry                  runs one named solver, and follows its line of best play
auto                   shares the effort among a proof, deepening and a listing of the states
tracing                the game tree, as a solver saw it
table                  alpha-beta with a transposition table and learnt move ordering
minimax, retrograde, mcts
                       the textbook's algorithms, in the subset of Python that `srch.native` compiles
engine, path, components
                       what they build on: pacing, the current line of play, and the cycles of a graph
numbers                exact expectations in integers
compiled, watches      the code that is generated for one game
"""
