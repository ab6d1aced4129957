"""What can be known of a problem without searching it. An analysis may give up, but never errs.

consistency   proves a declared heuristic
unsolvable    proves that there is no plan
obstacles     counting arguments against a global constraint
patterns/     derives pattern databases
strips/       derives the delete relaxation
invariants/   facts about every reachable state, on which the first two rest
regions/      reasoning about sets of states, on which those rest in turn
"""
