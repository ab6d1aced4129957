"""Any planning problem as STRIPS, with the same least cost.

An operator is split on the variables that it reads, until it only tests single variables and assigns
constants. What is no plain `variable = value` becomes a flag: a fact that every step keeps up to date.
Only an operator with too many cases gets conditional effects, one variable at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from srch.analysis.cases import Case, split, write_indexes
from srch.analysis.effort import Effort
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.regions.region import Region
from srch.errors import ModelError, Span
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.expr import Expr, Var, as_fact, conjuncts, indexing, variables_of
from srch.problem.initial import initial_states
from srch.problem.problem import Effect, Operator, PlanningProblem, RawState, any_fault
from srch.problem.rewrite import columns
from srch.system.paths import threshold

Fact = tuple[Var, int] | Expr  # a variable's value, or the flag of a condition

STARTED = build.TRUE  # with several initial states, the flag that the first step sets
UNSTARTED = build.const(2)

_MOST_CASES = 20_000  # tried for one operator
_MOST_FACTS = 3_000_000  # written in all actions
_MOST_STARTS = 5000
_MOST_SPLIT = 200  # variables of one operator


class StripsAction(NamedTuple):
    operator: Operator
    needs: list[Fact]
    adds: list[Fact]
    deletes: list[Fact]
    cost: int
    branches: Sequence["StripsAction"] = ()  # conditional effects


class _TooManyCases(ModelError):
    pass


class _PlainStep(NamedTuple):
    operator: Operator
    region: Region  # where it applies
    writes: dict[Var, int]
    goals: dict[Expr, int]  # the new truth of those that read several variables
    cost: int
    branches: Sequence["_PlainStep"] = ()


class Strips:
    def __init__(self, problem: PlanningProblem, check: Callable[[], None]) -> None:
        self.problem = problem
        self.check = check
        self.flags: dict[Expr, Domain | None] = {}  # with the values that it allows, if it reads one variable
        self._size = self._tried = 0
        self._conditional: set[str] = set()  # names of operators
        self._spans = {cell: each.span for each in problem.declarations for cell in each.cells}
        # No plan passes through a fault, so a state that meets one is ruled out like a broken constraint.
        sound = build.negation(any_fault(problem.constraints.faults + problem.goal.faults))
        self._constraints = _by_variable(conjuncts([problem.constraints.holds, sound]))
        self._task = FiniteDomainTask(problem, Effort.unlimited(check), _MOST_CASES, avoids_faults=True)
        goals = goal.tests if (goal := self._task.goal) else [build.FALSE]
        self._wide_goals = _by_variable([goal for goal in goals if not goal.sole])
        self.goal = list(map(self._fact, goals))
        wholes = (self._task.whole(*each) for each in enumerate(problem.operators))
        steps = [step for case in wholes if case for step in self._steps(case)]
        needs = [self._needs(step.region) for step in steps]
        self._own_flags = _by_variable([flag for flag in self.flags if flag.sole])
        self.actions = list(map(self._action, steps, needs))
        self.initial = self._begin()

    def _needs(self, region: Region) -> list[Fact]:
        others = [
            build.member(var, values) for var, values in region.domains.items() if var not in region.fixed
        ]
        tests = [test for test in (*others, *region.conditions) if test is not build.TRUE]
        return [*((var, value.lo) for var, value in region.fixed.items()), *map(self._fact, tests)]

    def _fact(self, test: Expr) -> Fact:
        var, values = as_fact(test) or (test.sole, None)
        if var and values is None:
            self._listed(var, var.domain, self._spans[var])  # or else the task would have made it a fact
        if var and values and values.size == 1:
            return var, values.lo
        self.flags[test] = values
        return test

    def _listed(self, var: Var, values: Domain, span: Span) -> list[int]:
        if values.size > _MOST_CASES:
            cause = (
                f"PDDL has no numbers, and the {values.size:,} values of `{var.name}` are too many to list."
            )
            raise ModelError(cause, "Give it a smaller domain.", span)
        return list(values)

    def _steps(self, whole: Case) -> list[_PlainStep]:
        operator, size = self.problem.operators[whole.operator], self._size
        is_separable = not any(var in self._constraints or var in self._wide_goals for var in whole.after)
        if not (is_separable and threshold(operator.name in self._conditional, large=True)):
            try:
                return list(self._plain_steps(operator, whole))
            except _TooManyCases:
                if not is_separable:
                    raise
        self._size = size
        self._conditional.add(operator.name)
        return list(self._conditional_steps(operator, whole))

    def _conditional_steps(self, operator: Operator, whole: Case) -> Iterator[_PlainStep]:
        self._tried = 0
        for case in self._split(whole, lambda case: [case.cost]):
            branches = []
            for var, value in case.after.items():
                effect = Effect((var,), build.ZERO, value, build.TRUE, operator.span)
                alone = Case(case.operator, self._task.everywhere, [effect], build.ZERO)
                branches += [
                    _PlainStep(operator, branch.region, {var: new.lo}, {}, 0)
                    for branch in self._split(alone, _results)
                    if (new := branch.after.get(var)) and new.lo in var.domain  # the guard rules out others
                ]
            yield _PlainStep(operator, case.region, {}, {}, case.cost.lo, branches)

    def _plain_steps(self, operator: Operator, whole: Case) -> Iterator[_PlainStep]:
        self._tried = 0
        for settled in self._split(whole, _results):
            goals = _touching(self._wide_goals, settled.after)
            for case in self._allowed(settled, goals):
                writes = {var: new.lo for var, new in case.after.items()}
                met = {goal: truth.lo for goal, truth in zip(goals, case.next(goals), strict=True)}
                self._spend(len(case.region.domains) + len(writes), operator)
                yield _PlainStep(operator, case.region, writes, met, case.cost.lo)

    def _allowed(self, case: Case, goals: list[Expr]) -> Iterable[Case]:
        """The parts of a case that change the state and keep the constraints, and settle each of `goals`."""
        constraints = _touching(self._constraints, case.after)
        if not constraints and not goals:
            return [case] if case.after else []
        allowed = case.where(case.next(constraints))
        return self._split(allowed, lambda part: part.next(goals)) if allowed else []

    def _split(self, whole: Case, results: Callable[[Case], Sequence[Expr]]) -> Iterator[Case]:
        """Split until each test reads one variable, and each of a case's `results` is constant."""
        operator = self.problem.operators[whole.operator]

        def rule(case: Case) -> list[Var]:
            unsettled = [*(test for test in case.region.conditions if not test.sole), *results(case)]
            if not (read := variables_of(unsettled)):
                return []
            var = [*(each for each in write_indexes(case) if each in read), *indexing(unsettled), *read][0]
            self._tried += len(self._listed(var, case.region.values(var), operator.span))
            if self._tried > _MOST_CASES + var.domain.size or len(case.pivots) > _MOST_SPLIT:
                cause = f"`{operator.label}` depends on too many combinations of values to list in PDDL."
                advice = (
                    "Make its conditions, effects, cost, constraints and goals read fewer variables at once."
                )
                raise _TooManyCases(cause, advice, operator.span)
            return [var]

        return split(whole, rule)

    def _spend(self, facts: int, operator: Operator) -> None:
        self.check()
        self._size += facts
        if self._size > _MOST_FACTS:
            cause = f"With `{operator.name}`, the PDDL actions would list over {_MOST_FACTS:,} facts."
            raise ModelError(cause, "Convert a smaller instance.", operator.span)

    def _action(self, step: _PlainStep, needs: list[Fact]) -> StripsAction:
        before = dict(fact for fact in needs if isinstance(fact, tuple))
        truths = dict(step.goals)
        deletes: list[Fact] = []
        for var, value in step.writes.items():
            olds = [before[var]] if var in before else self._listed(var, var.domain, self._spans[var])
            deletes += [(var, old) for old in olds if old != value]
            flags = self._own_flags.get(var, [])
            for flag, (new, old) in zip(flags, columns(flags, [value, olds[0]]), strict=True):
                if new != old or var not in before:
                    truths[flag] = new
        adds: list[Fact] = [*step.writes.items(), *(flag for flag, holds in truths.items() if holds)]
        deletes += [flag for flag, holds in truths.items() if not holds]
        self._spend(len(adds) + len(deletes), step.operator)
        branches = [self._action(branch, self._needs(branch.region)) for branch in step.branches]
        return StripsAction(step.operator, needs, adds, deletes, step.cost, branches)

    def _facts_of(self, state: RawState) -> list[Fact]:
        flags = [flag for flag in self.flags if evaluate(flag, state)]
        return [*zip(self.problem.variables, state, strict=True), *flags]

    def _begin(self) -> list[Fact]:
        """PDDL has one initial state. The first step chooses among several, at no extra cost."""
        problem, evaluator = self.problem, Evaluator(self.problem)
        starts = list(islice(initial_states(problem, self.check), _MOST_STARTS + 1))
        if (
            finished := starts
            if len(starts) == 1
            else [start for start in starts if evaluator.is_goal(start)]
        ):
            return self._facts_of(finished[0])
        if len(starts) > _MOST_STARTS:
            free = next(var for var in problem.variables if problem.first[var.index] is None)
            cause = (
                f"PDDL has one initial state, and this model's over {_MOST_STARTS:,} are too many to list."
            )
            raise ModelError(cause, "Give first values, or narrow them with `initially`.", self._spans[free])
        for needs in self.goal, *(action.needs for action in self.actions):
            needs.append(STARTED)
        firsts = {
            (index, after, cost): None
            for start in starts
            for index, after, cost in evaluator.successors(start)
        }
        for index, after, cost in firsts:
            adds, operator = [STARTED, *self._facts_of(after)], problem.operators[index]
            self._spend(len(adds), operator)
            self.actions.append(StripsAction(operator, [UNSTARTED], adds, [UNSTARTED], cost))
        return [UNSTARTED]


def _results(case: Case) -> list[Expr]:
    return [case.cost, *case.after.values()]


def _by_variable(conditions: Sequence[Expr]) -> dict[Var, list[Expr]]:
    readers = defaultdict(list)
    for condition in conditions:
        for var in variables_of([condition]):
            readers[var].append(condition)
    return readers


def _touching(readers: dict[Var, list[Expr]], writes: Iterable[Var]) -> list[Expr]:
    return list(dict.fromkeys(condition for var in writes for condition in readers.get(var, ())))
