"""A planning problem as functions on packed states, generated in the subset that `srch.native` runs."""
