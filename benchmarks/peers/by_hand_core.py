"""The roster with a course, written by hand for CP-SAT with an assumption for each case. It prints a core."""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from ortools.sat.python import cp_model


def table(name):
    with Path(sys.argv[1], name).open(newline="") as file:
        return {row[0]: row[1:] for row in list(csv.reader(file))[1:]}


staff, shifts, days = table("staff.csv"), table("shifts.csv"), range(1, 29)
model = cp_model.CpModel()
case = defaultdict(lambda: model.new_bool_var(""))
x = {(p, d, s): model.new_bool_var("") for p in staff for d in days for s in [*shifts, "-"]}

for p, (_, hours, _, nights) in staff.items():
    for d in days:
        model.add_exactly_one(x[p, d, s] for s in [*shifts, "-"])
        for a, b in ("LE", "NE", "NL") if d < 28 else ():
            model.add_bool_or(~x[p, d, a], ~x[p, d + 1, b], ~case["rest", p, d, a, b])
        if d <= 23:
            model.add_bool_or(x[p, e, "-"] for e in range(d, d + 6)).only_enforce_if(case["five", p, d])
        if d <= 25:
            model.add_bool_or(~x[p, e, "N"] for e in range(d, d + 4)).only_enforce_if(case["nights", p, d])
        if 1 < d < 28:
            model.add_bool_or(x[p, d, "-"], ~x[p, d - 1, "-"], ~x[p, d + 1, "-"], ~case["lone", p, d])
    worked, most = sum(~x[p, d, "-"] for d in days), int(hours) // 8
    model.add_linear_constraint(worked, most - 4, most).only_enforce_if(case["hours", p])
    if nights:
        model.add(sum(x[p, d, "N"] for d in days) <= int(nights)).only_enforce_if(case["max_nights", p])
for d in days:
    for s, row in shifts.items():
        needed = int(row[3 if (d - 1) % 7 >= 5 else 2])
        model.add(sum(x[p, d, s] for p in staff) >= needed).only_enforce_if(case["cover", d, s])
        for skill in "senior", "icu":
            able = [x[p, d, s] for p in staff if skill in staff[p][0]]
            model.add_bool_or(able).only_enforce_if(case[skill, d, s])
for p in "P01", "P04", "P07", "P10", "P13", "P16", "P19":
    model.add_implication(case["course", p], x[p, 10, "-"])

model.add_assumptions(case.values())
solver = cp_model.CpSolver()
print(solver.status_name(solver.solve(model)))
core = set(solver.sufficient_assumptions_for_infeasibility())
print([name for name, literal in case.items() if literal.index in core])
