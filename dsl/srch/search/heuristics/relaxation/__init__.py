"""Heuristics of the delete relaxation (h-max, LM-cut and FF), and the kernels that suit their high cost."""
