"""Random planning models whose things, places or steps are interchangeable, or very nearly so.

Each expression is written so that it means the same in a model and in Python, which is the oracle.
"""

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from random_models.planning import PlanningModel
from random_models.state_space import count_plans, distances

_MOST_STATES = 250
_NEXT = ["True", "abs(at[i] - p) == 1", "(at[i] - p) % n in {1, n - 1}", "at[i] == hand"]
_FREE = ["True", "all(at[j] != p for j in Thing)", "mark[p] == 0", "sum(at[j] for j in Thing) != p + 1"]


class _Operator(NamedTuple):
    parameters: dict[str, str]
    pres: list[str]
    effects: list[tuple[str, str, str, str]]  # a variable, its index, the value and when
    cost: str = "1"


def _operators(rng):
    thing, place, both = {"i": "Thing"}, {"p": "Place"}, {"i": "Thing", "p": "Place"}
    cost = rng.choice(["1", "1", "0", "2 + mark[hand]", "1 + 4 * (1 if at[i] == hand else 0)"])
    return [
        _Operator(
            both, ["at[i] != p", rng.choice(_NEXT), rng.choice(_FREE)], [("at", "i", "p", "True")], cost
        ),
        _Operator(both, ["at[i] == hand"], [("at", "i", "p", "True"), ("hand", "", "p", "True")], "3"),
        _Operator(place, ["p != hand"], [("hand", "", "p", "True")], rng.choice(["1", "abs(p - hand)"])),
        _Operator({"d": "Way"}, [], [("hand", "", rng.choice(["(hand + d) % n", "hand + d"]), "True")]),
        _Operator({}, [], [("mark", "hand", "1 - mark[hand]", "True")]),
        _Operator(thing, [], [("mark", "at[i]", "1", rng.choice(["True", "at[i] != hand"]))], "2"),
        _Operator(place, [rng.choice(["True", "mark[(p + 1) % n] == 0"])], [("mark", "p", "1", "True")]),
        _Operator(
            place, [], [("mark", f"(p + {d}) % n", f"1 - mark[(p + {d}) % n]", "True") for d in (0, 1)]
        ),
        _Operator(thing, ["at[i] == hand"], [("done", "i", "done[i] + 1", "True")]),
        _Operator(thing, [], [("done", "i", "1 - done[i]", "True")], rng.choice("013")),
        _Operator(thing, ["at[i] == 0 or mark[at[i] - 1] == 0"], [("at", "i", "at[i] + 1", "True")]),
        _Operator(thing, [], [("done", "i", "mark[at[i] + 1] if at[i] < n - 1 else 1", "True")]),
        _Operator(thing, ["done[i] == 1"], [("at", "i", "(at[i] + 1) % n", "True")]),
    ]


_GOALS = [
    "all(at[j] == n - 1 for j in Thing)",
    "all(at[j] == at[k] for j in Thing for k in Thing)",
    "all(mark[q] == 1 for q in Place)",
    "sum(mark[q] for q in Place) == 2",
    "all(done[j] == 1 for j in Thing)",
    "any(at[j] == hand and done[j] == 1 for j in Thing)",
    "all(mark[at[j]] == 1 for j in Thing)",
    "hand == n - 1",
]
_CONSTRAINTS = [
    "sum(done[j] for j in Thing) <= 1 + hand",
    "any(at[j] != hand for j in Thing) or mark[hand] == 0",
]
# Each singles out one thing or one place.
_FLAWS = ["at[0] != 1", "done[1] == 0", "mark[0] == 0", "hand != 1", "at[0] <= at[1]", "at[1] != hand"]


def symmetric_model(seed, flawed=False):
    """Its things are all alike, unless it is `flawed` in one of its lines."""
    rng = Random(seed)
    while True:
        operators = rng.sample(_operators(rng), rng.randint(2, 4))
        goals, constraints = (
            rng.sample(_GOALS, rng.randint(1, 2)),
            rng.sample(_CONSTRAINTS, rng.random() < 0.3),
        )
        if flawed:
            _spoil(rng, operators, goals, constraints)
        n, things = rng.randint(2, 4), rng.randint(2, 3)
        first = {"at": rng.choices(range(n), k=things), "done": [0] * things, "mark": [0] * n, "hand": 0}
        if model := _solved(n, first, operators, goals, constraints):
            return model


def _spoil(rng, operators, goals, constraints):
    flaw, (parameters, pres, effects, cost) = rng.choice(_FLAWS), operators[0]
    match rng.randrange(5):
        case 0:
            pres.append(flaw)
        case 1:
            operators[0] = _Operator(parameters, pres, effects, f"({cost}) + (0 if {flaw} else 5)")
        case 2:
            effects[0] = (*effects[0][:3], flaw)
        case 3:
            goals.append(flaw)
        case 4:
            constraints.append(flaw)


def _text(n, first, operators, goals, constraints):
    lines = [
        f"const n = {n}\nconst Place = 0..n - 1\nconst Thing = 0..{len(first['at']) - 1}",
        "const Way = [-1, 1]",
        f"state at[i: Thing]: Place = {first['at']}[i]",
        "state done[Thing]: 0..1 = 0\nstate mark[Place]: 0..1 = 0\nstate hand: Place = 0",
    ]
    for number, (parameters, pres, effects, cost) in enumerate(operators):
        heading = ", ".join(f"{name}: {values}" for name, values in parameters.items())
        lines.append(f"operator op{number}({heading})" if heading else f"operator op{number}")
        lines += [f"    pre {pre}" for pre in pres]
        for name, index, value, when in effects:
            lines.append(f"    effect {name}{index and f'[{index}]'} := {value} when {when}")
        lines.append(f"    cost {cost}")
    lines += [f"goal {goal}" for goal in goals] + [f"constraint {each}" for each in constraints]
    return "\n".join(lines).replace("True", "true") + "\n"


@cache
def _code(text):
    return compile(text, "<model>", "eval")


def _solved(n, first, operators, goals, constraints):
    """None if the model has no start, or too few or too many states."""
    constants = {"n": n, "Place": range(n), "Thing": range(len(first["at"])), "Way": [-1, 1]}

    def holds(conditions, names):
        return all(eval(_code(each), names) for each in conditions)

    def steps_from(state):
        for number, (parameters, pres, effects, cost) in enumerate(operators):
            for arguments in product(*map(constants.get, parameters.values())):
                names = constants | state | dict(zip(parameters, arguments, strict=True))
                if holds(pres, names) and (after := applied(effects, state, names)):
                    label = f"op{number}({', '.join(map(str, arguments))})".removesuffix("()")
                    yield label, after, eval(_code(cost), names)

    def applied(effects, state, names):
        after = dict(state)
        for name, index, value, when in effects:
            if holds([when], names):
                new = eval(_code(value), names)
                if new not in range(n if name in ("at", "hand") else 2):
                    return None
                at = index and eval(_code(index), names)
                after[name] = [*after[name][:at], new, *after[name][at + 1 :]] if index else new
        return after if holds(constraints, constants | after) else None

    def key(state):
        return tuple(map(str, [*state["at"], *state["done"], *state["mark"], state["hand"]]))

    steps, ends, pending = {}, set(), [first] * holds(constraints, constants | first)
    while pending and len(steps) <= _MOST_STATES:
        if key(state := pending.pop()) not in steps:
            onward = list(steps_from(state))
            steps[key(state)] = [(label, key(after), cost) for label, after, cost in onward]
            pending += [after for _, after, _ in onward]
            ends |= {key(state)} if holds(goals, constants | state) else set()
    if not 8 <= len(steps) <= _MOST_STATES:
        return None
    distance, start = distances(steps, ends), key(first)
    count = count_plans(steps, [start], ends, distance) if start in distance else 0
    text = _text(n, first, operators, goals, constraints)
    return PlanningModel(
        text, distance.get(start), count, False, {}, (), frozenset([start]), frozenset(ends), steps
    )
