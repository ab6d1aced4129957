"""Where each variable lies in a packed state."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from srch.native import wrap
from srch.problem.problem import PlanningProblem, RawState


class Field(NamedTuple):
    """A variable's value is `base` plus the bits `mask` of a word shifted right. No field spans two words."""

    word: int
    shift: int
    mask: int
    base: int

    @property
    def place(self) -> int:
        """Its first bit, counted from the start of the state."""
        return 64 * self.word + self.shift


class Layout:
    def __init__(self, problem: PlanningProblem) -> None:
        self.fields: list[Field] = []
        owner = {cell: at for at, declared in enumerate(problem.declarations) for cell in declared.cells}
        word = used = 0
        for _, group in groupby(problem.variables, owner.get):
            cells = list(group)
            sizes = [(cell.hi - cell.lo).bit_length() for cell in cells]
            if 64 - used < sum(sizes) <= 64:  # an array within one word is indexed by a shift alone
                word, used = word + 1, 0
            for cell, bits in zip(cells, sizes, strict=True):
                if used + bits > 64:
                    word, used = word + 1, 0
                base = 0 if bits == 64 else cell.lo
                self.fields.append(Field(word, used if bits else 0, wrap((1 << bits) - 1), base))
                used += bits
        self.width = word + 1  # in 64-bit words
        self.bits = 64 * word + used

    def pack(self, state: RawState) -> list[int]:
        words = [0] * self.width
        for (word, shift, _, base), value in zip(self.fields, state, strict=True):
            words[word] |= (value - base) << shift
        return [wrap(word) for word in words]

    def unpack(self, words: Sequence[int]) -> RawState:
        return tuple((words[word] >> shift & mask) + base for word, shift, mask, base in self.fields)
