"""Iterative deepening, on steps or on cost plus an estimate (IDA*), with a stack of its own."""

from fractions import Fraction
from typing import Final

from srch.budget import Budget
from srch.native import I64, Array, inline, zeros
from srch.native.arrays import with_room
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.families import templates
from srch.problem.outcome import Plan
from srch.search.kernels.guidance import Guidance
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED, Kernel, capped_sum
from srch.search.kernels.nodes import same
from srch.search.kernels.path import OPERATOR, Path, Transpositions
from srch.search.model.incremental import IncrementalModel
from srch.search.model.model import Model, StateFunction
from srch.search.model.runtime import copy

MOST_REMEMBERED = 1 << 16  # states
UNWATCHED_DEPTH = 256  # steps
_RARE = 64  # cycles are rare if fewer than one expansion in so many closes one
_SMALL_COST = 1 << 20
_MOST_STEPS = 1 << 40  # no memory holds a longer path

# The words of a stack entry after its state and OPERATOR.
_G = 1
_FRAME = 2  # where the state will lie in the path
_EXTRA = 3


class Deepening(Kernel):
    """States within the limit wait on `stack`, the next on top. A state's parent is never put there.

    A small space full of cycles has too many paths. So it remembers the states entered and prunes dearer
    paths, until they prove too many. It also watches for states that are on the path. If those were rare by
    then and no step is free, it goes on watching only the deep end of the path, which is enough to end.
    """

    model: IncrementalModel
    weighs_costs: Final[bool]
    entry: Final[int]  # the words of a stack entry

    def __init__(self, model: Model, estimate: StateFunction | None, weighs_costs: bool) -> None:
        self.source = model.source(estimate)
        # An estimate that is not generated code reads the original packing, so states must carry no tallies.
        self.is_generated = bool(self.source or not estimate)
        super().__init__(IncrementalModel(model.problem, model.budget, self.source, self.is_generated))
        self.guidance = Guidance(self.model, self.model.estimate or estimate)
        self.weighs_costs = weighs_costs
        self.is_tight = self.model.offers
        costs = [operator.cost for operator in templates(model.problem.operators)]
        self.may_be_free = weighs_costs and any(cost.lo <= 0 for cost in costs)
        self._has_small_costs = all(cost.hi <= _SMALL_COST for cost in costs)
        self.entry = self.model.width + _EXTRA
        self.starts = zeros(I64, 0)
        self.starts_end = self.next_start = 0
        self.successors = with_room(zeros(I64, 0), self.model.branching * self.model.stride, model.budget)
        self.stack = zeros(I64, 256)
        self.top = 0
        self.path = Path(self.model)
        self.stack_limit = self.frame_limit = 0
        self.limit = INT_MIN
        self.gap_end = INT_MAX  # one less than the least f that passed the limit, if any did
        self.deepens = 1  # if not, it is EXHAUSTED at the end of each iteration
        self.seen = Transpositions(self.model)
        self.remembers = 1  # whether `seen` is still in use
        self.unwatched = 0  # frames up to this offset are not checked for cycles
        self.cycles = 0
        self.grow()

    @property
    def may_overflow(self) -> bool:
        """Whether g + h must be checked."""
        most = self.source.expr.hi * self.guidance.weight if self.source else 0
        return not (
            self._has_small_costs and self.is_generated and most <= INT_MAX - _SMALL_COST * _MOST_STEPS
        )

    def twin(self, budget: Budget) -> "Deepening":
        """A new searcher of the same problem that shares nothing with this one. It must be `is_generated`."""
        model = Model(self.model.original, budget, self.source)
        twin = Deepening(model, model.estimate, self.weighs_costs)
        twin.weigh(self.guidance.weight)
        return twin

    def weigh(self, weight: Fraction) -> None:
        self.guidance = Guidance(self.model, self.guidance.function, weight)
        self.is_weighted = self.guidance.is_weighted

    def seed(self, state: Array) -> None:
        self.starts = with_room(self.starts, self.starts_end + len(state), self.model.budget)
        self.starts[self.starts_end : self.starts_end + len(state)] = state
        self.starts_end += len(state)

    def grow(self) -> None:
        budget, path = self.model.budget, self.path
        room = self.model.branching * self.entry
        self.stack = with_room(self.stack, self.top + room + self.entry, budget)
        path.frames = with_room(path.frames, (self.next_depth() + 2) * path.size, budget)
        self.stack_limit, self.frame_limit = len(self.stack) - room, len(path.frames) - path.size
        if self.remembers and (self.seen.nodes.count >= MOST_REMEMBERED or not self.seen.can_grow()):
            self._stop_remembering()
        elif self.remembers:
            self.seen.grow()

    def _stop_remembering(self) -> None:
        self.remembers = 0
        if not self.may_be_free and self.cycles * _RARE < self.expanded:
            self.unwatched = UNWATCHED_DEPTH * self.path.size

    def next_depth(self) -> int:
        """The steps that lead to the state on top of the stack."""
        return self.next_frame() // self.path.size - 1 if self.top else 0

    def plan(self) -> Plan:
        """The path to the state on top of the stack."""
        model, frames, size = self.model, self.path.frames, self.path.size
        steps = frames[2 * size + model.width + OPERATOR : self.enter_next() + size : size]
        return model.translated(Plan(model.unpack(frames, size), steps))

    def bound(self) -> int:
        return self.guidance.unweighted(max(0, self.limit))

    # The rest runs at either speed.

    def step(self, quota: int) -> int:
        if self.seen.nodes.reindex():
            return PAUSED
        last = self.expanded + quota
        for _ in range(quota):
            if self.expanded == last:
                break
            if not self.top:
                if not self.offer_start():
                    return EXHAUSTED
            elif not self.has_room() or (self.remembers and not self.seen.nodes.has_room(1)):
                return FULL
            elif self.model.is_goal(self.stack, self.top - self.entry):
                return FOUND
            elif self.next_frame() > self.unwatched and self.is_redundant():
                self.top -= self.entry
            else:
                self.descend(last)
        return PAUSED

    def descend(self, last: int) -> None:
        """Expand the next state, and more until one needs care. Free of calls, the loop fits registers."""
        stack = self.stack
        frames = self.path.frames
        while True:
            frame = self.enter_next()
            at = self.top - self.entry
            g = stack[at + self.model.width + _G]
            self.expanded += 1
            if self.model.offers:
                self.top = self.model.expand(frames, frame, stack, at, self, g)
            else:
                self.top = self.offer_successors(frames, frame, stack, at, g)
            if not self.top or self.expanded == last or self.next_frame() > self.unwatched:
                return
            if not self.has_room() or self.model.is_goal(stack, self.top - self.entry):
                return

    @inline
    def has_room(self) -> int:
        return self.top <= self.stack_limit and self.next_frame() <= self.frame_limit

    @inline
    def next_frame(self) -> int:
        return self.stack[self.top - _EXTRA + _FRAME]

    @inline
    def enter_next(self) -> int:
        """Make the state on top of the stack the last of the path. Return its frame."""
        frame = self.next_frame()
        copy(self.stack, self.top - self.entry, self.path.frames, frame, self.model.width + 1)
        return frame

    def is_redundant(self) -> int:
        """Whether the next state is on the path, or was entered at no greater cost."""
        frame = self.enter_next()
        if not self.path.file(frame):
            self.cycles += 1
            return 1
        return self.remembers and not self.seen.enter(
            self.path.frames, frame, self.stack[self.top - _EXTRA + _G]
        )

    @inline
    def offer_successors(self, frames: Array, frame: int, stack: Array, top: int, g: int) -> int:
        """What the `expand` of a model that offers does, from a plain list of successors."""
        model = self.model
        successors = self.successors
        at = model.expand(frames, frame, successors, 0)
        while at:
            at -= model.stride
            cost = successors[at + model.width + 1]
            if same(successors, at, frames, frame - self.path.size, model.width):
                self.generated += 1  # its estimate, which may be dear, is not needed
            elif self.admits(g, cost, self.guidance.estimate(successors, at)):
                copy(successors, at, stack, top, model.width)
                top = self.push(frames, frame, stack, top, successors[at + model.width], g, cost)
        return top

    @inline
    def admits(self, g: int, cost: int, h: int) -> int:
        """Whether a successor, reached by a step of this cost, is within the limit."""
        self.generated += 1
        if self.may_overflow and self.weighs_costs and cost > INT_MAX - g:
            self.overflowed = 1
            return 0
        return self.fits(g + (cost if self.weighs_costs else 1), h)

    @inline
    def fits(self, g: int, h: int) -> int:
        if not self.guidance.is_alive(h):
            return 0
        h = self.guidance.weighted(h)
        f = capped_sum(g, h) if self.may_overflow else g + h
        if f <= self.limit:
            return 1
        self.gap_end = min(self.gap_end, f - 1)
        return 0

    @inline
    def push(
        self, frames: Array, frame: int, stack: Array, top: int, operator: int, g: int, cost: int
    ) -> int:
        """Keep the successor at `stack[top]`, unless its step undoes the last. Return the new top."""
        width = self.model.width
        if same(stack, top, frames, frame - self.path.size, width):
            return top
        stack[top + width + OPERATOR] = operator
        stack[top + width + _G] = g + (cost if self.weighs_costs else 1)
        stack[top + width + _FRAME] = frame + self.path.size
        return top + self.entry

    def offer_start(self) -> int:
        """Offer the next initial state, if need be in a new iteration. Return whether there was one."""
        if self.next_start == self.starts_end and not (self.deepens and self.deepen()):
            return 0
        at = self.next_start
        width = self.model.width
        self.next_start += width
        if self.fits(0, self.guidance.estimate(self.starts, at)):
            copy(self.starts, at, self.path.frames, 0, width)
            copy(self.starts, at, self.stack, 0, width)
            self.stack[width + _G] = 0
            self.stack[width + _FRAME] = self.path.size
            self.top = self.entry
        return 1

    def deepen(self) -> int:
        """Begin the next iteration. Return whether the last one left anything to search."""
        if self.gap_end == INT_MAX:
            return 0
        self.seen.iteration += 1
        self.begin(self.gap_end + 1)
        return 1

    def begin(self, limit: int) -> None:
        self.limit = limit
        self.gap_end = INT_MAX
        self.next_start = self.top = 0
