"""The value of an expression in the flat model, as a literal, an integer or a linear sum.

Takes expressions with no Quotient, Remainder or Isqrt. Guarantees that each node is lowered once, without
recursion down the expression, and that every helper is a function of the variables under it.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product

from srch.constraints import flat
from srch.constraints.flat import FlatModel, Linear, Literal, only
from srch.constraints.lowering.arithmetic import ArithmeticRewriter
from srch.constraints.lowering.integers import Integer, MappedInteger
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, postorder
from srch.system.paths import threshold

_LONG_SUM = 3
_SMALL_TABLE = 256


class Terms:
    def __init__(
        self, model: FlatModel, known: dict[Expr, Domain], arithmetic: ArithmeticRewriter, numeric: bool
    ) -> None:
        """In every solution, each expression of `known` lies in its set."""
        self.model = model
        self.arithmetic = arithmetic
        self.check = arithmetic.check
        self.numeric = numeric
        self.unchannelled: list[Integer] = []
        self.exclusive: set[frozenset[Literal]] = set()  # some constraint makes exactly one of each set true
        self._known = known
        self._lowered: dict[Expr, Literal | Integer | None] = {}  # None for a sum, which is lowered on demand
        self._integers: dict[Expr, Integer] = {}
        self._linears: dict[Expr, Linear] = {}

    def is_lowered(self, expr: Expr) -> bool:
        return expr in self._lowered

    def literal(self, condition: Expr) -> Literal:
        value = self._lower(condition)
        return value if isinstance(value, int) else self.integer(condition).member(only(1))

    def integer(self, expr: Expr) -> Integer:
        value = self._lower(expr)
        if isinstance(value, Integer):
            return value
        if expr not in self._integers:
            if value is None:
                self._integers[expr] = self._named(self.linear(expr), self._range(expr))
            else:
                self._integers[expr] = Integer(self.model, flat.BOOLEAN, self.numeric, value)
        return self._integers[expr]

    def linear(self, expr: Expr) -> Linear:
        if isinstance(expr, ir.Sum):
            if expr not in self._linears:
                form = self.summand if len(expr.args) >= _LONG_SUM else self.linear
                parts = zip(expr.weights, map(form, expr.args), strict=True)
                self._linears[expr] = Linear.sum(parts, expr.offset)
            return self._linears[expr]
        value = self._lower(expr)
        return Linear.of(value) if isinstance(value, int) else self.integer(expr).number()

    def summand(self, expr: Expr) -> Linear:
        """Like `linear`, but a lookup is a weighted sum of its key's literals: the tightest LP relaxation."""
        if isinstance(expr, ir.Sum):
            return Linear.sum(zip(expr.weights, map(self.summand, expr.args), strict=True), expr.offset)
        value = self._lower(expr)
        return value.summand() if isinstance(value, Integer) else self.linear(expr)

    def affine(self, expr: Expr) -> Linear:
        linear = self.linear(expr)
        return linear if len(linear.terms) <= 1 else self.integer(expr).number()

    def cases(self, expr: Expr, within: Domain) -> Iterator[tuple[int, Literal]]:
        """Each value in `within` that `expr` may take, and the literal that says so."""
        if isinstance(expr, ir.Sum) and len(expr.args) == 1 and self.integer(expr.args[0]).is_listed:
            return self._mapped(expr.args[0], expr.apply).cases(within)
        return self.integer(expr).cases(within)

    def coding(self, expr: Expr, within: Domain) -> tuple[Linear, dict[int, int]]:
        """An affine item, and which of its values stands for each value in `within` that `expr` may take."""
        integer = None if isinstance(expr, ir.Sum) and len(expr.args) == 1 else self.integer(expr)
        if isinstance(integer, MappedInteger) and integer.domain.size == len(integer.results):
            results = integer.results.items()
            return integer.source.number(), {code: value for code, value in results if value in within}
        possible = integer.domain if integer else self._range(expr)
        return self.affine(expr), {value: value for value in possible & within}

    def comparison(self, node: ir.In | ir.Equal | ir.AtMost) -> tuple[Linear, Domain]:
        """The node as "this sum lies in this set"."""
        if isinstance(node, ir.In):
            return self.linear(node.args[0]), node.domain
        gap = self.linear(node.args[0]).minus(self.linear(node.args[1]))
        return gap, Domain.between(0 if isinstance(node, ir.Equal) else self.model.span(gap).lo, 0)

    def choice(self, literal: Literal, then: Expr, otherwise: Expr, domain: Domain) -> Integer:
        target = self._new(domain)
        self.model.add_equal(target.number(), self.linear(then), (literal,))
        self.model.add_equal(target.number(), self.linear(otherwise), (~literal,))
        return target

    def _lower(self, expr: Expr) -> Literal | Integer | None:
        if expr not in self._lowered:
            for node in postorder([expr], self.is_lowered):
                if node not in self._lowered:
                    self.check()
                    self._lowered[node] = self._define(node)
        return self._lowered[expr]

    def _define(self, node: Expr) -> Literal | Integer | None:
        """Lower a node whose arguments are lowered."""
        args = node.args
        match node:
            case ir.Var():
                return self._new(node.domain)
            case ir.Const():
                return Integer(self.model, only(node.value), self.numeric)
            case ir.Sum():
                return None
            case ir.Lookup():
                return self._lookup(node)
            case ir.In() if not isinstance(args[0], ir.Sum):
                return self.integer(args[0]).member(node.domain)
            case ir.In() | ir.Equal() | ir.AtMost():
                literal = self.model.variable()
                self.model.add_reified(literal, *self.comparison(node))
                return literal
            case ir.Not():
                return ~self.literal(args[0])
            case ir.And():
                return self.model.conjunction(map(self.literal, args))
            case ir.Or():
                return ~self.model.conjunction(~self.literal(arg) for arg in args)
            case ir.If():
                return self.choice(self.literal(args[0]), args[1], args[2], self._range(node))
            case ir.Product():
                return self._product(node)
            case ir.Abs():
                return self._extreme(node, 1, [self.linear(args[0]), self.linear(args[0]).times(-1)])
            case ir.Min() | ir.Max():
                return self._min_or_max(node)
            case ir.Element():
                return self._element(node)
            case ir.Global():
                return self.literal(*self.arithmetic.rewrite([node.decomposed()]))
        raise TypeError(type(node).__name__)

    def _new(self, domain: Domain) -> Integer:
        self.unchannelled.append(Integer(self.model, domain, self.numeric))
        return self.unchannelled[-1]

    def _range(self, expr: Expr) -> Domain:
        """A set that holds the value of `expr` in every solution; it is never empty."""
        possible = build.values_of(expr)
        return (possible & self._known[expr] or possible) if expr in self._known else possible

    def _named(self, linear: Linear, domain: Domain) -> Integer:
        integer = self._new(domain)
        self.model.add_equal(integer.number(), linear)
        return integer

    def _product(self, node: ir.Product) -> Integer:
        for switch, other in (node.args, node.args[::-1]):
            if switch.is_condition:
                return self.choice(self.literal(switch), other, build.ZERO, self._range(node))
        target = self._new(self._range(node))
        self.model.constraints.append(flat.IsProduct(target.number(), *map(self.affine, node.args)))
        return target

    def _min_or_max(self, node: ir.Min | ir.Max) -> Integer:
        """An argument that can never be the result is dropped, such as the clamp of a checked index."""
        sign = 1 if isinstance(node, ir.Max) else -1
        ends = {arg: sorted((sign * self._range(arg).lo, sign * self._range(arg).hi)) for arg in node.args}
        best = max(ends, key=ends.__getitem__)
        rivals = [arg for arg, (_, hi) in ends.items() if arg is best or hi > ends[best][0]]
        if len(rivals) > 1:
            # A choice that has only literals so far needs no number for this.
            items = [self.summand(arg) if isinstance(arg, ir.Var) else self.linear(arg) for arg in rivals]
            return self._extreme(node, sign, items)
        self._known[node] = self._range(best)
        return self.integer(best)

    def _extreme(self, node: Expr, sign: int, items: list[Linear]) -> Integer:
        target = self._new(self._range(node))
        signed = [item.times(sign) for item in items]
        self.model.constraints.append(flat.IsMaximum(target.number().times(sign), signed))
        return target

    def _element(self, node: ir.Element) -> Integer:
        position, *items = node.args
        items = items[position.lo : position.hi + 1]
        target = self._new(Domain.joining(part for item in items for part in self._range(item).intervals))
        if self.model.prefers_sums:
            for at, literal in self.cases(position, build.values_of(position)):
                self.model.add_equal(target.number(), self.linear(items[at - position.lo]), (literal,))
            return target
        index = self.affine(position).plus(-position.lo)
        self.model.constraints.append(flat.IsElement(target.number(), index, list(map(self.affine, items))))
        return target

    def _mapped(self, key: Expr, function: Callable[[int], int]) -> MappedInteger:
        source = self.integer(key)
        return MappedInteger(source, {value: function(value) for value in source.domain})

    def _lookup(self, node: ir.Lookup) -> Integer:
        keys = [self.integer(arg) for arg in node.args]
        if math.prod(key.domain.size for key in keys) > max(
            threshold(_SMALL_TABLE, large=0), 4 * len(node.table.rows)
        ):
            return self._sparse_lookup(node.table, keys)
        if len(keys) == 1:
            return self._mapped(node.args[0], node.apply)
        rows = [(*key, node.apply(*key)) for key in product(*(key.domain for key in keys))]
        target = self._new(Domain.of(row[-1] for row in rows))
        self.model.constraints.append(flat.InTable([each.number() for each in (*keys, target)], rows))
        return target

    def _sparse_lookup(self, table: ir.Table, keys: list[Integer]) -> Integer:
        """The keys have far more values than the table has rows, so only the rows get literals."""
        results, hits = {table.default}, []
        for key, result in table.rows.items():
            self.check()
            pairs = list(zip(keys, key if len(keys) > 1 else (key,), strict=True))
            if result != table.default and all(value in integer.domain for integer, value in pairs):
                hit = self.model.conjunction(integer.equals(value) for integer, value in pairs)
                hits.append((result - table.default, Linear.of(hit)))
                results.add(result)
        return self._named(Linear.sum(hits, table.default), Domain.of(results))
