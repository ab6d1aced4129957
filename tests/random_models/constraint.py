"""Random constraint models, solved by trying every assignment."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import product
from random import Random

from random_models.containers import Container, with_containers
from random_models.scope import Scope
from random_models.terms import Fault, arithmetic, logic, negation, written, written_set
from random_models.variables import ENUM, environment, random_variables


@dataclass(frozen=True)
class ConstraintModel:
    text: str
    cost: int | Decimal | None  # the optimum, if there is an objective and a solution
    solutions: frozenset[tuple[str, ...]]  # the optimal ones: each cell as written, in the order declared
    feasible: dict[tuple[str, ...], int | Decimal | None]  # every solution, with its objective
    # The assignments that meet a fault and break no constraint. If there are any, the model must not load.
    slips: frozenset[tuple[str, ...]] = frozenset()
    shown: int | None = None  # how many cells come before those of the helpers, if there are any

    @property
    def count(self):
        return len({solution[: self.shown] for solution in self.solutions})

    @property
    def solvable(self):
        return bool(self.solutions)


def constraint_model(seed, style="plain", small=False, slips=False, helpers=False):
    """With the style "large", srch may refuse the model for passing 64 bits. "containers" has lists and sets.

    Unless `slips` are wanted, one more constraint rules out the assignments that meet a fault.
    """
    rng = Random(f"constraint {seed}")
    most_states = rng.choice([12, 24, 36] if small else [100, 400, 1300])
    variables = random_variables(rng, 6 if style == "containers" else most_states, style == "large")
    scope = Scope(rng, variables, risk=rng.choice([0, 0.3, 0.7]))
    if style == "containers":
        scope, variables = with_containers(scope, most_states // 4)
    for _ in range(rng.choice([0, 0, 1, 2])):
        scope.define()
    domains = [variable.domain for variable in variables for _ in variable.keys]
    left = {state: environment(variables, state) for state in product(*domains)}
    unbroken = dict(left)
    kept_apart = rng.randrange(len(variables)) if helpers else len(variables)
    lines = [each.declaration("var" if at < kept_apart else "helper") for at, each in enumerate(variables)]

    for number in range(rng.randint(1, 2 if small else 4)):
        careless = scope.chance(0.08)
        for _ in range(8):  # look for a condition that rules out some assignments but not all
            condition = _condition(scope, 2 if small else 3)
            kept = {state: env for state, env in left.items() if _value(condition, env)}
            if careless or 0 < len(kept) < len(left):
                lines.append(f"constraint {f'c{number}: ' if scope.chance(0.2) else ''}{condition}")
                left = kept
                unbroken = {state: env for state, env in unbroken.items() if not _breaks(condition, env)}
                break

    cost, values = None, dict.fromkeys(left)
    if scope.chance(0.4):
        objective = scope.live("int", 2)
        if scope.chance(0.3):
            objective = arithmetic(scope.decimal(objective), "-", scope.decimal(scope.leaf("int")))
        word, best = rng.choice([("minimize", min), ("maximize", max)])
        lines.append(f"{word} {objective}")
        values = {
            state: value for state, env in left.items() if (value := _value(objective, env)) is not None
        }
        cost = best(values.values(), default=None)

    faulty = [state for state in unbroken if state not in values]
    if faulty and not slips:
        place = rng.randint(len(variables), len(lines))
        lines.insert(place, f"constraint {_ruling_out(variables, faulty, values)}")
        faulty = []

    text = "\n".join([ENUM, *scope.lines, *lines, ""])
    feasible = {tuple(map(written, state)): value for state, value in values.items()}
    best = frozenset(state for state, value in feasible.items() if value == cost)
    shown = sum(len(each.keys) for each in variables[:kept_apart]) if helpers else None
    return ConstraintModel(
        text, cost, best, feasible, frozenset(tuple(map(written, each)) for each in faulty), shown
    )


def _ruling_out(variables, faulty, solutions):
    """A condition on few cells that holds in the solutions, and in no faulty assignment."""
    names = [
        each.name + ("" if key is None else f"[{written(key)}]") for each in variables for key in each.keys
    ]

    def seen(states, cells):
        return list(dict.fromkeys(tuple(state[at] for at in cells) for state in states))

    cells = list(range(len(names)))
    for at in reversed(range(len(names))):
        fewer = [other for other in cells if other != at]
        if fewer and set(seen(faulty, fewer)).isdisjoint(seen(solutions, fewer)):
            cells = fewer
    if any(isinstance(each, Container) for each in variables):  # no set can hold a list
        rows = [(*each, 0) for each in seen(faulty, cells)]
        return f"({', '.join(names[at] for at in cells)}, 0) not in {written(rows)}"
    if len(cells) == 1:
        return f"{names[cells[0]]} not in {written_set([value for (value,) in seen(faulty, cells)])}"
    return f"({', '.join(names[at] for at in cells)}) not in {written_set(seen(faulty, cells))}"


def _breaks(condition, env):
    """Whether some instance of a constraint is false. One that meets a fault is not."""
    for instance in condition.rounds(env) if condition.rounds else [partial(condition.run, env)]:
        with suppress(Fault):
            if not instance():
                return True
    return False


def _condition(scope, deepest):
    if scope.chance(0.65):
        return scope.statement_condition(scope.rng.randint(1, deepest))
    condition = scope.global_condition(scope.rng.choice([0, 0, 1]))
    match scope.rng.randrange(7):
        case 0:
            return negation(condition)
        case 1:
            return logic(condition, scope.rng.choice(["or", "implies"]), scope.live("bool", 1))
        case 2:
            return logic(scope.live("bool", 1), scope.rng.choice(["or", "implies"]), condition)
    return condition


def _value(term, env):
    """None at a fault."""
    try:
        return term.run(env)
    except Fault:
        return None
