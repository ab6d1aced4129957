"""Going through a collection, and making one."""

from collections.abc import Sequence
from itertools import islice

from srch.errors import ModelError
from srch.ground.context import Site
from srch.ground.lookup import components, select
from srch.ground.symbolic import (
    STRING,
    SYMBOL,
    Coded,
    Filtered,
    Item,
    Membership,
    Picked,
    Store,
    brief,
    describe,
    is_constant,
    kind_of,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.values import Value, ValueSet, written

_FILTER_INSTEAD = "Run over a constant collection, and test the variables in an `if` after it."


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
            return list(collection)
        case Store():
            site.context.spend(len(collection.cells), site.span)
            return [site.read(collection, at) for at in range(len(collection.cells))]
        case Coded() if isinstance(kind_of(collection), tuple):
            return components(site, collection)
        case Coded() | Picked() if kind_of(collection) != SYMBOL:
            items = items_of(site, collection)
            if not any(guard for guard, _ in items):
                return [value for _, value in items]
        case Membership():
            advice = (
                "Write a list `[...]` or a generator. To run over a range, give it constant ends and an `if`."
            )
            raise site.error("A set or range may hold variables only after `in`.", advice)
    if isinstance(collection, Picked | Filtered) or kind_of(collection) == STRING:
        raise site.error(f"The length of `{site.span.excerpt}` depends on variables.", _FILTER_INSTEAD)
    advice = "For a range, write `1..n`." if isinstance(collection, int) else ""
    raise site.error(f"A collection is needed here, not {describe(collection)}.", advice)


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
    if isinstance(collection, Filtered):
        return collection.items
    if isinstance(collection, Coded) and kind_of(collection) == STRING:
        collection = Picked(collection.expr, collection.book.values)
    if isinstance(collection, Picked):
        return _picked_items(site, collection)
    return [(None, element) for element in elements(site, collection)]


def _picked_items(site: Site, picked: Picked) -> list[Item]:
    """Place by place. An element that only the longer options have is present if one of those is picked."""
    rows = picked.options
    if set(map(type, rows)) != {list}:
        rows = [elements(site, option) for option in rows]
    longest, shortest = max(rows, key=len), min(map(len, rows))
    site.check_size(len(rows) * len(longest))
    items: list[Item] = []
    for at, filler in enumerate(longest):
        present = None
        if at >= shortest:
            having = [which for which, row in enumerate(rows) if at < len(row)]
            present = build.member(picked.index, Domain.of(having))
        items.append(
            (present, select(site, picked.index, [row[at] if at < len(row) else filler for row in rows]))
        )
    return items


def constants(site: Site, collection: Value, what: str) -> Sequence[Value]:
    found = elements(site, collection)
    if not isinstance(collection, ValueSet | dict | str) and not is_constant(found):
        raise site.error(f"{what} takes constants only, but this depends on variables.")
    return found


def as_set(site: Site, collection: Value, what: str) -> ValueSet:
    """A constant collection, read as a set."""
    if isinstance(collection, ValueSet):
        return collection
    if isinstance(collection, dict):
        return site.context.derived(collection, ValueSet)
    found = constants(site, collection, what)
    try:
        return ValueSet.of(found)
    except TypeError:
        raise unhashable(site, "An element of a set") from None


def distinct(site: Site, collection: Value, what: str) -> ValueSet | list[Value]:
    """As `as_set`, but a list of lists or of dicts, which no set can hold, stays a list."""
    if isinstance(collection, list | tuple):
        found = constants(site, collection, what)
        try:
            return ValueSet.of(found)
        except TypeError:
            return list({written(value): value for value in found}.values())
    return as_set(site, collection, what)


def unhashable(site: Site, what: str) -> ModelError:
    return site.error(
        f"{what} cannot be a list, a dict or an array, nor depend on variables.",
        "Use a constant tuple `(a, b)`, or number the rows with `indices(...)`.",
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
