"""The delete relaxation of any planning problem: a variable gains values and never loses one.

It rests on the finite-domain task, split on the small variables that indexes, new values and costs read, so
that most cases are plain STRIPS actions. What facts cannot express is relaxed: it is allowed, at least cost.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count
from operator import not_

from srch.analysis.cases import Case, split
from srch.analysis.effort import Effort, GaveUp
from srch.analysis.finite_domain import EFFORT, FiniteDomainTask
from srch.analysis.operators import PlainOperators, plain_operators
from srch.analysis.plain import Plainness
from srch.analysis.strips.conditions import MOST_VALUES, Conditions, Needs, is_small
from srch.analysis.strips.task import ALWAYS, AXIOM, GOAL, Actions, RelaxedTask, Rules, pruned
from srch.problem import build
from srch.problem.expr import And, Expr, Var, as_fact, conjuncts, indexing, variables_of
from srch.problem.picking import evenly_spaced
from srch.problem.problem import Effect, Operator, PlanningProblem
from srch.system.budget import Budget

_MOST_CASES = 256  # of one operator, unless a single variable has more values
_SAMPLED = 200  # operators
_FEWEST_GOALS = 2
_FEWEST_VARIABLES = 4  # with fewer, relaxing is much like solving, as with a route on a map
_MOST_VACUOUS = 1 << 14  # facts
_MOST_WORK = 3_000_000  # nodes of conditions rewritten, and facts listed


class NoRelaxation(Exception):
    """The relaxed task would be huge, or would say nothing. The message says which."""


def relax(problem: PlanningProblem, budget: Budget) -> RelaxedTask:
    """Raises NoRelaxation if the task would be huge or would say nothing."""
    try:
        task = _translated(problem, budget)
    except GaveUp:
        raise NoRelaxation("its steps have too many cases to list") from None
    return pruned(task, problem.first, budget)


def vacuous(problem: PlanningProblem, check: Callable[[], None]) -> RelaxedTask:
    """A relaxation of any problem. It has the facts of the small variables, and a goal that always holds."""
    conditions = Conditions(Effort.unlimited(check))
    for var in problem.variables:
        if conditions.facts < _MOST_VACUOUS:
            conditions.facts_of(var)
    conditions.add_rule(AXIOM, (), [GOAL])
    return RelaxedTask(conditions.facts, conditions.values, Actions([-1], [()], [0]), conditions.rules)


def _translated(problem: PlanningProblem, budget: Budget) -> RelaxedTask:
    translation = _Translation(problem, Effort(_MOST_WORK, budget.check))
    conditions = translation.conditions
    goal = conditions.needs(problem.goal.holds)
    if goal == () and problem.goal.holds is not build.TRUE:
        raise NoRelaxation("its goal asks for no particular values of variables with small domains")
    if goal is not None:
        conditions.add_rule(AXIOM, goal, [GOAL])
    task = FiniteDomainTask(problem, Effort(EFFORT, budget.check), MOST_VALUES)
    plain = plain_operators(problem, budget)
    conditions_of = [[] if effect.when is build.TRUE else [0] for effect in plain.effects]
    strips = list(compress(count(), map(not_, plain.effects_of.replaced(conditions_of, budget).lengths())))
    for index in sorted({*range(len(problem.operators))}.difference(map(plain.numbers.__getitem__, strips))):
        operator = problem.operators[index]
        if translation.plainness.of_operator(operator):
            translation.add_plain(index, operator)
        elif whole := task.whole(index, operator):
            for case in split(whole, _inputs, _MOST_CASES):
                translation.add(case)
    rules = translation.with_strips(plain, strips, budget)
    return RelaxedTask(conditions.facts, conditions.values, translation.actions, rules)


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
    if len(problem.variables) >= _FEWEST_VARIABLES and _holds_for_most(Plainness().of_operator, problem):
        return True
    goals = [as_fact(part) for part in conjuncts([problem.goal.holds])]
    if sum(fact is not None and is_small(fact[0]) for fact in goals) < _FEWEST_GOALS:
        return False
    return _holds_for_most(_is_nearly_plain, problem)


def _holds_for_most(test: Callable[[Operator], bool], problem: PlanningProblem) -> bool:
    sample = evenly_spaced(problem.operators, _SAMPLED)
    return 4 * sum(map(test, sample)) > 3 * len(sample)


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
        self.actions = Actions([-1], [()], [0])
        self.forbidden = {  # no state has these facts, so no step adds them
            self.conditions.fact(var, value)
            for part in conjuncts([problem.constraints.holds])
            if (var := part.sole) and is_small(var)
            for value in self.conditions.satisfying(part, var, holds=False)
        }

    def add(self, case: Case) -> None:
        pivots = tuple((var, case.before(var).lo) for var in case.pivots)
        needs = self.conditions.of_all(case.region.tests)
        self._add(case.operator, pivots, case.least_cost, needs, case.effects)

    def add_plain(self, index: int, operator: Operator) -> None:
        """A plain operator is its own only case, so no region need be made for it."""
        tests = [condition.expr for condition in operator.preconditions]
        if not all(map(self.plainness.equality, tests)):
            tests = conjuncts([operator.guard])  # which merges the tests of each variable
        needs, effects = self.conditions.of_all(tests), operator.effects
        if any(effect.when is not build.TRUE for effect in effects):
            fixed = dict(filter(None, map(self.plainness.equality, tests)))
            effects = tuple(effect for effect in effects if self._agrees(effect.when, fixed))
        self._add(index, (), max(0, operator.cost.lo), needs, effects)

    def with_strips(self, plain: PlainOperators, rows: list[int], budget: Budget) -> Rules:
        """The rules so far, and one for each of some plain operators that have no conditional effects."""
        conditions, tests = self.conditions, plain.preconditions
        never = (conditions.new_fact(),)
        facts = [conditions.needs(build.between(var, value, value)) for var, value in tests.facts]
        rests = [conditions.of_all(conjuncts([build.all_of(rest)])) for rest in tests.rests]
        by_part = [never if each is None else each for each in facts + rests]
        needs = tests.parts.replaced(by_part, budget, rows, otherwise=ALWAYS)
        writes = [[fact for _, fact in self._writes(effect)] for effect in plain.effects]
        adds = plain.effects_of.replaced(writes, budget, rows)
        rules, first = conditions.rules, len(self.actions.cost)
        self.actions.operator.extend(map(plain.numbers.__getitem__, rows))
        self.actions.case.extend([()] * len(rows))
        self.actions.cost.extend([max(0, cost) for cost in map(plain.costs.__getitem__, rows)])
        action = [*rules.action, *range(first, first + len(rows))]
        return Rules(action, rules.needs.followed_by(needs), rules.adds.followed_by(adds))

    def _agrees(self, condition: Expr, fixed: dict[Var, int]) -> bool:
        """Whether a condition asks for no other values than those that are fixed."""
        parts = condition.args if type(condition) is And else (condition,)
        return all(
            fixed.get(var, value) == value for var, value in filter(None, map(self.plainness.equality, parts))
        )

    def _add(
        self,
        operator: int,
        case: tuple[tuple[Var, int], ...],
        cost: int,
        needs: Needs,
        effects: Iterable[Effect],
    ) -> None:
        if needs is None:
            return
        adds: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for effect in effects:
            for condition, fact in self._writes(effect):
                adds[condition and tuple(each for each in condition if each not in needs)].append(fact)
        for condition, facts in adds.items():
            self.conditions.add_rule(len(self.actions.cost), needs + condition, facts)
        self.actions.operator.append(operator)
        self.actions.case.append(case)
        self.actions.cost.append(cost)

    def _writes(self, effect: Effect) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each fact that an effect may add, after what it needs to do so."""
        cells, position, value, when, _ = effect
        if position.lo == position.hi and value.lo == value.hi:
            fact = self.conditions.facts_of(cells[position.lo]).get(value.lo)
            needs = self.conditions.needs(when) if fact and fact not in self.forbidden else None
            if fact and needs is not None:
                yield needs, fact
            return
        for at in range(position.lo, position.hi + 1):
            if not is_small(cells[at]):
                continue
            hit = build.all_of((when, build.between(position, at, at)))
            for new in cells[at].domain & build.values_of(value):
                self.conditions.spend(1)
                needs = self.conditions.needs(build.all_of((hit, build.between(value, new, new))))
                if needs is not None and self.conditions.fact(cells[at], new) not in self.forbidden:
                    yield needs, self.conditions.fact(cells[at], new)
