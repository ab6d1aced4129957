"""A problem's plain operators in bulk: their distinct conditions and effects, and which each one has."""

from collections.abc import Sequence
from itertools import compress, count
from operator import attrgetter
from weakref import WeakKeyDictionary

from srch.analysis.lists import Lists, numbered
from srch.analysis.plain import Plainness
from srch.problem.expr import And, Const, Expr, Var
from srch.problem.families import Family, grouped
from srch.problem.problem import Operator, PlanningProblem
from srch.system.budget import Budget


class Preconditions:
    """Those of some operators, as lists of *parts*. The first parts are `facts`, or values of variables.

    The others are `rests`. An operator has at most one, with all its conditions that are no facts.
    """

    def __init__(self, conditions: Sequence[Expr], lists: Lists, budget: Budget) -> None:
        """`lists` has the numbers of each operator's conditions."""
        equalities = list(map(Plainness().equality, conditions))
        numbers = dict(zip(dict.fromkeys(filter(None, equalities)), count()))
        self.facts: list[tuple[Var, int]] = list(numbers)
        first_rest = len(numbers)  # it holds the place of every rest until that has its own number
        self.parts = lists.replaced([[numbers[each] if each else first_rest] for each in equalities], budget)
        rests: dict[tuple[int, ...], int] = {}
        if not all(equalities):
            others = lists.replaced([[] if each else [at] for at, each in enumerate(equalities)], budget)
            places = compress(count(), map(first_rest.__eq__, self.parts.items))
            for row, place in zip(compress(count(), others.lengths()), places, strict=False):
                self.parts.items[place] = first_rest + rests.setdefault(tuple(others.row(row)), len(rests))
        self.rests = [[conditions[at] for at in rest] for rest in rests]


class PlainOperators:
    """The members of families are not among them."""

    def __init__(self, problem: PlanningProblem, budget: Budget) -> None:
        plainness = Plainness()
        for may_be_plain in _has_constant_cost_and_no_checks, plainness.of_operator:  # the first is quicker
            chosen = {
                at: each
                for at, each in grouped(problem.operators)
                if not isinstance(each, Family) and may_be_plain(each)
            }
            budget.check()
            conditions, needs = numbered([each.preconditions for each in chosen.values()], attrgetter("expr"))
            budget.check()
            self.effects, self.effects_of = numbered([each.effects for each in chosen.values()], id)
            tests, opened = numbered([_opened(each.expr, plainness) for each in conditions], id)
            if all(map(plainness.of_condition, tests)) and all(map(plainness.of_effect, self.effects)):
                break
        self.numbers = list(chosen)  # in the problem
        self.costs = [each.cost.lo for each in chosen.values()]
        self.preconditions = Preconditions(tests, needs.replaced(list(opened.rows()), budget), budget)


def _opened(condition: Expr, plainness: Plainness) -> Sequence[Expr]:
    """The parts of a short `and`. A long one stays whole, since many operators may share it."""
    return condition.args if type(condition) is And and plainness.is_short(condition) else (condition,)


def _has_constant_cost_and_no_checks(operator: Operator) -> bool:
    return type(operator.cost) is Const and not operator.faults and not operator.domain_checks


_known: WeakKeyDictionary[PlanningProblem, PlainOperators] = WeakKeyDictionary()


def plain_operators(problem: PlanningProblem, budget: Budget) -> PlainOperators:
    """They are worked out once for each problem."""
    if problem not in _known:
        _known[problem] = PlainOperators(problem, budget)
    return _known[problem]
