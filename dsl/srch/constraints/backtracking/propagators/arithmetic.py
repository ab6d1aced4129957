"""Maxima, products, and items picked by a variable."""

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, joined
from srch.constraints.backtracking.propagators.linear import FEW, view_of
from srch.constraints.backtracking.store import BOUNDS, CHANGED, DomainStore


def post_maximum(network: ConstraintNetwork, constraint: flat.IsMaximum) -> None:
    views = [view_of(network, item) for item in (constraint.target, *constraint.items)]
    network.watch(network.post(_maximum, joined(views)), views, BOUNDS)


def post_product(network: ConstraintNetwork, constraint: flat.IsProduct) -> None:
    views = [view_of(network, item) for item in constraint]
    network.expect(network.magnitude(views[1]) * network.magnitude(views[2]))
    network.watch(network.post(_product, joined(views)), views, BOUNDS)


def post_element(network: ConstraintNetwork, constraint: flat.IsElement) -> None:
    views = [view_of(network, item) for item in (constraint.target, constraint.position, *constraint.items)]
    network.watch(network.post(_element, joined(views), cost=8 * len(views)), views, CHANGED)


def _maximum(store: DomainStore, at: int) -> None:
    target = store.code[at]
    lo = store.lo(target + 2)
    hi = store.hi(target + 2)
    rivals = winner = 0
    for item in range(target + 2, store.code[at + 1], 2):
        store.cut(item, store.hi(target) + 1, store.hi(item))
        lo = max(lo, store.lo(item))
        hi = max(hi, store.hi(item))
        if store.hi(item) >= store.lo(target):
            rivals += 1
            winner = item
    store.restrict(target, lo, hi)
    if rivals == 1:
        store.restrict(winner, store.lo(target), store.hi(target))


def _product(store: DomainStore, at: int) -> None:
    target = store.code[at]
    left = target + 2
    right = target + 4
    a = store.lo(left) * store.lo(right)
    b = store.lo(left) * store.hi(right)
    c = store.hi(left) * store.lo(right)
    d = store.hi(left) * store.hi(right)
    store.restrict(target, min(min(a, b), min(c, d)), max(max(a, b), max(c, d)))
    _divide(store, target, left, right)
    _divide(store, target, right, left)


def _divide(store: DomainStore, target: int, factor: int, other: int) -> None:
    """Bound a factor by the product over the other factor."""
    if store.lo(other) <= 0 and store.hi(other) >= 0:
        if not store.contains(target, 0):
            store.remove(other, 0)
            largest = max(-store.lo(target), store.hi(target))
            store.restrict(factor, -largest, largest)
        return
    lo = store.hi(factor) + 1
    hi = store.lo(factor) - 1
    for corner in range(4):
        dividend = store.hi(target) if corner & 1 else store.lo(target)
        divisor = store.hi(other) if corner & 2 else store.lo(other)
        lo = min(lo, -(-dividend // divisor))
        hi = max(hi, dividend // divisor)
    store.restrict(factor, lo, hi)


def _element(store: DomainStore, at: int) -> None:
    target = store.code[at]
    position = target + 2
    items = target + 4
    count = (store.code[at + 1] - items) >> 1
    store.restrict(position, 0, count - 1)
    first = max(0, store.lo(position))
    stop = min(count, store.hi(position) + 1)
    lo = store.hi(target) + 1
    hi = store.lo(target) - 1
    for index in range(first, stop):
        item = items + 2 * index
        if not store.contains(position, index):
            continue
        if _overlap(store, item, target):
            lo = min(lo, store.lo(item))
            hi = max(hi, store.hi(item))
        else:
            store.remove(position, index)
    store.restrict(target, lo, hi)
    if store.failed:
        return
    if store.size(position) == 1:
        _keep_common(store, items + 2 * store.lo(position), target)
        _keep_common(store, target, items + 2 * store.lo(position))
    elif store.size(target) <= FEW:
        value = store.lo(target)
        while value <= store.hi(target):
            index = first
            while index < stop and not (
                store.contains(position, index) and store.contains(items + 2 * index, value)
            ):
                index += 1
            store.work += index - first
            if index == stop:
                store.remove(target, value)
            value = store.least_from(target, value + 1)


def _overlap(store: DomainStore, a: int, b: int) -> int:
    value = store.lo(a)
    while value <= min(store.hi(a), store.hi(b)):
        if store.least_from(b, value) == value:
            return 1
        value = store.least_from(a, store.least_from(b, value))
    return 0


def _keep_common(store: DomainStore, view: int, other: int) -> None:
    store.restrict(view, store.lo(other), store.hi(other))
    value = store.lo(view)
    while store.size(view) <= FEW and value <= store.hi(view):
        if not store.contains(other, value):
            store.remove(view, value)
        value = store.least_from(view, value + 1)
