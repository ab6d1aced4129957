"""Depth-first search over assignments, with propagation after each. It runs at either speed.

It can pause after any revision, and where it pauses has no effect on what it finds or counts.
"""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from srch.constraints.backtracking.network import Propagate, blank
from srch.constraints.backtracking.ordering import VALUES, VALUES_END, Branches, Ordering
from srch.constraints.backtracking.store import (
    AWAKE,
    BLAME,
    BOUNDS,
    CHANGED,
    COST,
    FIXED,
    KIND,
    MODE,
    NOTHING,
    SECTIONS,
    ZERO,
    DomainStore,
)
from srch.constraints.backtracking.warnsdorff import Warnsdorff
from srch.native import inline
from srch.native.pace import PAUSED
from srch.problem.domain import INT_MAX

# Why `step` returned, if it was not PAUSED
FULL = 1  # the trail needs more room
FOUND = 2  # the domains hold a solution
EXHAUSTED = 3
STUCK = 4  # it has backtracked as often as it may, and must start again

# A level of the search
_BRANCH = 0
_SAVED = 1  # the length of the trail before it
_FIRST = 2  # its choices
_NEXT = 3
_STOP = 4
_LEVEL = 5

# A choice: a single value, or half of a domain
_LO = 0
_HI = 1
_SCORE = 2
_CHOICE = 3

_MOST_BLAME = 1 << 36
_STEP_COST = 16


Choice = tuple[int, int, int]  # a branch, and the least and greatest value left to it
Prefix = list[Choice]  # stands for the assignments that begin so


class Strategy(NamedTuple):
    ordering: Ordering
    guide: Warnsdorff | None  # picks the variable where it can
    guide_orders_values: bool
    blaming: bool  # whether failures draw the ordering to their variables
    probing: bool  # whether to order values by trying each first, and seeing how many others it prunes
    probing_cost: bool  # or rather how it bounds the cost


class Dispatch:
    """Calls the propagator of some kind. The chain is static, so only those in it are compiled."""

    kind: Final[int]

    def __init__(self, kinds: Sequence[Propagate], kind: int = 0) -> None:
        self.kind = kind
        self.propagate = kinds[kind]
        self.rest = Dispatch(kinds, kind + 1) if kind + 1 < len(kinds) else None

    @inline
    def run(self, store: DomainStore, kind: int, at: int) -> None:
        if not self.rest or kind == self.kind:
            self.propagate(store, at)
        else:
            self.rest.run(store, kind, at)


class Search:
    probing: Final[bool]

    def __init__(
        self,
        store: DomainStore,
        kinds: Sequence[Propagate],
        branches: Branches,
        strategy: Strategy,
        native: bool,
    ) -> None:
        self.store = store
        self.dispatch = Dispatch(kinds) if kinds else None
        self.strategy = strategy
        self.ordering = strategy.ordering
        self.guide = strategy.guide
        self.probing = strategy.probing
        self.observer: Callable[[], None] | None = None  # called when propagation ends; only as Python
        self.levels = blank(_LEVEL * (branches.most_levels + 1), native)
        self.choices = blank(_CHOICE * (branches.most_choices + 1), native)
        # What is wanted
        self.cost = ZERO  # a view of what to minimize
        self.ceiling = 0  # the highest cost that is still wanted
        self.reporting = 1  # whether to return at each solution, or just count it
        self.most_backtracks = INT_MAX
        self.trail_limit = -1  # past this, another epoch might not fit
        self.prefix = blank(len(self.levels), native)  # for each level before `forced`, its only Choice
        self.forced = 0
        # Where it stands
        self.level = 0
        self.is_probe = 0
        self.pruned_before = 0
        self.floor = 0  # no solution costs less
        self.solutions = self.assignments = self.backtracks = self.revisions = 0

    def start(self, propagators: Sequence[int]) -> None:
        """Begin, or begin again, at a root level that has nothing more to choose. It runs as Python."""
        store = self.store
        store.restore(0)
        self.level = self.is_probe = 0
        self.levels[_BRANCH] = ZERO
        for propagator in propagators:
            store.enqueue(propagator)
        store.cut(self.cost, self.ceiling + 1, store.hi(self.cost))

    def confine(self, prefix: Sequence[Choice]) -> None:
        """From the next start, make only these first choices."""
        self.forced = _LEVEL * len(prefix)
        for level, choice in zip(range(0, self.forced, _LEVEL), prefix, strict=True):
            self.prefix[level], self.prefix[level + 1], self.prefix[level + 2] = choice

    def depth(self) -> int:
        """The choices made. A level whose values are being probed has made none."""
        return self.level // _LEVEL - self.is_probe

    def untried(self) -> list[Prefix]:
        """Prefixes that cover exactly what is left to search, in its order. It runs as Python."""
        levels, choices = self.levels, self.choices
        made: Prefix = []
        rest: list[Prefix] = []
        for level in range(_LEVEL, _LEVEL * self.depth() + 1, _LEVEL):
            current, *later = (
                (levels[level + _BRANCH], choices[at + _LO], choices[at + _HI])
                for at in range(levels[level + _NEXT] - _CHOICE, levels[level + _STOP], _CHOICE)
            )
            rest += ([*made, choice] for choice in reversed(later))
            made.append(current)
        if self.is_probe or not self.store.failed:
            rest.append(made)
        return rest[::-1]

    def last_choice(self) -> tuple[int, int, int, int]:
        """Its depth, its variable, and the least and greatest value that it left. It runs as Python."""
        choice = self.levels[self.level + _NEXT] - _CHOICE if self.level else 0
        variable = self.store.code[self.levels[self.level + _BRANCH]]
        return self.level // _LEVEL, variable, self.choices[choice + _LO], self.choices[choice + _HI]

    def step(self, quota: int) -> int:
        store = self.store
        stop = store.work + quota
        while store.work < stop:
            propagator = store.dequeue()
            if propagator == NOTHING:
                if store.saved > self.trail_limit:
                    return FULL
                store.work += _STEP_COST
                if self.observer:
                    self.observer()
                if signal := self._advance():
                    return signal
            elif self.dispatch and not store.failed:
                self.revisions += 1
                store.work += store.code[propagator + COST]
                self.dispatch.run(store, store.code[propagator + KIND], propagator + SECTIONS)
        return PAUSED

    @inline
    def _advance(self) -> int:
        """Propagation has ended. Go down a level if it went well, and make the next choice."""
        store = self.store
        levels = self.levels
        if self.probing and self.is_probe:
            self._note_probe()
        elif store.failed:
            self._blame(store.failed)
            self._blame(store.code[levels[self.level + _BRANCH]])
        elif not self._descend():
            self.solutions += 1
            if self.reporting:
                store.fail()  # so that the next step moves on
                return FOUND
        while levels[self.level + _NEXT] == levels[self.level + _STOP]:
            if not self.level:
                return EXHAUSTED
            self.level -= _LEVEL
            self.backtracks += 1
        if self.backtracks > self.most_backtracks:
            return STUCK
        self._choose()
        return PAUSED

    @inline
    def _blame(self, variable: int) -> None:
        cells = self.store.cells
        cells[variable + BLAME] = min(cells[variable + BLAME] + self.strategy.blaming, _MOST_BLAME)

    @inline
    def _descend(self) -> int:
        """Open a level for the next variable, with its choices in order. Returns 0 if there is none."""
        store = self.store
        levels = self.levels
        if not self.level:
            self.floor = store.lo(self.cost)
        if self.level < self.forced:
            self._force()
            return 1
        guided = self.guide.next_branch(store) if self.guide else 0
        branch = guided or self.ordering.next_branch(store)
        if not branch:
            return 0
        first = self._open(branch)
        guided *= self.strategy.guide_orders_values
        stop = levels[self.level + _STOP] = self._list_choices(branch, first, guided)
        if self.probing:
            self.is_probe = stop > first + _CHOICE and not guided
        return 1

    @inline
    def _open(self, branch: int) -> int:
        """Add a level, and return where its choices go."""
        levels = self.levels
        first = levels[self.level + _STOP]
        self.level += _LEVEL
        levels[self.level + _BRANCH] = branch
        levels[self.level + _SAVED] = self.store.saved
        levels[self.level + _FIRST] = levels[self.level + _NEXT] = first
        return first

    def _force(self) -> None:
        at = self.level
        first = self._open(self.prefix[at])
        self.choices[first + _LO] = self.prefix[at + 1]
        self.choices[first + _HI] = self.prefix[at + 2]
        self.levels[self.level + _STOP] = first + _CHOICE

    @inline
    def _list_choices(self, branch: int, first: int, guided: int) -> int:
        store = self.store
        code = store.code
        choices = self.choices
        if not code[branch + VALUES_END]:
            choices[first + _LO] = store.lo(branch)
            choices[first + _HI] = (store.lo(branch) + store.hi(branch)) >> 1
            choices[first + _CHOICE + _LO] = choices[first + _HI] + 1
            choices[first + _CHOICE + _HI] = store.hi(branch)
            return first + 2 * _CHOICE
        stop = first
        store.work += code[branch + VALUES_END] - code[branch + VALUES]
        for at in range(code[branch + VALUES], code[branch + VALUES_END]):
            if store.contains(branch, code[at]):
                choices[stop + _LO] = choices[stop + _HI] = code[at]
                if self.guide and guided:
                    self._file(stop, self.guide.score(store, code[at]))
                stop += _CHOICE
        return stop

    def _file(self, choice: int, score: int) -> None:
        """Move a choice forward, past those of its level that score more."""
        choices = self.choices
        lo = choices[choice + _LO]
        hi = choices[choice + _HI]
        while choice > self.levels[self.level + _FIRST] and choices[choice - _CHOICE + _SCORE] > score:
            for field in range(_CHOICE):
                choices[choice + field] = choices[choice - _CHOICE + field]
            choice -= _CHOICE
            self.store.work += 1
        choices[choice + _LO] = lo
        choices[choice + _HI] = hi
        choices[choice + _SCORE] = score

    @inline
    def _note_probe(self) -> None:
        store = self.store
        levels = self.levels
        score = store.lo(self.cost) if self.strategy.probing_cost else store.pruned - self.pruned_before
        self._file(levels[self.level + _NEXT] - _CHOICE, INT_MAX if store.failed else score)
        store.pruned = self.pruned_before
        if levels[self.level + _NEXT] == levels[self.level + _STOP]:
            levels[self.level + _NEXT] = levels[self.level + _FIRST]
            self.is_probe = 0

    @inline
    def _choose(self) -> None:
        """Undo the level's last choice and make its next. Every assignment is made here."""
        store = self.store
        levels = self.levels
        branch = levels[self.level + _BRANCH]
        choice = levels[self.level + _NEXT]
        levels[self.level + _NEXT] = choice + _CHOICE
        self.assignments += not self.is_probe
        store.restore(levels[self.level + _SAVED])
        variable = store.code[branch]
        was_awake = store.cells[variable + MODE] == AWAKE
        if not was_awake:
            store.set(variable + MODE, AWAKE)
        self.pruned_before = store.pruned
        store.restrict(branch, self.choices[choice + _LO], self.choices[choice + _HI])
        store.pruned = self.pruned_before  # the variable's own other values are not pruned
        if not was_awake:
            store.wake(variable, BOUNDS | CHANGED | FIXED)
        store.cut(self.cost, self.ceiling + 1, store.hi(self.cost))
