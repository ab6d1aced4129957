"""A pass for solvers that reason on literals: a condition on a choice is stated once for each thing chosen.

Takes narrowed conditions, and keeps the solutions. The choice then needs only a literal for each value, which
all its uses share, and what is left is often a clause or a difference of two variables. These are split:

- `open[site[shop]]`, where a variable picks one of some conditions;
- `at[next[i]] >= at[i] + ...`, where a successor in a tour picks an element;
- `machine[a] == machine[b] implies ...`, where two variables have a few values in common.
"""

from collections.abc import Callable, Iterator

from srch.constraints.lowering.system import ConstraintSystem
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, conjuncts, postorder, variables_of
from srch.problem.globals.routes import Routes
from srch.problem.globals.tours import Tour
from srch.problem.rewrite import results_by_value, substitute

_MOST_NODES = 40  # of a condition that is to be copied
_MOST_SHARED = 8  # values that two choices have in common
_MOST_VALUES = 4096  # of a choice


def split_choices(system: ConstraintSystem, check: Callable[[], None]) -> ConstraintSystem:
    tours = [each for each in system.conditions if isinstance(each, Tour | Routes)]
    successors, conditions = set(variables_of(tours)), []
    for condition in system.conditions:
        check()
        conditions += _by_shared_value(condition) or _by_index(condition, successors) or [condition]
    return system._replace(conditions=conjuncts(conditions))


def _by_index(condition: Expr, successors: set[Var]) -> list[Expr]:
    if isinstance(condition, ir.Global) or len(nodes := _top(condition)) > _MOST_NODES:
        return []
    picks = [node for node in nodes if isinstance(node, ir.Element) and node.sole is None]
    var = picks[0].args[0].sole if picks else None
    if var is None or var.domain.size > _MOST_VALUES or any(pick.args[0].sole is not var for pick in picks):
        return []
    if var not in successors and not all(pick.is_condition for pick in picks):
        return []
    places = {pick: results_by_value(pick.args[0], var.domain) for pick in picks}
    return [
        _given(condition, {var: value}, {pick: pick.args[1 + places[pick][value]] for pick in picks})
        for value in var.domain
    ]


def _by_shared_value(condition: Expr) -> list[Expr]:
    for arg in condition.args if isinstance(condition, ir.Or) else ():
        match arg:
            case ir.Not(args=(ir.Equal(args=(a, b)),)) if a.sole and b.sole and a.sole is not b.sole:
                pairs = list(zip(range(_MOST_SHARED + 1), _equal_pairs(a.sole, a, b.sole, b), strict=False))
                if 0 < len(pairs) <= _MOST_SHARED and len(_top(condition)) <= _MOST_NODES:
                    return [_given(condition, values, {}) for _, values in pairs]
    return []


def _equal_pairs(x: Var, a: Expr, y: Var, b: Expr) -> Iterator[dict[Var, int]]:
    """The values of two variables at which a function of one equals a function of the other."""
    if x.domain.size * y.domain.size <= _MOST_VALUES:
        others = results_by_value(b, y.domain).items()
        for value, result in results_by_value(a, x.domain).items():
            yield from ({x: value, y: at} for at, other in others if other == result)


def _top(condition: Expr) -> list[Expr]:
    """Its nodes, without the items of an array."""
    if len(condition.args) > _MOST_NODES and not isinstance(condition, ir.Element):
        return list(condition.args)
    return postorder([condition], lambda node: isinstance(node, ir.Element) or node.sole is not None)


def _given(condition: Expr, values: dict[Var, int], picked: dict[ir.Element, Expr]) -> Expr:
    """That the condition holds if some variables have these values."""
    [rest] = substitute([condition], {**picked, **{var: build.const(at) for var, at in values.items()}})
    return build.any_of([*(build.unequal(var, build.const(at)) for var, at in values.items()), rest])
