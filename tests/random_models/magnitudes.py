"""Numbers of every size up to 64 bits, as integers and as decimals."""

from dataclasses import dataclass
from decimal import Decimal
from random import Random

# A model's numbers gather near one of these powers of two, where 32 bits, floats and 64 bits give out.
_BITS = [8, 16, 24, 28, 30, 31, 31, 32, 32, 33, 34, 40, 48, 52, 53, 54, 57, 58, 59, 60, 61, 62]


@dataclass(frozen=True)
class Magnitude:
    """Draws numbers of about `bits` bits, of which the last `places` digits follow a decimal point."""

    rng: Random
    bits: int
    places: int = 0

    @staticmethod
    def drawn(rng):
        bits = rng.choice(_BITS) if rng.random() < 0.8 else rng.randint(4, 62)
        digits = len(str(2**bits))
        places = min(18, rng.choice([2, digits - 1, rng.randint(1, digits)]))
        return Magnitude(rng, bits, places if rng.random() < 0.35 else 0)

    def less(self, bits):
        """Smaller numbers, which leave room for a factor or a sum."""
        return Magnitude(self.rng, max(2, self.bits - bits), self.places)

    def integer(self):
        """Positive. Some lie at the power of two, and so differ only in digits that a float drops."""
        rng, edge = self.rng, 2**self.bits
        match rng.randrange(12):
            case 0:
                return edge + rng.randint(-2, 2)
            case 1:
                return rng.randint(1, 2 ** rng.randint(1, self.bits))
        return rng.randint(edge // 8 + 1, edge)

    def amount(self):
        return self.scaled(self.integer())

    def signed(self):
        return self.amount() * self.rng.choice([1, 1, -1])

    def scaled(self, units):
        return Decimal(units).scaleb(-self.places) if self.places else units


def spelt(number):
    """Python writes a small decimal with an exponent, which a model cannot."""
    return f"{number:f}" if isinstance(number, Decimal) else str(number)
