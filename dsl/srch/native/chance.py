"""Random numbers in restricted Python: one seed gives the same ones at both speeds, on every machine."""

from srch.native import shift_right, wrap


class Chance:
    """A linear congruential generator, of which only the high bits are used."""

    def __init__(self, seed: int) -> None:
        self.state = wrap(seed * 0x9E3779B97F4A7C15 + 1)

    def bits(self, count: int) -> int:
        self.state = wrap(self.state * 6364136223846793005 + 1442695040888963407)
        return shift_right(self.state, 64 - count)

    def below(self, bound: int) -> int:
        return self.bits(31) * bound >> 31
