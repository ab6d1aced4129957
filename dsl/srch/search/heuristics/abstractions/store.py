"""Abstractions as graphs, end to end in a few arrays. Each offers its distances and its saturated costs."""

from srch.native import I32, I64, U8, Array, inline, zeros
from srch.native.arrays import GrowingArray
from srch.search.heuristics.abstractions.labels import FAR, NEVER, Labels
from srch.search.heuristics.relaxation.queue import RadixQueue
from srch.system.budget import Budget

# An abstraction's index finds the abstract state of a state. It is one of these:
#   PROJECTION, a constant, and then pairs of a factor and what its fact is multiplied by;
#   LEAF and the abstract state;
#   a factor, and a place to which its fact is added. There it says where the next index starts.
PROJECTION = -2
LEAF = -1

_LARGEST = 1 << 24  # states, arcs and members of all the abstractions


class Store:
    """The labels that have the same arcs in an abstraction form a *group*. Arcs are sorted by their targets.

    The abstraction numbered `count` is a draft. The next one overwrites it, unless `count` is raised.
    """

    def __init__(self, labels: Labels, budget: Budget) -> None:
        self.labels, self.budget = labels, budget
        self.count = self.ticks = 0
        # Where the parts of each abstraction start.
        self.first_state, self.first_group, self.first_index = (GrowingArray(I32) for _ in range(3))
        self.index = GrowingArray(I32)
        self.is_goal, self.first_arc = GrowingArray(U8), GrowingArray(I32)  # of each state
        self.source, self.group = GrowingArray(I32), GrowingArray(I32)  # of each arc, within its abstraction
        self.first_member, self.loops = GrowingArray(I32), GrowingArray(U8)  # of each group
        self.members = GrowingArray(I32)
        self.price, self.saturated = zeros(I64, labels.count), zeros(I64, labels.count)  # of each group
        self.remaining = zeros(I64, labels.count + 1)  # of each label's cost
        self.most_states = self.most_arcs = self.most_index = self.arcs = self.groups = 0
        self.queue = RadixQueue(0)

    def allow(self, states: int, arcs: int) -> None:
        """Prepare for drafts of this size. One step of refinement may take the arcs past their limit."""
        self.most_states, self.most_arcs = max(states, self.most_states), max(arcs, self.most_arcs)
        self.most_index = 8 * self.most_states + 2 * self.labels.facts + 8
        self.arc_room = 2 * (self.most_arcs + self.labels.count)
        self.budget.reserve(36 * self.arc_room + 64 * self.most_states)
        self.distance = zeros(I64, self.most_states)
        self.draft_source, self.draft_target, self.draft_group = (zeros(I32, self.arc_room) for _ in range(3))
        self.queue.__init__(self.arc_room + self.most_states)  # type: ignore[misc]  # compiled code knows it
        self.make_room()

    def make_room(self) -> None:
        """For the largest draft, and for as many small ones as then fit."""
        states, groups = self.first_state[self.count], self.first_group[self.count]
        for arrays, length in (
            ((self.first_state, self.first_group, self.first_index), self.count + 256),
            ((self.index,), self.first_index[self.count] + 2 * self.most_index),
            ((self.is_goal, self.first_arc), states + 2 * self.most_states + 2),
            ((self.source, self.group), self.first_arc[states] + 2 * self.arc_room),
            ((self.first_member, self.loops), groups + 2 * self.labels.count + 2),
            ((self.members,), self.first_member[groups] + 2 * self.labels.count + 2),
        ):
            for array in arrays:
                array.make_room(length, self.budget)

    def restore_costs(self) -> None:
        self.remaining[:] = self.labels.cost

    @property
    def is_full(self) -> bool:
        states = self.first_state[self.count]
        return states + self.first_arc[states] + self.first_member[self.first_group[self.count]] > _LARGEST

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def fits_a_draft(self) -> int:
        states = self.first_state[self.count]
        groups = self.first_group[self.count]
        return (
            self.count + 2 < self.first_state.length
            and self.first_index[self.count] + self.most_index < self.index.length
            and states + self.most_states + 1 < self.first_arc.length
            and self.first_arc[states] + self.arc_room < self.source.length
            and groups + self.labels.count + 1 < self.first_member.length
            and self.first_member[groups] + self.labels.count < self.members.length
        )

    @inline
    def states_of(self, abstraction: int) -> int:
        return self.first_state[abstraction + 1] - self.first_state[abstraction]

    @inline
    def locate(self, abstraction: int, facts: Array, at: int) -> int:
        """The abstract state of the state whose facts start at an offset in an array."""
        index = self.index.cells
        node = self.first_index[abstraction]
        if index[node] == PROJECTION:
            state = index[node + 1]
            for term in range(node + 2, self.first_index[abstraction + 1], 2):
                state += facts[at + index[term]] * index[term + 1]
            return state
        while index[node] != LEAF:
            node = index[index[node + 1] + facts[at + index[node]]]
        return index[node + 1]

    # Making a draft

    @inline
    def begin_group(self, loops: int) -> None:
        group = self.first_group[self.count] + self.groups
        self.first_member[group + 1] = self.first_member[group]
        self.loops[group] = loops
        self.groups += 1

    @inline
    def add_member(self, label: int) -> None:
        end = self.first_group[self.count] + self.groups
        self.members[self.first_member[end]] = label
        self.first_member[end] += 1

    def finish(self, states: int, index_end: int) -> None:
        """Sort the draft's arcs. An arc from a state to itself is only noted in its group."""
        first = self.first_state[self.count]
        first_group = self.first_group[self.count]
        self.first_state[self.count + 1] = first + states
        self.first_group[self.count + 1] = first_group + self.groups
        self.first_index[self.count + 1] = index_end
        place = self.distance
        first_arc = self.first_arc.cells
        sources = self.draft_source
        targets = self.draft_target
        for state in range(states):
            place[state] = 0
        for arc in range(self.arcs):
            place[targets[arc]] += sources[arc] != targets[arc]
        for state in range(states):
            first_arc[first + state + 1] = first_arc[first + state] + place[state]
            place[state] = first_arc[first + state]
        for arc in range(self.arcs):
            target = targets[arc]
            if sources[arc] == target:
                self.loops[first_group + self.draft_group[arc]] = 1
            else:
                self.source[place[target]] = sources[arc]
                self.group[place[target]] = self.draft_group[arc]
                place[target] += 1
        self.ticks += 2 * (self.arcs + states)

    # What every abstraction offers

    def find_distances(self, abstraction: int) -> None:
        """Set `distance` for each of its states, under the `remaining` costs: Dijkstra's algorithm."""
        distance = self.distance
        price = self.price
        remaining = self.remaining
        members = self.members.cells
        first = self.first_group[abstraction]
        end = self.first_group[abstraction + 1]
        for group in range(first, end):
            least = NEVER
            for member in range(self.first_member[group], self.first_member[group + 1]):
                least = min(least, remaining[members[member]])
            price[group - first] = least
        self.ticks += 20 + self.first_member[end] - self.first_member[first]
        queue = self.queue
        queue.clear()
        first = self.first_state[abstraction]
        end = self.first_state[abstraction + 1]
        for state in range(end - first):
            distance[state] = NEVER
            if self.is_goal[first + state]:
                distance[state] = 0
                queue.push(0, state)
        sources = self.source.cells
        groups = self.group.cells
        while entry := queue.pop():
            state = queue.facts[entry]
            here = distance[state]
            if here == queue.keys[entry]:
                for arc in range(self.first_arc[first + state], self.first_arc[first + state + 1]):
                    further = here + price[groups[arc]]
                    if further < distance[sources[arc]] and min(further, FAR) < distance[sources[arc]]:
                        distance[sources[arc]] = further = min(further, FAR)
                        queue.push(further, sources[arc])
        self.ticks += 8 * (end - first) + self.first_arc[end] - self.first_arc[first]

    def find_saturated_costs(self, abstraction: int) -> None:
        """Set `saturated` for each of its groups: the least cost that keeps every `distance` as it is.

        That is negative if all its arcs lead away from the goal, and -NEVER if they all lead to dead ends.
        """
        distance = self.distance
        saturated = self.saturated
        first = self.first_group[abstraction]
        for group in range(self.first_group[abstraction + 1] - first):
            saturated[group] = 0 if self.loops[first + group] else -NEVER
        first = self.first_state[abstraction]
        end = self.first_state[abstraction + 1]
        sources = self.source.cells
        groups = self.group.cells
        for state in range(end - first):
            here = distance[state]
            if here < NEVER:
                for arc in range(self.first_arc[first + state], self.first_arc[first + state + 1]):
                    if distance[sources[arc]] < NEVER:
                        saturated[groups[arc]] = max(saturated[groups[arc]], distance[sources[arc]] - here)
        self.ticks += 2 * (end - first) + self.first_arc[end] - self.first_arc[first]

    def saturate(self, abstraction: int) -> None:
        """Take from the `remaining` costs what the abstraction needs for its `distance`."""
        self.find_saturated_costs(abstraction)
        remaining = self.remaining
        first = self.first_group[abstraction]
        for group in range(first, self.first_group[abstraction + 1]):
            if needed := self.saturated[group - first]:
                for member in range(self.first_member[group], self.first_member[group + 1]):
                    label = self.members[member]
                    if remaining[label] < NEVER:
                        remaining[label] = NEVER if needed == -NEVER else min(remaining[label] - needed, FAR)
                self.ticks += self.first_member[group + 1] - self.first_member[group]
