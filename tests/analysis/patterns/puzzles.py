"""Puzzles in several encodings, and the true distances of any small problem."""

from pathlib import Path
from random import Random

from random_models.state_space import distances
from srch.errors import ModelError
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states

ROOT = Path(__file__).parents[3]

_BOARD = """
param start = [[0, 5, 4], [3, 2, 1]]
param target = [[1, 2, 3], [4, 5, 0]]
const first = grid(start)
const last = grid(target)
const Cell = keys(first)
const Tile = 1..len(Cell) - 1
const Step = {(0, 1), (1, 0), (0, -1), (-1, 0)}
def home(t) = the(p for p in Cell if first[p] == t)
"""
_CELLS = _BOARD + "state tile[p: Cell]: 0..len(Tile) = first[p]\ngoal tile[p] == last[p] for p in Cell\n"
_PLACES = _BOARD + "state at[t: Tile]: Cell = home(t)\ngoal at[last[p]] == p for p in Cell if last[p] != 0\n"

SLIDING = {
    "cells and a blank": _CELLS
    + """state blank: Cell = home(0)
    operator slide(d: Step) pre blank + d in Cell
        effect tile[blank] := tile[blank + d], tile[blank + d] := 0, blank := blank + d""",
    "cells, a row and a column": _CELLS
    + """state r: indices(start) = home(0)[0]
    state c: indices(start[0]) = home(0)[1]
    operator slide(d: Step) pre (r, c) + d in Cell
        effect tile[r, c] := tile[(r, c) + d], tile[(r, c) + d] := 0, r += d[0], c += d[1]""",
    "cells alone": _CELLS
    + """operator slide(p: Cell, q: {p + d for d in Step} & Cell) pre tile[q] == 0
        effect tile[q] := tile[p], tile[p] := tile[q]""",
    "places and a blank": _PLACES
    + """state gap: Cell = home(0)
    operator slide(t: Tile, d: Step) pre at[t] + d == gap effect at[t] := gap, gap := at[t]""",
    "places by conditional effects": _PLACES
    + """state gap: Cell = home(0)
    operator slide(d: Step) pre gap + d in Cell effect gap := gap + d
        effect at[t] := gap for t in Tile when at[t] == gap + d""",
    "places alone": _PLACES
    + """operator slide(t: Tile, d: Step) pre at[t] + d in Cell
        pre at[u] != at[t] + d for u in Tile effect at[t] := at[t] + d""",
    "places and a constraint": _PLACES
    + """constraint alldifferent(at)
    operator slide(t: Tile, d: Step) pre at[t] + d in Cell effect at[t] := at[t] + d""",
}

_STACK = "param start = [3, 6, 1, 5, 2, 4]\nconst n = len(start)\n"
_SIZES = _STACK + "state size[p: 1..n]: 1..n = start[p - 1]\n"
_FLIP = "operator flip(k: 2..n) effect size[p] := size[k + 1 - p] for p in 1..k\n"

PANCAKES = {
    "sizes": _SIZES + _FLIP + "goal size[p] == p for p in 1..n",
    "sizes in order": _SIZES + _FLIP + "goal increasing(size)",
    "places": _STACK
    + """state at[s: 1..n]: 1..n = the(p for p in 1..n if start[p - 1] == s)
    operator flip(k: 2..n) effect at[s] := k + 1 - at[s] for s in 1..n when at[s] <= k
    goal at[s] == s for s in 1..n""",
    "a spatula": _SIZES
    + """state k: 2..n = 2
    operator aim(to: 2..n) effect k := to cost 0
    operator flip effect size[p] := size[k + 1 - p] for p in 1..n when p <= k
    goal size[p] == p for p in 1..n""",
}


def random_puzzle(seed):
    """Values, some alike, that steps permute. Now and then a step breaks what the others keep."""
    rng = Random(seed)
    n = rng.randint(3, 5)
    values = rng.choice([list(range(n)), list(range(n)), [rng.randrange(3) for _ in range(n)]])
    rng.shuffle(values)
    hole = values.index(0) if 0 in values and rng.random() < 0.8 else 0
    lines = [f"state x[i: 0..{n - 1}]: 0..{n - 1} = {values}[i]"]
    lines.append(f"state hole: 0..{n - 1}" + (f" = {hole}" if rng.random() < 0.9 else ""))
    for at in range(rng.randint(2, 4)):
        a, b, c = cycle = rng.sample(range(n), 3)
        to = f"(hole + {rng.randint(1, n - 1)}) % {n}"
        steps = [
            f"effect x[{a}] := x[{b}], x[{b}] := x[{c}], x[{c}] := x[{a}]",
            f"effect x[{a}] := x[{b}], x[{b}] := x[{a}]",
            f"pre x[{a}] != {c} effect x[{a}] := x[{b}], x[{b}] := x[{a}]",
            f"pre x[{a}] == {c} effect x[{a}] := x[{b}], x[{b}] := {c}",
            f"effect x[hole] := x[{to}], x[{to}] := 0, hole := {to}",
            f"pre hole in {set(cycle)} effect x[hole] := x[{to}], x[{to}] := 0, hole := {to}",
            f"effect x[{a}] := x[{b}], x[{b}] := x[{a}] when hole != {c}",
            f"pre x[{a}] < x[{b}] effect x[{a}] := x[{b}], x[{b}] := x[{a}]",
            f"effect x[{a}] := x[{b}]",
        ]
        (step,) = (
            rng.choices(steps[4:6]) if seed % 3 == 0 else rng.choices(steps, [4, 4, 3, 3, 1, 1, 2, 1, 1])
        )
        cost = rng.choice(["1", "1", "1", "0", "3", "2.5", "1000.01", "1 + hole", f"x[{a}]"])
        lines.append(f"operator op{at} {step} cost {cost}")
    wanted = rng.sample(values, n)
    goals = [f"x[{i}] == {wanted[i]}" for i in rng.sample(range(n), rng.randint(1, n))]
    return "\n".join([*lines, "goal " + rng.choice([" and ".join(goals)] * 4 + ["increasing(x)"])])


def true_distances(problem):
    """The cost of the cheapest plan from each reachable state, or None. No plan passes through a fault."""
    evaluator = Evaluator(problem)

    def safely(function, *arguments):
        try:
            return function(*arguments)
        except ModelError:
            return None

    edges, pending = {}, list(initial_states(problem, lambda: None))
    while pending:
        state = pending.pop()
        if state not in edges:
            steps = (safely(evaluator.step, state, at) for at in range(len(problem.operators)))
            edges[state] = [(None, *step) for step in steps if step]
            pending += [after for _, after, _ in edges[state]]
    known = distances(edges, [state for state in edges if safely(evaluator.is_goal, state)])
    return {state: known.get(state) for state in edges}
