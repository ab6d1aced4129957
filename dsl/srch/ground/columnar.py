"""A quick way through a comprehension over much constant data: a column at a time, in Python's own loops.

It knows only the plainest forms and values. At anything else, an error included, it gives up, and the
comprehension is evaluated element by element as usual.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import chain, compress, repeat

from srch.data.rows import DICTS
from srch.errors import ModelError
from srch.ground import limits
from srch.ground.context import Site
from srch.ground.symbolic import columns_of, kind_of, kinds_in
from srch.ground.text_order import misleads
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.values import Symbol, Value, ValueSet
from srch.syntax import tree
from srch.syntax.tree import Op

Column = list[Value]

WORTHWHILE = 256  # elements
_BATCH = 32_768
_ARITHMETIC = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.floordiv,
    Op.MODULO: operator.mod,
}
_ORDER = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}
_EQUALITY = {Op.EQ: operator.eq, Op.NE: operator.ne}


class _GiveUp(Exception):
    pass


def evaluate(
    site: Site,
    element: tree.Expr,
    loops: Sequence[tree.Loop],
    source: Column,
    outer: Callable[[tree.Name], Value],
) -> Column | None:
    """The elements, given what the first loop runs over and the values of outer names. None if it gave up."""
    results: Column = []
    try:
        for at in range(0, len(source), _BATCH):
            site.context.budget.check()
            part = source[at : at + _BATCH]
            batch = _Batch(site, outer, len(part), {}).looped(loops[0], part)
            for loop in loops[1:]:
                batch = batch.nested(loop)
            results += batch.column(element)
            _require(len(results) <= limits.COLLECTION)
    except (_GiveUp, ModelError, LookupError, TypeError, ZeroDivisionError):
        return None
    return results


def _require(condition: object) -> None:
    if not condition:
        raise _GiveUp


def _types(*columns: Column) -> set[type]:
    return set(map(type, chain(*columns)))


class _Batch:
    """Some rounds of the loops, with a column for each name that they bind."""

    def __init__(
        self, site: Site, outer: Callable[[tree.Name], Value], size: int, names: dict[str, Column]
    ) -> None:
        self.site = site
        self.outer = outer
        self.size = size
        self.names = names

    def _with(self, size: int, change: Callable[[Column], Column]) -> "_Batch":
        return _Batch(self.site, self.outer, size, {name: change(each) for name, each in self.names.items()})

    def where(self, mask: Column) -> "_Batch":
        return self._with(sum(mask), lambda column: list(compress(column, mask)))

    def looped(self, loop: tree.Loop, values: Column) -> "_Batch":
        self._bind(loop.pattern, values)
        batch = self
        for test in loop.filters:
            batch = batch.where(batch.conditions(test))
        return batch

    def nested(self, loop: tree.Loop) -> "_Batch":
        sources = self.column(loop.source)
        _require(_types(sources) <= {list, tuple, str, dict})
        lengths = list(map(len, sources))
        _require(sum(lengths) <= 32 * _BATCH)
        self.site.context.spend(sum(lengths), self.site.span)
        batch = self._with(
            sum(lengths), lambda column: list(chain.from_iterable(map(repeat, column, lengths)))
        )
        return batch.looped(loop, list(chain.from_iterable(sources)))

    def _bind(self, pattern: tree.Pattern, values: Column) -> None:
        if isinstance(pattern, tree.Name):
            self.names[pattern.name] = values
        elif values:
            _require(_types(values) <= {tuple, list} and set(map(len, values)) == {len(pattern.items)})
            for item, part in zip(pattern.items, columns_of(values), strict=True):
                self._bind(item, part)

    def conditions(self, node: tree.Expr) -> Column:
        column = self.column(node)
        _require(isinstance(node, tree.Comparison) or _types(column) <= {bool})
        return column

    def column(self, node: tree.Expr) -> Column:
        if not self.size:
            return []
        match node:
            case tree.Literal():
                return [node.value] * self.size
            case tree.Name():
                return self.names[node.name] if node.name in self.names else [self.outer(node)] * self.size
            case tree.TupleOf() if node.items:
                return list(zip(*map(self.column, node.items), strict=True))
            case tree.Subscript():
                return self._subscript(self.column(node.target), self.column(node.key))
            case tree.Not():
                return list(map(operator.not_, self.conditions(node.operand)))
            case tree.And() | tree.Or():
                return self._junction(node.operands, isinstance(node, tree.And))
            case tree.Conditional():
                return self._conditional(node)
            case tree.Comparison(links=(tree.Link(op=Op.IN | Op.NOT_IN) as link,)):
                found = self._contains(link.operand, self.column(node.first))
                return found if link.op is Op.IN else list(map(operator.not_, found))
            case tree.Comparison(links=(link,)):
                left, right = self.column(node.first), self.column(link.operand)
                types = _types(left, right)
                if types == {tuple}:
                    hash((*left, *right))  # fails unless all are constant
                    _require(len(kinds_in(left + right)) == 1)
                _require(types in ({int}, {str}) or (types in ({Symbol}, {tuple}) and link.op in _EQUALITY))
                _require(types != {str} or link.op in _EQUALITY or not any(map(misleads, left, right)))
                return list(map((_ORDER | _EQUALITY)[link.op], left, right))
            case tree.Arithmetic():
                return self._arithmetic(node)
        raise _GiveUp

    def _subscript(self, targets: Column, keys: Column) -> Column:
        if (types := _types(targets)) <= DICTS:
            _require(_types(keys) <= {int, str, Symbol, tuple})
        else:
            _require(types <= {list, tuple, str} and _types(keys) == {int} and min(keys) >= 0)
        return list(map(operator.getitem, targets, keys))

    def _arithmetic(self, node: tree.Arithmetic) -> Column:
        result = self.column(node.first)
        for link in node.links:
            operand = self.column(link.operand)
            _require(_types(result, operand) == {int})
            result = list(map(_ARITHMETIC[link.op], result, operand))
            _require(min(result) >= INT_MIN and max(result) <= INT_MAX)
        return result

    def _contains(self, collection: tree.Expr, values: Column) -> Column:
        if isinstance(collection, tree.SetOf) and all(
            isinstance(item, tree.Literal) for item in collection.items
        ):
            members: Value = {self.column(item)[0] for item in collection.items}
        else:
            _require(isinstance(collection, tree.Name) and collection.name not in self.names)
            members = self.column(collection)[0]
            members = members.members if isinstance(members, ValueSet) else members
            _require(isinstance(members, dict))
        _require(members and kinds_in(values) == [kind_of(next(iter(members)))])
        return list(map(members.__contains__, values))

    def _junction(self, operands: Sequence[tree.Expr], is_and: bool) -> Column:
        result = self.conditions(operands[0])
        for operand in operands[1:]:
            undecided = result if is_and else list(map(operator.not_, result))
            further = iter(self.where(undecided).conditions(operand))
            result = [next(further) if asked else not is_and for asked in undecided]
        return result

    def _conditional(self, node: tree.Conditional) -> Column:
        mask = self.conditions(node.condition)
        then = iter(self.where(mask).column(node.then))
        otherwise = iter(self.where(list(map(operator.not_, mask))).column(node.otherwise))
        return [next(then if holds else otherwise) for holds in mask]
