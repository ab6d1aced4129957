"""Readers of published formats, one a module. Each takes a `Text` and gives plain Python values."""
