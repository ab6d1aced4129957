"""One module for each benchmark. Its `rows(bench)` yields the comparisons."""
