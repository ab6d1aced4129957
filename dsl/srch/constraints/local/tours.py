"""Moves that keep a tour whole, in restricted Python. Node `n`'s successor is variable `base + n`."""

from srch.constraints.local.network import Network
from srch.native import inline
from srch.native.chance import Chance


class Tours:
    def __init__(self, network: Network, chance: Chance) -> None:
        self.network = network
        self.chance = chance

    @inline
    def _after(self, base: int, node: int) -> int:
        return self.network.value[base + node]

    def join(self, base: int, size: int, a: int, b: int) -> None:
        """Make `a` and `b` neighbours, by one of the moves at random."""
        a_next = self._after(base, a)
        if a_next == b:
            return
        before_b = a_next
        between = 1
        while self._after(base, before_b) != b:
            before_b = self._after(base, before_b)
            between += 1
        kind = self.chance.below(8)
        if kind < 4:
            # Either side gives the same tour but for its direction, and the shorter is the less work.
            if kind == 0 or 2 * between < size:
                self._two_opt(base, a, b)
            else:
                self._two_opt(base, b, a)
        elif kind < 7 or between == 1:
            longest = size - between - 1
            self._or_opt(base, a, before_b, 1 + self.chance.below(longest if kind == 4 else min(3, longest)))
        else:
            self._swap(base, a, before_b)

    def _two_opt(self, base: int, a: int, b: int) -> None:
        """Reverse the stretch that starts after `a` and ends with `b`."""
        node = self._after(base, a)
        successor = self._after(base, b)
        while successor != b:
            following = self._after(base, node)
            self.network.assign(base + node, successor)
            successor = node
            node = following
        self.network.assign(base + a, b)

    def _or_opt(self, base: int, a: int, before: int, length: int) -> None:
        """Move the `length` nodes that follow `before` to follow `a`."""
        first = self._after(base, before)
        last = first
        for _ in range(1, length):
            last = self._after(base, last)
        self.network.assign(base + before, self._after(base, last))
        self.network.assign(base + last, self._after(base, a))
        self.network.assign(base + a, first)

    def _swap(self, base: int, a: int, b: int) -> None:
        """Exchange the nodes after `a` and `b`, which are not neighbours."""
        x = self._after(base, a)
        y = self._after(base, b)
        x_next = self._after(base, x)
        self.network.assign(base + x, self._after(base, y))
        self.network.assign(base + y, x_next)
        self.network.assign(base + a, y)
        self.network.assign(base + b, x)
