"""The frontier of iterative deepening, and the problem as it sees it. A node is a frame of its path."""

from collections.abc import Iterator, Sequence
from typing import Final

from srch.native import I64, Array, inline, rarely, zeros
from srch.native.arrays import with_room
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Ties
from srch.problem.problem import RawState
from srch.problem.trace import Fate
from srch.search.compiled.incremental import IncrementalProblem
from srch.search.compiled.problem import StateFunction
from srch.search.compiled.runtime import copy
from srch.search.records.nodes import same
from srch.search.records.observer import Observer
from srch.search.records.path import OPERATOR, CurrentPath
from srch.search.records.pruning import REFUSED, START, MovePruning
from srch.search.records.ties import ordered_successors

# The words of an entry after its state and OPERATOR.
_G = 1
_FRAME = 2  # where the state will lie in the path
_HISTORY = 3  # the state of the automaton that prunes moves
_EXTRA = 4


class Candidate:
    """The current successor or root. Most pass the limit, so its state is built only if it is pushed."""

    def __init__(self) -> None:
        self.g = self.h = self.is_wanted = 0


class Stack:
    """Successors come last first, so that the first ends up on top.

    A state's parent is never among them, nor is a successor whose step `pruning` refuses.
    """

    width: Final[int]
    entry: Final[int]  # the words of an entry
    counts_steps: Final[bool]  # whether each step adds 1 to g, whatever it costs
    may_overflow: Final[bool]

    def __init__(
        self,
        problem: IncrementalProblem,
        estimate: StateFunction,
        is_formula: bool,
        counts_steps: bool,
        may_overflow: bool,
        ties: Ties | None,
        observer: Observer | None,
    ) -> None:
        """If the estimate `is_formula`, it is the problem's own, and may be worked out before a step."""
        self.problem, self.estimate, self.observer = problem, estimate, observer
        self.counts_steps, self.may_overflow = counts_steps, may_overflow
        self.offer = problem.offering() if is_formula and ties in (None, Ties.FIRST) else None
        if self.offer is None or observer is not None:
            self.expand = ordered_successors(problem, ties)
        self.width, self.entry = problem.width, problem.width + _EXTRA
        self.listed = with_room(zeros(I64, 0), problem.branching * problem.stride, problem.budget)
        self.entries = zeros(I64, 256)
        self.top = self.most_top = self.most_frame = 0
        self.path = CurrentPath(problem)
        self.pruning = MovePruning(len(problem.problem.operators))
        self.child = Candidate()
        self.history = START  # of the node being expanded
        self.expanded = self.generated = self.overflowed = 0
        if observer is not None:
            observer.is_last_first = True

    def grow(self, roots: int) -> None:
        budget, path, room = self.problem.budget, self.path, self.problem.branching * self.entry
        self.entries = with_room(self.entries, max(self.top, roots * self.entry) + room + self.entry, budget)
        path.frames = with_room(path.frames, (self.next_depth() + 2) * path.size, budget)
        self.most_top, self.most_frame = len(self.entries) - room, len(path.frames) - path.size

    def next_depth(self) -> int:
        """The steps that lead to the state on top."""
        return self.entries[self.top - _EXTRA + _FRAME] // self.path.size - 1 if self.top else 0

    def keep_only(self, operator: int) -> None:
        """Drop every entry but the one that this operator of the original problem led to."""
        entries, size = self.entries, self.entry
        places = range(0, self.top, size)
        at = next(at for at in places if self.problem.origin(entries[at + self.width + OPERATOR]) == operator)
        entries[:size], self.top = entries[at : at + size], size

    def roots(self, starts: Sequence[tuple[Array, int]]) -> Iterator[Candidate]:
        """Each initial state in turn, given with its estimate."""
        for state, h in reversed(starts):
            self.problem.budget.check()
            if self.observer:
                self.observer.generated(0, self._original(state, 0))
            self._take(0, h)
            yield self.child
            if self.child.is_wanted:
                copy(state, 0, self.entries, self.top, self.width)
                self._finish_entry(0, self.top, 0, START)

    def _original(self, states: Array, at: int) -> RawState:
        return self.problem.unpack(states, at)[: len(self.problem.original.variables)]

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def has_room(self) -> int:
        return not self.top or (
            self.top <= self.most_top and self.entries[self.top - _EXTRA + _FRAME] <= self.most_frame
        )

    @inline
    def ask_to_grow(self) -> None:
        """Have `has_room` fail until the next `grow`."""
        self.most_top = 0

    @inline
    def is_empty(self) -> int:
        return rarely(not self.top)

    @inline
    def pop(self) -> int:
        """Make the state on top the last of the path, and return its node."""
        self.top -= self.entry
        node = self.entries[self.top + self.width + _FRAME]
        if rarely(node == self.path.size):  # a root stands in for its own parent
            copy(self.entries, self.top, self.path.frames, 0, self.width)
        copy(self.entries, self.top, self.path.frames, node, self.width + 1)
        if self.observer:
            self.observer.taken(self.top)
        return node

    @inline
    def last_g(self) -> int:
        """Of the node just popped."""
        return self.entries[self.top + self.width + _G]

    @inline
    def push(self, child: Candidate) -> None:
        """Mark the child. The generator that gave it stores it when it resumes."""
        child.is_wanted = 1
        if self.observer:
            self.observer.queued(self.top, (-self.top,))

    @inline
    def is_goal(self, node: int) -> int:
        return rarely(self.problem.is_goal(self.path.frames, node))

    def successors(self, node: int) -> Iterator[Candidate]:
        self.expanded += 1
        self.history = self.entries[self.top + self.width + _HISTORY]
        if self.offer and not self.observer:
            yield from self.offer(self.path.frames, node, self.entries, self.top, self, self.last_g())
        else:
            yield from self._listed(node, self.last_g())
        # With these reset, machine code need never store them.
        self.history = self.child.g = self.child.h = self.child.is_wanted = 0

    def _listed(self, node: int, g: int) -> Iterator[Candidate]:
        """What the generated `offer` does, from a plain list of successors."""
        if self.observer:
            self.observer.expanding()
        at = self.expand(self.path.frames, node, self.listed, 0)
        while at:
            at -= self.problem.stride
            operator = self.listed[at + self.width]
            cost = self.listed[at + self.width + 1]
            if self.observer:
                self.observer.generated(
                    at, self._original(self.listed, at), self.problem.origin(operator), cost
                )
            if not self.admits(operator) or self._goes_back(node, self.listed, at):
                continue  # its estimate, which may be costly, is not needed
            if self.propose(g, cost, self.estimate(self.listed, at)):
                yield self.child
                if self.child.is_wanted:
                    copy(self.listed, at, self.entries, self.top, self.width)
                    self._finish_entry(node, self.top, operator, self._history_after(operator))

    @inline
    def admits(self, operator: int) -> int:
        """Count a successor of the node being expanded. It is ruled out if it ends a redundant sequence."""
        self.generated += 1
        return self._history_after(operator) != REFUSED

    @inline
    def _history_after(self, operator: int) -> int:
        return self.pruning.rows[self.history + operator]

    @inline
    def propose(self, g: int, cost: int, h: int) -> int:
        """Make a successor the current one, unless the cost of its path passes 64 bits."""
        if self.may_overflow and not self.counts_steps and cost > INT_MAX - g:
            self.overflowed = 1
            if self.observer:
                self.observer.dropped(Fate.CUT_OFF)
            return 0
        self._take(g + (1 if self.counts_steps else cost), h)
        return 1

    @inline
    def _take(self, g: int, h: int) -> None:
        self.child.g = g
        self.child.h = h
        self.child.is_wanted = 0
        if self.observer:
            self.observer.estimated(h)

    @inline
    def keep(self, node: int, top: int, operator: int) -> int:
        """Keep the successor built at the top, unless its step undoes the last. Return the new top."""
        if self._goes_back(node, self.entries, top):
            return top
        return self._finish_entry(node, top, operator, self._history_after(operator))

    @inline
    def _goes_back(self, node: int, states: Array, at: int) -> int:
        return same(states, at, self.path.frames, node - self.path.size, self.width)

    @inline
    def _finish_entry(self, node: int, top: int, operator: int, history: int) -> int:
        self.entries[top + self.width + OPERATOR] = operator
        self.entries[top + self.width + _HISTORY] = history
        self.entries[top + self.width + _G] = self.child.g
        self.entries[top + self.width + _FRAME] = node + self.path.size
        self.top = top + self.entry
        return self.top
