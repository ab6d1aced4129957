"""The binary operators other than comparisons, on every kind of value that has them."""

from collections.abc import Callable, Sequence

from srch.data.rows import as_joined
from srch.errors import ModelError
from srch.ground import limits, numbers
from srch.ground.comparison import at_most, contains, every, negate, require_shared_kind, set_of, some
from srch.ground.context import Site
from srch.ground.lookup import components, mapped
from srch.ground.sequences import as_set, elements, items_of, joined, make_dict, positional, simplest
from srch.ground.symbolic import (
    ARRAY,
    BRACES,
    DICT,
    LIST,
    NUMBER,
    NUMERIC,
    SET,
    STRING,
    Coded,
    Item,
    Membership,
    Positional,
    Term,
    describe,
    is_constant,
    kind_of,
    number_type,
    present,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.values import Value, ValueSet
from srch.syntax.tree import Op

_COLLECTIONS = (LIST, SET, DICT)


def _refused(site: Site, op: Op, a: Value, b: Value) -> ModelError:
    kinds = (kind_of(a), kind_of(b))
    advice = ""
    if op in (Op.UNION, Op.INTERSECT) and NUMBER in kinds and SET not in kinds:
        advice = f"`{op.value}` is for sets; join conditions with `{'or' if op is Op.UNION else 'and'}`."
        advice += " Bit `i` of an integer is `x // 2 ** i % 2`, but `subsets(T)` is a better mask."
    elif ARRAY in kinds:
        advice = (
            "Work cell by cell, as in `[x[i] + 1 for i in keys(x)]`; `values(x)` lists an array's values."
        )
    elif SET in kinds:
        advice = "Sets combine with `|`, `&` and `-`; put a single element in braces, as in `S | {x}`."
    elif LIST in kinds and op is Op.ADD:
        advice = "Put a single element in brackets, as in `xs + [x]`. `list(t)` lists a string's characters."
    elif LIST in kinds:
        advice = "Use a comprehension, as in `[y for y in xs if y != x]` or `[2 * x for x in xs]`."
    elif STRING in kinds:
        advice = 'Only strings join with `+`; `f"{x}"` puts any constant in a string.'
    elif any(isinstance(kind, tuple) for kind in kinds):
        advice = "A tuple is a point: it adds to a tuple of the same length, and an integer scales it."
    return site.error(f"`{op.value}` does not apply to {describe(a)} and {describe(b)}.", advice)


def _add_or_subtract(site: Site, op: Op, a: Value, b: Value) -> Value:
    if type(a) in NUMERIC and type(b) in NUMERIC:
        if type(a) is int and type(b) is int:
            return numbers.checked(site, a + b if op is Op.ADD else a - b)
        return numbers.weighted_sum(site, (1, 1 if op is Op.ADD else -1), (a, b))
    left, right = kind_of(a), kind_of(b)
    if isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right):
        pairs = list(zip(components(site, a), components(site, b), strict=True))
        if all(kind == NUMBER or isinstance(kind, tuple) for kind in left + right):
            return tuple([_add_or_subtract(site, op, x, y) for x, y in pairs])
    elif op is Op.SUBTRACT and left in _COLLECTIONS and right in _COLLECTIONS:
        return _combine_sets(site, op, a, b)
    elif op is Op.ADD and left == right == LIST and {type(a), type(b)} != {list}:
        return joined(site, a, b)
    elif op is Op.ADD and left == right == STRING and {type(a), type(b)} != {str}:
        return mapped(site, str.__add__, a, b)
    if op is Op.ADD and type(a) is type(b) and isinstance(a, list | str):
        site.check_size(len(a) + len(b))
        return a + b
    raise _refused(site, op, a, b)


def add(site: Site, a: Value, b: Value) -> Value:
    return _add_or_subtract(site, Op.ADD, a, b)


def subtract(site: Site, a: Value, b: Value) -> Value:
    return _add_or_subtract(site, Op.SUBTRACT, a, b)


def multiply(site: Site, a: Value, b: Value) -> Value:
    if type(a) in NUMERIC and type(b) in NUMERIC:
        return numbers.multiply(site, a, b)
    for point, factor in ((a, b), (b, a)):
        if isinstance(kind_of(point), tuple) and number_type(factor) in (bool, int):
            return tuple(multiply(site, part, factor) for part in components(site, point))
        if kind_of(point) in (LIST, STRING) and number_type(factor) in (bool, int):
            return _repeated(site, point, factor)
    raise _refused(site, Op.MULTIPLY, a, b)


def _repeated(site: Site, xs: Value, times: Value) -> Value:
    if kind_of(xs) == STRING:
        longest = max(map(len, xs.book.values if isinstance(xs, Coded) else [xs]))
        site.check_size(longest * max(0, numbers.as_expr(site, times).hi))
        return mapped(site, str.__mul__, xs, times)
    if isinstance(xs, list) and not isinstance(times, Term):
        site.check_size(len(xs) * max(0, times))
        return xs * times
    one, count = positional(site, xs), build.maximum((numbers.as_expr(site, times), build.ZERO))
    site.check_size(most := one.most * count.hi)
    length = simplest(build.multiply(one.length, count))
    return Positional(length, most, lambda at: one.at(simplest(build.remainder(at, one.length))))


def minus(site: Site, a: Value) -> Value:
    if type(a) not in NUMERIC and not isinstance(kind_of(a), tuple):
        raise site.error(f"`-` does not apply to {describe(a)}.")
    return multiply(site, a, -1)


def make_range(site: Site, lo: Value, hi: Value) -> Value:
    for end in (lo, hi):
        numbers.require_integer(site, end, "Each end of a range")
    if not isinstance(lo, Term) and not isinstance(hi, Term):
        return ValueSet(Domain.between(int(lo), int(hi)))

    def test(site: Site, value: Value) -> Value:
        numbers.require_integer(site, value, "What is looked for in a range")
        return every((at_most(site, lo, value), at_most(site, value, hi)))

    def listing() -> list[Item]:
        first, last = numbers.as_expr(site, lo), numbers.as_expr(site, hi)
        widest = simplest(build.subtract(last, first)).hi
        site.check_size(max(0, min(widest, last.hi - first.lo) + 1))
        values: Sequence[Value] = range(first.lo, last.hi + 1)
        if widest < last.hi - first.lo and first.lo < first.hi and last.lo < last.hi:  # as in `x..x + 2`
            values = [add(site, lo, offset) for offset in range(widest + 1)]
        return present((numbers.condition_expr(test(site, value)), value) for value in values)

    return Membership(test, listing)


def _combine_sets(site: Site, op: Op, a: Value, b: Value) -> Value:
    if kind_of(a) not in _COLLECTIONS or kind_of(b) not in _COLLECTIONS:
        raise _refused(site, op, a, b)
    if op is Op.UNION and (isinstance(a, dict) or isinstance(b, dict)) and (a is BRACES or b is BRACES):
        return b if a is BRACES else a
    if op is Op.UNION and isinstance(a, dict) and isinstance(b, dict):
        site.check_size(len(a) + len(b))
        return as_joined(make_dict(site, [*a.items(), *b.items()]), a, b)
    if all(isinstance(side, dict) or is_constant(side) for side in (a, b)):
        return _combine_constants(site, op, as_set(site, a, "A set"), as_set(site, b, "A set"))

    a, b = (set_of(site, items_of(site, side)) if kind_of(side) == LIST else side for side in (a, b))

    def test(site: Site, value: Value) -> Value:
        left, right = contains(site, a, value), contains(site, b, value)
        return (
            some((left, right))
            if op is Op.UNION
            else every((left, negate(right) if op is Op.SUBTRACT else right))
        )

    def sifted(source: Value, sieve: Value, is_kept_if_in: bool) -> list[Item]:
        found = []
        for guard, value in items_of(site, source):
            is_in = numbers.condition_expr(contains(site, sieve, value))
            passes = is_in if is_kept_if_in else build.negation(is_in)
            found.append((build.all_of((guard or build.TRUE, passes)), value))
        return present(found)

    def listing() -> list[Item]:
        return (
            [*items_of(site, a), *sifted(b, a, False)] if op is Op.UNION else sifted(a, b, op is Op.INTERSECT)
        )

    for edited, other in ((a, b), (b, a))[: {Op.UNION: 2, Op.SUBTRACT: 1}.get(op, 0)]:
        if isinstance(edited, Membership) and (origin := edited.origin):
            return Membership(test, listing, origin._replace(touched=(*origin.touched, other)))
    return Membership(test, listing)


def _combine_constants(site: Site, op: Op, a: ValueSet, b: ValueSet) -> ValueSet:
    if op is not Op.UNION:
        require_shared_kind(site, a, b)
    # Intervals keep a wide range from being listed. They lose first-seen order, which only a union has.
    if a.size + b.size > limits.COLLECTION or (op is not Op.UNION and isinstance(a.members, Domain)):
        left, right = (
            s.members if isinstance(s.members, Domain) else numbers.integers_in(list(s)) for s in (a, b)
        )
        if left is not None and right is not None and (op is Op.UNION or left is a.members):
            return ValueSet(
                left | right if op is Op.UNION else left & right if op is Op.INTERSECT else left - right
            )
    if op is Op.UNION:
        site.check_size(a.size + b.size)
        return ValueSet.of([*a, *b])
    return ValueSet.of(value for value in elements(site, a) if (value in b) is (op is Op.INTERSECT))


OPERATIONS: dict[Op, Callable[[Site, Value, Value], Value]] = {
    Op.ADD: add,
    Op.SUBTRACT: subtract,
    Op.MULTIPLY: multiply,
    Op.DIVIDE: lambda site, a, b: numbers.divide(site, a, b, modulo=False),
    Op.MODULO: lambda site, a, b: numbers.divide(site, a, b, modulo=True),
    Op.POWER: numbers.power,
    Op.RANGE: make_range,
    Op.UNION: lambda site, a, b: _combine_sets(site, Op.UNION, a, b),
    Op.INTERSECT: lambda site, a, b: _combine_sets(site, Op.INTERSECT, a, b),
}
