"""Projections: abstractions that follow the few factors of a pattern, and ignore the rest."""

from collections.abc import Iterator

from srch.native import I32, Array, inline, zeros
from srch.search.heuristics.abstractions.labels import Labels
from srch.search.heuristics.abstractions.mutexes import Mutexes
from srch.search.heuristics.abstractions.store import PROJECTION, Store

LONGEST = 8  # factors in a pattern

_NONE = -1


def systematic_patterns(labels: Labels) -> Iterator[tuple[int, ...]]:
    """The patterns that may say more than their parts do, the shortest first.

    Each is a shorter one, with a factor that it depends on, or with a goal's factor that depends on it.
    """
    causes = labels.causes()
    neighbours = [set(each) for each in causes]
    for goal in labels.wanted:
        for cause in causes[goal]:
            neighbours[cause].add(goal)
    level: list[tuple[int, ...]] = [(goal,) for goal in labels.wanted]
    yield from level
    for _ in range(1, LONGEST):
        longer: dict[tuple[int, ...], None] = {}
        for pattern in level:
            for factor in sorted(set().union(*(neighbours[at] for at in pattern)).difference(pattern)):
                if (grown := tuple(sorted((*pattern, factor)))) not in longer:
                    longer[grown] = None
                    yield grown
        level = list(longer)


class Projector:
    """It sorts the labels into classes by their moves, one factor after another. The classes form a tree."""

    def __init__(self, labels: Labels, mutexes: Mutexes, store: Store) -> None:
        self.labels, self.mutexes, self.store = labels, mutexes, store
        most = min(labels.size, LONGEST * labels.count) + 1
        # For each class: the one that it was split from, the move that did so, and its latest part.
        self.parent, self.move, self.part = (zeros(I32, most) for _ in range(3))
        self.head = zeros(I32, most)  # one of its labels, from which `next` leads to the others
        self.class_of, self.next, self.touched = (zeros(I32, labels.count) for _ in range(3))
        self.classes = 0
        self.stride, self.chosen = zeros(I32, labels.factors), zeros(I32, labels.factors)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def project(self, factors: Array, first: int, end: int) -> int:
        """Draft the projection to `factors[first:end]`. Return whether it fits."""
        labels = self.labels
        store = self.store
        term = root = store.first_index[store.count]
        store.index[root] = PROJECTION
        store.index[root + 1] = 0
        states = 1
        for at in range(first, end):
            factor = factors[at]
            term += 2
            store.index[term] = factor
            store.index[term + 1] = self.stride[factor] = states
            store.index[root + 1] -= states * labels.first_fact[factor]
            states *= labels.first_fact[factor + 1] - labels.first_fact[factor]
            if states > store.most_states or states * labels.facts >> 31:
                return 0
        self.classify(factors, first, end)
        store.arcs = store.groups = 0
        for kind in range(1, self.classes):
            if self.head[kind] != _NONE and not self.add_class(kind, factors, first, end):
                return 0
        self.mark_goals(factors, first, end)
        if self.mutexes.is_known:
            self.isolate_mutexes(factors, first, end, states)
        store.finish(states, term + 2)
        return 1

    @inline
    def classify(self, factors: Array, first: int, end: int) -> None:
        labels = self.labels
        class_of = self.class_of
        part = self.part
        classes = 1
        touched = part[0] = 0
        for at in range(first, end):
            for move in range(labels.first_move[factors[at]] + 1, labels.first_move[factors[at] + 1]):
                earlier = classes
                for label in labels.users.of(move):
                    old = class_of[label]
                    if not old:
                        self.touched[touched] = label
                        touched += 1
                    if part[old] < earlier:
                        part[old] = classes
                        part[classes] = 0
                        self.parent[classes] = old
                        self.move[classes] = move
                        self.head[classes] = _NONE
                        classes += 1
                    class_of[label] = part[old]
        for at in range(touched):
            label = self.touched[at]
            self.next[label] = self.head[class_of[label]]
            self.head[class_of[label]] = label
            class_of[label] = 0
        self.classes = classes
        self.store.ticks += 100 + 4 * (touched + classes)

    @inline
    def add_class(self, kind: int, factors: Array, first: int, end: int) -> int:
        """Make it a group, with an arc for each choice of one pair a move. Return whether it fits."""
        labels = self.labels
        store = self.store
        for at in range(first, end):
            self.chosen[factors[at]] = labels.first_move[factors[at]]
        changes = 0
        ancestor = kind
        while ancestor:
            self.chosen[labels.factor_of[self.move[ancestor]]] = self.move[ancestor]
            changes |= labels.changes[self.move[ancestor]]
            ancestor = self.parent[ancestor]
        if not changes:
            return 1
        sources = store.draft_source
        targets = store.draft_target
        start = store.arcs
        sources[start] = targets[start] = 0
        arcs = 1
        for at in range(first, end):
            factor = factors[at]
            first_pair = labels.first_pair[self.chosen[factor]]
            pairs = labels.first_pair[self.chosen[factor] + 1] - first_pair
            if start + arcs * pairs > store.most_arcs:
                return 0
            for pair in range(pairs - 1, -1, -1):
                before = (labels.before[first_pair + pair] - labels.first_fact[factor]) * self.stride[factor]
                after = (labels.after[first_pair + pair] - labels.first_fact[factor]) * self.stride[factor]
                for arc in range(start, start + arcs):
                    sources[arc + pair * arcs] = sources[arc] + before
                    targets[arc + pair * arcs] = targets[arc] + after
            arcs *= pairs
        for arc in range(start, start + arcs):
            store.draft_group[arc] = store.groups
        store.arcs += arcs
        store.ticks += 10 * (end - first) + arcs
        store.begin_group(0)
        label = self.head[kind]
        while label != _NONE:
            store.add_member(label)
            label = self.next[label]
        return 1

    @inline
    def mark_goals(self, factors: Array, first: int, end: int) -> None:
        labels = self.labels
        is_goal = self.store.is_goal.cells
        start = self.store.first_state[self.store.count]
        is_goal[start] = 1
        for at in range(first, end):
            stride = self.stride[factors[at]]
            lowest = labels.first_fact[factors[at]]
            for fact in range(labels.first_fact[factors[at] + 1] - 1, lowest - 1, -1):
                for state in range(start, start + stride):
                    is_goal[state + (fact - lowest) * stride] = is_goal[state] & labels.is_goal[fact]

    @inline
    def isolate_mutexes(self, factors: Array, first: int, end: int, states: int) -> None:
        """Drop the arcs of the states that have a mutex. As goals, they then say nothing."""
        labels = self.labels
        store = self.store
        facts = self.chosen
        has_mutex = store.distance
        for at in range(first, end):
            facts[at - first] = labels.first_fact[factors[at]]
        for state in range(states):
            is_allowed = 1
            for one in range(end - first):
                for other in range(one + 1):
                    is_allowed &= self.mutexes.allows(facts[one], facts[other])
            has_mutex[state] = 1 - is_allowed
            store.is_goal[store.first_state[store.count] + state] |= 1 - is_allowed
            for at in range(first, end):
                facts[at - first] += 1
                if facts[at - first] < labels.first_fact[factors[at] + 1]:
                    break
                facts[at - first] = labels.first_fact[factors[at]]
        kept = 0
        for arc in range(store.arcs):
            store.draft_source[kept] = source = store.draft_source[arc]
            store.draft_target[kept] = target = store.draft_target[arc]
            store.draft_group[kept] = store.draft_group[arc]
            kept += 1 - (has_mutex[source] | has_mutex[target])
        store.ticks += states * (end - first) * 2 + store.arcs
        store.arcs = kept
