"""Clauses, and sums that lie in a set if some literals hold."""

from collections.abc import Sequence

from srch.constraints.backtracking.network import ConstraintNetwork, OffsetView, joined
from srch.constraints.backtracking.store import (
    BOUNDS,
    CHANGED,
    FIXED,
    LOWERED,
    ONE,
    RAISED,
    ZERO,
    DomainStore,
)
from srch.constraints.flat import Linear, Literal, Weighted, in_lowest_terms, only
from srch.native import inline
from srch.problem.domain import Domain

FEW = 256  # values that a propagator may look at one by one


def view_of(network: ConstraintNetwork, linear: Linear) -> OffsetView:
    """A view of any sum; one that is more than a variable and an offset gets a variable of its own."""
    terms = network.terms(linear)
    if not terms:
        return OffsetView(ONE, linear.offset - 1)
    if len(terms) == 1 and terms[0][1] == 1:
        return OffsetView(terms[0][0], linear.offset)
    return OffsetView(variable_for(network, linear), linear.offset)


def variable_for(network: ConstraintNetwork, linear: Linear) -> int:
    """A new variable that equals the sum without its offset."""
    terms = network.terms(linear)
    domain = network.model.span(linear).shifted(-linear.offset)
    if len(terms) == 1 and (source := network.domains[terms[0][0]]).size <= FEW:
        domain = Domain.of(terms[0][1] * value for value in source)
    variable = network.variable(domain)
    post_linear(network, [*terms, (variable, -1)], only(0))
    return variable


def post_clause(network: ConstraintNetwork, literals: Sequence[Literal]) -> None:
    broken = [network.literal(~literal) for literal in literals]
    _watch_guard(network, network.post(_clause, joined(broken)), broken)


def post_linear(
    network: ConstraintNetwork, terms: Weighted, domain: Domain, when: Sequence[Literal] = ()
) -> None:
    terms, domain = in_lowest_terms(terms, domain)
    ends = [
        sorted(weight * end for end in network.bounds(OffsetView(variable))) for variable, weight in terms
    ]
    span = Domain.between(sum(lo for lo, _ in ends), sum(hi for _, hi in ends))
    domain = span & domain
    if not domain:
        post_clause(network, [~literal for literal in when])
        return
    network.expect(sum(max(-lo, hi) for lo, hi in ends))
    guard = [network.literal(literal) for literal in when]
    weighted = [(variable, 0, weight) for variable, weight in terms]
    propagator = network.post(_linear, joined(guard), joined(weighted), joined(domain.intervals))
    _watch_guard(network, propagator, guard)
    for variable, weight in terms:
        network.watch(
            propagator, [OffsetView(variable)], _events(span, domain, weight, bool(when), len(terms))
        )
    if len(terms) == 2 and domain.size == 1 and all(_is_small(network, x) for x, _ in terms):
        for pair in (weighted, weighted[::-1]):
            cost = network.domains[pair[0][0]].size
            propagator = network.post(_equation, joined(guard), [*joined(pair), domain.lo], cost=cost)
            _watch_guard(network, propagator, guard)
            network.watch(propagator, [OffsetView(pair[1][0])], CHANGED)


def post_holes(network: ConstraintNetwork) -> None:
    """Keep the bounds of each variable that has no bitmap out of the gaps in its domain."""
    for variable, domain in network.domains.items():
        if len(domain.intervals) > 1 and not network.is_listed(variable):
            propagator = network.post(_linear, (), (variable, 0, 1), joined(domain.intervals), cost=16)
            network.watch(propagator, [OffsetView(variable)], BOUNDS)


def _is_small(network: ConstraintNetwork, variable: int) -> bool:
    return 2 < network.domains[variable].size <= FEW and network.can_list(variable)


def _events(span: Domain, domain: Domain, weight: int, guarded: bool, length: int) -> int:
    """The changes of one term after which the propagator may have more to do."""
    if len(domain.intervals) == 1 and (domain.lo == span.lo) != (domain.hi == span.hi):
        return RAISED if (domain.lo == span.lo) == (weight > 0) else LOWERED
    if guarded and length <= 2:
        return CHANGED
    gaps = len(domain.intervals) - 1
    return FIXED if gaps and span.size - domain.size == gaps else BOUNDS  # as in `x != y`


def _watch_guard(network: ConstraintNetwork, propagator: int, guard: Sequence[OffsetView]) -> None:
    for view in guard:
        network.watch(propagator, [view], RAISED if view.offset else LOWERED)


@inline
def _guard(store: DomainStore, at: int) -> int:
    """The guard's one undecided literal; ZERO if all of them hold; 0 if one is false or several are open."""
    undecided = ZERO
    for literal in range(store.code[at], store.code[at + 1], 2):
        if store.size(literal) == 1:
            if store.lo(literal):
                return 0
        elif undecided != ZERO:
            return 0
        else:
            undecided = literal
    return undecided


def _clause(store: DomainStore, at: int) -> None:
    if guard := _guard(store, at):
        store.remove(guard, 0)


def _linear(store: DomainStore, at: int) -> None:
    """Bounds consistency; and once a single term is free, domain consistency."""
    code = store.code
    guard = _guard(store, at)
    if not guard:
        return
    lo = hi = widest = free = last = 0
    for term in range(code[at + 1], code[at + 2], 3):
        a = code[term + 2] * store.lo(term)
        b = code[term + 2] * store.hi(term)
        lo += min(a, b)
        hi += max(a, b)
        if a != b:
            widest = max(widest, abs(a - b))
            free += 1
            last = term
    first = _interval_after(store, code[at + 2] + 1, code[at + 3], lo - 1) - 1
    stop = _interval_after(store, first, code[at + 3], hi)
    if first == stop:
        store.remove(guard, 0)
        return
    if free == 1:
        rest = lo - min(code[last + 2] * store.lo(last), code[last + 2] * store.hi(last))
        _sift(store, guard, last, rest, first, stop)
    elif guard == ZERO and widest > min(code[stop - 1] - lo, hi - code[first]):
        for term in range(code[at + 1], code[at + 2], 3):
            weight = code[term + 2]
            up = (code[stop - 1] - lo if weight > 0 else hi - code[first]) // abs(weight)
            down = (hi - code[first] if weight > 0 else code[stop - 1] - lo) // abs(weight)
            store.restrict(term, store.hi(term) - down, store.lo(term) + up)


@inline
def _interval_after(store: DomainStore, first: int, stop: int, value: int) -> int:
    """Of every second address from `first`, the first that holds more than `value`."""
    count = (stop - first + 1) >> 1
    while count:
        half = count >> 1
        if store.code[first + 2 * half] <= value:
            first += 2 * half + 2
            count -= half + 1
        else:
            count = half
    return first


@inline
def _sift(store: DomainStore, guard: int, term: int, rest: int, first: int, stop: int) -> None:
    """Keep the values of the one free term that bring the sum into one of the intervals."""
    code = store.code
    weight = code[term + 2]
    gap = store.lo(term)
    for step in range(0, stop - first, 2):
        interval = first + step if weight > 0 else stop - 2 - step
        lo = -((rest - code[interval + (weight < 0)]) // weight)
        hi = (code[interval + (weight > 0)] - rest) // weight
        if guard == ZERO:
            store.cut(term, gap, lo - 1)
            gap = max(lo, hi + 1)
        elif store.least_from(term, lo) <= min(hi, store.hi(term)):
            return
    if guard == ZERO:
        store.cut(term, gap, store.hi(term))
    else:
        store.remove(guard, 0)


def _equation(store: DomainStore, at: int) -> None:
    """In `a * x + b * y == total`, each value of x needs a value of y."""
    code = store.code
    guard = _guard(store, at)
    if not guard:
        return
    x = code[at + 1]
    y = x + 3
    value = store.lo(x)
    while value <= store.hi(x):
        rest = code[y + 3] - code[x + 2] * value
        if rest % code[y + 2] == 0 and store.contains(y, rest // code[y + 2]):
            if guard != ZERO:
                return
        elif guard == ZERO:
            store.remove(x, value)
        value = store.least_from(x, value + 1)
    if guard != ZERO:
        store.remove(guard, 0)
