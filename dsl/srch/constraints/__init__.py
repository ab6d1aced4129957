"""Constraint solving: lowering passes that end in a flat model, and one small adapter for each solver.

    Problem ─ lowering ─▶ flat.Model ─ adapter ─▶ solver

`lowering.lower` runs the passes; each of its modules says what its pass takes and what it guarantees.
"""
