"""Tasks on one machine, and tasks that share a capacity."""

from collections.abc import Sequence
from functools import partial

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, OffsetView, joined
from srch.constraints.backtracking.propagators.deferred import Deferred
from srch.constraints.backtracking.propagators.linear import view_of
from srch.constraints.backtracking.store import BOUNDS, DomainStore
from srch.constraints.lowering.intervals import Interval, on_one_machine, with_demands
from srch.constraints.lowering.terms import Terms
from srch.native import inline
from srch.problem.globals.resources import Cumulative

# The views of a task
_START = 0
_LENGTH = 2
_END = 4
_PRESENT = 6
_DEMAND = 8
_TASK = 10

# The notes that edge finding keeps on a task, in scratch space
_EARLIEST = 0  # start
_LATEST = 1  # end
_SHORTEST = 2
_OWNER = 3
_DONE = 4  # the earliest end of the chosen tasks that start no earlier than this one
_NOTE = 5
_BACK = -_NOTE


def form(terms: Terms, node: Cumulative, when: flat.Literal) -> flat.Constraint:
    if node.is_one_machine:
        return Deferred(partial(_post_no_overlap, on_one_machine(terms, node, when)))
    return Deferred(partial(_post_cumulative, *with_demands(terms, node, when), terms.affine(node.capacity)))


def _post_no_overlap(tasks: Sequence[Interval], network: ConstraintNetwork) -> None:
    count = len(tasks)
    views = _views(network, tasks, [flat.Linear((), 1)] * count)
    first = network.write(joined(views))
    notes = network.write([0] * _NOTE * count)
    items = range(notes, notes + _NOTE * count, _NOTE)
    network.watch(network.post_in_parts(_no_overlap, (first, notes), items, 8 * count), views, BOUNDS)


def _post_cumulative(
    tasks: Sequence[Interval], demands: Sequence[flat.Linear], limit: flat.Linear, network: ConstraintNetwork
) -> None:
    views = _views(network, tasks, demands)
    capacity = view_of(network, limit)
    first = network.write(joined([*views, capacity]))
    items = range(first, first + 2 * len(views), _TASK)
    propagator = network.post_in_parts(_cumulative, (first, items.stop), items, 4 * len(items))
    network.watch(propagator, [*views, capacity], BOUNDS)


def _views(
    network: ConstraintNetwork, tasks: Sequence[Interval], demands: Sequence[flat.Linear]
) -> list[OffsetView]:
    views = []
    for (start, length, end, present), demand in zip(tasks, demands, strict=True):
        views += [view_of(network, part) for part in (start, length, end)]
        views += [network.literal(present), view_of(network, demand)]
    network.expect(sum(map(network.magnitude, views)))
    return views


@inline
def _takes_room(store: DomainStore, task: int) -> int:
    return store.size(task + _PRESENT) == 1 and not store.lo(task + _PRESENT) and store.lo(task + _LENGTH) > 0


def _no_overlap(store: DomainStore, at: int) -> None:
    """Edge finding, and the order of each pair; forwards in time, and then backwards."""
    code = store.code
    part = code[at]
    first = code[part + 3]
    for backwards in range(2):
        stop = _take_notes(store, code[part + 2], first, backwards)
        _sort_notes(store, first, stop)
        for last in range(code[part], min(stop, code[part + 1]), _NOTE):
            if not store.failed:
                _find_edges(store, first, stop, last, backwards)


@inline
def _take_notes(store: DomainStore, tasks: int, notes: int, backwards: int) -> int:
    """Write a note for each task that is sure to run, just after the tasks. Return where the notes end."""
    code = store.code
    note = notes
    for task in range(tasks, notes, _TASK):
        if _takes_room(store, task):
            code[note + _EARLIEST] = -store.hi(task + _END) if backwards else store.lo(task + _START)
            code[note + _LATEST] = -store.lo(task + _START) if backwards else store.hi(task + _END)
            code[note + _SHORTEST] = store.lo(task + _LENGTH)
            code[note + _OWNER] = task
            note += _NOTE
    return note


@inline
def _sort_notes(store: DomainStore, first: int, stop: int) -> None:
    """Shellsort, by earliest start."""
    code = store.code
    gap = 1
    while 9 * gap * _NOTE < stop - first:
        gap = 3 * gap + 1
    while gap:
        stride = gap * _NOTE
        for newest in range(first + stride, stop, _NOTE):
            note = newest
            while note - stride >= first and code[note - stride + _EARLIEST] > code[note + _EARLIEST]:
                for field in range(note, note + _DONE):
                    moved = code[field]
                    code[field] = code[field - stride]
                    code[field - stride] = moved
                note -= stride
        gap //= 3


@inline
def _find_edges(store: DomainStore, first: int, stop: int, last: int, backwards: int) -> None:
    """Take the tasks due no later than `last`. Any other that cannot fit among them must follow them."""
    code = store.code
    deadline = code[last + _LATEST]
    load = 0
    done = reach = code[first + _EARLIEST]
    for note in range(stop - _NOTE, first - _NOTE, _BACK):
        if code[note + _LATEST] <= deadline:
            load += code[note + _SHORTEST]
            done = max(done, code[note + _EARLIEST] + load)
        code[note + _DONE] = done
    if done > deadline:
        store.fail()
    for note in range(first, stop, _NOTE):
        start = earliest = code[note + _EARLIEST]
        length = code[note + _SHORTEST]
        if code[note + _LATEST] <= deadline:
            reach = max(reach, earliest + load)
            load -= length
        elif reach + length > deadline:
            start = done
        elif earliest + load + length > deadline:
            start = code[note + _DONE]
        if note != last and earliest + length + code[last + _SHORTEST] > deadline:
            start = max(start, code[last + _EARLIEST] + code[last + _SHORTEST])
        if start > earliest and backwards:
            store.cut(code[note + _OWNER] + _END, 1 - start, -earliest)
        elif start > earliest:
            store.cut(code[note + _OWNER] + _START, earliest, start - 1)


def _cumulative(store: DomainStore, at: int) -> None:
    """Time-tabling: wherever a task is sure to begin running, see which others still fit."""
    code = store.code
    part = code[at]
    tasks = code[part + 2]
    capacity = code[part + 3]  # its view comes just after the tasks
    for task in range(code[part], code[part + 1], _TASK):
        time = store.hi(task + _START)
        if not _is_running(store, task, time):
            continue
        load = 0
        until = time + store.lo(task + _LENGTH)
        for other in range(tasks, capacity, _TASK):
            if _is_running(store, other, time):
                load += store.lo(other + _DEMAND)
                until = min(until, store.lo(other + _START) + store.lo(other + _LENGTH))
        store.cut(capacity, store.lo(capacity), load - 1)
        # A cut may make a task sure to run now. It is then passed over, so `load` never includes `other`.
        for other in range(tasks, capacity, _TASK):
            too_much = load + store.lo(other + _DEMAND) > store.hi(capacity)
            if too_much and _takes_room(store, other) and not _is_running(store, other, time):
                store.cut(other + _START, time - store.lo(other + _LENGTH) + 1, until - 1)


def _is_running(store: DomainStore, task: int, time: int) -> int:
    start = task + _START
    return store.hi(start) <= time < store.lo(start) + store.lo(task + _LENGTH) and _takes_room(store, task)
