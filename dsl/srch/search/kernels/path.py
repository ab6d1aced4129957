"""The path of a depth-first search, and what keeps that search from going round in circles."""

from typing import Final

from srch.native import I64, Array, shift_right, zeros
from srch.native.arrays import widened
from srch.search.kernels.nodes import NONE, Nodes, hash_of, same
from srch.search.model.model import Model

# The words of a frame after its state.
OPERATOR = 0  # that led there
_BUCKET = 1
_BELOW = 2  # the frame of the previous state in that bucket
_PREVIOUS = 3  # the frame that was filed before it
_EXTRA = 4

_BUCKET_BITS = 13


class Path:
    """A frame for each state, after one that stands in for the first state's parent.

    A frame is known by its offset. Those that are filed by their state's hash can be found again.
    """

    width: Final[int]
    size: Final[int]  # of a frame

    def __init__(self, model: Model) -> None:
        self.width = model.width
        self.size = model.width + _EXTRA
        self.frames = zeros(I64, 64 * self.size)
        self.buckets = zeros(I64, 1 << _BUCKET_BITS)
        self.last_filed = 0

    def file(self, frame: int) -> int:
        """File the last frame of the path and return 1; or return 0 if an earlier one has its state."""
        frames = self.frames
        width = self.width
        while self.last_filed >= frame:
            self.buckets[frames[self.last_filed + width + _BUCKET]] = frames[self.last_filed + width + _BELOW]
            self.last_filed = frames[self.last_filed + width + _PREVIOUS]
        bucket = shift_right(hash_of(frames, frame, width), 64 - _BUCKET_BITS)
        other = self.buckets[bucket]
        while other:
            if same(frames, frame, frames, other, width):
                return 0
            other = frames[other + width + _BELOW]
        frames[frame + width + _BUCKET] = bucket
        frames[frame + width + _BELOW] = self.buckets[bucket]
        frames[frame + width + _PREVIOUS] = self.last_filed
        self.buckets[bucket] = self.last_filed = frame
        return 1


class Transpositions:
    """The least cost at which each state was entered, and in which iteration."""

    def __init__(self, model: Model) -> None:
        self.nodes = Nodes(model)
        self.cheapest = zeros(I64, 0)
        self.entered_in = zeros(I64, 0)
        self.iteration = 0

    def can_grow(self) -> bool:
        """The table only saves time, so a search that is short of memory does without more of it."""
        nodes = self.nodes
        more = nodes.capacity * (8 * nodes.width + 40)
        return not more or bool(nodes.has_room(1)) or not nodes.model.budget.shortage(more)

    def grow(self) -> None:
        nodes = self.nodes
        nodes.grow(1, extra_bytes=16)
        self.cheapest = widened(self.cheapest, nodes.capacity, nodes.model.budget)
        self.entered_in = widened(self.entered_in, nodes.capacity, nodes.model.budget)

    def enter(self, states: Array, at: int, g: int) -> int:
        """Note a state, unless a path to it that is as cheap is known. Return whether it was noted."""
        new = self.nodes.count
        node = self.nodes.add(states, at, NONE, 0)
        if node != new and g > self.cheapest[node] - (self.entered_in[node] == self.iteration):
            return 0
        self.cheapest[node] = g
        self.entered_in[node] = self.iteration
        return 1
