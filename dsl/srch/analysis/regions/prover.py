"""Proves that an expression is never positive in a region: by its bounds, by listing, and by cases."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, repeat
from operator import eq, itemgetter
from weakref import ref

from srch.analysis.regions.linear import linearly_at_most_zero
from srch.analysis.regions.region import FEW, Region
from srch.problem import build
from srch.problem.expr import Element, Expr, In, Lookup, Table, Var, postorder, variables_of
from srch.problem.rewrite import substitute, terms_of

LISTED = 16 * FEW  # so many combinations of values are tried in one go


def is_empty(region: Region | None) -> bool:
    """True only if the region has no state."""
    return at_most_zero(region, build.ONE)


def at_most_zero(region: Region | None, excess: Expr) -> bool:
    """True only if `excess <= 0` throughout the region. It raises GaveUp when the effort is spent."""
    if region is None:
        return True
    (excess,) = region.simplify([excess])
    is_wide = excess.hi > 0 and any(region.values(var).size > FEW for var in variables_of([excess]))
    if is_wide and linearly_at_most_zero(region, _in_coordinates(region, excess)):
        return True
    pending: list[tuple[Iterator[Region], Expr]] = [(iter([region]), excess)]
    while pending:
        parts, excess = pending[-1]
        if (part := next(parts, None)) is None:
            pending.pop()
            continue
        (excess,) = part.simplify([excess])
        verdict = _judge(part, excess)
        if isinstance(verdict, Var):
            pending.append((part.split(verdict), excess))
        elif not verdict:
            return False
    return True


def _judge(region: Region, excess: Expr) -> bool | Var:
    """Whether `excess <= 0` throughout, or else the variable to split on."""
    if excess.hi <= 0:
        return True
    scope = variables_of([excess])
    if _upper_bound(region, excess, scope) <= 0:
        return True
    whole = variables_of([excess, *region.conditions])
    if len(whole) == len(scope) and _is_listed(region, scope):
        return False
    if _is_listed(region, whole):
        return max(region.evaluate([excess], region.rows(whole))[0], default=0) <= 0
    nodes = postorder([excess] if scope else region.conditions)
    region.effort.spend(5 * len(nodes))
    uses = Counter(arg.sole for node in nodes if not node.sole for arg in node.args)
    indexes = {node.args[0].sole for node in nodes if isinstance(node, Element)}
    return max(scope or whole, key=lambda var: (region.values(var).size <= FEW, var in indexes, uses[var]))


def _is_listed(region: Region, scope: list[Var]) -> bool:
    return len(scope) <= 1 or (len(scope) < LISTED.bit_length() and region.size(scope) <= LISTED)


def _upper_bound(region: Region, excess: Expr, scope: list[Var]) -> int:
    """The sum of each part's greatest value, where a part is the terms that read the same variables."""
    parts = [excess]
    if not _is_listed(region, scope):
        groups: dict[frozenset[Var], list[tuple[int, Expr]]] = {}
        for term, weight in terms_of(excess).items():
            groups.setdefault(frozenset(variables_of([term])), []).append((weight, term))
        parts = list(map(build.linear, groups.values()))
    bound = 0
    for part in parts:
        read = variables_of([part])
        if not read or not _is_listed(region, read) or (part is not excess and region.size(read) > LISTED):
            bound += part.hi
        elif values := region.evaluate([part], region.rows(read))[0]:
            bound += max(values)
        else:
            return 0  # there is no state at all
    return bound


def _in_coordinates(region: Region, excess: Expr) -> Expr:
    """Undo encoding: where `code[r, c]` is known to exist, `row[code[r, c]]` is `r`."""
    found = {
        code
        for test in region.conditions
        if isinstance(test, In)
        and isinstance(code := test.args[0], Lookup)
        and code.table.default not in test.domain
    }
    keys: dict[Expr, Expr] = {}
    for node in postorder([excess]):
        if isinstance(node, Lookup) and len(node.args) == 1 and node.args[0] in found:
            code = node.args[0]
            assert isinstance(code, Lookup)
            if (place := _decoded_place(ref(code.table), ref(node.table))) is not None:
                keys[node] = code.args[place]
    return substitute([excess], keys)[0] if keys else excess


@lru_cache(maxsize=64)
def _decoded_place(encoder: "ref[Table]", decoder: "ref[Table]") -> int | None:
    """Which part of each of the encoder's keys the decoder gives back. The cache keeps no table alive."""
    codes, parts = encoder(), decoder()
    assert codes and parts
    for key in islice(codes.rows, 1):
        for place in range(len(key)) if isinstance(key, tuple) else ():
            decoded = map(parts.rows.get, codes.rows.values(), repeat(parts.default))
            if all(map(eq, decoded, map(itemgetter(place), codes.rows))):
                return place
    return None
