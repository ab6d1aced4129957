"""Sets of switches of which exactly one is on, or at most one: the columns of an exact cover.

Each set counts the switches that are not off, as in Knuth's Algorithm X. So a switch that goes off costs a
step for each of its sets, however large they are.
"""

from collections.abc import Sequence
from typing import NamedTuple

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, OffsetView, joined
from srch.constraints.backtracking.store import FIXED, DomainStore
from srch.native import inline
from srch.system.paths import threshold

# A set's table in `code`. The views of its switches follow.
LEFT = 0  # the cell that counts the switches that are not off
IS_EXACT = 1  # whether one must be on
END = 2
SWITCHES = 3

_FEWEST = 3  # switches; two are an equation or a clause


class Column(NamedTuple):
    """An exactly-one set."""

    table: int
    switches: list[int]


def is_column(network: ConstraintNetwork, sum: flat.LinearIn) -> bool:
    """The counts need each switch to wake its propagator just once, as it does under arc consistency."""
    domains = network.model.domains
    return (
        network.arc_consistent
        and not sum.when
        and sum.domain in (flat.only(1), flat.BOOLEAN)
        and len(sum.terms) >= threshold(_FEWEST, large=2)
        and all(weight == 1 and domains[variable] == flat.BOOLEAN for variable, weight in sum.terms)
    )


def post_columns(network: ConstraintNetwork, sums: Sequence[flat.LinearIn]) -> list[Column]:
    columns, tables_of = [], dict[int, list[int]]()
    for terms, domain, _ in sums:
        switches = [network.variables[variable] for variable, _ in terms]
        table = network.write([network.reserve([len(switches)]), domain.lo, 0])
        network.write(joined(map(OffsetView, switches)))
        network.code[table + END] = len(network.code)
        for switch in switches:
            tables_of.setdefault(switch, []).append(table)
        if domain.lo:
            columns.append(Column(table, switches))
    for switch, tables in tables_of.items():
        view = OffsetView(switch)
        network.watch(network.post(_switched, view, tables, cost=min(32, 2 * len(tables))), [view], FIXED)
    return columns


def _switched(store: DomainStore, at: int) -> None:
    code = store.code
    switch = code[at]
    if store.size(switch) > 1:
        return
    for entry in range(code[at + 1], code[at + 2]):
        table = code[entry]
        if store.lo(switch):
            _turn_others_off(store, table, code[switch])
        elif code[table + IS_EXACT]:
            left = store.cells[code[table + LEFT]] - 1
            store.set(code[table + LEFT], left)
            if left <= 1:
                _turn_last_on(store, table)


@inline
def _turn_others_off(store: DomainStore, table: int, variable: int) -> None:
    store.work += (store.code[table + END] - table) >> 1
    for other in range(table + SWITCHES, store.code[table + END], 2):
        if store.hi(other) and store.code[other] != variable:
            store.remove(other, 1)


@inline
def _turn_last_on(store: DomainStore, table: int) -> None:
    """If all are off by now, turning any of them on fails."""
    store.remove(first_left(store, table), 0)


@inline
def first_left(store: DomainStore, table: int) -> int:
    """The view of a set's first switch that is not off, or else of its last."""
    switch = table + SWITCHES
    while switch + 2 < store.code[table + END] and not store.hi(switch):
        switch += 2
    store.work += (switch - table) >> 2
    return switch
