"""What grounding has found out about a global name, in a few short lines."""

from collections.abc import Iterable, Iterator
from itertools import islice

from srch.errors import counted
from srch.ground.symbolic import Store, brief, describe, is_unlisted
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.values import Symbol, Value, ValueSet, written

_WIDTH = 100


def facts_of(value: Value) -> list[str]:
    if isinstance(value, Store):
        return list(_variable(value))
    if isinstance(value, Symbol):
        return [f"value: {value.name}, of {value.enum}"]
    lines = [f"value: {_shortened(value)}"]
    if isinstance(value, ValueSet | list | dict):
        size = value.size if isinstance(value, ValueSet) else len(value)
        if size < 2**64:  # a larger count of lists or subsets is not exact
            lines.append(f"{describe(value)} of {counted(size, 'element')}")
    return lines


def _variable(store: Store) -> Iterator[str]:
    if store.keys:
        yield f"indexes: {_listed(store.keys.values)}, {counted(store.size, 'cell')}"
    if store.container:
        domains = dict.fromkeys(brief(entry.domain) for entry in store.container.entries)
        yield from (f"domain: {domain}" for domain in islice(domains, 3))
    if len({cell.domain for cell in store.cells}) > 1:
        yield f"domains differ; {store.cells[0].name[:_WIDTH]} has {_domain(store, store.cells[0])}"
    elif store.cells:
        yield f"domain: {_domain(store, store.cells[0])}"


def _domain(store: Store, cell: Var) -> str:
    is_integer = store.type is int
    values = _shortened(ValueSet(cell.domain)) if is_integer else _listed(map(store.decode, cell.order))
    return f"{values}, {counted(cell.domain.size, 'value')}"


def _listed(values: Iterable[Value]) -> str:
    return _shortened(ValueSet.of(islice(values, _WIDTH)))


def _shortened(value: Value) -> str:
    text = ""
    for piece in _pieces(value):
        text += piece
        if len(text) > _WIDTH:
            return text[:_WIDTH] + "..."
    return text


def _pieces(value: Value) -> Iterator[str]:
    """As `written`, but lazily: a value may be far too large to write out."""
    is_range = isinstance(value, ValueSet) and isinstance(value.members, Domain)
    if is_unlisted(value):
        yield brief(value)
        return
    if is_range or not isinstance(value, ValueSet | list | dict | tuple):
        yield written(value[:_WIDTH] if isinstance(value, str) else value)
        return
    opener, closer = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    yield opener
    for at, element in enumerate(value):
        yield ", " if at else ""
        yield from _pieces(element)
        if isinstance(value, dict):
            yield ": "
            yield from _pieces(value.get(element))  # `get` gives a table's bad cell without raising its error
    yield ",)" if isinstance(value, tuple) and len(value) == 1 else closer
