"""What a caller gets back, in the model's own terms and as plain data.

`replay` turns a solver's outcome into a `result`, which holds `answers`, `traces` and an `explanation`.
`report` is what a check finds.
"""
