"""Going through a collection, and making one."""

from collections.abc import Sequence

from srch.errors import ModelError
from srch.ground.context import Site
from srch.ground.lookup import components, select
from srch.ground.symbolic import (
    Coded,
    Filtered,
    Item,
    Membership,
    Picked,
    Store,
    brief,
    columns_of,
    describe,
    is_constant,
    kind_of,
)
from srch.problem.values import Value, ValueSet

_FILTER_INSTEAD = "Run over a constant collection, and test the variables in an `if` after it."


def elements(site: Site, collection: Value) -> Sequence[Value]:
    """What a `for` runs over: an array's values, a dict's keys, a string's characters."""
    match collection:
        case list() | tuple() | str():
            site.context.spend(len(collection), site.span)
            return collection
        case dict() | ValueSet():
            site.check_size(collection.size if isinstance(collection, ValueSet) else len(collection))
            return list(collection)
        case Store():
            site.context.spend(len(collection.cells), site.span)
            return [site.read(collection, at) for at in range(len(collection.cells))]
        case Coded() if isinstance(kind_of(collection), tuple):
            return components(site, collection)
        case Picked():
            rows = [elements(site, option) for option in collection.options]
            if len(set(map(len, rows))) == 1:
                return [select(site, collection.index, column) for column in columns_of(rows)]
        case Membership():
            advice = (
                "Write a list `[...]` or a generator. To run over a range, give it constant ends and an `if`."
            )
            raise site.error("A set or range may hold variables only after `in`.", advice)
    if isinstance(collection, Picked | Filtered):
        raise site.error(f"The length of `{site.span.excerpt}` depends on variables.", _FILTER_INSTEAD)
    advice = "For a range, write `1..n`." if isinstance(collection, int) else ""
    raise site.error(f"A collection is needed here, not {describe(collection)}.", advice)


def items_of(site: Site, collection: Value) -> list[Item]:
    if isinstance(collection, Filtered):
        return collection.items
    return [(None, element) for element in elements(site, collection)]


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


def unhashable(site: Site, what: str) -> ModelError:
    return site.error(
        f"{what} cannot be a list or a dict, nor depend on variables.", "Use a constant tuple `(a, b)`."
    )


def make_dict(site: Site, pairs: Sequence[tuple[Value, Value]]) -> dict[Value, Value]:
    try:
        made = dict(pairs)
    except TypeError:
        raise unhashable(site, "A dict's key") from None
    if len(made) < len(pairs):
        for key, value in pairs:
            if made[key] is not value and made[key] != value:
                both = f"{brief(value)} and {brief(made[key])}" if is_constant([value, made[key]]) else "two"
                advice = "Keep one, as with `min(...)`, or make the keys distinct."
                raise site.error(f"The key {brief(key)} is given different values: {both}.", advice)
    return made
