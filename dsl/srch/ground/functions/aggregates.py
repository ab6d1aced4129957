"""all, any, count, sum, prod, min and max."""

from functools import reduce

from srch.ground import arithmetic, comparison, numbers
from srch.ground.context import Site
from srch.ground.lookup import choose, components, require_kind
from srch.ground.sequences import count_of, elements, items_of, varies
from srch.ground.symbolic import (
    DICT,
    NUMERIC,
    Filtered,
    Item,
    Term,
    describe,
    holds_strings,
    is_constant,
    kind_of,
    number_type,
)
from srch.ground.text_order import refuse_misleading
from srch.problem import build
from srch.problem.values import Value


def members(site: Site, xs: Value) -> list[Item]:
    """The elements that a function works on. Of a dict, users could mean the keys or the values."""
    if kind_of(xs) == DICT:
        raise site.error(f"`{site.span.excerpt}` is given a dict.", "Say `values(...)` or `keys(...)` of it.")
    return items_of(site, xs)


def _conditions(site: Site, xs: Value, absent: bool) -> list[Value]:
    found = []
    for guard, value in members(site, xs):
        if number_type(value) is not bool:
            advice = "Give it conditions, as in `count(x > 0 for x in xs)`; `len` counts elements."
            raise site.error(f"`{site.span.excerpt}` is given {describe(value)}, not a condition.", advice)
        found.append(choose(site, guard, value, absent) if guard else value)
    return found


def all_hold(site: Site, conditions: Value) -> Value:
    return comparison.every(_conditions(site, conditions, absent=True))


def any_holds(site: Site, conditions: Value) -> Value:
    return comparison.some(_conditions(site, conditions, absent=False))


def count(site: Site, conditions: Value) -> Value:
    if type(conditions) is list and set(map(type, conditions)) == {bool}:
        return sum(elements(site, conditions))
    return total(site, _conditions(site, conditions, absent=False))


def total(site: Site, xs: Value) -> Value:
    if type(xs) is list and set(map(type, xs)) <= {bool, int}:
        return numbers.checked(site, sum(elements(site, xs)))
    items = members(site, xs)
    if items and isinstance(kind_of(items[0][1]), tuple):
        points = [arithmetic.multiply(site, point, Term(guard)) if guard else point for guard, point in items]
        return reduce(lambda a, b: arithmetic.add(site, a, b), points)
    for _, value in items:
        if type(value) not in NUMERIC:
            numbers.require_number(site, value, "Each element of a sum")
    terms = [choose(site, guard, value, 0) if guard else value for guard, value in items]
    return numbers.weighted_sum(site, [1] * len(terms), terms)


def product(site: Site, xs: Value) -> Value:
    result: Value = 1
    for guard, value in members(site, xs):
        numbers.require_number(site, value, "Each element of a product")
        result = numbers.multiply(site, result, choose(site, guard, value, 1) if guard else value)
    return result


def least(site: Site, first: Value, *rest: Value, default: Value = None) -> Value:
    return _extreme(site, [first, *rest] if rest else first, default, greatest=False)


def greatest(site: Site, first: Value, *rest: Value, default: Value = None) -> Value:
    return _extreme(site, [first, *rest] if rest else first, default, greatest=True)


def _extreme(site: Site, xs: Value, default: Value, greatest: bool) -> Value:
    items = members(site, xs)
    guards, values = [guard for guard, _ in items], [value for _, value in items]
    if default is None and all(guards):
        cause = f"`{site.span.excerpt}` is of nothing."
        advice = "Give it a default, as in `max((x for x in xs if ...), default = 0)`."
        if not varies(xs):
            raise site.error(cause, advice)
        site.fault(build.at_most(count_of(items), build.ZERO), lambda read: cause, advice)
        default = values[0] if values else 0
    if not items:
        return default
    if not any(guards) and is_constant(values):
        best = (max if greatest else min)(values, key=comparison.sort_key(site, values))
        if holds_strings(kind_of(best)):
            refuse_misleading(site, ([best], values))
        return best

    may_be_empty = all(guards)
    if isinstance(kind_of(values[0]), tuple):
        best = _extreme_tuple(site, items, greatest)
        return choose(site, build.any_of(filter(None, guards)), best, default) if may_be_empty else best
    ranks, value_of = comparison.ranks(site, [*values, default] if may_be_empty else values)
    # What is filtered out stands in as the worst rank there is, so that it never wins.
    worst = build.const(min(rank.lo for rank in ranks) if greatest else max(rank.hi for rank in ranks))
    present = [build.if_else(g, rank, worst) if g else rank for g, rank in zip(guards, ranks, strict=False)]
    best = build.maximum(present) if greatest else build.minimum(present)
    if may_be_empty and ranks[-1] is not worst:
        best = build.if_else(build.any_of(filter(None, guards)), best, ranks[-1])
    return value_of(best)


def _extreme_tuple(site: Site, items: list[Item], greatest: bool) -> Value:
    """Place by place, among the tuples that have tied so far."""
    kinds = [kind_of(items[0][1])]
    for _, value in items:
        require_kind(site, value, kinds)
    guards, best = [guard for guard, _ in items], []
    for column in zip(*(components(site, value) for _, value in items), strict=True):
        best.append(_extreme(site, Filtered(list(zip(guards, column, strict=True))), column[0], greatest))
        ties = [numbers.condition_expr(comparison.equal(site, value, best[-1])) for value in column]
        guards = [build.all_of((guard or build.TRUE, tie)) for guard, tie in zip(guards, ties, strict=True)]
    return tuple(best)
