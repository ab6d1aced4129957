"""The variables of which more, or less, is never worse: a score, the fuel left, the weight so far.

One state *dominates* another if it is no worse in each of these, and equal in the others that matter. Then
every plan from the other works from it too, for no more cost and to no worse a value. That is proved by
monotonicity: each condition must rise, each cost fall, and each effect keep the order, as such a variable
improves.

A domain spoils this, since a high score may be unable to take a step that a lower one can. So in the
`relaxed` problem such a variable stops at the end of its domain instead. That has every plan of the problem
itself, with the same states. If a best plan of it is valid, it is a best one of the problem.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from enum import IntFlag
from typing import NamedTuple

from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, variables_of
from srch.problem.families import Family, Operators, grouped, templates
from srch.problem.problem import Condition, Effect, Operator, PlanningProblem


class Way(IntFlag):
    """How a value may differ in a dominating state."""

    ANY = 0
    UP = 1
    DOWN = 2
    EQUAL = 3

    def times(self, factor: Expr | int) -> "Way":
        """The same of a term, given the way of its product with a factor."""
        lo, hi = (factor, factor) if isinstance(factor, int) else (factor.lo, factor.hi)
        if lo < 0 < hi or self is Way.EQUAL:
            return Way.EQUAL
        return self if lo >= 0 else Way.EQUAL ^ self


class Dominance(NamedTuple):
    relaxed: PlanningProblem
    ways: dict[Var, Way]  # of each variable
    capped: set[Var]  # those that stop at the end of their domains in the relaxed problem


def dominance_in(problem: PlanningProblem, uncapped: Collection[Var], check: Callable[[], None]) -> Dominance:
    """The variables of `uncapped` keep their domains as conditions."""
    # A variable that only the goal wants at one end, as in `left == 0`, is a clock and not a score.
    judged = variables_of(rank.expr for rank in problem.ranks)
    uncapped = {*uncapped, *(set(variables_of([problem.goal.holds])) - set(judged))}
    while True:
        demands = _Demands(problem, uncapped, check)
        capped = {effect.cells[0] for effect in demands.capped}
        if not (needless := {var for var in capped if demands.ways[var] is Way.EQUAL}):
            ways = {var: demands.ways.get(var, Way.ANY) for var in problem.variables}
            return Dominance(demands.relaxed() if capped else problem, ways, capped)
        uncapped |= needless


class _Demands:
    """The way that each expression must go, worked down from the conditions, costs and objective."""

    def __init__(
        self, problem: PlanningProblem, uncapped: Collection[Var], check: Callable[[], None]
    ) -> None:
        self.problem, self.check = problem, check
        self.ways: dict[Expr, Way] = {}
        self.capped: dict[Effect, Way] = {}
        operators = templates(problem.operators)
        self._writers: dict[Var, list[list[tuple[Effect, Operator]]]] = {}
        by_cells: dict[tuple[Var, ...], list[tuple[Effect, Operator]]] = {}
        for operator in operators:
            for effect in operator.effects:
                by_cells.setdefault(effect.cells, []).append((effect, operator))
        for cells, writers in by_cells.items():
            for cell in cells:
                self._writers.setdefault(cell, []).append(writers)

        for rank in problem.ranks:
            self._demand(rank.expr, Way.UP if rank.maximize else Way.DOWN)
        self._demand(problem.goal.holds, Way.UP)
        self._demand(problem.constraints.holds, Way.UP)
        for _, group in grouped(problem.operators):
            if isinstance(group, Family):
                self._demand(group.key, Way.EQUAL)
        for fault in (*problem.goal.faults, *problem.constraints.faults):
            self._demand(fault.when, Way.EQUAL)
        for operator in operators:
            self._demand(operator.cost, Way.DOWN)
            for condition in operator.preconditions:
                self._demand(condition.expr, Way.UP)
            for fault in operator.faults:
                self._demand(fault.when, Way.EQUAL)
        for operator in operators:
            self._demand_domains(operator, uncapped)

    def _demand_domains(self, operator: Operator, uncapped: Collection[Var]) -> None:
        checks = {each.expr for each in operator.domain_checks}
        for effect in operator.effects:
            var, way = effect.cells[0], self.ways.get(effect.cells[0])
            if len(effect.cells) > 1 or var in uncapped or way not in (Way.UP, Way.DOWN):
                continue
            whole, near = _fits(effect, Way.EQUAL), _fits(effect, way)
            if whole in checks and near is not whole:
                self.capped[effect] = way
        for condition in self._capped(operator).domain_checks:
            self._demand(condition.expr, Way.UP)

    def _capped(self, operator: Operator) -> Operator:
        if not any(effect in self.capped for effect in operator.effects):
            return operator
        # Two effects may share one check, so those that stay as they are need theirs again.
        replaced = {_fits(effect, Way.EQUAL) for effect in operator.effects if effect in self.capped}
        checks = [each for each in operator.domain_checks if each.expr not in replaced]
        effects = []
        for effect in operator.effects:
            var = effect.cells[0]
            if _fits(effect, Way.EQUAL) in replaced:
                checks.append(Condition(_fits(effect, self.capped.get(effect, Way.EQUAL)), effect.span))
            is_capped = effect in self.capped
            effects.append(
                effect._replace(value=build.clamp(effect.value, var.lo, var.hi)) if is_capped else effect
            )
        return operator._replace(domain_checks=tuple(checks), effects=tuple(effects))

    def relaxed(self) -> PlanningProblem:
        groups = [
            group._replace(template=self._capped(group.template))
            if isinstance(group, Family)
            else self._capped(group)
            for _, group in grouped(self.problem.operators)
        ]
        return replace(self.problem, operators=Operators(groups))

    def _demand(self, root: Expr, way: Way) -> None:
        self.check()
        pending = [(root, way)]
        while pending:
            node, way = pending.pop()
            # Ordering truth values would put whole subsets into one long list of rivals.
            if isinstance(node, Var) and (node.domain.size <= 2 or len(node.domain.intervals) > 1):
                way = Way.EQUAL
            before = self.ways.get(node, Way.ANY)
            if before | way != before:
                self.ways[node] = way = before | way
                pending += self._of_effects(node, way) if isinstance(node, Var) else _of_arguments(node, way)

    def _of_effects(self, var: Var, way: Way) -> Iterator[tuple[Expr, Way]]:
        self.check()
        for writers in self._writers.get(var, ()):
            for effect, operator in writers:
                yield effect.value, way
                yield effect.position, Way.EQUAL
                if effect.when is not build.TRUE:
                    is_sole = (
                        effect.cells == (var,) and sum(var in each.cells for each in operator.effects) == 1
                    )
                    yield effect.when, way.times(build.subtract(effect.value, var)) if is_sole else Way.EQUAL


def _fits(effect: Effect, way: Way) -> Expr:
    """That an effect stays in its variable's domain, but for the end towards which the variable improves."""
    var, value = effect.cells[0], effect.value
    if way is Way.EQUAL:
        return build.implies(effect.when, build.member(value, var.domain))
    lo, hi = (var.lo, value.hi) if way is Way.UP else (value.lo, var.hi)
    return build.implies(effect.when, build.between(value, lo, hi))


def _of_arguments(node: Expr, way: Way) -> Iterator[tuple[Expr, Way]]:
    """The ways of a node's arguments that make it go one way."""
    args, ways = node.args, [Way.EQUAL] * len(node.args)
    match node:
        case ir.Sum():
            ways = [way.times(weight) for weight in node.weights]
        case ir.Min() | ir.Max() | ir.And() | ir.Or() | ir.Isqrt():
            ways = [way] * len(args)
        case ir.Not():
            ways = [way.times(-1)]
        case ir.AtMost():
            ways = [way.times(-1), way]
        case ir.Product():
            ways = [way.times(args[1]), way.times(args[0])]
        case ir.Quotient() if args[1].lo > 0:
            ways = [way, Way.EQUAL]
        case ir.If():
            ways = [way.times(build.subtract(args[1], args[2])), way, way]
        case ir.Element():
            ways = [Way.EQUAL, *[way] * (len(args) - 1)]
        case ir.In() if len(node.domain.intervals) == 1 and node.domain.hi >= args[0].hi:
            ways = [way]
        case ir.In() if len(node.domain.intervals) == 1 and node.domain.lo <= args[0].lo:
            ways = [way.times(-1)]
    return zip(args, ways, strict=True)
