"""Relevance pruning: a planning problem without the operators and effects on which no goal depends.

A variable is relevant if a goal, a constraint, an estimate or a fault reads it, or a relevant operator does.
An operator is relevant if it may write a relevant variable or meet a fault. The relevant variables change in
the pruned problem exactly as in the whole one, and the others keep their first values. So both have the same
least cost, and each plan of the pruned problem is a plan of the whole, though there are fewer of them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from srch.errors import LimitReached, ModelError
from srch.problem.expr import Expr, Var
from srch.problem.families import Family, Operators, grouped, templates
from srch.problem.outcome import Answer, Options, Outcome
from srch.problem.problem import Effect, Operator, PlanningProblem, RawPlan
from srch.system.budget import Budget

Solve = Callable[[PlanningProblem, Options, Budget], Outcome]

_UNSHARED = "It ran on one machine: `auto` pruned the model, and workers know only the whole of it."


class Pruned:
    """The relevant operators, and where each stands in the whole problem."""

    def __init__(self, groups: list[Operator | Family], origins: list[int]) -> None:
        """`origins` holds the index at which each operator or family begins in the whole problem."""
        operators = Operators(groups)
        has_family = any(isinstance(group, Family) for group in groups)
        self.operators: Sequence[Operator] = operators if has_family else templates(operators)
        self._starts = operators.starts
        self._origins = origins
        self._last: tuple[Answer, RawPlan] | None = None  # a watched search shows the same plan many times

    def restored(self, outcome: Outcome) -> Outcome:
        """The outcome with its plan in the whole problem's operators."""
        if not outcome.answers:
            return outcome
        [plan] = outcome.answers
        assert isinstance(plan, RawPlan)
        if self._last is None or self._last[0] is not plan:
            self._last = plan, RawPlan(plan.initial, [self._origin(step) for step in plan.steps])
        return replace(outcome, answers=[self._last[1]])

    def _origin(self, operator: int) -> int:
        group = bisect_right(self._starts, operator) - 1
        return self._origins[group] + operator - self._starts[group]


def on_relevant_part(solve: Solve, problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    """Solve the pruned problem in place of the whole one, if a single plan is all that is wanted."""
    if options.counting or options.trace or options.searches_tree:
        return solve(problem, options, budget)
    memo = {} if options.memo is None else options.memo
    try:
        if "pruned" not in memo:  # pruning does not depend on the starts
            memo["pruned"] = prune(problem, budget.check)
    except LimitReached as limit:
        return Outcome().stopped_by(limit)
    pruned: Pruned | None = memo["pruned"]
    if pruned:
        own = options._replace(
            watch=lambda outcome: options.watch(pruned.restored(outcome)),
            memo=None if options.memo is None else memo.setdefault("of the pruned problem", {}),
        )
        try:
            outcome = pruned.restored(solve(replace(problem, operators=pruned.operators), own, budget))
            return replace(outcome, note=_UNSHARED) if options.remote else outcome
        except ModelError:
            # A fault's message shows a state, which must be a true one, so the whole problem reports it.
            memo.pop("of the pruned problem", None)
    return solve(problem, options, budget)


def prune(problem: PlanningProblem, check: Callable[[], None]) -> Pruned | None:
    """None if every variable that a step can change is relevant."""
    relevance = _Relevance(problem, check)
    irrelevant = relevance.irrelevant_variables()
    if not irrelevant:
        return None
    groups: list[Operator | Family] = []
    origins = []
    for number, (origin, group) in enumerate(grouped(problem.operators)):
        if number in relevance.operators:
            check()
            groups.append(_without_effects_on(irrelevant, group))
            origins.append(origin)
    return Pruned(groups, origins)


def _without_effects_on(irrelevant: set[Var], group: Operator | Family) -> Operator | Family:
    operator = group.template if isinstance(group, Family) else group
    # The cells that one effect may write are all relevant or all irrelevant, so any of them will tell.
    effects = tuple(each for each in operator.effects if each.cells[each.position.lo] not in irrelevant)
    if len(effects) < len(operator.effects):
        operator = operator._replace(effects=effects)
    return group._replace(template=operator) if isinstance(group, Family) else operator


class _Writers(NamedTuple):
    """The effects that may write one and the same run of cells, each with its operator's number."""

    cells: tuple[Var, ...]
    effects: list[tuple[int, Effect]]


class _Relevance:
    """Works back from the goal, and stops as soon as no variable is left that could be irrelevant."""

    def __init__(self, problem: PlanningProblem, check: Callable[[], None]) -> None:
        self._problem = problem
        self._check = check
        self._groups = [group for _, group in grouped(problem.operators)]
        self._seen: set[Expr] = set()
        self._pending: list[Var] = []  # relevant variables whose writers have not been taken in
        self._unread = set(problem.variables)
        self.operators: set[int] = set()  # the relevant ones, numbered with a family counted as one

    def irrelevant_variables(self) -> set[Var]:
        """Those that some step writes, and on which nothing depends."""
        problem = self._problem
        self._read(each.expr for each in problem.goal.conditions + problem.constraints.conditions)
        self._read(each.expr for each in problem.estimates)
        self._read(fault.when for fault in problem.goal.faults + problem.constraints.faults)
        self._read(fault.when for each in problem.estimates for fault in each.faults)
        if not self._unread:
            return set()

        writers = self._writers_by_variable()
        self._unread.intersection_update(writers)
        for number, operator in enumerate(templates(problem.operators)):
            if operator.faults and self._unread:
                self._take_operator(number)
        while self._pending and self._unread:
            for cells, effects in writers.get(self._pending.pop(), ()):
                self._read(cells if effects else ())
                while effects and self._unread:
                    number, effect = effects.pop()
                    self._read((effect.when, effect.position, effect.value))
                    self._take_operator(number)
        return self._unread

    def _writers_by_variable(self) -> dict[Var, list[_Writers]]:
        runs: dict[tuple[Var, Var, int], _Writers] = {}
        for number, operator in enumerate(templates(self._problem.operators)):
            self._check()
            for effect in operator.effects:
                cells, first, last = effect.cells, effect.position.lo, effect.position.hi
                key = cells[first], cells[last], id(cells) if first < last else 0
                if key not in runs:
                    runs[key] = _Writers(cells[first : last + 1], [])
                runs[key].effects.append((number, effect))
        writers = defaultdict(list)
        for run in runs.values():
            for cell in run.cells:
                writers[cell].append(run)
        return writers

    def _take_operator(self, number: int) -> None:
        if number in self.operators:
            return
        self._check()
        self.operators.add(number)
        operator = self._groups[number]
        if isinstance(operator, Family):
            self._read([operator.key])
            operator = operator.template
        tests = (each.expr for each in operator.preconditions + operator.domain_checks)
        self._read(chain(tests, (fault.when for fault in operator.faults), [operator.cost]))

    def _read(self, roots: Iterable[Expr]) -> None:
        """Mark the variables under these expressions as relevant. No node is visited twice."""
        stack = list(roots)
        while stack:
            node = stack.pop()
            node = node.sole or node
            if node not in self._seen:
                self._seen.add(node)
                stack += node.args
                if isinstance(node, Var):
                    self._unread.discard(node)
                    self._pending.append(node)
