"""Very many operators, such as the roads of a country, held as one template and columns of constants."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, overload

from srch.problem import build
from srch.problem.expr import Expr, Var
from srch.problem.problem import Operator
from srch.problem.rewrite import substitute
from srch.problem.values import Value


class Family(NamedTuple):
    """The operators that `template` becomes when `row`, which is no state variable, takes each value.

    None meets a fault. Operator `rows[i]` can apply where `key` has the value `values[i]`, and nowhere else.
    """

    template: Operator
    row: Var
    arguments: Sequence[tuple[Value, ...]]
    key: Var
    values: Sequence[int]  # ascending
    rows: Sequence[int]

    def member(self, row: int) -> Operator:
        made = substitute(expressions(self.template), {self.row: build.const(row)})
        return with_expressions(self.template, made)._replace(arguments=self.arguments[row])


class SoleArguments(Sequence[tuple[Value, ...]]):
    """The arguments of a family that has one parameter. A tuple for each would only take time and memory."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, row: Any) -> Any:
        return (self._values[row],)


def expressions(operator: Operator) -> list[Expr]:
    """Those of an operator that has no faults."""
    conditions = [condition.expr for condition in operator.preconditions + operator.domain_checks]
    parts = [part for effect in operator.effects for part in (effect.position, effect.value, effect.when)]
    return [*conditions, *parts, operator.cost]


def with_expressions(operator: Operator, new: Sequence[Expr]) -> Operator:
    """The operator with others in place of its `expressions`."""
    take = iter(new).__next__
    preconditions, checks = (
        tuple(each._replace(expr=expr) for each in conditions if (expr := take()) is not build.TRUE)
        for conditions in (operator.preconditions, operator.domain_checks)
    )
    effects = tuple(
        effect._replace(position=take(), value=take(), when=take()) for effect in operator.effects
    )
    return operator._replace(preconditions=preconditions, domain_checks=checks, effects=effects, cost=take())


class Operators(Sequence[Operator]):
    """Operators and families, read as one sequence. A family's members are made as they are asked for."""

    def __init__(self, groups: Sequence[Operator | Family]) -> None:
        self.groups = groups
        sizes = (len(group.arguments) if isinstance(group, Family) else 1 for group in groups)
        self.starts = list(accumulate(sizes, initial=0))
        self._made: dict[int, Operator] = {}

    def __len__(self) -> int:
        return self.starts[-1]

    @overload
    def __getitem__(self, index: int) -> Operator: ...

    @overload
    def __getitem__(self, index: slice) -> list[Operator]: ...

    def __getitem__(self, index: int | slice) -> Operator | list[Operator]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        index = range(len(self))[index]
        at = bisect_right(self.starts, index) - 1
        group = self.groups[at]
        if not isinstance(group, Family):
            return group
        if index not in self._made:
            self._made[index] = group.member(index - self.starts[at])
        return self._made[index]


def grouped(operators: Sequence[Operator]) -> Iterator[tuple[int, Operator | Family]]:
    """Each family and each single operator, after the index at which it starts."""
    if isinstance(operators, Operators):
        return zip(operators.starts, operators.groups, strict=False)
    return enumerate(operators)


def changed(operators: Sequence[Operator], change: Callable[[Operator], Operator]) -> Sequence[Operator]:
    """The operators, each changed alike. A family stays a family."""
    groups = [
        group._replace(template=change(group.template)) if isinstance(group, Family) else change(group)
        for _, group in grouped(operators)
    ]
    singles = [group for group in groups if isinstance(group, Operator)]
    return singles if len(singles) == len(groups) else Operators(groups)


def templates(operators: Sequence[Operator]) -> list[Operator]:
    """The operators, with one standing for each family: enough to tell bounds, faults and what is written."""
    if not isinstance(operators, Operators):
        return list(operators)
    return [group.template if isinstance(group, Family) else group for group in operators.groups]


def extents(operators: Sequence[Operator]) -> Iterator[tuple[Operator, range]]:
    """Each of the `templates`, with the indexes of the operators that it stands for."""
    for at, group in grouped(operators):
        operator, count = (group.template, len(group.arguments)) if isinstance(group, Family) else (group, 1)
        yield operator, range(at, at + count)


def uniform_cost(operators: Sequence[Operator]) -> int | None:
    """The cost of every step, if they all cost the same."""
    costs = {end for cost in {each.cost for each in templates(operators)} for end in (cost.lo, cost.hi)}
    return max(costs, default=0) if len(costs) <= 1 else None
