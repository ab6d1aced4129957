"""The delete relaxation of any planning problem: a variable gains values and never loses one.

It rests on the finite-domain task, split on the small variables that indexes, new values and costs read, so
that most cases are plain STRIPS actions. What facts cannot express is relaxed: it is allowed, at least cost.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from srch.analysis.cases import Case, split
from srch.analysis.effort import Effort, GaveUp
from srch.analysis.finite_domain import EFFORT, FiniteDomainTask
from srch.analysis.plain import Plainness
from srch.analysis.strips.conditions import MOST_VALUES, Conditions, Needs, is_small
from srch.analysis.strips.task import AXIOM, GOAL, Action, RelaxedTask, pruned
from srch.problem import build
from srch.problem.expr import And, Expr, Var, as_fact, conjuncts, indexing, variables_of
from srch.problem.problem import Effect, Operator, PlanningProblem

_MOST_CASES = 256  # of one operator, unless a single variable has more values
_SAMPLED = 200  # operators
_FEWEST_GOALS = 2
_FEWEST_VARIABLES = 4  # with fewer, relaxing is much like solving, as with a route on a map
_MOST_VACUOUS = 1 << 14  # facts
_MOST_WORK = 3_000_000  # nodes of conditions rewritten, and facts listed


class NoRelaxation(Exception):
    """The relaxed task would be huge, or would say nothing. The message says which."""


def relax(problem: PlanningProblem, check: Callable[[], None]) -> RelaxedTask:
    """Raises NoRelaxation if the task would be huge or would say nothing."""
    try:
        task = _translated(problem, Effort(_MOST_WORK, check))
    except GaveUp:
        raise NoRelaxation("its steps have too many cases to list") from None
    return pruned(task, problem.first, check)


def vacuous(problem: PlanningProblem, check: Callable[[], None]) -> RelaxedTask:
    """A relaxation of any problem. It has the facts of the small variables, and a goal that always holds."""
    conditions = Conditions(Effort.unlimited(check))
    for var in problem.variables:
        if conditions.facts < _MOST_VACUOUS:
            conditions.facts_of(var)
    conditions.add_rule(AXIOM, (), [GOAL])
    return RelaxedTask(conditions.facts, conditions.values, [Action(-1, (), 0)], conditions.rules)


def _translated(problem: PlanningProblem, effort: Effort) -> RelaxedTask:
    translation = _Translation(problem, effort)
    conditions = translation.conditions
    goal = conditions.needs(problem.goal.holds)
    if goal == () and problem.goal.holds is not build.TRUE:
        raise NoRelaxation("its goal asks for no particular values of variables with small domains")
    if goal is not None:
        conditions.add_rule(AXIOM, goal, [GOAL])
    task = FiniteDomainTask(problem, Effort(EFFORT, effort.check), MOST_VALUES)
    for index, operator in enumerate(problem.operators):
        if translation.plainness.of_operator(operator):
            translation.add_plain(index, operator)
        elif whole := task.whole(index, operator):
            for case in split(whole, _inputs, _MOST_CASES):
                translation.add(case)
    return RelaxedTask(conditions.facts, conditions.values, translation.actions, conditions.rules)


def _inputs(case: Case) -> Iterator[Var]:
    """The pivot rule: indexes, and what new values and the cost read. Other tests need no splitting."""
    effects = [effect for effect in case.effects if any(map(is_small, effect.cells))]
    results = [*(effect.position for effect in effects), *(effect.value for effect in effects), case.cost]
    roots = [*case.region.conditions, *results, *(effect.when for effect in effects)]
    if any(root.lo < root.hi for root in roots):
        yield from filter(is_small, [*indexing(roots), *variables_of(results)])


def is_strips_like(problem: PlanningProblem) -> bool:
    """A quick guess that the relaxation keeps most of the problem.

    Either most steps are plain and there are several variables, or else the goal is several facts, and most
    steps test facts and assign constants once their indexes are known.
    """
    sample = problem.operators[:: len(problem.operators) // _SAMPLED + 1]
    if len(problem.variables) >= _FEWEST_VARIABLES and _holds_for_most(Plainness().of_operator, sample):
        return True
    goals = [as_fact(part) for part in conjuncts([problem.goal.holds])]
    if sum(fact is not None and is_small(fact[0]) for fact in goals) < _FEWEST_GOALS:
        return False
    return _holds_for_most(_is_nearly_plain, sample)


def _holds_for_most(test: Callable[[Operator], bool], operators: Sequence[Operator]) -> bool:
    return 4 * sum(map(test, operators)) > 3 * len(operators)


def _is_nearly_plain(operator: Operator) -> bool:
    guard = operator.guard
    pivots = {*indexing([guard]), *variables_of(effect.position for effect in operator.effects)}
    if len(pivots) > 1 or not all(map(is_small, pivots)):
        return False
    tests = [(part, {*variables_of([part])} - pivots) for part in conjuncts([guard])]
    known = pivots | {fact[0] for part, _ in tests if (fact := as_fact(part)) and fact[1].size == 1}
    return all(len(read) <= 1 or _is_propositional(read) for _, read in tests) and all(
        known.issuperset(variables_of([effect.value])) for effect in operator.effects
    )


def _is_propositional(variables: set[Var]) -> bool:
    return all(var.domain.size <= 2 for var in variables)


class _Translation:
    def __init__(self, problem: PlanningProblem, effort: Effort) -> None:
        self.conditions = Conditions(effort)
        self.plainness = Plainness()
        self.actions = [Action(-1, (), 0)]
        self.forbidden = {  # no state has these facts, so no step adds them
            self.conditions.fact(var, value)
            for part in conjuncts([problem.constraints.holds])
            if (var := part.sole) and is_small(var)
            for value in self.conditions.satisfying(part, var, holds=False)
        }

    def add(self, case: Case) -> None:
        pivots = tuple((var, case.before(var).lo) for var in case.pivots)
        needs = self.conditions.of_all(case.region.tests)
        self._add(Action(case.operator, pivots, case.least_cost), needs, case.effects)

    def add_plain(self, index: int, operator: Operator) -> None:
        """A plain operator is its own only case, so no region need be made for it."""
        tests = [condition.expr for condition in operator.preconditions]
        if not all(map(self.plainness.equality, tests)):
            tests = conjuncts([operator.guard])  # which merges the tests of each variable
        needs, effects = self.conditions.of_all(tests), operator.effects
        if any(effect.when is not build.TRUE for effect in effects):
            fixed = dict(filter(None, map(self.plainness.equality, tests)))
            effects = tuple(effect for effect in effects if self._agrees(effect.when, fixed))
        self._add(Action(index, (), max(0, operator.cost.lo)), needs, effects)

    def _agrees(self, condition: Expr, fixed: dict[Var, int]) -> bool:
        """Whether a condition asks for no other values than those that are fixed."""
        parts = condition.args if type(condition) is And else (condition,)
        return all(
            fixed.get(var, value) == value for var, value in filter(None, map(self.plainness.equality, parts))
        )

    def _add(self, action: Action, needs: Needs, effects: Iterable[Effect]) -> None:
        if needs is None:
            return
        adds: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for effect in effects:
            for condition, fact in self._writes(effect):
                if fact not in self.forbidden:
                    adds[condition and tuple(each for each in condition if each not in needs)].append(fact)
        for condition, facts in adds.items():
            self.conditions.add_rule(len(self.actions), needs + condition, facts)
        self.actions.append(action)

    def _writes(self, effect: Effect) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each fact that an effect may add, after what it needs to do so."""
        cells, position, value, when, _ = effect
        if position.lo == position.hi and value.lo == value.hi:
            fact = self.conditions.facts_of(cells[position.lo]).get(value.lo)
            if fact and (needs := () if when.lo else self.conditions.needs(when)) is not None:
                yield needs, fact
            return
        for at in range(position.lo, position.hi + 1):
            if not is_small(cells[at]):
                continue
            hit = build.all_of((when, build.between(position, at, at)))
            for new in cells[at].domain & build.values_of(value):
                self.conditions.spend(1)
                needs = self.conditions.needs(build.all_of((hit, build.between(value, new, new))))
                if needs is not None:
                    yield needs, self.conditions.fact(cells[at], new)
