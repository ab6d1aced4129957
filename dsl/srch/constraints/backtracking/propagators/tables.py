"""Tables of allowed or forbidden rows, kept arc consistent."""

from collections.abc import Sequence

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, OffsetView, joined
from srch.constraints.backtracking.propagators.linear import FEW, view_of
from srch.constraints.backtracking.store import CHANGED, FIXED, WORD, DomainStore

Rows = Sequence[tuple[int, ...]]

# What a revision knows of a value in a column
_GONE = 0
_PRESENT = 1
_SUPPORTED = 2


def post_table(network: ConstraintNetwork, table: flat.InTable) -> None:
    views = [view_of(network, item) for item in table.items]
    if len(views) == 2 and all(hi - lo < FEW for lo, hi in map(network.bounds, views)):
        _post_arc(network, views, table.rows, table.forbidden)
        _post_arc(network, views[::-1], [row[::-1] for row in table.rows], table.forbidden)
    elif table.forbidden:
        network.watch(network.post(_forbidden, joined(views), joined(table.rows)), views, FIXED)
    else:
        _post_allowed(network, views, table.rows)


def _post_arc(network: ConstraintNetwork, views: Sequence[OffsetView], rows: Rows, forbidden: bool) -> None:
    (lo, hi), (first, last) = map(network.bounds, views)
    partners = [0] * (hi - lo + 1)
    for value, partner in rows:
        if lo <= value <= hi and first <= partner <= last:
            partners[value - lo] |= 1 << partner - first
    shifts = range(0, last - first + 1, 32)
    words = [(~bits if forbidden else bits) >> shift & WORD for shift in shifts for bits in partners]
    propagator = network.post(_arc, [*joined(views), lo, len(partners), first], words, cost=16)
    network.watch(propagator, views[:1], CHANGED)


def _post_allowed(network: ConstraintNetwork, views: Sequence[OffsetView], rows: Rows) -> None:
    """Each column's values are listed once, each with room for a mark. A row holds the marks' addresses."""
    columns, marks = [], []
    for at, view in enumerate(views):
        network.budget.check()
        values = sorted({row[at] for row in rows})
        first = network.write(joined((value, _GONE) for value in values))
        columns.append((*view, first, first + 2 * len(values)))
        places = {value: first + 2 * place + 1 for place, value in enumerate(values)}
        marks.append([places[row[at]] for row in rows])
    network.watch(network.post(_allowed, joined(columns), joined(zip(*marks, strict=True))), views, CHANGED)


def _arc(store: DomainStore, at: int) -> None:
    """AC-3's `revise`, a word at a time: each value of y needs a partner among the values of x."""
    code = store.code
    x = code[at]
    y = x + 2
    words = code[at + 1]
    first = code[x + 6]
    while words < code[at + 2]:
        unsupported = store.window(y, first)
        value = store.lo(x)
        while unsupported and value <= store.hi(x):
            unsupported &= ~code[words + value - code[x + 4]]
            value = store.least_from(x, value + 1)
        store.remove_bits(y, first, unsupported)
        words += code[x + 5]
        first += 32


def _allowed(store: DomainStore, at: int) -> None:
    code = store.code
    for column in range(code[at], code[at + 1], 4):
        for entry in range(code[column + 2], code[column + 3], 2):
            code[entry + 1] = _PRESENT if store.contains(column, code[entry]) else _GONE
    width = (code[at + 1] - code[at]) >> 2
    row = code[at + 1]
    while row < code[at + 2]:
        checked = row
        while checked < row + width and code[code[checked]] != _GONE:
            checked += 1
        if checked == row + width:
            for mark in range(row, checked):
                code[code[mark]] = _SUPPORTED
        row += width
    for column in range(code[at], code[at + 1], 4):
        gap = store.lo(column)
        for entry in range(code[column + 2], code[column + 3], 2):
            if code[entry + 1] == _SUPPORTED:
                store.cut(column, gap, code[entry] - 1)
                gap = code[entry] + 1
        store.cut(column, gap, store.hi(column))


def _forbidden(store: DomainStore, at: int) -> None:
    """Once all columns but one are fixed, that one loses the values that would complete a row."""
    code = store.code
    items = code[at]
    width = (code[at + 1] - items) >> 1
    free = count = 0
    for column in range(width):
        if store.size(items + 2 * column) > 1:
            free = column
            count += 1
    row = code[at + 1]
    while count <= 1 and row < code[at + 2]:
        column = 0
        while column < width and (column == free or store.lo(items + 2 * column) == code[row + column]):
            column += 1
        if column == width:
            store.remove(items + 2 * free, code[row + free])
        row += width
