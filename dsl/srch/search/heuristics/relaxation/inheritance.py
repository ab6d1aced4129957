"""Incremental LM-cut (Pommerening and Helmert, 2013): a state keeps the landmarks that its step missed."""

from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import with_room
from srch.problem.problem import DEAD_END
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.relaxation.lmcut import LandmarkCut
from srch.search.heuristics.relaxation.steps import Steps
from srch.search.records.nodes import NONE, Nodes
from srch.system.paths import threshold

# The pool holds landmarks and records. A landmark is the two halves of its worth, the offset where it ends,
# and its actions. A state's record is the offset where it ends, and the offsets of its landmarks.
_NO_LANDMARKS = 0  # a record
_END = 2
_ACTIONS = 3
_HALF = 31  # bits
_LARGEST_POOL = 1 << 28


class InheritedLandmarks(LandmarkCut):
    """Leaving a landmark out of a record costs only time, so a full pool stops nothing."""

    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation)
        self.budget = derivation.budget
        self.steps = Steps(derivation.task, derivation.compiled.layout)
        self.room = 4 * self.size + 256  # for one evaluation
        self.pool = zeros(I32, 0)
        self.used = 1
        self.capacity = 0
        self.is_full = 1  # nothing is kept until there are nodes to inherit it
        self.held = zeros(I32, self.actions)  # the landmarks at hand; each has used up an action's price
        self.held_count = 0
        self.worth = 0  # of the record last surveyed
        self.surveys = 0
        # For each operator: the last survey in which it used landmarks, and their worth.
        self.losses = zeros(I64, 2 * len(derivation.problem.operators))

    def attach(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.records = nodes.column(I32)
        self.is_full = 0

    def grow(self) -> None:
        if self.has_room():
            return
        if self.capacity and (
            self.capacity >= threshold(_LARGEST_POOL, forgetful=64)
            or 32 * self.capacity > self.budget.bytes_left()
        ):
            self.is_full = 1
        else:
            self.pool = with_room(self.pool, self.used + self.room, self.budget)
            self.capacity = len(self.pool)

    @inline
    def has_room(self) -> int:
        return self.is_full or self.used + self.room <= self.capacity

    @inline
    def worth_of(self, landmark: int) -> int:
        return self.pool[landmark] << _HALF | self.pool[landmark + 1]

    def evaluate(self, node: int) -> int:
        states = self.nodes.states
        parent = self.nodes.parent[node]
        inherited = _NO_LANDMARKS if parent == NONE else self.records[parent]
        self.restore_prices()
        self.held_count = 0
        pool = self.pool
        left = self.left
        total = 0
        for entry in range(inherited + 1, pool[inherited]):
            landmark = pool[entry]
            if not self.is_used(landmark, self.nodes.operator[node], states, parent * self.nodes.width):
                worth = self.worth_of(landmark)
                total += worth
                for member in range(landmark + _ACTIONS, pool[landmark + _END]):
                    left[pool[member]] -= worth
                self.hold(landmark)
        more = self.add_landmarks(states, node * self.nodes.width)
        if more == DEAD_END:
            return DEAD_END
        self.write_record(node)
        return total + more

    @inline
    def is_used(self, landmark: int, operator: int, states: Array, at: int) -> int:
        for member in range(landmark + _ACTIONS, self.pool[landmark + _END]):
            action = self.pool[member]
            if self.steps.operator[action] == operator and self.steps.is_case(action, states, at):
                return 1
        return 0

    @inline
    def hold(self, landmark: int) -> None:
        if self.held_count < self.actions:
            self.held[self.held_count] = landmark
            self.held_count += 1

    @inline
    def note_landmark(self, worth: int) -> None:
        pool = self.pool
        landmark = self.used
        end = landmark + _ACTIONS + self.cut_size
        if not self.is_full and end + self.actions < self.capacity:
            pool[landmark] = worth >> _HALF
            pool[landmark + 1] = worth & ((1 << _HALF) - 1)
            pool[landmark + _END] = self.used = end
            for at in range(self.cut_size):
                pool[landmark + _ACTIONS + at] = self.cut[at]
            self.hold(landmark)

    @inline
    def write_record(self, node: int) -> None:
        if not self.is_full:
            self.records[node] = record = self.used
            self.pool[record] = self.used = record + 1 + self.held_count
            for at in range(self.held_count):
                self.pool[record + 1 + at] = self.held[at]

    def before_expansion(self, node: int) -> None:
        record = self.records[node]
        pool = self.pool
        losses = self.losses
        self.surveys += 1
        self.worth = 0
        for entry in range(record + 1, pool[record]):
            landmark = pool[entry]
            worth = self.worth_of(landmark)
            self.worth += worth
            for member in range(landmark + _ACTIONS, pool[landmark + _END]):
                if self.steps.is_case(pool[member], self.nodes.states, node * self.nodes.width):
                    slot = 2 * self.steps.operator[pool[member]]
                    losses[slot + 1] = worth + (losses[slot + 1] if losses[slot] == self.surveys else 0)
                    losses[slot] = self.surveys

    @inline
    def inherited(self, operator: int) -> int:
        """The worth of the landmarks that a successor inherits: an estimate that costs next to nothing."""
        lost = self.losses[2 * operator + 1] if self.losses[2 * operator] == self.surveys else 0
        return self.worth - lost
