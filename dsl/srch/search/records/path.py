"""The path of a depth-first search, and what keeps that search from going round in circles."""

from typing import Final

from srch.native import I64, Array, inline, shift_right, zeros
from srch.search.compiled.problem import CompiledProblem
from srch.search.records.nodes import NONE, Nodes, hash_of, same
from srch.system.paths import threshold

# The words of a frame after its state.
OPERATOR = 0  # that led there
_BUCKET = 1
_BELOW = 2  # the frame of the previous state in that bucket
_PREVIOUS = 3  # the frame that was filed before it
_EXTRA = 4

_BUCKET_BITS = 13
_MOST_REMEMBERED = 1 << 16  # states


class CurrentPath:
    """A frame for each state of the path, after a dummy that serves as the first state's parent.

    A frame is known by its offset. Frames are filed in a chained hash table, to detect cycles.
    """

    width: Final[int]
    size: Final[int]  # of a frame

    def __init__(self, problem: CompiledProblem) -> None:
        self.width = problem.width
        self.size = problem.width + _EXTRA
        self.frames = zeros(I64, 64 * self.size)
        self.buckets = zeros(I64, 1 << _BUCKET_BITS)
        self.last_filed = 0

    def operators(self, frame: int) -> list[int]:
        """The steps that lead to a frame."""
        return self.frames[2 * self.size + self.width + OPERATOR : frame + self.size : self.size].tolist()

    @inline
    def closes_cycle(self, frame: int) -> int:
        """Whether an earlier frame has the state of this one, which is the last. If not, it is filed."""
        frames = self.frames
        width = self.width
        while self.last_filed >= frame:
            self.buckets[frames[self.last_filed + width + _BUCKET]] = frames[self.last_filed + width + _BELOW]
            self.last_filed = frames[self.last_filed + width + _PREVIOUS]
        bucket = shift_right(hash_of(frames, frame, width), 64 - _BUCKET_BITS)
        other = self.buckets[bucket]
        while other:
            if same(frames, frame, frames, other, width):
                return 1
            other = frames[other + width + _BELOW]
        frames[frame + width + _BUCKET] = bucket
        frames[frame + width + _BELOW] = self.buckets[bucket]
        frames[frame + width + _PREVIOUS] = self.last_filed
        self.buckets[bucket] = self.last_filed = frame
        return 0


class Transpositions:
    """A transposition table: the least cost at which each state was entered, and in which iteration.

    It only saves time, so it goes out of use once it is large, or memory is short.
    """

    def __init__(self, problem: CompiledProblem) -> None:
        self.nodes = Nodes(problem)
        self.cheapest = self.nodes.column(I64)
        self.entered_in = self.nodes.column(I64)
        self.iteration = 0
        self.is_in_use = 1

    def grow(self) -> None:
        nodes = self.nodes
        if self.is_in_use and not nodes.has_room(1):
            more = nodes.capacity * (8 * nodes.width + 40)
            is_large = nodes.count >= threshold(_MOST_REMEMBERED, forgetful=0)
            if is_large or (more and nodes.problem.budget.shortage(more)):
                self.is_in_use = 0
            else:
                nodes.grow(1)

    @inline
    def has_room(self) -> int:
        return not self.is_in_use or self.nodes.has_room(1)

    @inline
    def dominates(self, states: Array, at: int, g: int) -> int:
        """Whether a path to this state that is as cheap is known. If not, this one is noted."""
        if not self.is_in_use:
            return 0
        new = self.nodes.count
        node = self.nodes.add(states, at, NONE, 0)
        if node != new and g > self.cheapest[node] - (self.entered_in[node] == self.iteration):
            return 1
        self.cheapest[node] = g
        self.entered_in[node] = self.iteration
        return 0
