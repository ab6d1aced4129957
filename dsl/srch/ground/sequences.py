"""Going through a collection, and making one."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate, islice, pairwise, product

from srch.errors import ModelError
from srch.ground.context import Site
from srch.ground.lookup import choose, components, reached, select
from srch.ground.nesting import NESTING
from srch.ground.symbolic import (
    DICT,
    STRING,
    Coded,
    Filtered,
    Item,
    Membership,
    Picked,
    Positional,
    Store,
    Term,
    brief,
    describe,
    is_constant,
    is_unlisted,
    kind_of,
    present,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.problem.rewrite import tabulate
from srch.problem.values import Value, ValueSet, written

_LONGEST_TABULATED = 256
_FILTER_INSTEAD = "Loop over its elements. `show` and `expect that` read a known state, and so may do this."


def elements(site: Site, collection: Value) -> Sequence[Value]:
    """What a `for` runs over: an array's values, a dict's keys, a string's characters."""
    if site.context.sketch:
        collection = sketched(site, collection)
    if isinstance(collection, (list, tuple, str)):  # much quicker than a class pattern
        site.context.spend(len(collection), site.span)
        return collection
    match collection:
        case dict() | ValueSet():
            site.check_size(collection.size if isinstance(collection, ValueSet) else len(collection))
            return site.context.derived(collection, list) if is_unlisted(collection) else list(collection)
        case Store():
            site.context.spend(collection.size, site.span)
            return [site.read(collection, at) for at in range(collection.size)]
        case Coded() if isinstance(kind_of(collection), tuple):
            return components(site, collection)
    if varies(collection):
        items = items_of(site, collection)
        if any(guard for guard, _ in items):
            raise site.error(
                f"`{site.span.excerpt}` needs a collection whose length does not depend on variables.",
                _FILTER_INSTEAD,
            )
        return [value for _, value in items]
    advice = "For a range, write `1..n`." if isinstance(collection, int) else ""
    raise site.error(f"A collection is needed here, not {describe(collection)}.", advice)


def uncopied_elements(site: Site, collection: Value) -> Collection[Value]:
    """As `elements`, for a caller that only goes through them. A dict's or a set's are not copied."""
    members = collection.members if type(collection) is ValueSet else collection
    if type(members) is not dict or site.context.sketch:
        return elements(site, collection)
    site.check_size(len(members))
    return members


def varies(collection: Value) -> bool:
    """Whether variables may decide how many elements it has."""
    if type(collection) is Coded:
        return kind_of(collection) == STRING
    return isinstance(collection, (Filtered, Membership, Picked))


def sketched(site: Site, collection: Value) -> Value:
    """As much of a collection as a Sketch takes, if one is being made."""
    sketch = site.context.sketch
    if sketch and isinstance(collection, list | dict | ValueSet):
        first = list(islice(collection, sketch.most + 1))
        if len(first) > sketch.most:
            sketch.is_whole = False
            return first[:-1]
    return collection


def items_of(site: Site, collection: Value) -> list[Item]:
    if isinstance(collection, (Filtered, Membership)):
        site.context.spend(len(collection.items), site.span)
        return collection.items
    if isinstance(collection, Coded) and kind_of(collection) == STRING:
        collection = Picked(collection.expr, collection.book.values)
    if isinstance(collection, Picked):
        return _picked_items(site, collection)
    return [(None, element) for element in elements(site, collection)]


def _picked_items(site: Site, picked: Picked) -> list[Item]:
    """Place by place. An element that only the longer options have is present if one of those is picked."""
    rows = picked.options
    if any(map(varies, rows)):  # then each option's items are taken in turn
        return present(
            (build.all_of((build.between(picked.index, which, which), guard or build.TRUE)), value)
            for which, row in enumerate(rows)
            for guard, value in items_of(site, row)
        )
    if set(map(type, rows)) != {list}:
        rows = [elements(site, option) for option in rows]
    longest, shortest = max(rows, key=len), min(map(len, rows))
    site.check_size(len(rows) * len(longest))
    items: list[Item] = []
    for at, filler in enumerate(longest):
        guard = None
        if at >= shortest:
            having = [which for which, row in enumerate(rows) if at < len(row)]
            guard = build.member(picked.index, Domain.of(having))
        items.append(
            (guard, select(site, picked.index, [row[at] if at < len(row) else filler for row in rows]))
        )
    return items


def candidates(site: Site, collection: Value) -> ValueSet | list[Value]:
    """All the constants that a collection could hold, whatever the variables are."""

    def values(value: Value) -> Sequence[Value]:
        if is_constant(value):
            return [value]
        if isinstance(value, Coded):
            return reached(value)
        if isinstance(value, Term) and not value.digits:
            site.check_size((codes := build.values_of(value.expr)).size)
            return list(map(value.type, codes))
        if not isinstance(value, tuple):
            raise site.error(f"`{site.span.excerpt}` holds {describe(value)} that depends on variables.")
        parts = list(map(values, value))
        site.check_size(math.prod(map(len, parts)))
        return list(product(*parts))

    return distinct(site, [each for _, item in items_of(site, collection) for each in values(item)], "")


def count_of(items: Sequence[Item]) -> Expr:
    return simplest(build.total(guard or build.TRUE for guard, _ in items))


def simplest(place: Expr) -> Expr:
    """A length or an index. One that reads a single variable is tabulated, which makes its bounds exact."""
    return tabulate([place], largest=_LONGEST_TABULATED)[0] if place.sole else place


def gap(start: Expr, stop: Expr) -> Expr:
    return simplest(build.subtract(stop, start))


def positional(site: Site, xs: Value) -> Positional:
    """Any collection as a list that can be read at a variable place."""
    if isinstance(xs, Positional):
        return xs
    if isinstance(xs, Picked) and any(map(varies, xs.options)):
        options = [positional(site, option) for option in xs.options]
        longest = max(options, key=lambda option: option.most)
        return Positional(
            build.element(xs.index, [option.length for option in options]),
            longest.most,
            lambda at: select(site, xs.index, [(each if each.most else longest).at(at) for each in options]),
        )
    items = items_of(site, xs)
    guards, values = [guard or build.TRUE for guard, _ in items], [value for _, value in items]
    # If an item is present only where the one before it is, then each has a fixed place.
    are_fixed = all(build.implies(later, guard) is build.TRUE for guard, later in pairwise(guards))
    if not are_fixed:
        site.check_size(len(items) ** 2)
    counts = [] if are_fixed else list(accumulate(guards, build.add))

    def at(place: Expr) -> Value:
        if not values:
            return Term(build.ZERO)
        if not are_fixed:  # pass over the items by which no more than `place` have been present
            place = simplest(build.total(build.at_most(count, place) for count in counts))
        place = build.clamp(place, 0, len(values) - 1)
        return values[place.lo] if place.lo == place.hi else select(site, place, values)

    return Positional(count_of(items), len(items), at)


def joined(site: Site, a: Value, b: Value) -> Value:
    """`a + b` of two lists."""
    left, right = positional(site, a), positional(site, b)
    if not left.most or not right.most:
        return left if left.most or b == [] else right

    def at(place: Expr) -> Value:
        later = gap(left.length, place)
        is_left = build.less(later, build.ZERO)
        if is_left.lo == is_left.hi:
            return left.at(place) if is_left.lo else right.at(later)
        return choose(site, is_left, left.at(place), right.at(later))

    site.check_size(left.most + right.most)
    length = simplest(build.add(left.length, right.length))
    return Positional(length, left.most + right.most, at, left.origin)


def backwards(site: Site, xs: Value) -> Value:
    """`reversed`, which gives a list."""
    if not varies(xs):
        return list(elements(site, xs))[::-1]
    ahead = positional(site, xs)
    last = build.shift(ahead.length, -1)
    return Positional(ahead.length, ahead.most, lambda place: ahead.at(gap(place, last)))


def constants(site: Site, collection: Value, what: str) -> Sequence[Value]:
    found = elements(site, collection)
    if not isinstance(collection, ValueSet | dict | str) and not is_constant(found):
        raise site.error(f"{what} takes constants only, but this depends on variables.")
    return found


def as_set(site: Site, collection: Value, what: str) -> ValueSet:
    """A constant collection, read as a set."""
    if isinstance(collection, ValueSet) and not is_unlisted(collection):
        return collection
    if isinstance(collection, dict):
        return site.context.derived(collection, ValueSet)
    found = constants(site, collection, what)
    try:
        return site.context.derived(found, ValueSet.of) if is_unlisted(collection) else ValueSet.of(found)
    except TypeError:
        raise unhashable(site, "An element of a set") from None


def distinct(site: Site, collection: Value, what: str) -> ValueSet | list[Value]:
    """As `as_set`, but a list of lists or of dicts, which no set can hold, stays a list."""
    if isinstance(collection, list | tuple) or is_unlisted(collection):
        try:
            return ValueSet.of(elements(site, collection))  # only constants can be hashed
        except TypeError:
            return site.context.derived(constants(site, collection, what), _without_repeats)
    return as_set(site, collection, what)


def _without_repeats(values: Sequence[Value]) -> list[Value]:
    """One of each way to write a value, so `[1]` and `[true]` both stay.

    A list that has no repeats is given back itself, so that what is known of it still serves.
    """
    kept: dict[Value, Value] = {}
    for value in values:
        key = _hashable(value)  # far quicker to make than the text
        if (earlier := kept.setdefault(key, value)) is not value:
            text = written(value)
            kept[key if text == written(earlier) else (key, text)] = value
    return values if type(values) is list and len(kept) == len(values) else list(kept.values())


def _hashable(value: Value) -> Value:
    """A stand-in for a constant, which equal lists share, as do dicts with the same items in order."""
    if not isinstance(value, (dict, list, tuple)):
        return value
    kind, parts = (DICT, (*value, *value.values())) if isinstance(value, dict) else (type(value), (*value,))
    return kind, parts if NESTING.isdisjoint(map(type, parts)) else tuple(map(_hashable, parts))


def unhashable(site: Site, what: str) -> ModelError:
    return site.error(
        f"{what} cannot be a list, a dict or an array, nor depend on variables.",
        "Use a constant tuple `(a, b)`, or number the rows with `indices(...)`. "
        "Lists can be kept in a list, or in an array such as `pile[1..3]: lists(Card, 7)`.",
    )


def make_dict(site: Site, pairs: Sequence[tuple[Value, Value]]) -> dict[Value, Value]:
    try:
        made = dict(pairs)
    except TypeError:
        raise unhashable(site, "A dict's key") from None
    if len(made) < len(pairs):
        for key, value in pairs:
            if made[key] is not value and made[key] != value:
                advice = "Give each key one value, as in `{k: 0 if k == at else d[k] for k in d}`."
                if not is_constant([value, made[key]]):
                    raise site.error(f"The key {brief(key)} is given two values that could differ.", advice)
                both = f"{brief(value)} and {brief(made[key])}"
                raise site.error(f"The key {brief(key)} is given different values: {both}.", advice)
    return made
