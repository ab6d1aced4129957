"""`srch check`: the size of a model, its faults, and whether its heuristics can be trusted."""
