"""The models of benchmarks/models/operations, each written by hand for the library that suits it.

Usage: by_hand_operations.py MODEL SECONDS SEED [FILE]. It prints the cost, and a bound if it has one.
"""

import csv
import math
import sys
from itertools import combinations
from pathlib import Path

name, seconds, seed = sys.argv[1], float(sys.argv[2]), int(sys.argv[3])


def table(file):
    with (Path(__file__).parent.parent / "models" / "operations" / file).open(newline="") as rows:
        return list(csv.DictReader(rows))


def tenths(text):
    return round(float(text) * 10)


def distance(a, b, x="X", y="Y"):
    return math.isqrt((tenths(a[x]) - tenths(b[x])) ** 2 + (tenths(a[y]) - tenths(b[y])) ** 2)


def vrp():
    from pyvrp import Model
    from pyvrp.stop import MaxRuntime

    def minutes(time):
        return int(time[:2]) * 60 + int(time[3:])

    rows, model = table("customers.csv"), Model()
    places = [model.add_location(tenths(row["X km"]), tenths(row["Y km"])) for row in rows]
    hours = [{"tw_early": minutes(row["Open"]), "tw_late": minutes(row["Close"])} for row in rows]
    model.add_depot(places[0])
    model.add_vehicle_type(5, capacity=1000, **hours[0])
    for place, row, own in list(zip(places, rows, hours, strict=True))[1:]:
        model.add_client(place, delivery=int(row["Kg"]), service_duration=int(row["Service min"]), **own)
    for tail, a in zip(places, rows, strict=True):
        for head, b in zip(places, rows, strict=True):
            length = distance(a, b, "X km", "Y km")
            model.add_edge(tail, head, length, (length * 3 + 19) // 20)
    print("cost", model.solve(MaxRuntime(seconds), seed, display=False).cost())


def cvrp():
    import pyvrp
    from pyvrp.stop import MaxRuntime

    print("cost", pyvrp.solve(pyvrp.read(sys.argv[4], "round"), MaxRuntime(seconds), seed, False).cost())


def facility():
    from ortools.linear_solver import pywraplp

    sites, shops, model = table("sites.csv"), table("shops.csv"), pywraplp.Solver.CreateSolver("SCIP")
    opened = [model.BoolVar("") for _ in sites]
    serves = [[model.BoolVar("") for _ in sites] for _ in shops]
    costs = [
        float(site["Fixed cost"][1:].replace(",", "")) * x for site, x in zip(sites, opened, strict=True)
    ]
    for shop, row in zip(shops, serves, strict=True):
        model.Add(sum(row) == 1)
        for site, x, is_open in zip(sites, row, opened, strict=True):
            model.Add(x <= is_open)
            costs.append(37e-4 * tenths(shop["Tonnes"]) * distance(shop, site) * x)
    for at, site in enumerate(sites):
        load = sum(tenths(shop["Tonnes"]) * row[at] for shop, row in zip(shops, serves, strict=True))
        model.Add(load <= tenths(site["Capacity"]) * opened[at])
    model.Minimize(sum(costs))
    model.SetTimeLimit(round(1000 * seconds))
    model.SetSolverSpecificParametersAsString(f"randomization/randomseedshift = {seed}")
    model.Solve()
    print(f"cost {model.Objective().Value():.4f} bound {model.Objective().BestBound():.4f}")


def fjsp(model):
    steps, setups = table("ops.csv"), {row["From"]: row for row in table("setups.csv")}
    starts, ends, runs_on, intervals = [], [], [], {}
    for step in steps:
        lengths = {machine: int(text) for machine, text in step.items() if machine[0] == "M" and text}
        start, end = model.new_int_var(0, 1500, ""), model.new_int_var(0, 1500, "")
        length = model.new_int_var_from_domain(cp_model.Domain.from_values(list(lengths.values())), "")
        model.new_interval_var(start, length, end, "")
        chosen = {machine: model.new_bool_var("") for machine in lengths}
        for machine, literal in chosen.items():
            interval = model.new_optional_fixed_size_interval_var(start, lengths[machine], literal, "")
            intervals.setdefault(machine, []).append(interval)
        model.add(length == sum(lengths[machine] * literal for machine, literal in chosen.items()))
        model.add_exactly_one(chosen.values())
        if int(step["Step"]) > 1:
            model.add(ends[-1] <= start)
        starts.append(start)
        ends.append(end)
        runs_on.append(chosen)
    for each in intervals.values():
        model.add_no_overlap(each)
    for a, b in combinations(range(len(steps)), 2):
        own, other = steps[a]["Family"], steps[b]["Family"]
        shared = [machine for machine in runs_on[a] if machine in runs_on[b]]
        if shared and own != other:
            is_before = model.new_bool_var("")
            for machine in shared:
                both = runs_on[a][machine], runs_on[b][machine]
                model.add(ends[a] + int(setups[own][other]) <= starts[b]).only_enforce_if(is_before, *both)
                model.add(ends[b] + int(setups[other][own]) <= starts[a]).only_enforce_if(~is_before, *both)
    makespan = model.new_int_var(0, 1500, "")
    model.add_max_equality(makespan, ends)
    model.minimize(makespan)


def rcpsp(model):
    tasks, makespan = table("tasks.csv"), model.new_int_var(0, 400, "")
    days = {task["Task"]: int(task["Days"]) for task in tasks}
    starts = {task: model.new_int_var(0, 400 - length, "") for task, length in days.items()}
    intervals = [model.new_fixed_size_interval_var(starts[task], length, "") for task, length in days.items()]
    for task in tasks:
        model.add(makespan >= starts[task["Task"]] + days[task["Task"]])
        for earlier in filter(None, task["After"].split(";")):
            model.add(starts[earlier] + days[earlier] <= starts[task["Task"]])
    for crew, size in {"Fitters": 14, "Welders": 14, "Cranes": 12, "Electricians": 14}.items():
        model.add_cumulative(intervals, [int(task[crew] or 0) for task in tasks], size)
    model.minimize(makespan)


def binpack(model):
    weights = [int(item["Kg"]) for item in table("items.csv")]
    used = [model.new_bool_var("") for _ in range(60)]
    holds = [[model.new_bool_var("") for _ in used] for _ in weights]
    for row in holds:
        model.add_exactly_one(row)
    for at, is_used in enumerate(used):
        model.add(sum(weight * row[at] for weight, row in zip(weights, holds, strict=True)) <= 150 * is_used)
        if at:
            model.add_implication(is_used, used[at - 1])
    model.minimize(sum(used))


if name in ("vrp", "cvrp", "facility"):
    globals()[name]()
else:
    from ortools.sat.python import cp_model

    globals()[name](model := cp_model.CpModel())
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.random_seed = seconds, seed
    solver.solve(model)
    print(f"cost {solver.objective_value:g} bound {solver.best_objective_bound:g}")
