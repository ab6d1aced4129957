"""The facts of a relaxed task that hold in packed states, and sets of facts as bitmaps."""

from collections.abc import Iterable, Iterator

from srch.analysis.lists import Lists
from srch.analysis.strips.task import ALWAYS, RelaxedTask
from srch.native import I32, I64, Array, inline, trailing_zeros, wrap, zeros
from srch.native.arrays import filled
from srch.search.compiled.layout import Layout
from srch.search.compiled.runtime import read

_FIELD = 3  # words: a variable's place, its mask, and where the facts of its packed values start
_NO_FIELD = -1


@inline
def has(bitmaps: Array, at: int, fact: int) -> int:
    return bitmaps[at + (fact >> 6)] >> (fact & 63) & 1


@inline
def include(bitmaps: Array, at: int, fact: int) -> None:
    bitmaps[at + (fact >> 6)] |= wrap(1 << (fact & 63))


def members(bits: int, word: int) -> Iterator[int]:
    """The facts in one word of a bitmap."""
    while bits:
        yield word << 6 | trailing_zeros(bits)
        bits = wrap(bits & (bits - 1))


class Disjunctions:
    """Facts that no variable shows. One holds where a free rule derives it from the state's own facts."""

    def __init__(self, task: RelaxedTask, wanted: Iterable[int]) -> None:
        axioms = task.axioms_behind(wanted)
        self.axioms, self.derived = len(axioms), filled(I32, (derived for _, derived in axioms))
        self.needs = Lists([needs for needs, _ in axioms])

    def add_to(self, bitmap: Array) -> None:
        """Complete the facts of a state."""
        for axiom in range(self.axioms):
            holds = 1
            for fact in self.needs.of(axiom):
                holds &= has(bitmap, 0, fact)
            if holds:
                include(bitmap, 0, self.derived[axiom])


class Facts:
    """A value that the task has no use for has the fact ALWAYS, which no bitmap holds."""

    def __init__(self, task: RelaxedTask, layout: Layout) -> None:
        self.count = task.facts
        self.words = (task.facts >> 6) + 1  # of a bitmap
        self.width = layout.width
        fields: list[int] = []
        facts: list[int] = []
        owners = [_NO_FIELD] * (64 * layout.width)  # the field of each bit of a state
        for var, own in task.values.items():
            field = layout.fields[var.index]
            for bit in range(field.mask.bit_length()):
                owners[field.place + bit] = len(fields)
            fields += [field.place, field.mask, len(facts)]
            facts += [own.get(field.base + bits, ALWAYS) for bits in range(field.mask + 1)]
        self.fields, self.fields_end = filled(I32, fields), len(fields)
        self.fact_of, self.owners = filled(I32, facts), filled(I32, owners)
        self.now = zeros(I64, self.words)  # those of the state last given to `look_at`
        # After `compare`: for each variable that differs, its fact in the one state and in the other.
        self.lost, self.gained = zeros(I32, len(task.values)), zeros(I32, len(task.values))
        self.changes = 0

    def bitmap(self, facts: Iterable[int]) -> Array:
        bitmap = zeros(I64, self.words)
        for fact in facts:
            include(bitmap, 0, fact)
        return bitmap

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def fact_in(self, field: int, states: Array, at: int) -> int:
        fields = self.fields
        return self.fact_of[fields[field + 2] + read(states, at, fields[field], fields[field + 1])]

    def holding(self, states: Array, at: int) -> Iterator[int]:
        for field in range(0, self.fields_end, _FIELD):
            if fact := self.fact_in(field, states, at):
                yield fact

    def look_at(self, states: Array, at: int) -> None:
        for word in range(self.words):
            self.now[word] = 0
        for fact in self.holding(states, at):
            include(self.now, 0, fact)

    def compare(self, before: Array, before_at: int, after: Array, after_at: int) -> None:
        changes = 0
        last = _NO_FIELD
        for word in range(self.width):
            for bit in members(before[before_at + word] ^ after[after_at + word], word):
                field = self.owners[bit]
                if field != last and field != _NO_FIELD:
                    self.lost[changes] = self.fact_in(field, before, before_at)
                    self.gained[changes] = self.fact_in(field, after, after_at)
                    changes += 1
                    last = field
        self.changes = changes

    def toggle_changes(self) -> None:
        """Turn `now` from one of the two states that were compared into the other."""
        now = self.now
        for change in range(self.changes):
            lost = self.lost[change]
            gained = self.gained[change]
            now[lost >> 6] ^= wrap(1 << (lost & 63))
            now[gained >> 6] ^= wrap(1 << (gained & 63))
        now[0] &= ~(1 << ALWAYS)
