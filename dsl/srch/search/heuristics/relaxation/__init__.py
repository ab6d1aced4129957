"""Heuristics of the delete relaxation: h-max, LM-cut and FF."""
