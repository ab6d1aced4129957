"""A factored system as arrays."""

from collections.abc import Iterator
from itertools import accumulate

from srch.analysis.lists import Lists
from srch.analysis.patterns.factors import FactoredSystem, Moves
from srch.native import I32, I64, U8, inline
from srch.native.arrays import filled

FAR = 1 << 29  # a greater cost or distance counts as this
NEVER = 1 << 40  # the distance of a dead end, and the cost of a label that is in no plan

_SMALL = 400  # the size on which Python may well finish a job sooner than it could compile it
_USUAL_BITS = 20  # the most in the cost of a median label


class Labels:
    """A *fact* is one position of one factor. A *move* is what some labels do to one factor, as pairs of a
    fact before and a fact after. Both are numbered factor by factor, and a factor's first move is to stay.
    """

    def __init__(self, system: FactoredSystem) -> None:
        self.sizes = [factor.size for factor in system.factors]
        self.factors, self.facts, self.count = len(self.sizes), sum(self.sizes), len(system.labels)
        self.first_fact = first = filled(I32, accumulate(self.sizes, initial=0))
        self.wanted = [at for at, goals in enumerate(system.goals) if len(goals) < self.sizes[at]]
        self.is_goal = filled(U8, [0] * self.facts)
        for at, goals in enumerate(system.goals):
            for position in goals:
                self.is_goal[first[at] + position] = 1

        costs = sorted(label.cost for label in system.labels if label.cost) or [1]
        self.unit = 1 + (costs[len(costs) // 2] >> _USUAL_BITS)  # costs are rounded down to multiples of it
        self.cost = filled(I64, (min(label.cost // self.unit, FAR) for label in system.labels))

        users: list[dict[Moves, list[int]]] = [{tuple((at, at) for at in range(n)): []} for n in self.sizes]
        for index, label in enumerate(system.labels):
            for at, pairs in label.moves.items():
                users[at].setdefault(pairs, []).append(index)
        moves = [(at, pairs, labels) for at, own in enumerate(users) for pairs, labels in own.items()]
        self.first_move = filled(I32, accumulate(map(len, users), initial=0))
        self.factor_of = filled(I32, (at for at, _, _ in moves))
        self.changes = filled(U8, (any(a != b for a, b in pairs) for _, pairs, _ in moves))
        self.first_pair = filled(I32, accumulate((len(pairs) for _, pairs, _ in moves), initial=0))
        self.before = filled(I32, (first[at] + a for at, pairs, _ in moves for a, _ in pairs))
        self.after = filled(I32, (first[at] + b for at, pairs, _ in moves for _, b in pairs))

        own: list[list[int]] = [[] for _ in system.labels]
        for move, (_, _, labels) in enumerate(moves):
            for index in labels:
                own[index].append(move)
        self.moves = Lists(own)  # of each label
        self.users = Lists([labels for _, _, labels in moves])  # of each move
        self.size = len(self.moves.items) + len(self.before)
        self.is_small = self.size <= _SMALL

    def causes(self) -> list[set[int]]:
        """The causal graph: for each factor, the others that a label tests or changes as it changes this."""
        factor_of, causes = self.factor_of.tolist(), [set[int]() for _ in self.sizes]
        for label in range(self.count):
            moves = list(self.moves.of(label))
            factors = [factor_of[move] for move in moves]
            for move in moves:
                if self.changes[move]:
                    causes[factor_of[move]].update(factors)
        return [each - {at} for at, each in enumerate(causes)]

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def facts_of(self, factor: int) -> Iterator[int]:
        yield from range(self.first_fact[factor], self.first_fact[factor + 1])

    def pairs_of(self, move: int) -> Iterator[int]:
        yield from range(self.first_pair[move], self.first_pair[move + 1])

    @inline
    def move_of(self, label: int, factor: int) -> int:
        for move in self.moves.of(label):
            if self.factor_of[move] == factor:
                return move
        return self.first_move[factor]
