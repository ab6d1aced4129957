"""Random planning models, solved by listing every reachable state."""

from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from random import Random

from random_models.containers import Container, with_containers
from random_models.operators import Assignment, Effect, random_operator
from random_models.puzzles import puzzle_operators, puzzle_variables
from random_models.scope import Scope
from random_models.state_space import count_plans, distances
from random_models.terms import (
    Fault,
    NegativeCost,
    arithmetic,
    compare,
    literal,
    logic,
    named,
    negation,
    subscript,
    written,
)
from random_models.variables import ENUM, Variable, environment, random_variables

_MOST_STATES, _MOST_STATES_IF_SMALL = 400, 12
_COSTS = ["unit", "unit", "unit", "positive", "positive", "free", "decimal"]


@dataclass(frozen=True)
class PlanningModel:
    """If `fault`, a solver may stop with an error; the other fields then hold for the fault-free steps."""

    text: str
    cost: int | Decimal | None  # None if there is no plan
    count: int | str  # the cheapest plans, or ENDLESS
    fault: bool  # some candidate for an initial state, or some reachable state or step, meets one
    admissible: dict[str, bool]  # for each declared heuristic, on the reachable states
    guides: tuple[str, ...]
    # A state is each cell as written, in the order declared; a step is (label, next state, cost).
    starts: frozenset[tuple[str, ...]]
    goals: frozenset[tuple[str, ...]]
    steps: dict[tuple[str, ...], list[tuple]]  # from each reachable state, in the order of successors
    slip: bool = False  # a reachable state allows a step of negative cost, so the model must not load
    # With an objective: its value in each goal, and the least total of steps to a best one.
    values: dict | None = None
    total: int | Decimal | None = None

    @property
    def solvable(self):
        return self.cost is not None

    @property
    def states(self):
        return len(self.steps)

    @property
    def free_steps(self):
        return any(cost == 0 for steps in self.steps.values() for _, _, cost in steps)


def planning_model(seed, style="plain", small=False, slips=False):
    """The other styles are "puzzle", "indexed", "containers" and "large", which may pass 64 bits.

    With `slips`, costs may be negative in states that are reached, and often are in others.
    """
    rng = Random(f"planning {seed}")
    while True:
        world = _World(rng, style, small)
        if slips:
            world.lower_a_cost()
        # Most random operators get nowhere; keep only a few such models.
        if (
            world.explore()
            and (slips or not world.slip)
            and (len(world.edges) >= len(world.starts) + (2 if small else 6) or rng.random() < 0.03)
        ):
            return world.model()


class _World:
    """Everything but the goal and the estimates, which are chosen once the states are known."""

    def __init__(self, rng, style, small):
        self.small = small
        self.rng, self.is_puzzle = rng, style == "puzzle"
        if self.is_puzzle:
            self._make_puzzle()
        else:
            self._make_anything(style)
        self.cells = [(each, key) for each in self.variables for key in each.keys]
        self.position = {(each.name, key): at for at, (each, key) in enumerate(self.cells)}
        self.fault = self.slip = False

    def lower_a_cost(self):
        cost = self.scope.live("int", self.rng.randrange(2))
        self.rng.choice(self.operators).cost = arithmetic(cost, "+", literal(self.rng.randrange(3)))

    def _make_puzzle(self):
        self.variables, self.first = puzzle_variables(self.rng, 3 if self.small else 5)
        self.scope = Scope(self.rng, self.variables, risk=0)
        self.initially, self.constraints = [], []
        self.operators = puzzle_operators(self.scope, self.rng.choice(_COSTS))

    def _make_anything(self, style):
        rng = self.rng
        most_states = rng.choice([12, 24, 36] if self.small else [60, 300, 2000])
        variables = random_variables(rng, 6 if style == "containers" else most_states, style == "large")
        scope = Scope(rng, variables, risk=rng.choice([0, 0, 0, 0, 0, 0.15, 0.5]))
        if style == "containers":
            scope, variables = with_containers(scope, most_states)
        self.scope = scope
        for _ in range(rng.choice([0, 0, 1, 2])):
            scope.define()
        self.first = {
            each.name: [rng.choice(each.domain) for _ in each.keys] if scope.chance(0.88) else None
            for each in variables
        }
        narrowed = None in self.first.values() and scope.chance(0.7)
        self.initially = [scope.statement_condition(1) for _ in range(narrowed)]
        self.constraints = [scope.statement_condition(rng.randint(1, 2)) for _ in range(scope.chance(0.4))]
        costs = rng.choice(_COSTS)
        count = rng.randint(1, 2 if self.small else 4)
        self.operators = [random_operator(scope, f"op{n}", costs, style == "indexed") for n in range(count)]
        self.variables = list(variables)
        if scope.chance(0.02 if self.small else 0.12):
            self._widen()

    def _widen(self):
        """Take the state past one machine word, while few of the new cells ever change."""
        rng = self.rng
        if rng.random() < 0.5:
            wide = Variable("wide", "bool", [False, True], (range(rng.choice([62, 70, 130])),))
            key = [literal(rng.choice(wide.keys[-12:]))]
            change = Assignment(wide, key, ":=", negation(subscript(named("wide"), *key)))
            self.first["wide"] = [False] * len(wide.keys)
        else:
            wide = Variable("wide", "int", range(-(2**40), 2**40 + 1), (range(2),))
            change = Assignment(wide, [literal(rng.randrange(2))], "-=", literal(2**39))
            self.first["wide"] = [2**40] * 2
        self.variables.insert(rng.randint(0, len(self.variables)), wide)
        rng.choice(self.operators).effects.append(Effect([change]))

    def _env(self, state):
        return environment(self.variables, state)

    def _attempt(self, function, *arguments):
        try:
            return function(*arguments)
        except Fault as fault:
            self.fault = True
            self.slip |= isinstance(fault, NegativeCost)
            return None

    def _holds(self, conditions, state):
        env = self._env(state) if conditions else {}
        return all(condition.run(env) for condition in conditions)

    def _step(self, operator, state, env):
        changes = operator.changes(env)
        if changes is None:
            return None
        after = list(state)
        for cell, value in changes.items():
            at = self.position[cell]
            if value not in self.cells[at][0].domain:
                return None
            after[at] = value
        return (tuple(after), operator.price(env)) if self._holds(self.constraints, after) else None

    def explore(self):
        """List the reachable states; False if there are too many."""
        choices = [
            [self.first[each.name][at]] if self.first[each.name] else each.domain
            for each in self.variables
            for at in range(len(each.keys))
        ]
        rules = self.initially + self.constraints
        self.starts = [state for state in product(*choices) if self._attempt(self._holds, rules, state)]
        instances = [(operator, *each) for operator in self.operators for each in operator.instances()]
        self.edges = {state: [] for state in self.starts}
        queue = list(self.starts)
        for state in queue:
            if len(queue) > (_MOST_STATES_IF_SMALL if self.small else _MOST_STATES):
                return False
            env = self._env(state)
            for operator, label, arguments in instances:
                if step := self._attempt(self._step, operator, state, env | arguments):
                    self.edges[state].append((label, *step))
                    if step[0] not in self.edges:
                        self.edges[step[0]] = []
                        queue.append(step[0])
        return True

    def _cell(self, at):
        variable, key = self.cells[at]
        name = named(variable.name, live=True)
        return subscript(name, literal(key)) if variable.axes else name

    def _goal(self):
        """Mostly part or all of a state far from the start, so that there is a plan of some length."""
        rng, scope, states = self.rng, self.scope, list(self.edges)
        if not states or scope.chance(0.08):
            return [scope.statement_condition(2)]
        target = list(rng.choice(states[-1 - len(states) // 4 :]))
        small = [at for at, (each, _) in enumerate(self.cells) if each.name != "wide"]
        if self.is_puzzle and scope.chance(0.3):  # which often changes the parity
            target[-2:] = target[:-3:-1]
        elif scope.chance(0.2):
            at = rng.choice(small)
            target[at] = rng.choice(self.cells[at][0].domain)
        cells = [at for at, value in enumerate(target) if at in small or value != states[0][at]]
        if scope.chance(0.6):
            moved = [at for at in cells if target[at] != states[0][at]] or cells
            cells = rng.sample(moved, rng.randint((len(moved) + 1) // 2, len(moved)))
        goal = [compare(self._cell(at), "==", literal(target[at])) for at in cells]
        if scope.chance(0.1 if self.is_puzzle else 0.4):
            extra = scope.live("bool", 2)
            if self._attempt(self._holds, [extra], target) is False:
                extra = negation(extra)
            goal[0] = logic(extra, rng.choice(["and", "and", "or"]), goal[0])
        return goal

    def _estimate(self, distance):
        """Fault-free: a table that never overestimates, though it may be inconsistent, or any integer."""
        if self.scope.chance(0.4):
            term = replace(self.scope, risk=0, defs=[]).live("int", 2)
            with suppress(Fault):  # a rounded quotient may divide by zero, even at no risk
                for state in self.edges:
                    term.run(self._env(state))
                return term
        at = self.rng.choice([at for at, (each, _) in enumerate(self.cells) if each.name != "wide"])
        if isinstance(self.cells[at][0], Container):  # a list cannot be a dict's key
            at = self.position["x", None]
        table = {}
        for value in self.cells[at][0].domain:
            least = min((cost for state, cost in distance.items() if state[at] == value), default=9)
            table[value] = least if self.scope.chance(0.7) else 0
        return subscript(literal(table), self._cell(at))

    def _distant_goal(self):
        """A goal, and whether each state meets it (None at a fault). It seldom holds from the start."""
        fault = self.fault
        for _ in range(5):
            goal = self._goal()
            self.fault = fault
            verdicts = {state: self._attempt(self._holds, goal, state) for state in self.edges}
            if not any(verdicts[state] for state in self.starts):
                break
        return goal, verdicts

    def model(self):
        goal, verdicts = self._distant_goal()
        goals = {state: None for state, verdict in verdicts.items() if verdict}
        sound = {state: steps for state, steps in self.edges.items() if verdicts[state] is not None}
        distance = distances(sound, goals)
        cost = min((distance[state] for state in self.starts if state in distance), default=None)
        best = [state for state in self.starts if state in distance and distance[state] == cost]
        heuristics = {f"h{n}": self._estimate(distance) for n in range(self.rng.choice([0, 1, 1, 2]))}
        guides = {"g": self._estimate(distance)} if self.scope.chance(0.25) else {}
        admissible = {
            name: all(term.run(self._env(state)) <= left for state, left in distance.items())
            for name, term in heuristics.items()
        }
        lines = [
            ENUM,
            *self.scope.lines,
            *(each.declaration("state", self.first[each.name]) for each in self.variables),
            *(f"initially {condition}" for condition in self.initially),
            *map(str, self.operators),
            *(f"constraint {condition}" for condition in self.constraints),
            *(f"goal {condition}" for condition in goal),
            *(f"heuristic {name} = {term}" for name, term in heuristics.items()),
            *(f"guide {name} = {term}" for name, term in guides.items()),
        ]
        shown = {state: tuple(map(written, state)) for state in self.edges}
        return PlanningModel(
            text="\n".join(lines) + "\n",
            cost=cost,
            count=count_plans(sound, best, goals, distance),
            fault=self.fault,
            slip=self.slip,
            admissible=admissible,
            guides=tuple(guides),
            starts=frozenset(map(shown.get, self.starts)),
            goals=frozenset(map(shown.get, goals)),
            steps={
                shown[state]: [(label, shown[after], price) for label, after, price in steps]
                for state, steps in self.edges.items()
            },
        )
