"""A closed knight's tour of an N x N board, with CP-SAT's circuit constraint.

Usage: python knights_cpsat.py N SEED
"""

import sys

from ortools.sat.python import cp_model

JUMPS = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if abs(r * c) == 2]

n, seed = map(int, sys.argv[1:])
model = cp_model.CpModel()
arcs = [
    (r * n + c, (r + dr) * n + c + dc, model.new_bool_var(""))
    for r in range(n)
    for c in range(n)
    for dr, dc in JUMPS
    if 0 <= r + dr < n and 0 <= c + dc < n
]
model.add_circuit(arcs)

solver = cp_model.CpSolver()
solver.parameters.random_seed = seed
status = solver.solve(model)
if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
    sys.exit(solver.status_name(status))

successor = {a: b for a, b, used in arcs if solver.value(used)}
tour = [0]
while successor[tour[-1]] != 0:
    tour.append(successor[tour[-1]])
print(f"tour of {len(tour)} squares")
