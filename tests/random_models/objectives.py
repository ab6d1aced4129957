"""Random models with ranked objectives, soft constraints and objectives of plans, solved by brute force."""

from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import product
from random import Random

from random_models.constraint import ConstraintModel
from random_models.planning import PlanningModel, _World
from random_models.scope import Scope
from random_models.state_space import count_plans, distances
from random_models.terms import arithmetic, literal, written
from random_models.variables import ENUM, environment, random_variables


def _random_ranks(scope, count):
    """Terms that never fault. Some are decimal, and some so large that no sum of ranks could be weighted."""
    ranks = [replace(scope, risk=0, defs=[]).live("int", scope.rng.randint(0, 2)) for _ in range(count)]
    factors = [scope.rng.choice([1, 1, 1, Decimal("0.25"), 10**11]) for _ in ranks]
    return [
        rank if factor == 1 else arithmetic(rank, "*", literal(factor))
        for rank, factor in zip(ranks, factors, strict=True)
    ]


def _as_cost(values):
    """A list if there are several ranks."""
    numbers = [value + 0 for value in values]
    return numbers if len(numbers) > 1 else numbers[0]


def ranked_model(seed):
    """A constraint model with soft constraints, several ranks, or both."""
    rng = Random(f"ranked {seed}")
    variables = random_variables(rng, rng.choice([12, 36, 100]), False)
    scope = Scope(rng, variables, risk=0)
    domains = [variable.domain for variable in variables for _ in variable.keys]
    envs = {state: environment(variables, state) for state in product(*domains)}
    lines = [each.declaration("var") for each in variables]
    for _ in range(rng.randint(0, 2)):
        hard = scope.statement_condition(2)
        kept = {state: env for state, env in envs.items() if hard.run(env)}
        if kept or scope.chance(0.2):
            lines, envs = [*lines, f"constraint {hard}"], kept

    penalty = dict.fromkeys(envs, 0)
    for number in range(soft := rng.choice([0, 1, 2, 3])):
        wish, cost = scope.statement_condition(2), rng.choice([0, 1, 1, 2, 7, Decimal("1.5")])
        lines.append(f"constraint {f'wish{number}: ' * scope.chance(0.5)}{wish} cost {cost}")
        for state, env in envs.items():
            held = [case() for case in wish.rounds(env)] if wish.rounds else [wish.run(env)]
            penalty[state] += cost * sum(not each for each in held)

    word = rng.choice(["minimize", "maximize"])
    ranks = _random_ranks(scope, rng.randint(0, 2) if soft else rng.randint(2, 3))
    texts = [rank.text for rank in ranks]
    values = {state: [rank.run(env) for rank in ranks] for state, env in envs.items()}
    if soft:
        word = word if ranks else "minimize"
        at, sign = rng.randint(0, len(ranks)), 1 if word == "minimize" else -1
        texts.insert(at, f"{sign} * penalty()")
        for state, each in values.items():
            each.insert(at, sign * penalty[state])
    lines += [f"{word} {', '.join(texts)}"] if ranks else []

    feasible = {tuple(map(written, state)): _as_cost(each) for state, each in values.items()}
    cost = (min if word == "minimize" else max)(feasible.values(), default=None)
    best = frozenset(state for state, value in feasible.items() if value == cost)
    return ConstraintModel("\n".join([ENUM, *scope.lines, *lines, ""]), cost, best, feasible)


def _judged(model, line, values):
    """A planning model with an objective, which gives each goal state one of these values."""
    cost = (min if line.startswith("minimize") else max)(values.values(), default=None)
    goals = {state: None for state, value in values.items() if value == cost}
    distance = distances(model.steps, goals)
    total = min((distance[state] for state in model.starts if state in distance), default=None)
    starts = [state for state in model.starts if distance.get(state, -1) == total]
    count = count_plans(model.steps, starts, goals, distance)
    return replace(model, text=f"{model.text}{line}\n", cost=cost, total=total, count=count, values=values)


def judged_model(seed, style="plain"):
    """Any planning model, with an objective."""
    rng = Random(f"judged {seed}")
    while (
        not (world := _World(rng, style, small=False)).explore()
        or world.slip
        or not 4 < len(world.edges) < 60
    ):
        pass
    ranks = _random_ranks(world.scope, rng.choice([1, 1, 2]))  # first, since they may declare constants
    model = world.model()
    envs = {tuple(map(written, state)): world._env(state) for state in world.edges}
    values = {state: _as_cost(rank.run(envs[state]) for rank in ranks) for state in model.goals}
    return _judged(
        model, f"{rng.choice(['minimize', 'maximize'])} {', '.join(rank.text for rank in ranks)}", values
    )


# Reward puzzles have the scores, budgets and flags from which ceilings and dominance are derived. Each of
# their expressions is also Python, which is how they are solved.

_PLACES = range(3)
_CELLS = ["at", "fuel", "a", "b", *(f"got[{place}]" for place in _PLACES)]


@cache
def _compiled(text):
    return compile(text, "<model>", "eval")


def _value(text, state, to=None):
    names = dict(zip(_CELLS[:4], state, strict=False))
    return eval(_compiled(text), {"got": state[4:], "to": to, **names})


def _table(rng, least, most):
    return str([rng.randint(least, most) for _ in _PLACES])


def _reward_operator(rng):
    """Its preconditions, its effects as (cell, new value, when), and its cost."""
    n, m, table = rng.randint(1, 3), rng.randint(0, 4), _table(rng, rng.choice([0, 0, -1]), 4)
    roads = f"[{', '.join(_table(rng, rng.randint(0, 1), 2) for _ in _PLACES)}][at][to]"
    tests = ["not got[to]"] * 4 + ["to != at", f"a >= {n}", f"b <= {m}", f"b >= {n}", "a <= fuel", "at == to"]
    tests += [f"a + b <= {4 + m}", f"2 * got[0] + got[1] + 3 * got[2] + {table}[to] <= 4", f"b != {n}"]
    gains = [f"{n}", f"{table}[to]", f"{table}[at]", "b", "fuel", f"{table}[to] * (fuel - 1)", "fuel * b"]
    gains += [f"{[rng.randint(0, 5) for _ in range(7)]}[fuel]"] * 2
    gains += [f"-{n}", "b // 2", f"{n} - b"]
    whens = ["True"] * 4 + ["not got[to]", "not got[at]", f"b >= {n}", f"a <= {m}"]
    choices = {
        "at": ["to", "to", "(at + 1) % 3", None],
        "fuel": ["fuel - 1"] * 6 + [f"fuel - {roads}"] * 3 + [f"fuel - {n}", None, "min(fuel + 1, 3)"],
        "a": [f"a + {rng.choice(gains)}"] * 6 + [None, f"max(a, {table}[to])", f"min(a + {n}, 5)"],
        "b": ["b + 1", "b + 1", f"b - {n}", f"b + {table}[to]", None, None, None, "a"],
        rng.choice(["got[to]", "got[to]", "got[at]"]): ["True"] * 7 + [None, None, "False"],
    }
    effects = [
        (cell, rng.choice(values), rng.choice(whens) if cell in "ab" else "True")
        for cell, values in choices.items()
    ]
    cost = rng.choice(["1", "1", "1", roads, "b", f"{n}"])
    return rng.sample(tests, rng.choice([0, 1, 1, 2])), [each for each in effects if each[1]], cost


def _reward_step(operator, to, state, highest):
    tests, effects, cost = operator
    if not all(_value(test, state, to) for test in tests):
        return None
    after = list(state)
    for cell, value, when in effects:
        if _value(when, state, to):
            name = cell.replace("[to]", f"[{to}]").replace("[at]", f"[{state[0]}]")
            after[_CELLS.index(name)] = _value(value, state, to)
    fits = all(0 <= value <= most for value, most in zip(after, highest, strict=False))
    return (tuple(after), _value(cost, state, to)) if fits else None


def reward_model(seed):
    rng = Random(f"reward {seed}")
    while True:
        highest = 2, rng.randint(2, 6), rng.choice([4, 9, 60, 200]), rng.choice([3, 6, 30])
        start = 0, highest[1], rng.choice([0, 0, 2]), rng.choice([0, 1]), rng.random() < 0.3, False, False
        operators = [_reward_operator(rng) for _ in range(rng.randint(1, 3))]
        rule = rng.choice(["True"] * 5 + ["a <= 7", "b <= 2 + fuel", "got[0] + 2 * got[1] + got[2] <= 2"])
        edges, queue = {start: []}, [start]
        for state in queue:
            for (number, operator), to in product(enumerate(operators), _PLACES):
                step = len(queue) < 600 and _reward_step(operator, to, state, highest)
                if step and _value(rule, step[0]):
                    edges[state].append((f"op{number}({to})", *step))
                    queue += [] if step[0] in edges else [step[0]]
                    edges.setdefault(step[0], [])
        if 8 < len(queue) < 600 and _value(rule, start):
            break

    goal = rng.choice(["True", "True", "fuel == 0", "at == 0", "fuel >= 1", "a >= 3", "got[1] and b <= 2"])
    worth = " + ".join(f"{rng.randint(-1, 5)} * got[{place}]" for place in _PLACES)
    pool = ["a"] * 5 + [
        worth,
        f"a + {worth}",
        "a - b",
        "fuel",
        "-b",
        "min(a, 2 * b)",
        "a * b",
        "2 * a + fuel",
    ]
    ranks = rng.sample(pool, rng.choice([1, 1, 2]))
    is_negated = rng.random() < 0.3
    ranks = [f"-({rank})" for rank in ranks] if is_negated else ranks
    word = "minimize" if is_negated == (rng.random() < 0.9) else "maximize"
    lines = [
        f"state {name}: 0..{most} = {first}"
        for name, most, first in zip(_CELLS, highest, start, strict=False)
    ]
    lines.append(f"state got[p: 0..2]: bool = p == 0 and {start[4]}")
    for number, (tests, effects, cost) in enumerate(operators):
        lines += [f"operator op{number}(to: 0..2)", *(f"  pre {test}" for test in tests), f"  cost {cost}"]
        lines += [f"  effect {cell} := {value} when {when}" for cell, value, when in effects]
    text = "\n".join([*lines, f"constraint {rule}", f"goal {goal}", ""])

    shown = {state: tuple(map(written, state)) for state in edges}
    values = {shown[s]: _as_cost(_value(rank, s) for rank in ranks) for s in edges if _value(goal, s)}
    steps = {shown[s]: [(label, shown[after], cost) for label, after, cost in edges[s]] for s in edges}
    text = text.replace("True", "true").replace("False", "false")
    model = PlanningModel(text, None, 0, False, {}, (), frozenset([shown[start]]), frozenset(values), steps)
    return _judged(model, f"{word} {', '.join(ranks)}", values)
