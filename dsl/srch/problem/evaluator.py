"""The reference evaluator: the plainest reading of a Problem, and the judge of every answer."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import ClassVar
from weakref import WeakKeyDictionary

from srch.errors import InternalError, ModelError
from srch.problem.domain import INT_MAX
from srch.problem.expr import Expr, Var, postorder
from srch.problem.problem import (
    ConstraintProblem,
    Estimate,
    Fault,
    Operator,
    PlanningProblem,
    Problem,
    RawPlan,
    RawState,
    Requirement,
)
from srch.problem.values import written


def _gather(slots: Sequence[int]) -> Callable[[Sequence[int]], Sequence[int]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


class Program:
    """Some expressions, laid out to be evaluated in many states."""

    def __init__(self, roots: Sequence[Expr], order: Sequence[Var] | None = None) -> None:
        """A state holds each variable at its index, or else in the given `order`."""
        nodes = postorder(roots)
        variables = [node for node in nodes if isinstance(node, Var)]
        constants = [node for node in nodes if not node.args and not isinstance(node, Var)]
        inner = [node for node in nodes if node.args]
        slot = {node: at for at, node in enumerate([*variables, *constants, *inner])}
        places = {var: at for at, var in enumerate(order or ())}
        self._read = _gather([places.get(var, var.index) for var in variables])
        self._constants = [node.lo for node in constants]
        self._steps = [(node.apply, _gather([slot[arg] for arg in node.args])) for node in inner]
        self._results = _gather([slot[root] for root in roots])

    def __call__(self, state: Sequence[int]) -> Sequence[int]:
        values = [*self._read(state), *self._constants]
        for apply, arguments in self._steps:
            values.append(apply(*arguments(values)))
        return self._results(values)


def evaluate(expr: Expr, state: Sequence[int]) -> int:
    return Program([expr])(state)[0]


def describe(problem: Problem, state: Sequence[int]) -> str:
    """A state on one line, for a message."""
    text = ", ".join(f"{each.name} = {written(each.value(state))}" for each in problem.named)
    return text if len(text) <= 400 else text[:397] + "..."


def raise_fault(problem: Problem, faults: Sequence[Fault], state: Sequence[int], step: str = "") -> None:
    """Raise the first of `faults` that a state meets, if any."""
    for fault, met in zip(faults, Program([fault.when for fault in faults])(state), strict=True):
        if met:
            cause = fault.cause(lambda expr: evaluate(expr, state))
            during = f"in the step {step} from" if step else "in"
            place = f"This happens {during} the state {describe(problem, state)}."
            raise ModelError(f"{cause} {place}", fault.advice, fault.span)


class Evaluator:
    """The meaning of a planning problem, state by state. A fault raises a ModelError that explains it.

    A solver that meets a fault repeats the same call here, so that all solvers report it alike.
    """

    def __init__(self, problem: PlanningProblem) -> None:
        self.problem = problem
        self._steps: dict[int, Callable[[RawState], tuple[RawState, int] | None]] = {}
        self.allows = self._test(problem.constraints)
        self.is_goal = self._test(problem.goal)
        self._initially = self._test(problem.initially)
        self._ranks = Program([rank.expr for rank in problem.ranks])

    def _test(self, requirement: Requirement) -> Callable[[RawState], bool]:
        if not requirement.conditions and not requirement.faults:
            return lambda state: True
        program = Program([requirement.holds, *(fault.when for fault in requirement.faults)])

        def test(state: RawState) -> bool:
            holds, *faults = program(state)
            if 1 in faults:
                raise_fault(self.problem, requirement.faults, state)
            return holds == 1

        return test

    def is_initial(self, state: RawState) -> bool:
        problem = self.problem
        return (
            _in_domains(problem, state)
            and all(first in (None, value) for first, value in zip(problem.first, state, strict=True))
            and self._initially(state)
            and self.allows(state)
        )

    def estimate(self, estimate: Estimate, state: RawState) -> int:
        raise_fault(self.problem, estimate.faults, state)
        return evaluate(estimate.expr, state)

    def step(self, state: RawState, operator: int) -> tuple[RawState, int] | None:
        """The next state and the step's cost, or None if the operator does not apply."""
        if operator not in self._steps:
            self._steps[operator] = self._prepare(operator)
        return self._steps[operator](state)

    def _prepare(self, index: int) -> Callable[[RawState], tuple[RawState, int] | None]:
        operator = self.problem.operators[index]
        checks = Program([operator.guard, *(fault.when for fault in operator.faults)])
        parts = [part for effect in operator.effects for part in (effect.when, effect.position, effect.value)]
        results = Program([*parts, operator.cost])
        targets = [(3 * at, effect.cells) for at, effect in enumerate(operator.effects)]

        def step(state: RawState) -> tuple[RawState, int] | None:
            applies, *faults = checks(state)
            if 1 in faults:
                raise_fault(self.problem, operator.faults, state, operator.label)
            if not applies:
                return None
            values = results(state)
            written_to = list(state)
            for at, cells in targets:
                if values[at]:
                    written_to[cells[values[at + 1]].index] = values[at + 2]
            after = tuple(written_to)
            return (after, values[-1]) if self.allows(after) else None

        return step

    def successors(self, state: RawState) -> Iterator[tuple[int, RawState, int]]:
        """Each applicable operator's index, the state that it leads to, and its cost."""
        for operator in range(len(self.problem.operators)):
            if result := self.step(state, operator):
                yield operator, *result

    def walk(self, plan: RawPlan) -> Iterator[tuple[RawState, int]]:
        """The state after each step of a solver's plan, and that step's cost."""
        state = plan.initial
        for number, operator in enumerate(plan.steps, 1):
            result = self.step(state, operator)
            if result is None:
                label = self.problem.operators[operator].label
                raise InternalError(f"Step {number} of the solver's plan, {label}, does not apply.")
            yield result
            state = result[0]

    def replay(self, plan: RawPlan) -> tuple[RawState, int]:
        """Check a solver's plan; return its last state and the total cost of its steps."""
        if not self.is_initial(plan.initial):
            raise InternalError("The solver's plan does not start in an initial state.")
        state, total = plan.initial, 0
        faults = self.problem.goal.faults
        for after, cost in self.walk(plan):
            if faults:
                self.is_goal(state)  # raises if the goal's test faults in a state on the way
            state, total = after, total + cost
        if not self.is_goal(state):
            raise InternalError("The solver's plan does not end in a goal state.")
        if total > INT_MAX:
            raise cost_overflow(self.problem)
        return state, total

    def cost(self, last: RawState, total: int) -> int:
        """Of a plan that ends in this goal, by steps of this total cost; packed, if there is an objective."""
        return self.problem.packed([*self._ranks(last), total]) if self.problem.has_total else total


def cost_overflow(problem: PlanningProblem) -> ModelError:
    dearest = max(problem.operators, key=lambda operator: operator.cost.hi)
    return ModelError(
        "A plan's total cost passes 64 bits.", "Use smaller costs or fewer decimals.", dearest.span
    )


def endless_plans(operator: Operator) -> ModelError:
    return ModelError(
        f"The cheapest plans are endless: `{operator.label}` lies on a cycle of steps that cost nothing.",
        "Give these steps a cost, or ask for one plan.",
        operator.span,
    )


def _in_domains(problem: Problem, state: Sequence[int]) -> bool:
    variables = problem.variables
    return len(state) == len(variables) and all(state[var.index] in var.domain for var in variables)


class AssignmentJudge:
    """The meaning of a constraint problem."""

    # A large problem takes ten times as long to lay out as to evaluate, and each better answer is replayed.
    _programs: ClassVar[WeakKeyDictionary[ConstraintProblem, Program]] = WeakKeyDictionary()

    def __init__(self, problem: ConstraintProblem) -> None:
        self.problem = problem
        if problem not in self._programs:
            roots = [each.expr for each in problem.constraints] + [each.expr for each in problem.ranks]
            self._programs[problem] = Program(roots)
        self._program = self._programs[problem]

    def allows(self, assignment: RawState) -> bool:
        return 0 not in self._program(assignment)[: len(self.problem.constraints)]

    def replay(self, assignment: RawState) -> int | None:
        """Check a solver's assignment; return its packed cost, if the problem has an objective."""
        if not _in_domains(self.problem, assignment):
            raise InternalError("The solver's assignment leaves a variable's domain.")
        values, count = self._program(assignment), len(self.problem.constraints)
        if 0 in (held := values[:count]):
            broken = self.problem.constraints[held.index(0)]
            raise InternalError("The solver's assignment breaks this constraint.", span=broken.span)
        return self.problem.packed(values[count:]) if self.problem.objective else None
