"""A pass for solvers that reason on domains: a condition on two small variables becomes a table.

Takes any system. Such a condition then needs no helper variables, and can be made arc consistent whatever
its form. Linear comparisons stay as they are, and `abs(x)` in a set becomes `x` in a set.
"""

from collections.abc import Callable
from itertools import product

from srch.constraints.lowering.system import ConstraintSystem
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, postorder
from srch.problem.rewrite import columns_over
from srch.system.paths import threshold

_MOST_PAIRS = 4096
_MOST_EVALUATIONS = 1_000_000  # for the whole model


def tabulate_pairs(system: ConstraintSystem, check: Callable[[], None]) -> ConstraintSystem:
    conditions, allowance = [], _MOST_EVALUATIONS
    most_pairs = threshold(_MOST_PAIRS, large=0)
    for condition in map(_without_abs, system.conditions):
        check()
        if allowance > 0 and not _is_linear(condition) and not isinstance(condition, ir.Global):
            nodes = postorder([condition])
            pair = [node for node in nodes if isinstance(node, Var)]
            allowance -= len(nodes)
            if len(pair) == 2 and (size := pair[0].domain.size * pair[1].domain.size) <= most_pairs:
                allowance -= size * len(nodes)
                condition = _tabulated(condition, pair)
        conditions.append(condition)
    return system._replace(conditions=conditions)


def _without_abs(condition: Expr) -> Expr:
    match condition:
        case ir.In(args=(ir.Abs(args=(inner,)),)):
            mirrored = Domain.joining((-hi, -lo) for lo, hi in condition.domain.intervals)
            return build.member(inner, condition.domain | mirrored)
        case ir.Not(args=(ir.In() as test,)):
            return build.negation(_without_abs(test))
    return condition


def _is_linear(condition: Expr) -> bool:
    test = condition.args[0] if isinstance(condition, ir.Not) else condition
    terms = (term for side in test.args for term in (side.args if isinstance(side, ir.Sum) else (side,)))
    return isinstance(test, ir.In | ir.Equal | ir.AtMost) and not any(term.args for term in terms)


def _tabulated(condition: Expr, pair: list[Var]) -> Expr:
    keys = list(product(pair[0].domain, pair[1].domain))
    given = dict(zip(pair, zip(*keys, strict=True), strict=True))
    results = columns_over([condition], given.__getitem__, len(keys))[0]
    usual = int(2 * sum(results) > len(keys))
    rows = {key: result for key, result in zip(keys, results, strict=True) if result != usual}
    return build.lookup(build.table(rows, usual), pair) if rows else build.const(usual)
