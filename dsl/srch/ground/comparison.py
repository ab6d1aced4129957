"""Equality, order and membership. Each gives a bool for constants, and a Term otherwise."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.lookup import (
    components,
    is_codable,
    locate,
    mapped,
    mismatch,
    note_meeting,
    possible,
    reached,
    require_kind,
    select,
)
from srch.ground.sequences import count_of, elements, items_of, positional, unhashable, varies
from srch.ground.symbolic import (
    ARRAY,
    DICT,
    LIST,
    NUMBER,
    SET,
    STRING,
    SYMBOL,
    Codebook,
    Coded,
    Item,
    Membership,
    Picked,
    Store,
    Term,
    are_alike,
    describe,
    is_constant,
    kind_of,
    kinds_in,
    present,
)
from srch.ground.text_order import misleads, refuse_misleading
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.problem.values import Collections, Symbol, Value, ValueSet


def negate(condition: Value) -> Value:
    return Term(build.negation(condition.expr), bool) if isinstance(condition, Term) else not condition


def every(conditions: Iterable[Value]) -> Value:
    conditions = list(conditions)
    if Term in map(type, conditions):
        return Term(build.all_of(map(numbers.condition_expr, conditions)), bool)
    return all(conditions)


def some(conditions: Iterable[Value]) -> Value:
    conditions = list(conditions)
    if Term in map(type, conditions):
        return Term(build.any_of(map(numbers.condition_expr, conditions)), bool)
    return any(conditions)


def refuse_array(site: Site, *values: Value) -> None:
    for value in values:
        if isinstance(value, Store):
            advice = (
                f"Compare the list of its values, as in `values({value.name}) == [1, 2, 3]`, or its cells, "
                f"as in `all({value.name}[i] == wanted[i] for i in keys({value.name}))`."
            )
            raise site.error(f"The array `{value.name}` cannot be compared as a whole.", advice)


def equal(site: Site, a: Value, b: Value) -> Value:
    kind = kind_of(a)
    if kind != kind_of(b) or kind == ARRAY:
        refuse_array(site, a, b)
        raise mismatch(site, a, describe(b), kind_of(b))
    if kind == NUMBER and Term in (type(a), type(b)):
        return Term(build.equal(*numbers.aligned(site, (a, b))[0]), bool)
    if isinstance(b, Coded) and (not isinstance(a, Coded) or len(b.book.values) > len(a.book.values)):
        a, b = b, a
    if isinstance(a, Coded) and (isinstance(b, Coded) or is_constant(b)):
        note_meeting(site, a, b)
        return Term(build.equal(a.expr, locate(site, a.book, b).code), bool)
    if isinstance(kind, tuple) and not is_constant((a, b)):
        return _equal_in_order(site, components(site, a), components(site, b))
    if kind == LIST and (varies(a) or varies(b)):
        return _equal_lists(site, a, b)
    if kind == LIST:
        return _equal_in_order(site, elements(site, a), elements(site, b))
    if kind == SET and not is_constant((a, b)):
        return every((is_subset(site, a, b), is_subset(site, b, a)))
    if kind == DICT and isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and _equal_in_order(site, list(a.values()), list(map(b.get, a)))
    if not is_constant((a, b)):
        advice = "Compare their elements, with `all(...)` and `in`."
        raise site.error("Dicts that depend on variables cannot be compared.", advice)
    if isinstance(a, ValueSet):
        require_shared_kind(site, a, b)
    return bool(a == b)


def _equal_in_order(site: Site, a: Sequence[Value], b: Sequence[Value]) -> Value:
    return len(a) == len(b) and every(equal(site, x, y) for x, y in zip(a, b, strict=True))


def _equal_lists(site: Site, a: Value, b: Value) -> Value:
    left, right = sorted((positional(site, a), positional(site, b)), key=lambda each: -each.length.lo)
    for xs, ordered in ((left, right), (right, left)):
        if ordered.unsorted and numbers.condition_expr(equal(site, xs, ordered.unsorted)) is build.TRUE:
            # `xs == sorted(xs)` needs no sorting.
            return every(_if_present(g, at_most(site, x, y)) for (_, x), (g, y) in pairwise(xs.items))
    alike = (
        _if_present(guard, equal(site, value, right.at(build.const(at))))
        for at, (guard, value) in enumerate(left.items[: right.most])
    )
    return every([Term(build.equal(left.length, right.length), bool), *alike])


def _if_present(guard: Expr | None, condition: Value) -> Value:
    return some((Term(build.negation(guard), bool), condition)) if guard else condition


def is_subset(site: Site, a: Value, b: Value) -> Value:
    return every(_if_present(guard, contains(site, b, value)) for guard, value in items_of(site, a))


def without_repeats(site: Site, items: Sequence[Item]) -> list[Item]:
    """Each item, present only if no equal one before it is."""
    constants: dict[Value, list[Item]] = {}
    others: list[Item] = []
    found: list[Item] = []
    for at, (guard, value) in enumerate(items):
        is_key = is_constant(value) and is_codable(kind_of(value))
        earlier = [*constants.get(value, ()), *others] if is_key else items[:at]
        site.context.spend(1 + len(earlier), site.span)
        is_new = numbers.condition_expr(negate(among(site, earlier, value)))
        found.append((build.all_of((guard or build.TRUE, is_new)), value))
        (constants.setdefault(value, []) if is_key else others).append((guard, value))
    return present(found)


def set_of(site: Site, items: Sequence[Item]) -> Membership:
    return Membership(lambda site, value: among(site, items, value), lambda: without_repeats(site, items))


def ranks(site: Site, values: Sequence[Value]) -> tuple[list[Expr], Callable[[Expr], Value]]:
    """Integers that order as the values do, and the way back from such an integer to a value."""
    kind = _ordered_kind(site, values)
    if kind == NUMBER:
        exprs, digits = numbers.aligned(site, values)
        return exprs, lambda rank: Term(rank, numbers.common_type(values), digits)
    candidates = [
        each for value in values for each in (possible(value) if isinstance(value, Coded) else [value])
    ]
    if kind == STRING:
        refuse_misleading(site, [reached(value) if isinstance(value, Coded) else [value] for value in values])
    book = Codebook(sorted(candidates, key=sort_key(site, candidates)))
    return [locate(site, book, value).code for value in values], lambda rank: select(site, rank, book.values)


def _ordered_kind(site: Site, values: Sequence[Value]) -> str:
    refuse_array(site, *values)
    kind = kind_of(values[0])
    for value in values:
        if kind_of(value) != kind:
            raise mismatch(site, values[0], describe(value), kind_of(value))
    if isinstance(kind, tuple):
        advice = "Compare element by element, as in `p[0] <= q[0] and p[1] <= q[1]`."
        raise site.error(f"`{site.span.excerpt}` orders tuples, and points have no order.", advice)
    if kind not in (NUMBER, SYMBOL, STRING):
        advice = "Compare its elements, or its `len`. Between two sets, `<=` tests for a subset."
        raise site.error(f"`{site.span.excerpt}` orders {describe(values[0])}, which has no order.", advice)
    return kind


def sort_key(site: Site, values: Sequence[Value]) -> Callable[[Value], Value]:
    """The key that orders some constants; tuples order like words."""
    kinds = kinds_in(values)
    if len(kinds) > 1 or (kinds and not is_codable(kinds[0])):
        _ordered_kind(site, values)
    if kinds == [SYMBOL]:
        if len(enums := sorted({symbol.enum for symbol in values})) > 1:
            cause = f"`{site.span.excerpt}` orders symbols of `{enums[0]}` and of `{enums[1]}`."
            raise site.error(cause, "Only the symbols of one enum have an order.")
        return lambda symbol: symbol.code
    if kinds and isinstance(kinds[0], tuple):
        keys = [sort_key(site, [value[at] for value in values]) for at in range(len(kinds[0]))]
        return lambda value: [key(part) for key, part in zip(keys, value, strict=True)]
    return lambda value: value


def at_most(site: Site, a: Value, b: Value) -> Value:
    if type(a) is type(b) is str and not misleads(a, b):
        return a <= b
    if kind_of(a) == kind_of(b) == SET:
        return is_subset(site, a, b)
    if isinstance(a, Term | Coded) or isinstance(b, Term | Coded):
        return Term(build.at_most(*ranks(site, (a, b))[0]), bool)
    if _ordered_kind(site, (a, b)) == SYMBOL:
        key = sort_key(site, (a, b))
        a, b = key(a), key(b)
    elif isinstance(a, str):
        refuse_misleading(site, ([a], [b]))
    return bool(a <= b)


def less(site: Site, a: Value, b: Value) -> Value:
    is_not_above = negate(at_most(site, b, a))
    return every((is_subset(site, a, b), is_not_above)) if kind_of(a) == SET else is_not_above


def is_in(site: Site, value: Value, collection: Value) -> Value:
    """The operator `in`. Constants come first, since a model's data may be large."""
    members = collection.members if type(collection) is ValueSet else collection
    if type(members) is dict and members:
        try:
            if (found := value in members) or are_alike(value, next(iter(members))):
                return found
        except TypeError:  # the value depends on variables
            pass
    return contains(site, collection, value)


def contains(site: Site, collection: Value, value: Value) -> Value:
    refuse_array(site, value)
    match collection:
        case ValueSet(size=0):
            return False
        case ValueSet(members=Domain() as domain):
            return _in_range(site, domain, value)
        case ValueSet(members=Collections() as collections):
            return _in_collections(site, collections, value)
        case ValueSet() | dict() if varies(value) and kind_of(value) == SET:
            pass
        case ValueSet() | dict():
            return _in_constants(site, collection, value)
        case Membership():
            return collection.test(site, value)
        case Picked():
            return _in_picked(site, collection, value)
        case str() | Coded() if kind_of(collection) == STRING:
            require_kind(site, value, [STRING])
            return mapped(site, str.__contains__, collection, value)
        case list() | tuple() if site.context.derived(collection, _is_set_like):
            return _in_constants(site, collection, value)
    return among(site, items_of(site, collection), value)


def among(site: Site, items: Sequence[Item], value: Value) -> Value:
    tests = [(guard, equal(site, value, item)) for guard, item in items]
    return some(every((Term(guard, bool), test)) if guard else test for guard, test in tests)


def _is_set_like(values: Sequence[Value]) -> bool:
    return is_constant(values) and all(map(is_codable, kinds_in(values)))


def _in_collections(site: Site, collections: Collections, value: Value) -> Value:
    if type(value) is ValueSet and not collections.are_lists:
        return value in collections
    require_kind(site, value, [LIST if collections.are_lists else SET])
    size = build.between(count_of(items_of(site, value)), collections.least, collections.most)
    fits = bool(size.lo) if is_constant(value) else Term(size, bool)
    return every((fits, is_subset(site, value, collections.pool)))


def _in_range(site: Site, domain: Domain, value: Value) -> Value:
    if type(value) is not int:
        require_kind(site, value, [NUMBER])
        numbers.require_integer(site, value, "What is looked for in a range")
    if isinstance(value, Term):
        return Term(build.member(value.expr, domain), bool)
    return value in domain


def _in_constants(site: Site, collection: Value, value: Value) -> Value:
    if not collection:
        return False
    if not is_constant(value):
        book = site.context.codebook(collection)
        note_meeting(site, value, book)
        return Term(locate(site, book, value).found, bool)
    members = site.context.codebook(collection).code if isinstance(collection, list | tuple) else collection
    try:
        if value in members:
            return True
    except TypeError:
        raise unhashable(site, "What is looked for in a set") from None
    for first in collection:
        if type(first) is type(value) is Symbol or kind_of(first) == kind_of(value):
            break
        require_kind(site, value, site.context.codebook(collection).kinds)
        break
    return False


def _in_picked(site: Site, picked: Picked, value: Value) -> Value:
    pairs = site.context.derived(picked.options, _numbered_members)
    if pairs is None or not is_codable(kind_of(value)):
        return select(site, picked.index, [contains(site, option, value) for option in picked.options])
    return _in_constants(site, pairs, (Term(picked.index), value))


def _numbered_members(options: Sequence[Value]) -> ValueSet | None:
    """Listed constant collections as one set of (which, member) pairs, so that a test is one lookup."""
    if all(
        _is_set_like(option) if type(option) is list else type(getattr(option, "members", option)) is dict
        for option in options
    ):
        return ValueSet.of((at, member) for at, option in enumerate(options) for member in option)
    return None


def require_shared_kind(site: Site, a: ValueSet, b: ValueSet) -> None:
    """Refuse to match up two sets that could have nothing in common, such as points and integers."""
    if a.size and b.size and kind_of(first := next(iter(b))) != kind_of(next(iter(a))):
        kinds_a, kinds_b = ([NUMBER] if isinstance(s.members, Domain) else kinds_in(list(s)) for s in (a, b))
        if not set(kinds_a) & set(kinds_b):
            require_kind(site, first, kinds_a)
