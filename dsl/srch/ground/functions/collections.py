"""Functions that measure, make and take apart collections."""

import itertools
import math
from collections.abc import Iterator, Sequence

from srch.data.rows import FlawedRow
from srch.ground import arithmetic, comparison, numbers
from srch.ground.context import Site
from srch.ground.indexing import subscript
from srch.ground.lookup import choose, locate, select
from srch.ground.sequences import (
    as_set,
    candidates,
    constants,
    count_of,
    distinct,
    elements,
    items_of,
    positional,
    simplest,
    sketched,
    unhashable,
    varies,
)
from srch.ground.symbolic import (
    ARRAY,
    BRACES,
    DICT,
    LIST,
    STRING,
    Codebook,
    Coded,
    Filtered,
    Item,
    Membership,
    Picked,
    Positional,
    Store,
    Term,
    brief,
    columns_of,
    describe,
    holds_strings,
    is_constant,
    kind_of,
    present,
)
from srch.ground.text_order import refuse_misleading
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Collections, Value, ValueSet


def length(site: Site, xs: Value) -> Value:
    match xs:
        case list() | tuple() | str() | dict():
            return len(xs)
        case ValueSet():
            return numbers.checked(site, xs.size)
        case Store():
            return xs.size
        case Positional():
            return Term(simplest(build.clamp(xs.length, 0, xs.most)))
        case Filtered() | Membership():
            return Term(count_of(items_of(site, xs)))
        case Picked():
            return select(site, xs.index, [length(site, option) for option in xs.options])
        case Coded() if kind_of(xs) == STRING:
            return select(site, xs.expr, [len(text) for text in xs.book.values])
    return len(elements(site, xs))


def make_set(site: Site, xs: Value) -> Value:
    if isinstance(xs, list):
        try:
            return ValueSet.of(xs)
        except TypeError:
            pass
    if isinstance(xs, dict) or is_constant(xs):
        return as_set(site, xs, "`set`")
    items = items_of(site, xs)
    if all(guard is None and is_constant(value) for guard, value in items):
        return as_set(site, [value for _, value in items], "`set`")
    if site.context.state is not None:  # all that is not constant in a known state is an array
        raise unhashable(site, "An element of a set")
    return xs if isinstance(xs, Membership) else comparison.set_of(site, items)


def make_list(site: Site, xs: Value) -> Value:
    return xs if kind_of(xs) == LIST else _listed(items_of(site, xs))


def numbered(site: Site, xs: Value, start: Value = 0) -> Value:
    first = numbers.constant_integer(site, start, "The start of `enumerate`")
    if varies(xs):
        row = positional(site, xs)
        numbers.checked(site, first + row.most)
        return Positional(row.length, row.most, lambda at: (_number(at, first), row.at(at)))
    found = elements(site, xs)
    numbers.checked(site, first + len(found))
    return list(enumerate(found, first))


def _number(place: Expr, first: int) -> Value:
    return first + place.lo if place.lo == place.hi else Term(build.shift(place, first))


def _zipped_varying(site: Site, rows: Sequence[Positional]) -> Value:
    length = rows[0].length
    site.fault(
        build.any_of(simplest(build.unequal(length, row.length)) for row in rows),
        lambda read: (
            f"`zip` is given unequal lengths: {' and '.join(str(read(row.length)) for row in rows)}."
        ),
        "Cut the longer short, as in `ys[:len(xs)]`. `pairs(xs)` pairs neighbours.",
    )
    most = min(row.most for row in rows)
    return Positional(length, most, lambda at: tuple(row.at(at) for row in rows))


def zipped(site: Site, first: Value, *rest: Value) -> Value:
    if any(map(varies, (first, *rest))):
        return _zipped_varying(site, [positional(site, xs) for xs in (first, *rest)])
    rows = [elements(site, xs) for xs in (first, *rest)]
    if len(set(map(len, rows))) > 1:
        lengths = " and ".join(str(len(row)) for row in rows)
        raise site.error(f"`zip` is given unequal lengths: {lengths}.", "`pairs(xs)` pairs neighbours.")
    return list(zip(*rows, strict=True))


def pairs(site: Site, xs: Value) -> Value:
    """Two elements are neighbours if both are present, and none between them is."""
    found, neighbours = items_of(site, xs), list[Item]()
    for at, (guard, value) in enumerate(found):
        waiting = guard or build.TRUE
        for later in range(at + 1, len(found)):
            is_there, other = found[later][0] or build.TRUE, found[later][1]
            if (meets := build.all_of((waiting, is_there))) is not build.FALSE:
                neighbours.append((None if meets is build.TRUE else meets, (value, other)))
            if (waiting := build.all_of((waiting, build.negation(is_there)))) is build.FALSE:
                break
    return _listed(neighbours)


def _listed(found: list[Item]) -> Value:
    return Filtered(found) if any(guard for guard, _ in found) else [value for _, value in found]


def get(site: Site, d: Value, key: Value, default: Value) -> Value:
    if kind_of(d) not in (DICT, ARRAY) and d is not BRACES:
        advice = "For a list, write `xs[i] if i in indices(xs) else default`."
        raise site.error(f"`get` needs a dict or an array, not {describe(d)}.", advice)
    has_key = comparison.is_in(site, key, keys(site, d) if kind_of(d) == ARRAY else d)
    if not isinstance(has_key, Term):
        return subscript(site, d, key) if has_key else default
    return choose(
        site, has_key.expr, site.context.under(has_key.expr, lambda _: subscript(site, d, key), []), default
    )


def indices(site: Site, xs: Value) -> Value:
    return arithmetic.make_range(site, 0, arithmetic.subtract(site, length(site, xs), 1))


def product(site: Site, first: Value, *rest: Value) -> Value:
    if not rest:
        raise site.error(
            "`product` pairs up two or more collections; it does not multiply.", "Write `prod(xs)`."
        )
    factors = [as_set(site, sketched(site, xs), "`product`") for xs in (first, *rest)]
    size = math.prod(factor.size for factor in factors)
    site.check_size(size)
    return ValueSet.of(itertools.product(*factors) if size else ())


def subsets(site: Site, xs: Value, k: Value = None) -> Value:
    if varies(xs) and kind_of(xs) != STRING:
        return _subsets_of_varying(site, xs, k)
    pool = as_set(site, xs, "`subsets`")
    if k is None:
        return ValueSet(Collections(pool, 0, pool.size, are_lists=False))
    size = numbers.constant_integer(site, k, "The size of the subsets")
    return ValueSet(Collections(pool, size, size, are_lists=False) if 0 <= size <= pool.size else {})


def _subsets_of_varying(site: Site, xs: Value, k: Value) -> Membership:
    possible = subsets(site, candidates(site, xs), k)

    def test(site: Site, group: Value) -> Value:
        return comparison.every(
            (comparison.contains(site, possible, group), comparison.is_subset(site, group, xs))
        )

    def listing() -> list[Item]:
        return present(
            (numbers.condition_expr(test(site, group)), group) for group in elements(site, possible)
        )

    return Membership(test, listing)


def lists(site: Site, xs: Value, most: Value = None) -> Value:
    if most is None:
        raise site.error("A list needs a greatest length.", "Give it as in `lists(Card, 7)`.")
    pool = as_set(site, xs, "`lists`")
    size = numbers.constant_integer(site, most, "The greatest length of the lists")
    if size < 0:
        raise site.error(f"A list cannot have at most {size} elements.")
    return ValueSet(Collections(pool, 0, size if pool.size else 0, are_lists=True))


def entries(site: Site, mapping: Value) -> tuple[Sequence[Value], Sequence[Value]]:
    """The keys and the values of a dict, an array or a list."""
    if isinstance(mapping, dict):
        site.check_size(len(mapping))
        if isinstance(mapping, FlawedRow):
            mapping.check(mapping)
        return list(mapping), list(mapping.values())
    if isinstance(mapping, Store) and mapping.keys:
        return mapping.keys.values, elements(site, mapping)
    if mapping is BRACES or kind_of(mapping) == LIST:
        found = elements(site, mapping)
        return range(len(found)), found
    if isinstance(mapping, Picked) and kind_of(mapping) in (DICT, ARRAY):
        options = [entries(site, option) for option in mapping.options]
        if any(list(keys) != list(options[0][0]) for keys, _ in options):
            cause = f"The keys in `{site.span.excerpt}` depend on variables."
            raise site.error(cause, "Run over all the keys, and test each with `in` in an `if` after it.")
        by_key = columns_of([found for _, found in options])
        return options[0][0], [select(site, mapping.index, column) for column in by_key]
    raise site.error(f"`{site.span.excerpt}` needs a dict, an array or a list, not {describe(mapping)}.")


def grouped(site: Site, pairs: Value) -> Value:
    found = elements(site, pairs)
    if not set(map(type, found)) <= {tuple, list} or not set(map(len, found)) <= {2}:
        advice = "Give it pairs, as in `grouped((job.machine, job.name) for job in jobs)`."
        raise site.error(f"`{site.span.excerpt}` needs (key, value) pairs.", advice)
    groups: dict[Value, list[Value]] = {}
    try:
        for key, value in found:
            groups.setdefault(key, []).append(value)
    except TypeError:
        raise unhashable(site, "A dict's key") from None
    return groups


def keys(site: Site, mapping: Value) -> Value:
    if isinstance(mapping, Store) and mapping.keys:
        return as_set(site, mapping.keys.code, "`keys`")
    return as_set(site, mapping if isinstance(mapping, dict) else list(entries(site, mapping)[0]), "`keys`")


def values(site: Site, mapping: Value) -> Value:
    return list(entries(site, mapping)[1])


def items(site: Site, mapping: Value) -> Value:
    return list(zip(*entries(site, mapping), strict=True))


def in_order(site: Site, xs: Value) -> Value:
    found = items_of(site, xs) if varies(xs) else None
    values = elements(site, xs) if found is None else [value for _, value in found]
    if not is_constant(values):
        result = _sorted_by_network(site, found or [(None, value) for value in values])
        result.unsorted = xs if kind_of(xs) == LIST else None
        return result
    key = comparison.sort_key(site, values)
    ordered = sorted(values, key=key)
    if ordered and holds_strings(kind_of(ordered[0])):
        refuse_misleading(site, [(value,) for value in ordered])
    return ordered if found is None else _listed(sorted(found, key=lambda item: key(item[1])))


def _sorted_by_network(site: Site, found: list[Item]) -> Positional:
    """A bubble sort of minimums and maximums, so that a test of the first element needs only one pass.

    What is absent ranks highest, and is cut off.
    """
    site.check_size(len(found) ** 2)
    values = [value for _, value in found]
    if isinstance(kind_of(values[0]), tuple):  # which have no `<`, and so no ranks of their own
        book = Codebook(in_order(site, candidates(site, values)))
        codes = [Term(locate(site, book, value).code) for value in values]
        ordered = _sorted_by_network(
            site, [(guard, code) for (guard, _), code in zip(found, codes, strict=True)]
        )
        return Positional(
            ordered.length, ordered.most, lambda at: select(site, ordered.at(at).expr, book.values)
        )
    ranks, value_of = comparison.ranks(site, values)
    highest = build.const(max(rank.hi for rank in ranks))
    ranks = [build.if_else(g or build.TRUE, rank, highest) for (g, _), rank in zip(found, ranks, strict=True)]
    for done in range(len(ranks)):
        for at in range(len(ranks) - 1, done, -1):
            pair = ranks[at - 1 : at + 1]
            ranks[at - 1 : at + 1] = build.minimum(pair), build.maximum(pair)
    return Positional(count_of(found), len(ranks), lambda at: value_of(build.element(at, ranks)))


def the(site: Site, xs: Value) -> Value:
    if varies(xs):
        row, advice = positional(site, xs), "Guard it: test that the `len` is 1 first."
        site.fault(
            build.unequal(row.length, build.ONE),
            lambda read: f"`{site.span.excerpt}` needs exactly one element, but finds {read(row.length)}.",
            advice,
        )
        return row.at(build.ZERO)
    found = constants(site, xs, "`the`")
    if len(found) != 1:
        shown = f": {brief(list(found[:5]))}" if found else ""
        raise site.error(f"`{site.span.excerpt}` needs exactly one element, but finds {len(found)}{shown}.")
    return found[0]


def sample(site: Site, xs: Value, k: Value, seed: Value) -> Value:
    """A partial Fisher-Yates shuffle. Stored models depend on these exact draws: never change them."""
    pool = list(elements(site, distinct(site, xs, "`sample`")))
    size = numbers.constant_integer(site, k, "The size of a sample")
    draws = _splitmix64(numbers.constant_integer(site, seed, "The seed"))
    if not 0 <= size <= len(pool):
        raise site.error(f"Cannot draw {size} distinct elements from {len(pool)}.")
    for at in range(size):
        other = at + next(draws) % (len(pool) - at)
        pool[at], pool[other] = pool[other], pool[at]
    return pool[:size]


def _splitmix64(state: int) -> Iterator[int]:
    mask = 2**64 - 1
    while True:
        state = (state + 0x9E3779B97F4A7C15) & mask
        mixed = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & mask
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & mask
        yield mixed ^ mixed >> 31


def visits(site: Site, next: Value, first: Value) -> Value:
    """The indexes met by following `next` from `first`, until one comes again or is no index."""
    nodes, successors = entries(site, next)
    *successors, node = constants(site, [*successors, first], "`visits`")
    successor = dict(zip(nodes, successors, strict=True))
    visited: dict[Value, None] = {}
    while comparison.contains(site, successor, node) and node not in visited:
        visited[node] = None
        node = successor[node]
    return list(visited)
