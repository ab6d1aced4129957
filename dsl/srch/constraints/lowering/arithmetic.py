"""A pass in which arithmetic that solvers lack, or define in their own way, is spelt out.

CP-SAT, for one, truncates a quotient and refuses a negative modulus.

Takes any system. Guarantees that no Quotient, Remainder or Isqrt is left. A function of one small variable
becomes a table keyed by it; the rest get helper variables, and conditions that leave each just one value.
"""

from collections.abc import Callable

from srch.constraints.lowering.system import System, variable
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, conjuncts, postorder
from srch.problem.rewrite import rebuild, results_by_value

_LONGEST_TABULATED = 64


def spell_out_arithmetic(system: System, check: Callable[[], None]) -> System:
    speller = _Speller(check)
    system = system.rewritten(speller.rewrite)
    return system._replace(conditions=conjuncts(system.conditions + speller.definitions))


class _Speller:
    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check
        self.definitions: list[Expr] = []
        self.divisions: dict[tuple[Expr, ...], tuple[Expr, Expr]] = {}

    def rewrite(self, roots: list[Expr]) -> list[Expr]:
        new: dict[Expr, Expr] = {}
        for node in postorder(roots):
            self.check()
            new[node] = self._spell(rebuild(node, [new[arg] for arg in node.args])) if node.args else node
        return [new[root] for root in roots]

    def _spell(self, node: Expr) -> Expr:
        if node.sole is not None and node.sole.domain.size <= _worth_tabulating(node):
            return build.tabulated(node.sole, results_by_value(node, node.sole.domain))
        if isinstance(node, ir.Quotient | ir.Remainder):
            if node.args not in self.divisions:
                self.divisions[node.args] = self._divide(*node.args)
            return self.divisions[node.args][isinstance(node, ir.Remainder)]
        return self._root(node) if isinstance(node, ir.Isqrt) else node

    def _divide(self, dividend: Expr, divisor: Expr) -> tuple[Expr, Expr]:
        """The quotient, rounded down, and the remainder; both are 0 if the divisor is."""
        by_zero = build.equal(divisor, build.ZERO)
        safe = build.add(divisor, by_zero)
        quotient = _helper(build.quotient(dividend, safe))
        remainder = _helper(build.remainder(dividend, safe))
        self.definitions += [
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
        self.definitions += [build.at_most(build.ZERO, excess), build.at_most(excess, build.scale(root, 2))]
        return root


def _worth_tabulating(node: Expr) -> int:
    """The most values that the one variable under `node` may have for a table to be the better form."""
    if isinstance(node, ir.Lookup) and node.args != (node.sole,):
        return max(_LONGEST_TABULATED, len(node.table.rows))
    return _LONGEST_TABULATED if isinstance(node, ir.Quotient | ir.Remainder | ir.Isqrt | ir.Product) else 0


def _helper(like: Expr) -> Expr:
    return variable("helper", Domain.between(like.lo, like.hi))
