"""The factored system that has one factor for each narrow variable, with a short cut for plain operators."""

from collections.abc import Iterator
from functools import cache

from srch.analysis.cases import Case, split
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.patterns.factors import (
    MOST_CASES,
    FactoredSystem,
    Label,
    Moves,
    is_narrow,
    narrow_couplings,
    of_variables,
)
from srch.analysis.plain import Plainness
from srch.problem.expr import Expr, Var, as_fact, conjuncts
from srch.problem.problem import Operator

# Sets of positions are bitmaps here. A write is where it may happen, whether it must, and the new position.
_Write = tuple[int, bool, int]


def of_task(task: FiniteDomainTask, splits_plain: bool = True) -> FactoredSystem:
    """Without `splits_plain` a plain operator is always one label, which is far quicker and less exact."""
    plain = _PlainLabels([var for var in task.problem.variables if is_narrow(var)])
    labels = []

    def cases() -> Iterator[Case]:
        for index, operator in enumerate(task.problem.operators):
            if plain.plainness.of_operator(operator):
                task.everywhere.effort.spend(len(operator.effects) ** 2 if splits_plain else 0)
                label, is_exact = plain.label(operator)
                if is_exact or not splits_plain:
                    labels.append(label)
                    continue
            if whole := task.whole(index, operator):
                yield from split(whole, narrow_couplings, MOST_CASES)

    system = of_variables(task.problem.variables, cases(), task.goal_values())
    return system._replace(labels=[each for each in labels + system.labels if all(each.moves.values())])


class _PlainLabels:
    def __init__(self, variables: list[Var]) -> None:
        self.plainness = Plainness()
        self.factor = {var: at for at, var in enumerate(variables)}
        self.rank = [{value: at for at, value in enumerate(var.domain)} for var in variables]
        self.anywhere = [(1 << var.domain.size) - 1 for var in variables]
        self.tests, self.moves = cache(self._tests), cache(_moves)

    def label(self, operator: Operator) -> tuple[Label, bool]:
        """Its label, and whether that is exact. An effect that depends on other factors may happen or not."""
        anywhere, is_exact = self.anywhere, True
        allowed: dict[int, int] = {}
        for condition in operator.preconditions:
            tests, is_whole = self.tests(condition.expr)
            is_exact &= is_whole
            for at, positions in tests.items():
                allowed[at] = allowed.get(at, positions) & positions
        writes: dict[int, tuple[_Write, ...]] = {}
        for cells, position, value, when, _ in operator.effects:
            if (own := self.factor.get(cells[position.lo])) is None:
                continue
            tests, is_sure = self.tests(when)
            for at, positions in tests.items():
                if not (possible := allowed.get(at, anywhere[at])) & positions:
                    break
                is_sure &= at == own or not possible & ~positions
            else:
                is_exact &= is_sure
                allowed.setdefault(own, anywhere[own])
                writes[own] = (*writes.get(own, ()), (tests.get(own, -1), is_sure, self.rank[own][value.lo]))
        moves = {at: self.moves(allowed[at], writes.get(at, ())) for at in sorted(allowed)}
        return Label(moves, max(0, operator.cost.lo)), is_exact

    def _tests(self, condition: Expr) -> tuple[dict[int, int], bool]:
        """The positions that a condition allows each factor, and whether that is all that it says."""
        if condition.lo == condition.hi:
            return {}, bool(condition.lo)
        tests: dict[int, int] = {}
        is_whole = True
        for part in conjuncts([condition]):
            if (fact := as_fact(part)) and (at := self.factor.get(fact[0])) is not None:
                positions = sum(1 << self.rank[at][value] for value in fact[1] & fact[0].domain)
                tests[at] = tests.get(at, positions) & positions
            else:
                is_whole = False
        return tests, is_whole


def _moves(allowed: int, writes: tuple[_Write, ...]) -> Moves:
    moves = set()
    for before in range(allowed.bit_length()):
        if allowed >> before & 1:
            happening = [(is_sure, after) for where, is_sure, after in writes if where >> before & 1]
            moves |= {(before, after) for _, after in happening}
            if not any(is_sure for is_sure, _ in happening):
                moves.add((before, before))
    return tuple(sorted(moves))
