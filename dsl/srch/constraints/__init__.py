"""Constraint solving: lowering passes, and the solvers that read what they leave.

    Problem ─ lowering ─▶ ConstraintSystem ─┬─ flatten ─▶ FlatModel ─▶ backtracking, cpsat
                                            └────────────────────────▶ local, python_constraint

A system is still expressions, which the solvers of the lower row evaluate themselves. `adapter` runs an
outside library in a child process, and `auto` chooses between `backtracking` and `cpsat`.
"""
