"""CP-SAT models written by hand, as its documentation would have them, with default parameters.

Usage: python by_hand_cpsat.py sudoku|colouring|job_shop|salesman FILE SEED [PUZZLE_NUMBER]
"""

import math
import sys
from collections import Counter
from itertools import pairwise, permutations, product
from pathlib import Path

from ortools.sat.python import cp_model


def sudoku(model, text, number):
    marks = text.split()[int(number) - 1]
    digit = {(r, c): model.new_int_var(1, 9, "") for r, c in product(range(9), repeat=2)}
    for (r, c), var in digit.items():
        if marks[9 * r + c] != ".":
            model.add(var == int(marks[9 * r + c]))
    for k in range(9):
        model.add_all_different(digit[k, c] for c in range(9))
        model.add_all_different(digit[r, k] for r in range(9))
        model.add_all_different(var for (r, c), var in digit.items() if r // 3 * 3 + c // 3 == k)


def colouring(model, text):
    edges = sorted({tuple(sorted(line.split()[1:])) for line in text.splitlines() if line.startswith("e")})
    degree = Counter(node for edge in edges for node in edge)
    most = max(degree.values()) + 1
    colour = {node: model.new_int_var(1, most, "") for node in degree}
    for a, b in edges:
        model.add(colour[a] != colour[b])
    used = model.new_int_var(1, most, "")
    model.add_max_equality(used, list(colour.values()))
    model.minimize(used)


def job_shop(model, text):
    rows = [list(map(int, line.split())) for line in text.splitlines() if line.strip() and line[0] != "#"][1:]
    horizon = sum(sum(row[1::2]) for row in rows)
    on_machine, ends = {}, []
    for row in rows:
        tasks = []
        for machine, duration in zip(row[::2], row[1::2], strict=True):
            tasks.append(model.new_fixed_size_interval_var(model.new_int_var(0, horizon, ""), duration, ""))
            on_machine.setdefault(machine, []).append(tasks[-1])
        for before, after in pairwise(tasks):
            model.add(before.end_expr() <= after.start_expr())
        ends.append(tasks[-1].end_expr())
    for tasks in on_machine.values():
        model.add_no_overlap(tasks)
    makespan = model.new_int_var(0, horizon, "")
    model.add_max_equality(makespan, ends)
    model.minimize(makespan)


def salesman(model, text):
    """Points in the plane only."""
    rows = [line.split() for line in text.partition("NODE_COORD_SECTION")[2].splitlines()]
    points = [(float(row[1]), float(row[2])) for row in rows if len(row) == 3]
    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(len(points)), 2)]
    model.add_circuit(arcs)
    model.minimize(sum(int(math.dist(points[a], points[b]) + 0.5) * used for a, b, used in arcs))


kind, file, seed, *rest = sys.argv[1:]
model, solver = cp_model.CpModel(), cp_model.CpSolver()
globals()[kind](model, Path(file).read_text(), *rest)
solver.parameters.random_seed = int(seed)
print(solver.status_name(solver.solve(model)), round(solver.objective_value))
