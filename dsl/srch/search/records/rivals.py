"""The expanded nodes, arranged to tell whether one of them dominates another node."""

from collections.abc import Mapping
from typing import Final

from srch.analysis.rewards.dominance import Way
from srch.native import I32, I64, inline, shift_right, wrap, zeros
from srch.native.arrays import GrowingArray, filled
from srch.problem.expr import Var
from srch.search.records.nodes import NONE, Nodes, hash_of
from srch.system.paths import threshold

_MOST_COMPARED = 256  # for one node; a dominating node that is missed only costs work

# The words of a field
_WORD = 0
_SHIFT = 1
_MASK = 2
_FLIP = 3  # -1 if less is better, which reverses the order of the values
_FIELD = 4


class Rivals:
    """Nodes that agree in every variable that must be equal share a list, with the last to dominate first."""

    width: Final[int]
    fields_end: Final[int]

    def __init__(self, nodes: Nodes, g: GrowingArray, ways: Mapping[Var, Way]) -> None:
        self.nodes, self.g, self.width = nodes, g, nodes.width
        equal = [0] * self.width
        ordered: list[int] = []
        for (word, shift, mask, _), way in zip(nodes.problem.layout.fields, ways.values(), strict=True):
            if way is Way.EQUAL:
                equal[word] |= mask << shift
            elif way is not Way.ANY:
                ordered += word, shift, mask, -(way is Way.DOWN)
        self.equal = filled(I64, map(wrap, equal))  # for each word, the bits of those variables
        self.fields, self.fields_end = filled(I64, ordered), len(ordered)
        self.key = zeros(I64, self.width)
        self.heads = zeros(I32, 0)  # a node's number plus 1, or 0
        self.next = nodes.column(I32)
        self.listed_in = nodes.column(I32)  # the era in which a node joined a list
        # A node's g when it was last expanded. Two that wait with lower ones must not rule each other out.
        self.expanded_g = nodes.column(I64)
        self.era = self.shift = 0
        self.most_compared = threshold(_MOST_COMPARED, forgetful=1)

    def clear(self) -> None:
        """Forget every node, and make room for as many as there now can be."""
        self.nodes.problem.budget.reserve(4 * self.nodes.capacity)
        self.heads = zeros(I32, self.nodes.capacity)
        self.shift = 65 - self.nodes.capacity.bit_length()
        self.era += 1

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def dominate(self, node: int) -> int:
        """Whether one of them dominates a node."""
        slot = self._slot(node)
        before = NONE
        rival = self.heads[slot] - 1
        for _ in range(self.most_compared):
            if rival == NONE:
                break
            if rival != node and self._dominates(rival, node):
                if before != NONE:
                    self.next[before] = self.next[rival]
                    self._put_first(slot, rival)
                return 1
            before = rival
            rival = self.next[rival]
        return 0

    def add(self, node: int) -> None:
        self.expanded_g[node] = self.g[node]
        if self.listed_in[node] != self.era:
            self.listed_in[node] = self.era
            self._put_first(self._slot(node), node)

    @inline
    def _slot(self, node: int) -> int:
        for word in range(self.width):
            self.key[word] = self.nodes.states[node * self.width + word] & self.equal[word]
        return shift_right(hash_of(self.key, 0, self.width), self.shift)

    @inline
    def _put_first(self, slot: int, node: int) -> None:
        self.next[node] = self.heads[slot] - 1
        self.heads[slot] = node + 1

    @inline
    def _dominates(self, rival: int, node: int) -> int:
        states = self.nodes.states
        fields = self.fields
        for word in range(self.width):
            if (states[rival * self.width + word] ^ states[node * self.width + word]) & self.equal[word]:
                return 0
        for at in range(0, self.fields_end, _FIELD):
            if self._value(rival, at) ^ fields[at + _FLIP] < self._value(node, at) ^ fields[at + _FLIP]:
                return 0
        return self.expanded_g[rival] <= self.g[node]

    @inline
    def _value(self, node: int, at: int) -> int:
        word = self.nodes.states[node * self.width + self.fields[at + _WORD]]
        return word >> self.fields[at + _SHIFT] & self.fields[at + _MASK]
