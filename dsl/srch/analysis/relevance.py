"""Relevance pruning: a planning problem without the operators and effects on which no goal depends.

A variable is relevant if a goal, a constraint, an estimate or a fault reads it, or a relevant operator does.
An operator is relevant if it may write a relevant variable or meet a fault. The relevant variables change in
the pruned problem exactly as in the whole one, and the others keep their first values. So both have the same
least cost, and each plan of the pruned problem is a plan of the whole, though there are fewer of them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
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
        singles = [group for group in groups if isinstance(group, Operator)]
        self.operators = singles if len(singles) == len(groups) else Operators(groups)
        self._starts = self.operators.starts if isinstance(self.operators, Operators) else range(len(groups))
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
    groups, idle = relevance.groups, relevance.effects_on(irrelevant)
    for number in relevance.operators.intersection(chain.from_iterable(idle.values())):
        check()
        groups[number] = _without_effects(idle, groups[number])
    kept, origins = sorted(relevance.operators), [origin for origin, _ in grouped(problem.operators)]
    return Pruned([groups[number] for number in kept], [origins[number] for number in kept])


def _without_effects(ids: Container[int], group: Operator | Family) -> Operator | Family:
    operator = group.template if isinstance(group, Family) else group
    operator = operator._replace(effects=tuple([each for each in operator.effects if id(each) not in ids]))
    return group._replace(template=operator) if isinstance(group, Family) else operator


class _Writers(NamedTuple):
    """The effects that may write one and the same run of cells, each with the operators that share it."""

    cells: tuple[Var, ...]
    effects: list[tuple[Effect, list[int]]]


class _Relevance:
    """Works back from the goal, and stops as soon as no variable is left that could be irrelevant."""

    def __init__(self, problem: PlanningProblem, check: Callable[[], None]) -> None:
        self._problem = problem
        self._check = check
        self.groups = [group for _, group in grouped(problem.operators)]
        self._templates = templates(problem.operators)
        self._writers: dict[Var, list[_Writers]] = defaultdict(list)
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

        self._list_writers()
        self._unread.intersection_update(self._writers)
        self._take([number for number, operator in enumerate(self._templates) if operator.faults])
        while self._pending and self._unread:
            for cells, effects in self._writers.get(self._pending.pop(), ()):
                self._read(cells if effects else ())
                while effects and self._unread:
                    effect, users = effects.pop()
                    self._read((effect.when, effect.position, effect.value))
                    self._take(users)
        return self._unread

    def effects_on(self, irrelevant: set[Var]) -> dict[int, list[int]]:
        """The operators that have each, by its id. The cells that one effect may write are all irrelevant."""
        runs = {id(run): run for var in irrelevant for run in self._writers[var]}
        return {id(effect): users for run in runs.values() for effect, users in run.effects}

    def _list_writers(self) -> None:
        runs: dict[tuple[Var, Var, int], _Writers] = {}
        users: dict[int, list[int]] = {}  # by an effect's id: a great many operators may share a few
        for number, operator in enumerate(self._templates):
            for effect in operator.effects:
                if (own := users.get(id(effect))) is None:
                    self._check()
                    cells, first, last = effect.cells, effect.position.lo, effect.position.hi
                    key = cells[first], cells[last], id(cells) if first < last else 0
                    if key not in runs:
                        runs[key] = _Writers(cells[first : last + 1], [])
                    own = users[id(effect)] = []
                    runs[key].effects.append((effect, own))
                own.append(number)
        for run in runs.values():
            for cell in run.cells:
                self._writers[cell].append(run)

    def _take(self, numbers: list[int]) -> None:
        """Mark some operators as relevant, and all that they read."""
        if not (new := [number for number in numbers if number not in self.operators]):
            return
        self._check()
        self.operators.update(new)
        operators = [self._templates[number] for number in new]
        self._read(group.key for number in new if isinstance(group := self.groups[number], Family))
        self._read({each.expr for own in operators for each in own.preconditions + own.domain_checks})
        self._read({each.when for own in operators for each in own.faults} | {own.cost for own in operators})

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
