"""An operator in a part of the state space, and the one way in which operators are split into such parts.

A `Case` is an operator in finite-domain form: a set of values for each variable of its precondition
(`region.domains`), effects and a cost. It also keeps, as expressions, whatever does not fit that form: tests
of several variables (`region.conditions`), and effects and costs that still read the state. So a case can be
read in two ways:

exact     with all its expressions, it takes just the steps that its operator takes from its region;
relaxed   by `region.domains`, `transitions` and `least_cost` alone, it may allow more steps, for less.

Splitting fixes variables, so that less is left in expressions and the two readings come closer. It changes
no step: the parts of a case do not overlap, and together they take all its steps.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from srch.analysis.effort import NODE, Effort
from srch.analysis.regions.region import Region, replaced
from srch.problem import build
from srch.problem.expr import Const, Expr, Var, indexing, variables_of
from srch.problem.problem import Effect, Operator, next_values
from srch.problem.rewrite import columns


@dataclass(eq=False)
class Case:
    """Its expressions read the state before the step, and no variable that the region fixes."""

    operator: int  # its index in the problem
    region: Region
    effects: Sequence[Effect]
    cost: Expr
    pivots: tuple[Var, ...] = ()  # that it was split on; their values tell it from the operator's other cases

    @staticmethod
    def of(index: int, operator: Operator, region: Region) -> Case:
        """What an operator does in a region. It is for the caller to narrow that to where it applies."""
        return Case(index, Region(region.effort), operator.effects, operator.cost).within(region)

    @cached_property
    def after(self) -> dict[Var, Expr]:
        """The new value of each variable that may change."""
        self.region.effort.spend(3 * NODE * sum(each.position.hi - each.position.lo for each in self.effects))
        after = next_values(self.effects, self.before)
        return {var: value for var, value in after.items() if value is not self.before(var)}

    def before(self, var: Var) -> Expr:
        return build.const(var.lo) if var.lo == var.hi else self.region.fixed.get(var, var)

    def next(self, roots: Sequence[Expr]) -> list[Expr]:
        """The values of expressions after the step, in terms of the state before."""
        return replaced(roots, self.region.fixed | self.after, self.region.effort) if roots else []

    @property
    def least_cost(self) -> int:
        return max(0, self.cost.lo)

    def transitions(self, var: Var) -> list[tuple[int, int]]:
        """The case's arcs in a variable's domain transition graph: a value before, and one after."""
        before, after = self.region.values(var), self.after.get(var, var)
        reached = var.domain & build.values_of(after)
        is_function = after.sole is var or type(after) is Const
        self.region.effort.spend(NODE + 4 * before.size * (1 if is_function else reached.size))
        if not is_function:  # it depends on other variables, so it may become anything
            return [(old, new) for old in before for new in reached]
        values = list(before)
        results = values if after is var else columns([after], values)[0]
        return [(old, new) for old, new in zip(values, results, strict=True) if new in reached]

    def within(self, part: Region, *pivots: Var) -> Case:
        """The same step from a part of its region."""
        effects, cost = self.effects, self.cost
        roots = [cost, *(each for effect in effects for each in (effect.position, effect.value, effect.when))]
        if len(part.fixed) > len(self.region.fixed) and any(type(root) is not Const for root in roots):
            cost, *new = part.simplify(roots)
            effects = [
                Effect(cells, build.clamp(position, 0, len(cells) - 1), value, when, span)
                for (cells, *_, span), position, value, when in zip(
                    effects, new[::3], new[1::3], new[2::3], strict=True
                )
                if when is not build.FALSE
            ]
        return Case(self.operator, part, effects, cost, self.pivots + pivots)

    def where(self, conditions: Sequence[Expr]) -> Case | None:
        part = self.region.where(conditions)
        return self.within(part) if part else None

    def by_value(self, var: Var) -> Iterator[Case]:
        """A part for each value of a variable, but those that are plainly empty."""
        return (self.within(part, var) for part in self.region.split(var))

    def using(self, effort: Effort) -> Case:
        """The same case, with the work on it charged to another effort."""
        return Case(self.operator, self.region.using(effort), self.effects, self.cost, self.pivots)


# A pivot rule gives the variables on which a case is worth splitting, the best first.
PivotRule = Callable[[Case], Iterable[Var]]


def split(case: Case, rule: PivotRule, most: float = math.inf) -> Iterator[Case]:
    """Split a case, and its parts in turn, for as long as the rule names a variable.

    A variable is passed over if it could take the number of parts past `most`, unless it is the first.
    """
    pending = [(iter([case]), 1)]  # the parts still to come of each split, and how many there could be in all
    while pending:
        parts, count = pending[-1]
        if (part := next(parts, None)) is None:
            pending.pop()
            continue
        for var in rule(part):
            size = part.region.values(var).size
            if count == 1 or count * size <= most:
                part.region.effort.spend(NODE * size if count == 1 else 0)  # a vast split is never begun
                pending.append((part.by_value(var), count * size))
                break
        else:
            yield part


def write_indexes(case: Case) -> list[Var]:
    """The pivot rule that splits until it is known which cells are written."""
    return variables_of(effect.position for effect in case.effects)


def couplings(case: Case, kept: Container[Var] = ()) -> list[Var]:
    """The pivot rule that splits until each test and effect reads one variable. It spares those of `kept`.

    Indexes come first, and then the variables that are read most often.
    """
    tests, uses = case.region.conditions, Counter[Var]()
    for effect in case.effects:
        own = effect.cells[effect.position.lo]
        uses.update(var for var in variables_of([effect.when, effect.value]) if var is not own)
    for root in (*tests, case.cost):
        uses.update(variables_of([root]))
    indexes = [*write_indexes(case), *indexing([*tests, *(effect.value for effect in case.effects)])]
    return [
        var for var in dict.fromkeys([*indexes, *(var for var, _ in uses.most_common())]) if var not in kept
    ]
