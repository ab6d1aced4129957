"""Whole-process benchmarks against peers; docs/benchmarks.md gives the method."""
