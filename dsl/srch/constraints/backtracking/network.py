"""The tables that the search runs on: variables, propagators, and which of them watch which."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Final, NamedTuple, cast

from srch.constraints.backtracking import store
from srch.constraints.backtracking.store import NOTHING, ONE, QUICK, SLOW, WORD, DomainStore
from srch.constraints.flat import FlatModel, Linear, Literal
from srch.native import I64, Array, inline, zeros
from srch.problem.domain import Domain
from srch.system.budget import Budget
from srch.system.paths import threshold

Propagate = Callable[[DomainStore, int], None]  # takes the address of the bounds of its sections

_LONGEST_LISTED = 8192  # a wider domain has no bit for each value, and keeps only its bounds
_ALWAYS_LISTED = 64  # a narrower one has those bits even if no propagator reads them
_QUICKEST = 48  # a propagator that costs more waits until the others are done
_PART = 1 << 16  # about the most that one part of a slow propagator costs
_FEWEST_PER_PART = 8
_NATIVE_LIMIT = 2**60  # propagators add a few such numbers together


class OffsetView(NamedTuple):
    """A variable plus a constant."""

    variable: int
    offset: int = 0


class Propagators:
    """The function for each KIND of propagator, in a static chain: only those in use are compiled."""

    kind: Final[int]

    def __init__(self, kinds: Sequence[Propagate], kind: int = 0) -> None:
        self.kind = kind
        self.propagate = kinds[kind]
        self.rest = Propagators(kinds, kind + 1) if kind + 1 < len(kinds) else None

    @inline
    def revise(self, domains: DomainStore, propagator: int) -> None:
        """Remove values that the propagator's constraint rules out."""
        domains.work += domains.code[propagator + store.COST]
        self._dispatch(domains, domains.code[propagator + store.KIND], propagator + store.SECTIONS)

    @inline
    def _dispatch(self, domains: DomainStore, kind: int, arguments: int) -> None:
        if not self.rest or kind == self.kind:
            self.propagate(domains, arguments)
        else:
            self.rest._dispatch(domains, kind, arguments)


class ConstraintNetwork:
    """Grows as lists, and is then frozen into a DomainStore. A variable is the address of its cells."""

    def __init__(self, model: FlatModel, budget: Budget, arc_consistent: bool) -> None:
        self.budget = budget
        self.arc_consistent = arc_consistent
        self.code = [0, 0, NOTHING, QUICK, NOTHING, SLOW, ONE, -1]
        self.cells = [0]
        self.domains: dict[int, Domain] = {}
        self.propagators: dict[int, Propagate] = {}
        self.by_value: set[int] = set()  # the variables whose inner values matter to something
        self._watchers: dict[int, list[tuple[int, int]]] = {}
        self._largest = 0
        self.model = model
        self.variables = [self.variable(domain) for domain in model.domains]

    def variable(self, domain: Domain) -> int:
        self.budget.check()
        variable = self.reserve([domain.lo, domain.hi, *[0] * (store.VARIABLE_CELLS - 2)])
        self.cells[variable + store.BLAME] = 1
        self.domains[variable] = domain
        self._watchers[variable] = []
        return variable

    def reserve(self, values: Sequence[int]) -> int:
        """The address of new cells."""
        self.cells += values
        return len(self.cells) - len(values)

    def write(self, values: Iterable[int]) -> int:
        """The address of a new table."""
        start = len(self.code)
        self.code += values
        return start

    def terms(self, linear: Linear) -> list[tuple[int, int]]:
        return [(self.variables[variable], weight) for variable, weight in linear.terms]

    def literal(self, literal: Literal) -> OffsetView:
        """A view that is 0 exactly when the literal holds."""
        return (
            OffsetView(self.variables[literal], -1) if literal >= 0 else OffsetView(self.variables[~literal])
        )

    def bounds(self, view: OffsetView) -> tuple[int, int]:
        domain = self.domains[view.variable]
        return domain.lo + view.offset, domain.hi + view.offset

    def magnitude(self, view: OffsetView) -> int:
        return max(map(abs, self.bounds(view)))

    def expect(self, magnitude: int) -> None:
        """Say that a propagator computes numbers this large."""
        self._largest = max(self._largest, magnitude)

    def can_list(self, variable: int) -> bool:
        return self.domains[variable].hi - self.domains[variable].lo < _LONGEST_LISTED

    def is_listed(self, variable: int) -> bool:
        domain = self.domains[variable]
        return (
            self.can_list(variable) if variable in self.by_value else domain.hi - domain.lo < _ALWAYS_LISTED
        )

    def post(self, propagate: Propagate, *sections: Iterable[int], cost: int = 0) -> int:
        """Add a propagator. Section k of its arguments runs from `code[at + k]` up to `code[at + k + 1]`.

        Its cost is about the number of steps that it takes; by default, the length of its arguments.
        """
        self.budget.check()
        code = self.code
        propagator = self.write([0] * (store.SECTIONS + len(sections) + 1))
        for at, section in enumerate((*sections, ()), propagator + store.SECTIONS):
            code[at] = self.write(section)
        cost = code[propagator + store.COST] = cost or len(code) - propagator
        code[propagator + store.QUEUE] = QUICK if cost <= _QUICKEST else SLOW
        self.propagators[propagator] = propagate
        return propagator

    def post_in_parts(self, propagate: Propagate, arguments: Sequence[int], items: range, each: int) -> int:
        """Add a slow propagator whose work on one item costs `each`, such that no revision takes long.

        Its one section holds the bounds of a part of `items`, then the arguments.
        """
        length = threshold(max(_FEWEST_PER_PART, _PART // each), large=1)
        pieces = [items[at : at + length] for at in range(0, len(items), length)]
        parts = [
            self.post(propagate, (piece.start, piece.stop, *arguments), cost=_QUICKEST + each * len(piece))
            for piece in pieces
        ]
        return parts[0] if len(parts) == 1 else self.post(_fan_out, parts, cost=_QUICKEST + len(parts))

    def watch(self, propagator: int, views: Iterable[OffsetView], events: int) -> None:
        for variable, _ in views:
            if self.domains[variable].size > 1:
                self._watchers[variable].append((propagator, events))
            if events & (store.CHANGED | store.FIXED):
                self.by_value.add(variable)

    def freeze(self) -> tuple[DomainStore, Propagators | None, bool]:
        """The store, the propagators if there are any, and whether all numbers fit machine code."""
        kinds = sorted(set(self.propagators.values()), key=lambda function: function.__name__)
        for propagator, propagate in self.propagators.items():
            self.code[propagator + store.KIND] = kinds.index(propagate)
        bitmaps: dict[Domain, list[int]] = {}
        for variable, domain in self.domains.items():
            self.budget.check()
            self._file_watchers(variable)
            self.cells[variable + store.SIZE] = domain.hi - domain.lo + 1
            if self.is_listed(variable):
                if domain not in bitmaps:
                    bitmaps[domain] = windows(domain, (domain.lo & -32) - 32, domain.hi + 32)
                self.cells[variable + store.BITS] = self.reserve(bitmaps[domain]) + 1 - (domain.lo >> 5)
                self.cells[variable + store.LISTED] = 1
                self.cells[variable + store.SIZE] = domain.size
        largest = max(self._largest, *(max(max(each), -min(each)) for each in (self.code, self.cells)))
        native = largest <= _NATIVE_LIMIT
        size = len(self.cells)
        self.budget.reserve(8 * (len(self.code) + 2 * size))
        code, cells = (_packed(each) if native else cast(Array, each) for each in (self.code, self.cells))
        domains = DomainStore(code, cells, blank(size, native), blank(0, native))
        return domains, Propagators(kinds) if kinds else None, native

    def _file_watchers(self, variable: int) -> None:
        watchers = self._watchers[variable]
        early = joined(watcher for watcher in watchers if watcher[1] != store.FIXED)
        late = joined(watcher for watcher in watchers if watcher[1] == store.FIXED)
        self.cells[variable + store.WATCHERS] = self.write(early)
        self.cells[variable + store.FIXERS] = self.write(late)
        self.cells[variable + store.END] = len(self.code)


def _fan_out(store: DomainStore, at: int) -> None:
    for part in range(store.code[at], store.code[at + 1]):
        store.enqueue(store.code[part])


def joined(parts: Iterable[Iterable[int]]) -> list[int]:
    return [number for part in parts for number in part]


def windows(values: Domain, first: int, last: int) -> list[int]:
    """The values as one word for each 32 integers from `first`, until `last` is covered."""
    bits = sum((2 << hi - first) - (1 << lo - first) for lo, hi in values.intervals)
    return [bits >> shift & WORD for shift in range(0, last - first + 1, 32)]


def blank(length: int, native: bool) -> Array:
    """Zeros. A model whose numbers could pass 64 bits runs on lists, and only as Python."""
    return zeros(I64, length) if native else cast(Array, [0] * length)


def _packed(values: list[int]) -> Array:
    return memoryview(array(I64, values))
