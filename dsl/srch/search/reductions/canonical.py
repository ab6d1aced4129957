"""The canonical form of a packed state: one key for all the states that are symmetric to it.

Interchangeable things are sorted, by swapping neighbours while that makes the key less. A few further
symmetries, such as a board's, are each tried in turn. If there are many, they are treated as the swaps are,
and some symmetric states then keep different keys. States with one key are always symmetric.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from random import Random
from typing import Final

from srch.analysis.symmetry.group import Group, Permutation
from srch.analysis.wording import listed
from srch.native import I32, I64, Array, inline, wrap, zeros
from srch.native.arrays import filled
from srch.problem.domain import INT_MIN
from srch.problem.problem import PlanningProblem, RawState
from srch.search.compiled.layout import Field, Layout
from srch.search.compiled.runtime import copy

_CHUNK = 8  # bits of a state that one table translates
_MOST_COSETS = 48  # as many as a cube has symmetries
_CHEAP = 128  # pieces of a key, which take about as long as finding a state in a large table
_TRIES = 10  # of swaps, which take about as long as making and storing a successor
_PROBES = 3
_MOST_NAMED = 3  # sets of things


class Permutations:
    """Permutations of packed states. Each word that changes is put together from pieces of the old."""

    def __init__(self, permutations: Sequence[Permutation], layout: Layout) -> None:
        first, words, pieces, tables = [0], list[int](), list[int](), list[int]()
        for permutation in permutations:
            moves = [
                (layout.fields[var.index], layout.fields[to.index], new)
                for var, (to, new) in permutation.items()
            ]
            moves.sort(key=lambda move: (-move[1].word, move[0].place))
            for word, group in groupby(moves, lambda move: move[1].word):
                own = list(group)
                words += [word, wrap(~sum(to.mask << to.shift for _, to, _ in own)), len(pieces)]
                pieces += _pieces(own, tables)
                words.append(len(pieces))
            first.append(len(words))
        self.size = len(pieces) // 4
        self.first = filled(I32, first)  # where each permutation's words begin, the highest first
        self.words = filled(
            I64, words
        )  # its place in a state, the bits that stay, and the range of its pieces
        self.pieces = filled(
            I64, pieces
        )  # a word, a shift and a mask; then a table, or a shift back, inverted
        self.tables = filled(I64, tables)

    @inline
    def new_word(self, entry: int, state: Array) -> int:
        pieces = self.pieces
        word = state[self.words[entry]] & self.words[entry + 1]
        for at in range(self.words[entry + 2], self.words[entry + 3], 4):
            bits = state[pieces[at]] >> pieces[at + 1] & pieces[at + 2]
            word |= (
                self.tables[pieces[at + 3] + bits] if pieces[at + 3] >= 0 else wrap(bits << ~pieces[at + 3])
            )
        return word

    def apply(self, number: int, state: Array, image: Array) -> None:
        """Write the words that change."""
        for entry in range(self.first[number], self.first[number + 1], 4):
            image[self.words[entry]] = self.new_word(entry, state)

    @inline
    def lessens(self, number: int, state: Array) -> int:
        for entry in range(self.first[number], self.first[number + 1], 4):
            new = self.new_word(entry, state)
            if new != state[self.words[entry]]:
                return new ^ INT_MIN < state[self.words[entry]] ^ INT_MIN  # as numbers without a sign
        return 0


FieldMove = tuple[Field, Field, Mapping[int, int]]


def _pieces(moves: Sequence[FieldMove], tables: list[int]) -> Iterator[int]:
    """Fields that move together unchanged are one piece. The others are looked up, a few bits at a time."""
    runs: list[FieldMove] = []
    for source, target, renamed in moves:
        if runs and _is_shift(runs[-1]) and _is_shift((source, target, renamed)):
            last, to, _ = runs[-1]
            bits = last.mask.bit_length()
            if (source.word, source.shift, target.shift) == (last.word, last.shift + bits, to.shift + bits):
                mask = wrap(last.mask | source.mask << bits)
                runs[-1] = last._replace(mask=mask), to._replace(mask=mask), {}
                continue
        runs.append((source, target, renamed))
    while runs:
        first = runs[0][0]
        ends = [each.place + (each.mask % 2**64).bit_length() - first.place for each, _, _ in runs[:_CHUNK]]
        count = max(1, sum(end <= min(_CHUNK, 64 - first.shift) for end in ends))
        chunk, runs = runs[:count], runs[count:]
        if count == 1 and _is_shift(chunk[0]):
            yield from (first.word, first.shift, first.mask, ~chunk[0][1].shift)
            continue
        yield from (first.word, first.shift, (1 << ends[count - 1]) - 1, len(tables))
        table = [0] * (1 << ends[count - 1])
        for source, target, renamed in chunk:
            values = range(source.base, source.base + source.mask + 1)
            images = [
                wrap((renamed.get(value, value) - target.base & target.mask) << target.shift)
                for value in values
            ]
            table = [
                word | images[bits >> source.shift - first.shift & source.mask]
                for bits, word in enumerate(table)
            ]
        tables += table


def _is_shift(move: FieldMove) -> bool:
    source, target, renamed = move
    return not renamed and (source.mask, source.base) == (target.mask, target.base)


class CanonicalForm:
    """It has scratch space, so it serves one thread."""

    width: Final[int]
    has_trials: Final[bool]

    def __init__(
        self, layout: Layout, swaps: Sequence[Permutation], trials: Sequence[Permutation] = ()
    ) -> None:
        """The key is the least that the `swaps` make of a state, or of its image under any of `trials`."""
        self.layout, self.width, self.has_trials = layout, layout.width, bool(trials)
        self.permutations = Permutations([*swaps, *trials], layout)
        self.swaps, self.count = len(swaps), len(swaps) + len(trials)
        # After a swap, sorting goes back to the first one that shares a variable with it.
        firsts = {var: at for at, swap in reversed(list(enumerate(swaps))) for var in swap}
        self.back = filled(I32, (min(map(firsts.__getitem__, swap)) for swap in swaps))
        self.state, self.image, self.spare, self.least = (zeros(I64, self.width) for _ in range(4))
        self.written = self.tries = 0  # keys, and swaps for them
        self.summary = ""  # what it uses, in the model's terms

    @property
    def slowdown(self) -> float:
        """How many times as long a successor has taken with its key as it would have without."""
        return 1 + self.tries / (_TRIES * max(1, self.written))

    def of(self, state: RawState) -> tuple[int, ...]:
        """The key of an unpacked state."""
        self.write(filled(I64, self.layout.pack(state)), 0, self.spare, 0)
        return tuple(self.spare)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def write(self, states: Array, at: int, keys: Array, to: int) -> None:
        """Write the key of the state at `states[at]` to `keys[to]`. It is a packed state itself."""
        self.written += 1
        copy(states, at, self.least, 0, self.width)
        self.sort(self.least)
        if self.has_trials:
            copy(states, at, self.state, 0, self.width)
            for trial in range(self.swaps, self.count):
                copy(states, at, self.image, 0, self.width)
                self.permutations.apply(trial, self.state, self.image)
                self.sort(self.image)
                if self.is_less(self.image, self.least):
                    copy(self.image, 0, self.least, 0, self.width)
        copy(self.least, 0, keys, to, self.width)

    def sort(self, state: Array) -> None:
        swap = 0
        while swap < self.swaps:
            self.tries += 1
            if self.permutations.lessens(swap, state):
                copy(state, 0, self.spare, 0, self.width)
                self.permutations.apply(swap, self.spare, state)
                swap = self.back[swap] + (self.back[swap] == swap)
            else:
                swap += 1

    @inline
    def is_less(self, state: Array, other: Array) -> int:
        for word in range(self.width):
            if state[word] != other[word]:
                return state[word] < other[word]
        return 0


def canonical_form(problem: PlanningProblem, group: Group, layout: Layout) -> CanonicalForm | None:
    """One that uses the symmetries that are worth their time. None if none is.

    Swaps are quick. Another symmetry is used if it is quick too, or if it keeps the start's class, since
    then it merges about half of the states. Otherwise the search may never meet both a state and its image.
    """
    swaps, trials = group.swaps, list[Permutation]()
    sorting = CanonicalForm(layout, swaps)
    start = tuple(
        var.lo if first is None else first
        for var, first in zip(problem.variables, problem.first, strict=True)
    )

    def keeps_start(permutation: Permutation) -> bool:
        return sorting.of(permutation.image(start)) == sorting.of(start)

    if group.others and group.cosets <= _MOST_COSETS:
        others = trials = _cosets(problem, group, sorting)
        if Permutations(trials, layout).size + len(trials) * sorting.permutations.size > _CHEAP:
            others = trials = list(filter(keeps_start, trials))
    else:
        others = [each for each in group.others if 2 * len(each) < len(start) or keeps_start(each)]
        swaps += others
    if not swaps and not trials:
        return None
    form = CanonicalForm(layout, swaps, trials)
    form.of(start)  # which gives it a first idea of its slowdown
    form.summary = _summary(problem, group, others)
    return form


def _summary(problem: PlanningProblem, group: Group, others: Sequence[Permutation]) -> str:
    def arrays(permutations: Iterable[Permutation]) -> str:
        moved = {var for permutation in permutations for var in permutation}
        return listed([f"`{each.name}`" for each in problem.named if not moved.isdisjoint(each.cells)])

    def things(swaps: list[Permutation]) -> str:
        are_values = all(var is move.target for swap in swaps for var, move in swap.items())
        return f"{len(swaps) + 1} {'values' if are_values else 'parts'} of {arrays(swaps)}"

    # A lone swap without a name may as well be a reflection.
    exchanged = [each for each in group.sets if each.names or len(each.swaps) > 1][:_MOST_NAMED]
    rest = [*others, *(swap for each in group.sets if each not in exchanged for swap in each.swaps)]
    parts = [f"exchange {each.names or things(each.swaps)}" for each in exchanged]
    parts += [f"rearrange {arrays(rest)}"] if rest else []
    return f"It searched one of each class of symmetric states. The symmetries {'; '.join(parts)}."


def _cosets(problem: PlanningProblem, group: Group, sorting: CanonicalForm) -> list[Permutation]:
    """One symmetry for each change that sorting does not undo. Random states tell them apart."""
    chance = Random(0)
    probes = [
        tuple(chance.choice(group.values.get(var) or (var.lo, var.hi)) for var in problem.variables)
        for _ in range(_PROBES)
    ]
    found, seen = [Permutation()], {tuple(map(sorting.of, probes))}
    for known in found:
        for generator in *group.others, *group.swaps:
            if len(found) >= group.cosets:
                break
            product = group.composed(generator, known)
            if (keys := tuple(sorting.of(product.image(probe)) for probe in probes)) not in seen:
                seen.add(keys)
                found.append(product)
    return found[1:]
