"""All-different."""

from functools import partial

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, joined, windows
from srch.constraints.backtracking.propagators.deferred import Deferred
from srch.constraints.backtracking.propagators.linear import post_clause, view_of
from srch.constraints.backtracking.store import CHANGED, FIXED, DomainStore
from srch.constraints.lowering.terms import Terms
from srch.native import trailing_zeros
from srch.problem.domain import Domain
from srch.problem.globals.distinct import AllDifferent


def form(terms: Terms, node: AllDifferent, when: flat.Literal) -> flat.Constraint | None:
    if when != flat.TRUE:
        return None
    return Deferred(partial(_post, [terms.affine(arg) for arg in node.args]))


def _post(items: list[flat.Linear], network: ConstraintNetwork) -> None:
    views = [view_of(network, item) for item in items]
    first = network.write(joined(views))
    stop = first + 2 * len(views)
    for at, view in enumerate(views):
        # One propagator for each item keeps these in the quick queue, however many items there are.
        network.watch(network.post(_taken, (first + 2 * at, first, stop)), [view], FIXED)
    if not network.arc_consistent:
        return
    kinds = {(network.domains[variable], offset) for variable, offset in views}
    values = Domain.joining(part for domain, offset in kinds for part in domain.shifted(offset).intervals)
    if values.size < len(views):
        post_clause(network, ())
    elif values.size == len(views) and all(network.can_list(view.variable) for view in views):
        starts = sorted({value & -32 for value in values})
        wanted = [
            (start, *windows(values & Domain.between(start, start + 31), start, start)) for start in starts
        ]
        table = network.write(joined(wanted))
        rows = range(table, table + 2 * len(wanted), 2)
        propagator = network.post_in_parts(_hidden_singles, (first, stop), rows, 4 * len(views))
        network.watch(propagator, views, CHANGED)


def _taken(store: DomainStore, at: int) -> None:
    """No other item may have the value of a fixed one."""
    code = store.code
    own = code[code[at]]
    if store.size(own) == 1:
        value = store.lo(own)
        first = code[code[at] + 1]
        stop = code[code[at] + 2]
        store.work += stop - first
        for item in range(first, stop, 2):
            if store.contains(item, value) and item != own:
                store.remove(item, value)


def _hidden_singles(store: DomainStore, at: int) -> None:
    """With as many values as items, every value is used. If only one item can take a value, it must."""
    code = store.code
    part = code[at]
    first = code[part + 2]
    stop = code[part + 3]
    for window in range(code[part], code[part + 1], 2):
        once = settled = 0
        for item in range(first, stop, 2):
            bits = store.window(item, code[window])
            settled |= bits if store.size(item) == 1 else bits & once
            once |= bits
        if once != code[window + 1]:
            store.fail()
        elif once != settled:
            for item in range(first, stop, 2):
                if bits := store.window(item, code[window]) & ~settled:
                    value = code[window] + trailing_zeros(bits)
                    store.restrict(item, value, value)
