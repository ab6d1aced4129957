"""Constraint solving: lowering passes that end in a flat model, and one small adapter for each solver.

    Problem ─ narrow ─ arithmetic ─ flatten ─ channel ─▶ flat.Model ─ adapter ─▶ solver

`lower` runs the passes; each module says what its pass takes and what it guarantees.
"""
