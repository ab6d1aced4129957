"""States and plans in the model's own terms. Nothing is decoded, or shown, until it is asked for."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple, TypeGuard, cast, overload

from srch.errors import InternalError
from srch.problem.declarations import Named
from srch.problem.evaluator import Evaluator
from srch.problem.problem import PlanningProblem, Problem, RawPlan
from srch.problem.values import Symbol, Value, ValueSet, as_text
from srch.results.plain_data import dumps

Amount = int | Decimal


def plain(value: Value, hashable: bool = False) -> Any:
    """A value of the language as Python would hold it. A symbol becomes its name."""
    match value:
        case Symbol():
            return value.name
        case tuple():
            return tuple(plain(item, hashable) for item in value)
        case list():
            return [plain(item) for item in value]
        case dict():
            return {plain(key, True): plain(item) for key, item in value.items()}
        case ValueSet(members=range() as members):
            return members
        case ValueSet():
            return (frozenset if hashable else set)(plain(item, True) for item in value)
    return value


def _for_json(value: Value) -> Any:
    """JSON has no sets, so one is a list, in the order of its domain."""
    return plain(list(value) if isinstance(value, ValueSet) else value)


class State(Mapping[str, Any]):
    """The variables by name, in a state of a plan or in a solution. An array is a dict."""

    __slots__ = ("codes", "problem")

    def __init__(self, problem: Problem, codes: Sequence[int]) -> None:
        self.problem = problem
        self.codes = codes

    def __getitem__(self, name: str) -> Any:
        for declaration in self.problem.named:
            if declaration.name == name:
                return plain(declaration.value(self.codes))
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (declaration.name for declaration in self.problem.shown)

    def __len__(self) -> int:
        return len(self.problem.shown)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __hash__(self) -> int:
        return hash(tuple(self.codes))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, State) and other.problem is self.problem:
            return tuple(self.codes) == tuple(other.codes)
        return super().__eq__(other)

    def __lt__(self, other: "State") -> bool:
        """An arbitrary but fixed order, so that states can break ties in a heap."""
        return tuple(self.codes) < tuple(other.codes)

    def as_json(self) -> dict[str, Any]:
        """The variables, with each array keyed by its indexes as written."""
        return {
            name: {as_text(key): _for_json(item) for key, item in value.items()}
            if isinstance(value, dict)
            else _for_json(value)
            for name, value in self.problem.decode(self.codes).items()
        }

    def as_parameter(self) -> str:
        """What a model's parameter is given for it: a text such as `--json` prints."""
        return dumps({"status": "solved", "solver": "", "solution": self.as_json()})

    def show(self) -> list[Any]:
        """The value of each `show` line."""
        return [plain(value) for value in self.problem.show(self.codes)]


def is_state_of(value: object, problem: Problem) -> TypeGuard[State]:
    """A problem that differs only in its start or its constraints has the same states as the original."""
    return isinstance(value, State) and value.problem.variables is problem.variables


class Step(NamedTuple):
    label: str  # as the model would write it: `move(1, C)`
    name: str
    arguments: tuple[Any, ...]
    cost: Amount
    state: State  # after the step


class Plan(Sequence[Step]):
    """The steps from `initial` to `final`. Iterating holds one state at a time; indexing keeps them all."""

    def __init__(self, evaluator: Evaluator, plan: RawPlan, last: Sequence[int]) -> None:
        self._evaluator = evaluator
        self._plan = plan
        self.problem = evaluator.problem
        self.initial = State(evaluator.problem, plan.initial)
        self.final = State(evaluator.problem, last)

    @cached_property
    def labels(self) -> list[str]:
        operators = self.problem.operators
        known = {index: operators[index].label for index in set(self._plan.steps)}
        return [known[index] for index in self._plan.steps]

    @property
    def chosen(self) -> list[Named]:
        """The variables that the model gave no first value, so that this plan chose one."""
        return self.problem.chosen

    def __iter__(self) -> Iterator[Step]:
        problem, indexes = self.problem, self._plan.steps
        operators = {index: problem.operators[index] for index in set(indexes)}
        calls = {index: (operator.name, plain(operator.arguments)) for index, operator in operators.items()}
        amounts: dict[int, Amount] = {}
        walk = self._evaluator.walk(self._plan)
        for index, label, (codes, cost) in zip(indexes, self.labels, walk, strict=True):
            if cost not in amounts:
                amounts[cost] = problem.amount(cost)
            yield Step(label, *calls[index], amounts[cost], State(problem, codes))

    @cached_property
    def _steps(self) -> list[Step]:
        return list(iter(self))

    @overload
    def __getitem__(self, at: int) -> Step: ...
    @overload
    def __getitem__(self, at: slice) -> list[Step]: ...
    def __getitem__(self, at: int | slice) -> Step | list[Step]:
        return self._steps[at]

    def __len__(self) -> int:
        return len(self._plan.steps)

    def __repr__(self) -> str:
        return f"<Plan: {', '.join(self.labels[:10])}{', ...' if len(self) > 10 else ''}>"


def walked(problem: Problem, path: RawPlan) -> Plan:
    """Replay a path of a planning problem from an initial state. It need not end in a goal."""
    evaluator, last = Evaluator(cast(PlanningProblem, problem)), path.initial
    if not evaluator.is_initial(last):
        raise InternalError("The path does not start in an initial state.")
    for state, _ in evaluator.walk(path):
        last = state
    return Plan(evaluator, path, last)
