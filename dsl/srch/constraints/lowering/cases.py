"""Reads a condition as linear inequalities, for each value of one variable.

The reading is a relaxation: the inequalities follow from the condition, and what is not linear is left out.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from srch.problem import expr as ir
from srch.problem.expr import Expr
from srch.problem.rewrite import columns

# A constant and some (weight, term) pairs. As an inequality, it says that their sum is at most 0.
Form = tuple[int, tuple[tuple[int, Expr], ...]]
NEVER: Form = (1, ())

_MOST_FORMS = 16  # of one sum, since each `max` in it multiplies their number
_DEEPEST = 12  # what lies deeper in an expression is not read


class Cases:
    """Iterating over it puts each of the values of `var` in force. Without a variable, there is one case."""

    def __init__(self, var: ir.Var | None = None, values: Sequence[int] = ()) -> None:
        self._var, self._values, self._at = var, values, 0
        self._columns: dict[Expr, Sequence[int]] = {var: values} if var else {}

    def __iter__(self) -> Iterator[int]:
        for at, value in enumerate(self._values):
            self._at = at
            yield value

    def known(self, node: Expr) -> int | None:
        """Its value, unless it reads another variable."""
        if node.sole is None or node.sole is not self._var:
            return None if node.lo < node.hi else node.lo
        if node not in self._columns:
            [self._columns[node]] = columns([node], self._values)
        return self._columns[node][self._at]

    def inequalities(self, node: Expr, holds: bool = True, depth: int = 0) -> list[Form]:
        """What follows if the condition holds, or else if it does not."""
        if (value := self.known(node)) is not None:
            return [] if value == holds else [NEVER]
        args, depth = node.args, depth + 1
        match node:
            case _ if depth > _DEEPEST:
                return []
            case ir.AtMost():
                sign = 1 if holds else -1
                return self._sum(((sign, args[0]), (-sign, args[1])), int(not holds), depth)
            case ir.And() | ir.Or() if isinstance(node, ir.And) == holds:
                return [each for arg in args for each in self.inequalities(arg, holds, depth)]
            case ir.And() | ir.Or():
                open_ways = [arg for arg in args if self.known(arg) != (not holds)]
                if len(open_ways) == 1:
                    return self.inequalities(open_ways[0], holds, depth)
                return [] if open_ways else [NEVER]
            case ir.Not():
                return self.inequalities(args[0], not holds, depth)
            case ir.If() if (test := self.known(args[0])) is not None:
                return self.inequalities(args[1 if test else 2], holds, depth)
            case ir.Equal() if holds:
                return self._between(((1, args[0]), (-1, args[1])), 0, 0, depth)
            case ir.In():
                domain = node.domain if holds else node.domain.complement(args[0].lo, args[0].hi)
                return self._between(((1, args[0]),), domain.lo, domain.hi, depth)
        return self._between(((1, node),), holds, holds, depth)

    def lower_bounds(self, node: Expr) -> list[Form]:
        """Forms, of which none is ever more than the expression. A sum is one, and a `max` is several."""
        return self._sum(((1, node),), 0, 0)

    def _between(self, terms: Sequence[tuple[int, Expr]], lo: int, hi: int, depth: int) -> list[Form]:
        return self._sum(terms, -hi, depth) + self._sum([(-each, term) for each, term in terms], lo, depth)

    def _sum(self, terms: Sequence[tuple[int, Expr]], offset: int, depth: int) -> list[Form]:
        """Forms, of which none is ever more than `offset` plus these (weight, term) pairs."""
        plain: list[tuple[int, Expr]] = []
        choices: list[list[Form]] = []
        for weight, term in terms:
            if (value := self.known(term)) is not None:
                offset += weight * value
            elif not term.args or (forms := self._opened(weight, term, depth + 1)) is None:
                plain.append((weight, term))
            elif len(forms) == 1:
                offset += forms[0][0]
                plain += forms[0][1]
            else:
                choices.append(forms)
        if not choices:
            return [(offset, tuple(plain))]
        return [
            (sum((each for each, _ in chosen), offset), sum((each for _, each in chosen), tuple(plain)))
            for _, chosen in zip(range(_MOST_FORMS), product(*choices), strict=False)
        ]

    def _opened(self, weight: int, node: Expr, depth: int) -> list[Form] | None:
        """The same of one term, or None if it has to stay as it is."""
        args = node.args
        match node:
            case _ if depth > _DEEPEST:
                return None
            case ir.Sum():
                terms = [(weight * each, arg) for each, arg in zip(node.weights, args, strict=True)]
                return self._sum(terms, weight * node.offset, depth)
            case ir.Element() if (index := self.known(args[0])) is not None:
                return self._sum(((weight, args[1 + index]),), 0, depth)
            case ir.If() if (test := self.known(args[0])) is not None:
                return self._sum(((weight, args[1 if test else 2]),), 0, depth)
            case ir.Product():
                for factor, other in (args, args[::-1]):
                    if (value := self.known(factor)) is not None:
                        return self._sum(((weight * value, other),) if value else (), 0, depth)
            case ir.Max() | ir.Min() if isinstance(node, ir.Max) == (weight > 0):
                return [form for arg in args for form in self._sum(((weight, arg),), 0, depth)]
        return None


def least(form: Form) -> int:
    """The least value that the bounds of its terms allow."""
    return form[0] + sum(weight * (term.lo if weight > 0 else term.hi) for weight, term in form[1])
