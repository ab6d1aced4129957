"""`x[key]`. A constant key that is missing is an error now; a variable one is a fault in some states."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from itertools import islice

from srch.data.rows import CsvRow, FlawedRow
from srch.errors import ModelError, did_you_mean
from srch.ground import numbers
from srch.ground.comparison import equal
from srch.ground.context import Site, known
from srch.ground.lookup import components, locate, mapped, select
from srch.ground.sequences import elements, gap, positional, varies
from srch.ground.symbolic import (
    BRACES,
    DICT,
    LIST,
    SET,
    STRING,
    Codebook,
    Coded,
    Filtered,
    Picked,
    Positional,
    Store,
    Term,
    a_kind,
    brief,
    describe,
    is_constant,
    kind_of,
    kinds_in,
    number_type,
)
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.problem.values import Symbol, Value
from srch.syntax import tree

_PLAIN_KEYS = frozenset((tuple, str, int, Symbol))
_SEQUENCES = frozenset((list, tuple, str))
_SUBSCRIPT = re.compile(r"(?P<target>.+?)\[(?P<key>(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])+)\]")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class MissingKey(ModelError):
    """A constant index or key is out of range."""


def subscript(site: Site, target: Value, key: Value) -> Value:
    if isinstance(target, dict):  # plain constants come first, since a model's data may be large
        try:
            if type(key) in _PLAIN_KEYS:
                return target[key]
        except (KeyError, TypeError):
            pass
    elif type(key) is int and type(target) in _SEQUENCES and 0 <= key < len(target):
        return target[key]
    if kind_of(key) == SET and _is_sequence(target):
        raise site.error("A range is not an index.", "Write a slice: `xs[1:4]` has the elements 1, 2 and 3.")
    if kind_of(key) == () and kind_of(target) != DICT and not isinstance(target, Store):
        raise site.error(f"`{site.span.excerpt}` has `()` as its index.", "Give it an integer.")
    match {} if target is BRACES else target:
        case Store() if split := list_and_index(target, key):
            return subscript(site, subscript(site, target, split[0]), split[1])
        case Store() if target.keys:
            at = place(site, target, key)
            if at is None and target.container:
                return [] if target.container.kind == LIST else BRACES
            return target.wrap(build.ZERO) if at is None else site.read(target, at)
        case dict() as mapping:
            return _in_dict(site, mapping, key)
        case list() | tuple() | str() | Filtered() if isinstance(kind_of(key), tuple):
            for part in components(site, key):
                target = subscript(site, target, part)
            return target
        case list() | tuple() | str():
            return _in_sequence(site, target, key)
        case Coded() if isinstance(kind_of(target), tuple):
            return subscript(site, components(site, target), key)
        case Coded() if isinstance(target.book.values[0], str):
            return _in_picked(site, Picked(target.expr, target.book.values), key)
        case Picked() if not any(map(varies, target.options)):
            return _in_picked(site, target, key)
        case Filtered() | Picked() if kind_of(target) == LIST:
            return _in_list(site, target, key, from_end=False)
        case Picked() if kind_of(target) != SET:
            return _in_each(site, target, key)
    advice = "A set has no positions; `sorted(S)` makes a list of it." if kind_of(target) == SET else ""
    raise site.error(f"`{site.span.excerpt}` indexes {describe(target)}, which has no indexes.", advice)


def negative_literals(key: tree.Expr | None) -> list[bool]:
    """For each part of an index, whether it is written as a negative number, and so counts from the end."""
    parts = key.items if isinstance(key, tree.TupleOf) else [key]
    return [
        isinstance(part, tree.Negate) and isinstance(part.operand, tree.Literal) and bool(part.operand.value)
        for part in parts
    ]


def subscript_from_end(site: Site, target: Value, key: Value, from_end: Sequence[bool]) -> Value:
    """As `subscript`, for an index with negative literals. In a dict or an array they are plain keys."""
    parts = key if type(key) is tuple else [key]
    if isinstance(target, Store) and (split := list_and_index(target, key)):
        target, parts, from_end = subscript(site, target, split[0]), parts[-1:], from_end[-1:]
    elif not _is_sequence(target):
        return subscript(site, target, key)
    for part, is_negative in zip(parts, from_end, strict=True):
        if is_negative and _is_sequence(target):
            target = _from_end(site, target, part)
        else:
            target = subscript(site, target, part)
    return target


def _is_sequence(value: Value) -> bool:
    kind = kind_of(value)
    return kind in (LIST, STRING) or isinstance(kind, tuple)


def _from_end(site: Site, target: Value, key: Value) -> Value:
    numbers.require_integer(site, key, "The index of a list or tuple")
    if kind_of(target) == STRING and varies(target):
        _fault_unless(site, mapped(site, lambda text: len(text) >= -key, target).expr, key)
        return mapped(site, lambda text: text[key:][:1], target)
    if varies(target):
        return _in_list(site, target, key, from_end=True)
    found = elements(site, target) if isinstance(target, Coded) else target
    return found[key] if len(found) >= -key else _in_sequence(site, found, key)


def _in_list(site: Site, target: Value, key: Value, from_end: bool) -> Value:
    xs = positional(site, target)
    return xs.at(position_in(site, xs, key, from_end))


def position_in(site: Site, xs: Positional, key: Value, from_end: bool) -> Expr:
    """The place that an index means in a list whose length may depend on variables."""
    at = numbers.as_expr(site, numbers.require_integer(site, key, "The index of a list"))
    at, least = build.clamp(at, -xs.most - 1, xs.most), build.const(-at.lo)
    if from_end:
        found, at = build.at_most(least, xs.length), gap(least, xs.length)
    else:
        found = build.all_of((build.at_most(build.ZERO, at), build.less(at, xs.length)))
    if found is not build.TRUE:
        parts = _SUBSCRIPT.fullmatch(site.span.excerpt)
        name, index = (parts["target"], parts["key"]) if parts and "," not in parts["key"] else ("xs", "i")
        test = f"len({name}) >= {least.lo}" if from_end else f"{index} in indices({name})"
        site.fault(
            build.negation(found),
            lambda read: (
                f"`{site.span.excerpt}` is out of range: "
                f"the index is {known(key, read)}, and the length is {read(xs.length)}."
            ),
            f"Guard it: test `{test}` first, with `pre`, `and`, `implies` or `if`.",
        )
    return at


def list_and_index(array: Store, key: Value) -> tuple[Value, Value] | None:
    """If `array[key]` is an element of one of its lists, as in `pile[c, i]`: that list's key, and `i`."""
    if not (array.keys and array.container and array.container.kind == LIST):
        return None
    if type(key) is not tuple or len(key) < 2 or kind_of(key) in array.keys.kinds:
        return None
    return key[0] if len(key) == 2 else key[:-1], key[-1]


def place(site: Site, array: Store, key: Value) -> int | Expr | None:
    """Where a key stands among an array's cells: an int if the key is constant, None if it has none."""
    assert array.keys
    if not is_constant(key):
        code = _find(site, array.keys, key)
        return code if array.size else None
    at = array.keys.code.get(key) if _could_be_key(key) else None
    if at is None:
        raise _missing(site, array.keys, key)
    return at


def _could_be_key(key: Value) -> bool:
    return (
        all(map(_could_be_key, key)) if isinstance(key, tuple) else not isinstance(key, Decimal | list | dict)
    )


def _in_dict(site: Site, target: dict[Value, Value], key: Value) -> Value:
    if is_constant(key):
        if not _could_be_key(key) or key not in target:
            if isinstance(target, CsvRow) and target.header.lack and isinstance(key, str):
                raise MissingKey(*target.header.lack(key), site.span)
            raise _missing(site, site.context.codebook(target), key)
        return target[key]
    if isinstance(target, FlawedRow) and isinstance(key, Coded):
        target.check(key.book.values)
    code = _find(site, site.context.codebook(target), key)
    return select(site, code, site.context.derived(target, _values)) if target else Term(build.ZERO)


def _values(mapping: dict[Value, Value]) -> list[Value]:
    return list(mapping.values())


def _in_sequence(site: Site, target: Sequence[Value], key: Value) -> Value:
    numbers.require_integer(site, key, "The index of a list or tuple")
    if not isinstance(key, Term):
        if 0 <= key < len(target):
            return target[key]
        advice = f"Its indexes are 0..{len(target) - 1}." if target else "It is empty."
        if -len(target) <= key < 0:
            advice += " Only an index that is written as a negative number counts from the end."
        raise MissingKey(f"`{site.span.excerpt}` is out of range: the index is {key}.", advice, site.span)
    _fault_unless(site, build.between(key.expr, 0, len(target) - 1), key, f"0..{len(target) - 1}")
    return select(site, key.expr, target) if target else Term(build.ZERO)


def _in_picked(site: Site, target: Picked, key: Value) -> Value:
    if isinstance(kind_of(key), tuple) and isinstance(target.options[0], list):
        first, *rest = components(site, key)
        inner = _in_picked(site, target, first)
        return subscript(site, inner, tuple(rest)) if rest else inner
    if is_constant(key):
        return _same_key_in_each(site, target, key)
    flat = site.context.derived(target.options, _flattened)
    if flat is None:
        return _in_each(site, target, key)
    found, code = locate(site, site.context.codebook(flat), (Term(target.index), key))
    _fault_unless(site, found, key)
    return select(site, code, site.context.derived(flat, _values)) if flat else Term(build.ZERO)


def _in_each(site: Site, target: Picked, key: Value) -> Value:
    outer, results = site.context.guards, []
    for at, option in enumerate(target.options):
        site.context.assume(build.between(target.index, at, at))
        results.append(subscript(site, option, key))
        site.context.guards = outer
    return select(site, target.index, results)


def _flattened(options: Sequence[Value]) -> dict[tuple[int, Value], Value] | None:
    """All the options as one table, if they can be and their elements are of one kind."""
    if not all(isinstance(option, dict | list | str) for option in options) or FlawedRow in map(
        type, options
    ):
        return None
    flat = {
        (at, key): value
        for at, option in enumerate(options)
        for key, value in (option.items() if isinstance(option, dict) else enumerate(option))
    }
    return flat if len(kinds_in(list(flat.values()))) <= 1 else None


def _same_key_in_each(site: Site, target: Picked, key: Value) -> Value:
    """Only some of the options need have the key."""
    column = partial(_column, site, key)
    is_shared = type(key) in (int, str, Symbol) and site.context.derived(target.options, is_constant)
    having, values = (
        site.context.derived(target.options, column, (_column, key)) if is_shared else column(target.options)
    )
    _fault_unless(site, build.member(target.index, having), key)
    return select(site, target.index, values)


def _column(site: Site, key: Value, options: Sequence[Value]) -> tuple[Domain, list[Value]]:
    """Which options have a key, and the element of each, or else a stand-in."""
    results, errors = {}, []
    for at, option in enumerate(elements(site, options)):
        try:
            results[at] = subscript(site, option, key)
        except MissingKey as error:
            errors.append(error)
    if not results:
        raise errors[0]
    filler = next(iter(results.values()))
    return Domain.of(results), [results.get(at, filler) for at in range(len(options))]


def _find(site: Site, keys: Codebook, key: Value) -> Expr:
    if number_type(key) is Decimal or (keys.kinds and kind_of(key) not in keys.kinds):
        raise _missing(site, keys, key)
    if kind_of(key) == SET:  # a set has no code to look up
        tests = [numbers.condition_expr(equal(site, key, each)) for each in keys.values]
        found, code = build.any_of(tests), build.linear(enumerate(tests))
    else:
        found, code = locate(site, keys, key)
    _fault_unless(site, found, key, "")
    return code


def _fault_unless(site: Site, found: Expr, key: Value, indexes: str | None = None) -> None:
    """`indexes` is the range of a list, "" for a dict or an array, and None if it depends on variables."""
    if found is build.TRUE:
        return
    site.fault(
        build.negation(found),
        lambda read: f"`{site.span.excerpt}` is out of range: the index is {brief(known(key, read))}.",
        f"Guard it: test {_range_test(site, indexes)} first, with `pre`, `and`, `implies` or `if`.",
    )


def _range_test(site: Site, indexes: str | None) -> str:
    """The test that a subscript needs, in the model's own words if it is plain enough to take apart."""
    parts = _SUBSCRIPT.fullmatch(site.span.excerpt)
    is_pair = parts and "," in _BRACKETED.sub("", parts["key"])
    if not parts or indexes is None or (is_pair and indexes):
        return f"that the index is in {f'`{indexes}`' if indexes else 'range'}"
    key = f"({parts['key']})" if is_pair or " if " in parts["key"] else parts["key"]
    return f"`{key} in {indexes or 'keys(' + parts['target'] + ')'}`"


def _missing(site: Site, keys: Codebook, key: Value) -> ModelError:
    text = site.span.excerpt
    if number_type(key) is Decimal:
        return site.error(f"`{text}` has a decimal as its index.", "`round(x)` gives the nearest integer.")
    if keys.kinds and kind_of(key) not in keys.kinds:
        advice = "Give all its indexes in one pair of brackets, as in `x[r, c]`."
        cause = f"`{text}` is indexed by {describe(key)}, but each of its keys is {a_kind(keys.kinds[0])}."
        return site.error(cause, advice if isinstance(keys.kinds[0], tuple) else "")
    shown = ", ".join(map(brief, islice(keys.values, 4 if len(keys.values) > 6 else 6)))
    if len(keys.values) > 6:
        shown += f", ..., {brief(keys.values[-1])}"
    nearest = (
        did_you_mean(key, (k for k in keys.values if isinstance(k, str))) if isinstance(key, str) else ""
    )
    advice = nearest or f"Its keys are {shown or 'none'}. Narrow the loop, or guard the index with `if`."
    return MissingKey(f"`{text}` is out of range: there is no key {brief(key)}.", advice, site.span)
