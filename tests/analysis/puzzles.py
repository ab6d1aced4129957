"""Puzzles that move tiles about, in several encodings, and the truth about a problem by brute force."""

from random import Random

from random_models.state_space import distances
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states

_BOARD = """
param rows = 2
param columns = 3
param start = [1, 2, 3, 4, 0, 5]
const Cell = product(0..rows - 1, 0..columns - 1)
const Tile = 1..rows * columns - 1
const Way = {(0, 1), (1, 0), (0, -1), (-1, 0)}
const first = {(i // columns, i % columns): start[i] for i in indices(start)}
const from = {first[p]: p for p in Cell}
const home = {t: (((t - 1) % len(Cell)) // columns, (t - 1) % columns) for t in 0..len(Cell) - 1}
def distance(p, q) = abs(p[0] - q[0]) + abs(p[1] - q[1])
"""
_BY_CELL = """
state tile[p: Cell]: 0..len(Tile) = first[p]
goal tile[home[t]] == t for t in Tile
heuristic manhattan = sum(distance(p, home[tile[p]]) for p in Cell if tile[p] != 0)
heuristic misplaced = count(tile[p] != 0 and home[tile[p]] != p for p in Cell)
"""
_BY_TILE = """
goal at[t] == home[t] for t in Tile
heuristic manhattan = sum(distance(at[t], home[t]) for t in Tile)
heuristic misplaced = count(at[t] != home[t] for t in Tile)
"""
_STEPS = {
    "pointer": """state gap: Cell = from[0]
        operator slide(w: Way) pre gap + w in Cell
            effect tile[gap] := tile[gap + w], tile[gap + w] := 0, gap += w""",
    "row and column": """state r: 0..rows - 1 = from[0][0]  state c: 0..columns - 1 = from[0][1]
        operator slide((a, b): Way) pre (r + a, c + b) in Cell
            effect tile[r, c] := tile[r + a, c + b], tile[r + a, c + b] := 0, r += a, c += b""",
    "no pointer": """operator slide(p: Cell, w: Way) pre p + w in Cell and tile[p] == 0
            effect tile[p] := tile[p + w], tile[p + w] := 0""",
    "positions": """state at[t: 0..len(Tile)]: Cell = from[t]
        operator slide(t: Tile) pre distance(at[t], at[0]) == 1 effect at[t] := at[0], at[0] := at[t]""",
    "positions and gap": """state at[t: Tile]: Cell = from[t]  state gap: Cell = from[0]
        operator slide(t: Tile, w: Way) pre at[t] == gap + w effect at[t] := gap, gap += w""",
    "positions by condition": """state at[t: Tile]: Cell = from[t]  state gap: Cell = from[0]
        operator slide(w: Way) pre gap + w in Cell effect gap += w
            effect at[t] := gap for t in Tile when at[t] == gap + w""",
}
SLIDING = {
    name: _BOARD + steps + (_BY_TILE if name.startswith("positions") else _BY_CELL)
    for name, steps in _STEPS.items()
}


def shuffler(seed):
    """A few cells whose values are swapped, rotated and now and then overwritten, with random heuristics."""
    rng = Random(f"shuffler {seed}")
    n = rng.randint(3, 5)
    values = list(range(n)) if rng.random() < 0.8 else [rng.randrange(3) for _ in range(n)]
    first, last = rng.sample(values, n), rng.sample(values, n)
    has_gap = 0 in first and rng.random() < 0.5
    lines = [f"state x[i: 0..{n - 1}]: 0..{n - 1} = {first}[i]"]
    if has_gap:
        lines.append(f"state gap: 0..{n - 1} = {first.index(0) if rng.random() < 0.9 else 0}")
    for number in range(rng.randint(1, 4)):
        a, b, c = rng.sample(range(n), 3)
        to = f"{[rng.randrange(n) for _ in range(n)]}[gap]"
        steps = [
            f"effect x[{a}] := x[{b}], x[{b}] := x[{c}], x[{c}] := x[{a}]",
            f"pre x[{a}] == 0 effect x[{a}] := x[{b}], x[{b}] := 0",
            f"pre x[{b}] == 0 effect x[{a}] := 0, x[{b}] := x[{a}]",
            f"effect x[{a}] := x[{b}], x[{b}] := x[{a}] when x[{c}] > {rng.randrange(n)}",
            f"effect x[{a}] += 1, x[{b}] -= {rng.randint(1, 2)}",
            f"effect x[{a}] := x[{b}]",
            f"pre x[{a}] != {b} effect x[{a}] := {b} "
            f"effect x[i] := x[{a}] for i in 0..{n - 1} if i != {rng.choice([a, a, a, c])} when x[i] == {b}",
        ]
        step = rng.choices(steps, [5, 5, 5, 2, 1, 1, 4])[0]
        if has_gap and rng.random() < 0.85:
            step = f"let to = {to} pre to != gap effect x[gap] := x[to], x[to] := 0, gap := to"
        lines.append(f"operator op{number} {step} cost {rng.choice([1, 1, 2, 3])}")
    kept = rng.sample(range(n), rng.choice([n, n, n - 1, 2]))
    lines += [f"goal x[{i}] == {last[i]}" for i in kept]
    wrong = [f"(x[{i}] != {last[i]})" for i in range(n)]
    scores = [f"{[rng.randrange(3) * (v != last[i]) for v in range(n)]}[x[{i}]]" for i in range(n)]
    forms = [
        f"({' + '.join(wrong)}) // {rng.randint(1, 3)}",
        f"max({', '.join(wrong)})",
        f"{rng.choice(['max', 'min'])}({', '.join(scores)})",
        " + ".join(rng.sample(scores, 2)),
        " + ".join(f"({test} and x[{i}] != 0)" for i, test in enumerate(wrong)),
    ]
    return "\n".join([*lines, *(f"heuristic h{at} = {form}" for at, form in enumerate(forms))])


def wanderer(seed):
    """A walk on a map too large to list in a proof, with estimates that are barely right or barely wrong."""
    rng = Random(f"wanderer {seed}")
    straight, diagonal = rng.randint(2, 4), rng.randint(3, 6)
    r, c = rng.randrange(18), rng.randrange(18)
    walls = {(rng.randrange(18), rng.randrange(18)) for _ in range(20)} - {(r, c), (0, 0)}
    a, b = f"abs(at[0] - {r})", f"abs(at[1] - {c})"
    forms = [
        f"{rng.randint(1, 3)} * max({a}, {b}) + {rng.randint(0, 3)} * min({a}, {b})",
        f"{rng.randint(1, 3)} * ({a} + {b})",
        f"{rng.randint(1, 4)} * {a} if at[1] != {c} else {rng.randint(1, 4)} * {a}",
    ]
    return f"""
        state at: product(0..17, 0..17) - {walls} = (0, 0)
        operator go(r: -1..1, c: -1..1) effect at += (r, c) cost {straight} if r * c == 0 else {diagonal}
        goal at == ({r}, {c})
    """ + "\n".join(f"heuristic h{at} = {form}" for at, form in enumerate(forms))


class Truth:
    """Every reachable state of a problem that meets no fault."""

    def __init__(self, problem):
        self.evaluator = Evaluator(problem)
        self.steps = {}
        pending = list(initial_states(problem, lambda: None))
        while pending:
            if (state := pending.pop()) not in self.steps:
                self.steps[state] = list(self.evaluator.successors(state))
                pending += [after for _, after, _ in self.steps[state]]
        self.goals = list(filter(self.evaluator.is_goal, self.steps))
        self.remaining = distances(self.steps, self.goals)
