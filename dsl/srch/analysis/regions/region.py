"""Sets of states given by conditions, which can be narrowed, split and listed."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, repeat

from srch.analysis.effort import NODE, Effort
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, as_fact, conjuncts, postorder, variables_of
from srch.problem.globals.distinct import AllDifferent, all_different
from srch.problem.rewrite import columns, columns_over, rebuild

FEW = 256  # a variable with no more values than this has each of them tried

Rows = dict[Var, Sequence[int]]  # some states, as a column for each variable


class Region:
    """The states in which each variable has one of its `values`, and all `conditions` hold. It is immutable.

    The conditions read no `fixed` variable. A region may be empty without that being known.
    """

    def __init__(self, effort: Effort, widest: int = FEW) -> None:
        """All states. A condition on one variable with at most `widest` values will narrow its domain."""
        self.effort = effort
        self.widest = widest
        self.fixed: dict[Var, Expr] = {}  # constants, except that a family's key is a function of its row
        self.domains: dict[Var, Domain] = {}
        self.conditions: list[Expr] = []
        self._passing: dict[tuple[Expr, Domain], Domain] = {}  # shared with its parts, to try each test once

    def using(self, effort: Effort) -> Region:
        """The same states, with the work on them charged to another effort."""
        copy = Region(effort, self.widest)
        copy._passing = self._passing
        copy.fixed, copy.domains, copy.conditions = dict(self.fixed), dict(self.domains), self.conditions[:]
        return copy

    @property
    def tests(self) -> list[Expr]:
        """The whole region as conditions: one for each narrowed variable, and then the others."""
        facts = (build.member(var, domain) for var, domain in self.domains.items())
        return [*(fact for fact in facts if fact is not build.TRUE), *self.conditions]

    def values(self, var: Var) -> Domain:
        return self.domains.get(var, var.domain)

    def size(self, scope: Iterable[Var]) -> int:
        return math.prod(self.values(var).size for var in scope)

    def simplify(self, roots: Sequence[Expr]) -> list[Expr]:
        return replaced(roots, self.fixed, self.effort) if self.fixed and roots else list(roots)

    def where(self, conditions: Sequence[Expr], facts: Iterable[tuple[Var, Domain]] = ()) -> Region | None:
        """The part in which more conditions hold; None if it is plainly empty."""
        self.effort.spend(2 * NODE + len(self.domains))
        part, known = self.using(self.effort), len(self.fixed)
        if not all(part._narrow(*fact) for fact in facts):
            return None
        pending = self.simplify(conditions)
        while pending or len(part.fixed) > known:
            if len(part.fixed) > known:
                known = len(part.fixed)
                pending, part.conditions = part.simplify([*part.conditions, *pending]), []
            taken, pending = conjuncts(pending), []
            if not all(part._take(condition, pending) for condition in taken):
                return None
        return part

    def _take(self, condition: Expr, implied: list[Expr]) -> bool:
        """Add a condition, and list others that follow from it. Return whether any state may be left."""
        if condition.lo == condition.hi:
            return condition.lo == 1
        if fact := as_fact(condition):
            return self._narrow(*fact)
        if (var := condition.sole) and (values := self.values(var)).size <= self.widest:
            if (condition, values) not in self._passing:
                (holds,) = self.evaluate([condition], {var: list(values)})
                self._passing[condition, values] = Domain.of(compress(values, holds))
            return self._narrow(var, self._passing[condition, values])
        parts = _parts(condition)
        self.effort.spend(NODE * (1 + len(parts)))
        implied += parts
        if not parts or isinstance(condition, AllDifferent):
            self.conditions.append(condition)
        return True

    def _narrow(self, var: Var, domain: Domain) -> bool:
        self.domains[var] = domain = domain & self.values(var)
        if domain.size == 1 and var not in self.fixed:
            self.fixed[var] = build.const(domain.lo)
        return bool(domain)

    def split(self, var: Var) -> Iterator[Region]:
        """A part for each value of a variable."""
        for value in self.values(var):
            if part := self.where((), [(var, Domain.between(value, value))]):
                yield part

    def rows(self, scope: Collection[Var]) -> Rows:
        """The values that some variables may have together, judged by the conditions on them alone."""
        length, inner = self.size(scope), 1
        self.effort.spend(NODE * (1 + len(self.conditions)) + length * len(scope) // 4)
        rows: Rows = {}
        for var in scope:
            run = list(chain.from_iterable(repeat(value, inner) for value in self.values(var)))
            rows[var], inner = run * (length // len(run)), len(run)
        for condition in self.conditions if scope else ():
            if isinstance(condition, AllDifferent):
                condition = all_different([arg for arg in condition.args if arg in rows])
            if condition is not build.TRUE and all(var in rows for var in variables_of([condition])):
                (holds,) = self.evaluate([condition], rows)
                rows = {var: list(compress(column, holds)) for var, column in rows.items()}
        return rows

    def evaluate(self, roots: Sequence[Expr], rows: Rows) -> list[Sequence[int]]:
        length = len(next(iter(rows.values()), [0]))
        self.effort.spend((length + 10) * sum(len(node.args) for node in postorder(roots)))
        return columns_over(roots, rows.__getitem__, length)

    def outcomes(self, roots: Sequence[Expr]) -> set[tuple[int, ...]]:
        """Every combination of values that some expressions take here, and perhaps more."""
        roots = self.simplify(roots)
        return set(zip(*self.evaluate(roots, self.rows(variables_of(roots))), strict=True))


def _parts(condition: Expr) -> list[Expr]:
    """Simpler conditions that say the same; for AllDifferent, only what its constants rule out."""
    first = condition.args[0]
    if isinstance(condition, AllDifferent):
        taken = Domain.of(arg.lo for arg in condition.args if arg.lo == arg.hi)
        free = [arg for arg in condition.args if isinstance(arg, Var) and arg.lo < arg.hi] if taken else []
        return [build.member(var, var.domain - taken) for var in free]
    if isinstance(condition, ir.Not) and isinstance(first, ir.Or):
        return [build.negation(arg) for arg in first.args]
    if isinstance(condition, ir.In) and isinstance(first, ir.Sum):
        least = condition.domain.hi == first.lo
        if least or condition.domain.lo == first.hi:  # each term must be at that end of its own range
            terms = zip(first.weights, first.args, strict=True)
            ends = [(arg, arg.lo if (weight > 0) == least else arg.hi) for weight, arg in terms]
            return [build.between(arg, end, end) for arg, end in ends]
    return []


def replaced(roots: Sequence[Expr], values: Mapping[Var, Expr], effort: Effort) -> list[Expr]:
    """Substitute for variables. `abs(a - b)` and `abs(b - a)` come out as one node, so that they cancel."""

    new: dict[Expr, Expr] = {}

    def is_settled(node: Expr) -> bool:
        """Whether nothing under a node need be looked at: it stays as it is, or it picks one known cell."""
        if type(node) is ir.Element and (cell := _picked(node, values)):
            new[node] = values.get(cell, cell)
        elif node.sole is not None and node.sole not in values:
            new[node] = node
        return node in new

    nodes, work = postorder(roots, is_settled), 0
    effort.spend(NODE + 5 * len(nodes))
    for node in nodes:
        if node in new:
            continue
        if not node.args:
            new[node] = values.get(node, node) if isinstance(node, Var) else node
            continue
        args = [new[arg] for arg in node.args]
        if type(node) is ir.Element and args[0].lo == args[0].hi and 0 <= args[0].lo < len(args) - 1:
            new[node] = args[1 + args[0].lo]
        elif type(node) is ir.Lookup and all(arg.lo == arg.hi for arg in args):
            new[node] = build.const(node.apply(*(arg.lo for arg in args)))
        else:
            work += NODE + 8 * len(args)
            new[node] = _ordered(rebuild(node, args))
    effort.spend(work)
    return [new[root] for root in roots]


def _picked(element: Expr, values: Mapping[Var, Expr]) -> Var | None:
    """The cell that an Element reads, if its index depends on one variable that is given a constant."""
    index, var = element.args[0], element.args[0].sole
    if var is None or not isinstance(value := values.get(var), ir.Const) or value.lo not in var.domain:
        return None
    cell = element.args[1 + columns([index], [value.lo])[0][0]]
    return cell if isinstance(cell, Var) else None


def _ordered(node: Expr) -> Expr:
    if type(node) is not ir.Abs or not isinstance(inner := node.args[0], ir.Sum):
        return node
    terms = zip(inner.weights, inner.args, strict=True)
    ordered = sorted(terms, key=lambda term: term[1].sole.index if term[1].sole else -1)
    sign = 1 if ordered[0][0] > 0 else -1
    return build.absolute(build.linear(((sign * w, arg) for w, arg in ordered), sign * inner.offset))
