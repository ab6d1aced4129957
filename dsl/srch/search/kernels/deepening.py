"""Iterative deepening, on steps or on cost plus an estimate (IDA*), with a stack of its own."""

from typing import Final

from srch.native import I64, Array, inline, shift_right, zeros
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.outcome import Plan
from srch.problem.problem import DEAD_END
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED, Kernel, capped_sum, widened, with_room
from srch.search.kernels.nodes import NONE, Nodes, hash_of, same
from srch.search.model.model import Model, StateFunction

MOST_REMEMBERED = 1 << 16  # states
_BUCKET_BITS = 13

# The words of a frame. Frame d lists the candidates for state d of the path; frame 0 the initial states.
_NEXT = 0  # the offset in `stack` of the next candidate; the one before it is on the path
_END = 1
_COST = 2  # of the path up to the candidates' parent
_BUCKET = 3  # of the state on the path
_BELOW = 4  # the frame of the previous state of the path in that bucket
_FRAME = 5


class Deepening(Kernel):
    """It never enters a state that is on the path, which it finds by hashing.

    A small space full of cycles would still have too many paths. So it also remembers the cheapest cost of
    each state entered and prunes dearer paths, until the states prove too many for that.
    """

    weighs_costs: Final[bool]
    prunes: Final[bool]

    def __init__(self, model: Model, estimate: StateFunction | None, weighs_costs: bool) -> None:
        super().__init__(model)
        self.estimate = estimate
        self.prunes = model.finds_dead_ends(estimate)
        self.weighs_costs = weighs_costs
        self.stack = zeros(I64, 256)  # successors
        self.frames = zeros(I64, 64 * _FRAME)
        self.stack_limit = self.frame_limit = 0
        self.frame = _FRAME  # offset 0 stands for no frame
        self.buckets = zeros(I64, 1 << _BUCKET_BITS)
        self.limit = INT_MIN
        self.next_limit = INT_MAX
        self.cut_off = 0
        self.iteration = 0
        self.remembers = 1
        self.seen = Nodes(model)
        self.cheapest = zeros(I64, 0)
        self.entered_in = zeros(I64, 0)
        self.grow()

    def seed(self, state: Array) -> None:
        end = self.frames[self.frame + _END]
        self.stack = with_room(self.stack, end + self.model.stride, self.model.budget)
        self.stack[end : end + self.model.width] = state
        self.frames[self.frame + _END] += self.model.stride

    def grow(self) -> None:
        budget, room = self.model.budget, self.model.branching * self.model.stride
        self.stack = with_room(self.stack, self.frames[self.frame + _END] + room, budget)
        self.frames = with_room(self.frames, self.frame + 2 * _FRAME, budget)
        self.stack_limit, self.frame_limit = len(self.stack) - room, len(self.frames) - 2 * _FRAME
        if self.seen.count >= MOST_REMEMBERED:
            self.remembers = 0
        else:
            self.seen.grow(1, extra_bytes=16)
            self.cheapest = widened(self.cheapest, self.seen.capacity, budget)
            self.entered_in = widened(self.entered_in, self.seen.capacity, budget)

    def plan(self) -> Plan:
        model = self.model
        start, *rest = (
            self.frames[at + _NEXT] - model.stride for at in range(_FRAME, self.frame + 1, _FRAME)
        )
        return Plan(model.unpack(self.stack, start), [self.stack[at + model.width] for at in rest])

    def bound(self) -> int:
        return max(0, self.limit)

    def step(self, quota: int) -> int:
        if self.seen.reindex():
            return PAUSED
        model = self.model
        frames = self.frames
        stack = self.stack
        for _ in range(quota):
            frame = self.frame
            at = frames[frame + _NEXT]
            end = frames[frame + _END]
            if at == end:
                if not self.backtrack():
                    return EXHAUSTED
                continue
            if end > self.stack_limit or frame > self.frame_limit:
                return FULL
            if self.remembers and not self.seen.has_room(1):
                return FULL
            frames[frame + _NEXT] = at + model.stride
            cost = stack[at + model.width + 1] if self.weighs_costs else frame > _FRAME
            if cost > INT_MAX - frames[frame + _COST]:
                self.overflowed = 1
                continue
            g = frames[frame + _COST] + cost
            bucket = shift_right(hash_of(stack, at, model.width), 64 - _BUCKET_BITS)
            if self.is_on_path(at, bucket) or not self.admits(at, g):
                continue
            if model.is_goal(stack, at):
                return FOUND
            self.descend(at, g, bucket)
        return PAUSED

    @inline
    def is_on_path(self, at: int, bucket: int) -> int:
        frame = self.buckets[bucket]
        while frame:
            if same(
                self.stack, at, self.stack, self.frames[frame + _NEXT] - self.model.stride, self.model.width
            ):
                return 1
            frame = self.frames[frame + _BELOW]
        return 0

    @inline
    def admits(self, at: int, g: int) -> int:
        """Whether to enter a candidate that is reached at cost `g`."""
        if self.remembers and self.is_dominated(at, g):
            return 0
        h = self.estimate(self.stack, at) if self.estimate else 0
        if self.prunes and h >= DEAD_END:
            return 0
        f = capped_sum(g, h)
        if f > self.limit:
            self.cut_off = 1
            self.next_limit = min(self.next_limit, f)
            return 0
        if self.remembers:
            self.remember(at, g)
        return 1

    def is_dominated(self, at: int, g: int) -> int:
        node = self.seen.find(self.stack, at)
        if node == NONE or g < self.cheapest[node]:
            return 0
        return g > self.cheapest[node] or self.entered_in[node] == self.iteration

    def remember(self, at: int, g: int) -> None:
        node = self.seen.add(self.stack, at, NONE, 0)
        self.cheapest[node] = g
        self.entered_in[node] = self.iteration

    @inline
    def descend(self, at: int, g: int, bucket: int) -> None:
        frames = self.frames
        frame = self.frame
        frames[frame + _BUCKET] = bucket
        frames[frame + _BELOW] = self.buckets[bucket]
        self.buckets[bucket] = frame
        start = frames[frame + _END]
        end = self.model.expand(self.stack, at, self.stack, start)
        self.expanded += 1
        self.generated += (end - start) // self.model.stride
        self.frame = frame = frame + _FRAME
        frames[frame + _NEXT] = start
        frames[frame + _END] = end
        frames[frame + _COST] = g

    @inline
    def backtrack(self) -> int:
        """Leave a frame, or begin the next iteration. Return whether there is more to search."""
        if self.frame > _FRAME:
            self.frame -= _FRAME
            self.buckets[self.frames[self.frame + _BUCKET]] = self.frames[self.frame + _BELOW]
            return 1
        if not self.cut_off:
            return 0
        self.limit = self.next_limit
        self.next_limit = INT_MAX
        self.cut_off = 0
        self.iteration += 1
        self.frames[_FRAME + _NEXT] = 0
        return 1
