"""Cartesian abstractions, by counterexample-guided refinement (Seipp and Helmert, 2018).

An abstract state is a set of facts for each factor. Each step finds a cheapest abstract plan, follows it from
a true state, and splits the abstract state in which it first fails.
"""

from srch.native import I32, I64, U8, Array, inline, zeros
from srch.search.heuristics.abstractions.labels import NEVER, Labels
from srch.search.heuristics.abstractions.store import LEAF, Store

EVERY_GOAL = -1

_NONE = -1
_MOST_BYTES = 32 << 20  # for the facts of the abstract states


class Refiner:
    """It refines the store's draft. Until that is finished, the group of an arc is its label."""

    def __init__(self, labels: Labels, store: Store) -> None:
        self.labels, self.store = labels, store
        self.goal = EVERY_GOAL  # or the one factor whose goal counts
        self.origin, self.now = zeros(I32, labels.factors), zeros(I32, labels.factors)  # true states
        self.move = zeros(I32, labels.factors)  # of the step that is being followed
        self.group_of = zeros(I32, labels.count)
        self.states = self.start = self.index_end = self.searches = 0

    def make_room(self) -> None:
        store = self.store
        self.most_states = most = max(2, min(store.most_states, _MOST_BYTES // self.labels.facts))
        store.budget.reserve(most * self.labels.facts + 8 * store.arc_room)
        self.has = zeros(U8, most * self.labels.facts)
        self.leaf, self.first_in, self.first_out, self.via, self.path, self.seen = (
            zeros(I32, most) for _ in range(6)
        )
        self.g, self.h = zeros(I64, most), zeros(I64, most)
        self.next_in, self.next_out = zeros(I32, store.arc_room), zeros(I32, store.arc_room)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def begin(self) -> None:
        store = self.store
        for fact in range(self.labels.facts):
            self.has[fact] = 1
        self.states = self.start = store.arcs = store.groups = 0
        self.index_end = store.first_index[store.count]
        self.add_leaf(0)
        self.states = store.is_goal[store.first_state[store.count]] = 1
        self.first_in[0] = self.first_out[0] = _NONE
        self.h[0] = 0

    def refine(self) -> int:
        """Split one state. Return 0 if there is no room, no abstract plan, or no flaw in it."""
        store = self.store
        index_room = store.first_index[store.count] + store.most_index - self.index_end
        if (
            self.states == self.most_states
            or store.arcs >= store.most_arcs
            or index_room < self.labels.facts + 4
        ):
            return 0
        last = self.search()
        if last == _NONE:
            return 0
        steps = 0
        state = last
        while state != self.start:
            self.path[steps] = self.via[state]
            state = store.draft_source[self.via[state]]
            steps += 1
        for factor in range(self.labels.factors):
            self.now[factor] = self.origin[factor]
        for step in range(steps - 1, -1, -1):
            if not self.follows(self.path[step]):
                return 1
        return self.split_off_goals(last)

    def finish(self) -> None:
        """Make a group of each label that has arcs. It may well loop in some state, so it is taken to."""
        store = self.store
        for label in range(self.labels.count):
            self.group_of[label] = _NONE
        for arc in range(store.arcs):
            label = store.draft_group[arc]
            if self.group_of[label] == _NONE:
                self.group_of[label] = store.groups
                store.begin_group(1)
                store.add_member(label)
            store.draft_group[arc] = self.group_of[label]
        store.ticks += self.labels.count
        store.finish(self.states, self.index_end)

    @inline
    def search(self) -> int:
        """The nearest goal, by A*. It raises the estimates for the next search, and keeps them consistent."""
        store = self.store
        queue = store.queue
        g = self.g
        h = self.h
        self.searches += 1
        self.seen[self.start] = self.searches
        closed = g[self.start] = 0
        queue.clear()
        queue.push(h[self.start], self.start)
        while entry := queue.pop():
            state = queue.facts[entry]
            if queue.keys[entry] != g[state] + h[state]:
                continue
            if store.is_goal[store.first_state[store.count] + state]:
                for at in range(closed):
                    h[self.path[at]] = g[state] - g[self.path[at]]
                return state
            self.path[closed] = state
            closed += 1
            arc = self.first_out[state]
            while arc != _NONE:
                target = store.draft_target[arc]
                cost = store.remaining[store.draft_group[arc]]
                if cost < NEVER and (self.seen[target] != self.searches or g[state] + cost < g[target]):
                    self.seen[target] = self.searches
                    self.via[target] = arc
                    g[target] = g[state] + cost
                    queue.push(g[target] + h[target], target)
                arc = self.next_out[arc]
                store.ticks += 4
        return _NONE

    # Flaws

    @inline
    def follows(self, arc: int) -> int:
        """Take an arc from the true state `now`. If that fails, split off the states from which it would not.

        Of the factors that fail, it takes the one that has been narrowed down most.
        """
        labels = self.labels
        source = self.store.draft_source[arc]
        row = self.store.draft_target[arc] * labels.facts
        for factor in range(labels.factors):
            self.move[factor] = labels.first_move[factor]
        for move in labels.moves.of(self.store.draft_group[arc]):
            self.move[labels.factor_of[move]] = move
        flawed = _NONE
        least = NEVER
        for factor in range(labels.factors):
            fact = self.now[factor]
            if self.move[factor] != labels.first_move[factor]:
                fact = self.successor(self.move[factor], fact, row)
            if fact != _NONE and self.has[row + fact]:
                self.now[factor] = fact
            elif (share := self.share(source, factor)) < least:
                least = share
                flawed = factor
        self.store.ticks += 2 * labels.factors
        if flawed == _NONE:
            return 1
        new = self.copy(source)
        for fact in labels.facts_of(flawed):
            self.has[new + fact] = (
                self.has[new + fact] and self.successor(self.move[flawed], fact, row) != _NONE
            )
        self.split(source, flawed)
        return 0

    def successor(self, move: int, fact: int, row: int) -> int:
        """Where a move takes a fact, within the abstract state whose facts start at `row`."""
        labels = self.labels
        for pair in labels.pairs_of(move):
            if labels.before[pair] == fact and self.has[row + labels.after[pair]]:
                return labels.after[pair]
        return _NONE

    def share(self, state: int, factor: int) -> int:
        """How much of a factor's positions a state has, in 1024ths."""
        labels = self.labels
        held = 0
        for fact in labels.facts_of(factor):
            held += self.has[state * labels.facts + fact]
        return (held << 10) // (labels.first_fact[factor + 1] - labels.first_fact[factor])

    @inline
    def split_off_goals(self, state: int) -> int:
        """Return whether `now`, at the end of the plan, misses a goal."""
        labels = self.labels
        for factor in range(labels.factors):
            if self.counts(factor) and not labels.is_goal[self.now[factor]]:
                new = self.copy(state)
                for fact in labels.facts_of(factor):
                    self.has[new + fact] &= labels.is_goal[fact]
                self.split(state, factor)
                return 1
        return 0

    @inline
    def counts(self, factor: int) -> int:
        return self.goal == EVERY_GOAL or self.goal == factor

    # Splitting

    def copy(self, state: int) -> int:
        """Copy a state's facts for the next new one, and return where they start."""
        has = self.has
        facts = self.labels.facts
        new = self.states * facts
        for fact in range(facts):
            has[new + fact] = has[state * facts + fact]
        self.store.ticks += 100 + facts
        return new

    @inline
    def add_leaf(self, state: int) -> None:
        self.leaf[state] = leaf = self.index_end
        self.store.index[leaf] = LEAF
        self.store.index[leaf + 1] = state
        self.index_end += 2

    def split(self, old: int, factor: int) -> None:
        """Add the new state, which is a copy of `old` with only some facts of a factor. `old` loses those."""
        labels = self.labels
        store = self.store
        new = self.states
        self.states += 1
        node = self.leaf[old]
        self.add_leaf(old)
        self.add_leaf(new)
        store.index[node] = factor
        store.index[node + 1] = self.index_end - labels.first_fact[factor]
        old_has_goal = new_has_goal = 0 if self.counts(factor) else 1
        for fact in labels.facts_of(factor):
            is_new = self.has[new * labels.facts + fact]
            self.has[old * labels.facts + fact] -= is_new
            old_has_goal |= self.has[old * labels.facts + fact] & labels.is_goal[fact]
            new_has_goal |= is_new & labels.is_goal[fact]
            store.index[self.index_end] = self.leaf[new if is_new else old]
            self.index_end += 1
        first = store.first_state[store.count]
        store.is_goal[first + new] = store.is_goal[first + old] & new_has_goal
        store.is_goal[first + old] &= old_has_goal
        self.h[new] = self.h[old]
        if old == self.start and self.has[new * labels.facts + self.origin[factor]]:
            self.start = new
        self.share_arcs(old, new, factor, self.first_in, self.next_in, store.draft_target)
        self.share_arcs(old, new, factor, self.first_out, self.next_out, store.draft_source)
        self.join(old, new, factor)
        self.join(new, old, factor)

    def share_arcs(
        self, old: int, new: int, factor: int, first: Array, following: Array, ends: Array
    ) -> None:
        """Give each arc into a state that was split, or each arc out of it, to one part or to both."""
        store = self.store
        arc = first[old]
        first[old] = first[new] = _NONE
        while arc != _NONE:
            later = following[arc]
            move = self.labels.move_of(store.draft_group[arc], factor)
            stays = self.connects(move, store.draft_source[arc], store.draft_target[arc])
            ends[arc] = new
            if stays:
                if self.connects(move, store.draft_source[arc], store.draft_target[arc]):
                    self.add_arc(store.draft_source[arc], store.draft_target[arc], store.draft_group[arc])
                ends[arc] = old
            following[arc] = first[ends[arc]]
            first[ends[arc]] = arc
            arc = later
            store.ticks += 20

    def join(self, source: int, target: int, factor: int) -> None:
        """Add the arcs from one part of a state to the other. They were loops before."""
        labels = self.labels
        for move in range(labels.first_move[factor], labels.first_move[factor + 1]):
            self.store.ticks += 2
            if labels.changes[move] and self.connects(move, source, target):
                for label in labels.users.of(move):
                    self.store.ticks += 8
                    is_possible = 1
                    for other in labels.moves.of(label):
                        if not self.connects(other, source, target):
                            is_possible = 0
                            break
                    if is_possible:
                        self.add_arc(source, target, label)

    @inline
    def connects(self, move: int, source: int, target: int) -> int:
        labels = self.labels
        for pair in labels.pairs_of(move):
            before = source * labels.facts + labels.before[pair]
            if self.has[before] and self.has[target * labels.facts + labels.after[pair]]:
                return 1
        return 0

    def add_arc(self, source: int, target: int, label: int) -> None:
        store = self.store
        arc = store.arcs
        store.arcs += 1
        store.draft_source[arc] = source
        store.draft_target[arc] = target
        store.draft_group[arc] = label
        self.next_out[arc] = self.first_out[source]
        self.next_in[arc] = self.first_in[target]
        self.first_out[source] = self.first_in[target] = arc
