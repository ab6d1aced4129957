"""A pass that removes the arithmetic that solvers lack, or define in their own way.

CP-SAT, for one, truncates a quotient and refuses a negative modulus.

Takes any expressions. Guarantees that no Quotient, Remainder or Isqrt is left. A function of one small
variable becomes a table. The rest get helper variables, with definitions that leave each just one value.
"""

from collections.abc import Callable

from srch.constraints.lowering.system import variable
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, postorder
from srch.problem.rewrite import rebuild, results_by_value
from srch.system.paths import threshold

_LONGEST_TABULATED = 64


class ArithmeticRewriter:
    """Rewrites expressions. The definitions of the helper variables that it makes must then be required."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check
        self._definitions: list[Expr] = []
        self._divisions: dict[tuple[Expr, ...], tuple[Expr, Expr]] = {}
        self._rewritten: dict[Expr, Expr] = {}
        self._longest_table = threshold(_LONGEST_TABULATED, large=0)

    def rewrite(self, roots: list[Expr]) -> list[Expr]:
        new = self._rewritten
        for node in postorder(roots, new.__contains__):
            if node not in new:
                self.check()
                result = self._replaced(rebuild(node, [new[arg] for arg in node.args])) if node.args else node
                new[node] = result
                new.setdefault(result, result)  # it may come back as part of a decomposition
        return [new[root] for root in roots]

    def take_definitions(self) -> list[Expr]:
        """Those that it has made since the last call."""
        taken, self._definitions = self._definitions, []
        return taken

    def _replaced(self, node: Expr) -> Expr:
        if node.sole is not None and node.sole.domain.size <= self._worth_tabulating(node):
            return build.tabulated(node.sole, results_by_value(node, node.sole.domain))
        if isinstance(node, ir.Quotient | ir.Remainder):
            if node.args not in self._divisions:
                self._divisions[node.args] = self._divide(*node.args)
            return self._divisions[node.args][isinstance(node, ir.Remainder)]
        return self._root(node) if isinstance(node, ir.Isqrt) else node

    def _worth_tabulating(self, node: Expr) -> int:
        """The most values that the one variable under `node` may have for a table to be the better form."""
        if isinstance(node, ir.Lookup) and node.args != (node.sole,):
            return max(self._longest_table, len(node.table.rows))
        return (
            self._longest_table if isinstance(node, ir.Quotient | ir.Remainder | ir.Isqrt | ir.Product) else 0
        )

    def _divide(self, dividend: Expr, divisor: Expr) -> tuple[Expr, Expr]:
        """The quotient, rounded down, and the remainder; both are 0 if the divisor is."""
        by_zero = build.equal(divisor, build.ZERO)
        safe = build.add(divisor, by_zero)
        quotient = _helper(build.quotient(dividend, safe))
        remainder = _helper(build.remainder(dividend, safe))
        self._definitions += [
            build.equal(dividend, build.add(build.multiply(quotient, safe), remainder)),
            build.if_else(
                build.at_most(build.ZERO, divisor),
                build.all_of((build.at_most(build.ZERO, remainder), build.less(remainder, safe))),
                build.all_of((build.at_most(remainder, build.ZERO), build.less(safe, remainder))),
            ),
        ]
        return build.if_else(by_zero, build.ZERO, quotient), remainder

    def _root(self, node: ir.Isqrt) -> Expr:
        root = _helper(node)
        excess = build.subtract(node.args[0], build.multiply(root, root))
        self._definitions += [build.at_most(build.ZERO, excess), build.at_most(excess, build.scale(root, 2))]
        return root


def _helper(like: Expr) -> Expr:
    return variable("helper", Domain.between(like.lo, like.hi))
