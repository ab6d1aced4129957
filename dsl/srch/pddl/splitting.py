"""Any planning problem as STRIPS, with the same least cost.

An operator is split on the variables that it reads, until it only tests single variables and assigns
constants. What is no plain `variable = value` becomes a flag: a fact that every step keeps up to date.
Only an operator with too many cases gets conditional effects, one variable at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from srch.errors import ModelError, Span
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.expr import Expr, Var, as_fact, conjuncts, indexing, variables_of
from srch.problem.initial import initial_states
from srch.problem.problem import Operator, PlanningProblem, State, any_fault
from srch.problem.rewrite import columns, substitute

Fact = tuple[Var, int] | Expr  # a variable's value, or the flag of a condition
Case = dict[Var, int]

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


class _Step(NamedTuple):
    operator: Operator
    case: Case
    tests: list[Expr]
    writes: Case
    goals: dict[Expr, int]  # the new truth of those that read several variables
    cost: int
    branches: Sequence["_Step"] = ()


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
        goals = [goal for goal in conjuncts([problem.goal.holds]) if goal is not build.TRUE]
        self._wide_goals = _by_variable([goal for goal in goals if not goal.sole])
        self.goal = list(map(self._fact, goals))
        steps = [step for operator in problem.operators for step in self._steps(operator)]
        needs = [[*step.case.items(), *map(self._fact, step.tests)] for step in steps]
        self._own_flags = _by_variable([flag for flag in self.flags if flag.sole])
        self.actions = list(map(self._action, steps, needs))
        self.initial = self._begin()

    def _fact(self, test: Expr) -> Fact:
        var = test.sole
        values = self._allowed(test, var, self._spans[var]) if var else None
        if var and values and values.size == 1:
            return var, values.lo
        self.flags[test] = values
        return test

    def _allowed(self, test: Expr, var: Var, span: Span) -> Domain:
        if fact := as_fact(test):
            return fact[1]
        values = self._listed(var, var.domain, span)
        return Domain.of(
            value for value, holds in zip(values, columns([test], values)[0], strict=True) if holds
        )

    def _listed(self, var: Var, values: Domain, span: Span) -> list[int]:
        if values.size > _MOST_CASES:
            cause = (
                f"PDDL has no numbers, and the {values.size:,} values of `{var.name}` are too many to list."
            )
            raise ModelError(cause, "Give it a smaller domain.", span)
        return list(values)

    def _steps(self, operator: Operator) -> list[_Step]:
        guard = build.all_of((operator.guard, build.negation(any_fault(operator.faults))))
        after, size = operator.next_values(), self._size
        is_separable = not any(var in self._constraints or var in self._wide_goals for var in after)
        if not (is_separable and operator.name in self._conditional):
            try:
                return list(self._plain_steps(operator, guard, after))
            except _TooManyCases:
                if not is_separable:
                    raise
        self._size = size
        self._conditional.add(operator.name)
        return list(self._conditional_steps(operator, guard, after))

    def _conditional_steps(self, operator: Operator, guard: Expr, after: dict[Var, Expr]) -> Iterator[_Step]:
        self._tried = 0
        for case, tests, (cost,) in self._cases(operator, {}, guard, [operator.cost], {}):
            values = substitute([*after.values()], {var: build.const(value) for var, value in case.items()})
            branches = [
                _Step(operator, own, [], {var: new.lo}, {}, 0)
                for var, value in zip(after, values, strict=True)
                for own, _, (new,) in self._cases(operator, {}, build.TRUE, [value], {var: value})
                if new is not var and new.lo in var.domain  # the guard rules out the others
            ]
            yield _Step(operator, case, tests, {}, {}, cost.lo, branches)

    def _plain_steps(self, operator: Operator, guard: Expr, after: dict[Var, Expr]) -> Iterator[_Step]:
        self._tried = 0
        for case, tests, (cost, *values) in self._cases(
            operator, {}, guard, [operator.cost, *after.values()], after
        ):
            writes = {var: new.lo for var, new in zip(after, values, strict=True) if new is not var}
            writes = {var: value for var, value in writes.items() if case.get(var) != value}
            if not writes:
                continue
            known = {var: build.const(value) for var, value in (case | writes).items()}
            goals = _touching(self._wide_goals, writes)
            allowed = substitute(_touching(self._constraints, writes), known)
            guard = build.all_of([*tests, *allowed])
            for whole, rest, truths in self._cases(operator, case, guard, substitute(goals, known), {}):
                met = {goal: truth.lo for goal, truth in zip(goals, truths, strict=True)}
                self._spend(len(whole) + len(rest) + len(writes), operator)
                yield _Step(operator, whole, rest, writes, met, cost.lo)

    def _cases(
        self, operator: Operator, case: Case, guard: Expr, roots: Sequence[Expr], targets: dict[Var, Expr]
    ) -> Iterator[tuple[Case, list[Expr], Sequence[Expr]]]:
        """Split until each test reads one variable and each root is constant.

        The last roots are the new values of `targets`, and may stay as the target itself.
        """
        self.check()
        if guard is build.FALSE:
            return
        tests = [] if guard is build.TRUE else conjuncts([guard])
        owners = [None] * (len(roots) - len(targets)) + [*targets]
        unsettled = [test for test in tests if not test.sole]
        unsettled += [root for root, owner in zip(roots, owners, strict=True) if root is not owner]
        if not (read := variables_of(unsettled)):
            yield case, tests, roots
            return
        own = _by_variable([test for test in tests if test.sole])
        fixed = [var for var in read if any((f := as_fact(t)) and f[1].size == 1 for t in own.get(var, ()))]
        positions = variables_of(effect.position for effect in operator.effects)
        var = next(iter([*fixed, *(each for each in positions if each in read), *indexing(unsettled), *read]))
        values = var.domain
        for test in own.get(var, ()):
            values &= self._allowed(test, var, operator.span)
        for value in self._listed(var, values, operator.span):
            self._tried += 1
            if self._tried > _MOST_CASES + var.domain.size or len(case) > _MOST_SPLIT:
                cause = f"`{operator.label}` depends on too many combinations of values to list in PDDL."
                advice = (
                    "Make its conditions, effects, cost, constraints and goals read fewer variables at once."
                )
                raise _TooManyCases(cause, advice, operator.span)
            narrower, *rest = substitute([guard, *roots], {var: build.const(value)})
            yield from self._cases(operator, case | {var: value}, narrower, rest, targets)

    def _spend(self, facts: int, operator: Operator) -> None:
        self.check()
        self._size += facts
        if self._size > _MOST_FACTS:
            cause = f"With `{operator.name}`, the PDDL actions would list over {_MOST_FACTS:,} facts."
            raise ModelError(cause, "Convert a smaller instance.", operator.span)

    def _action(self, step: _Step, needs: list[Fact]) -> StripsAction:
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
        branches = [self._action(branch, [*branch.case.items()]) for branch in step.branches]
        return StripsAction(step.operator, needs, adds, deletes, step.cost, branches)

    def _facts_of(self, state: State) -> list[Fact]:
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


def _by_variable(conditions: Sequence[Expr]) -> dict[Var, list[Expr]]:
    readers = defaultdict(list)
    for condition in conditions:
        for var in variables_of([condition]):
            readers[var].append(condition)
    return readers


def _touching(readers: dict[Var, list[Expr]], writes: Case) -> list[Expr]:
    return list(dict.fromkeys(condition for var in writes for condition in readers.get(var, ())))
