"""Constraint solving: lowering passes, and the solvers that read what they leave.

    Problem ─ lowering ─▶ ConstraintSystem ─┬─ flatten ─▶ FlatModel ─▶ backtracking, cpsat, mip
                                            └────────────────────────▶ local, python_constraint

A system is still expressions, which the solvers of the lower row evaluate themselves. `adapter` runs an
outside library in a child process, and `auto` chooses among `backtracking`, `cpsat` and the `specialists`.
`routing` reads the Problem itself, since lowering an arc at a time would take longer than PyVRP does.
"""
