"""How large a model may be. Each limit lies well above real use; docs/large-jobs.md has the main ones."""

COLLECTION = 10_000_000  # elements listed in one collection, or characters in one string
VALUE_DEPTH = 100  # collections within collections
DEEP = 8  # levels, past which a collection may hold only
DEEP_COLLECTION = 100_000
VARIABLES = 1_000_000
OPERATORS = 2_000_000  # ground operators kept
COMBINATIONS = 50_000_000  # values of one operator's parameters, or of one array's indexes, tried
STEPS = 100_000_000  # loop rounds, calls and elements made, in grounding one model
EXPANSION = 1_000_000  # calls that one `def` or `let` unfolds into; a loop counts as two rounds
RECURSION = 2_000  # calls of a `def` within calls of itself
