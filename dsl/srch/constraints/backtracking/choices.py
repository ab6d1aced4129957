"""The stack of a backtracking search: a level for each variable on the path, with its values in order."""

from collections.abc import Sequence

from srch.constraints.backtracking.network import blank
from srch.constraints.backtracking.ordering import Branches
from srch.constraints.backtracking.store import ZERO, DomainStore
from srch.native import inline

# The words of a level
_VARIABLE = 0
_SAVED = 1  # the length of the trail before it
_FIRST = 2  # where its values start
_NEXT = 3  # the first that is untried
_STOP = 4
_LEVEL = 5

# The words of a value. It is a range, since a wide domain is tried by halves.
_LO = 0
_HI = 1
_SCORE = 2
_VALUE = 3

Decision = tuple[int, int, int]  # a variable, and the least and greatest value that are left to it
Prefix = list[Decision]  # stands for all the assignments that begin so


class ChoiceStack:
    """Its lowest level stands for the root, and has no values. Methods concern the top level."""

    def __init__(self, store: DomainStore, branches: Branches, native: bool) -> None:
        self.store = store
        self.levels = blank(_LEVEL * (branches.most_levels + 1), native)
        self.levels[_VARIABLE] = ZERO
        self.values = blank(_VALUE * (branches.most_choices + 1), native)
        self.top = 0
        self.prefix = blank(len(self.levels), native)  # a Decision for each level below `forced`
        self.forced = 0

    @inline
    def is_empty(self) -> int:
        return not self.top

    @inline
    def variable(self) -> int:
        return self.levels[self.top + _VARIABLE]

    @inline
    def push(self, variable: int) -> None:
        """Add a level that has no values yet."""
        levels = self.levels
        first = levels[self.top + _STOP]
        top = self.top = self.top + _LEVEL
        levels[top + _VARIABLE] = variable
        levels[top + _SAVED] = self.store.saved
        levels[top + _FIRST] = levels[top + _NEXT] = levels[top + _STOP] = first

    @inline
    def pop(self) -> None:
        self.top -= _LEVEL

    # Listing a level's values

    @inline
    def add_value(self, lo: int, hi: int) -> None:
        value = self.levels[self.top + _STOP]
        self.levels[self.top + _STOP] = value + _VALUE
        self.values[value + _LO] = lo
        self.values[value + _HI] = hi

    @inline
    def has_several_values(self) -> int:
        return self.levels[self.top + _STOP] > self.levels[self.top + _FIRST] + _VALUE

    @inline
    def rank_added_value(self, score: int) -> None:
        self._rank(self.levels[self.top + _STOP] - _VALUE, score)

    @inline
    def rank_current_value(self, score: int) -> None:
        self._rank(self.levels[self.top + _NEXT] - _VALUE, score)

    def put_first(self, wanted: int) -> None:
        """Move the value or the half that holds `wanted` ahead of the others."""
        for value in range(self.levels[self.top + _FIRST], self.levels[self.top + _STOP], _VALUE):
            if self.values[value + _LO] <= wanted <= self.values[value + _HI]:
                self._rank(value, 0)
                return
            self.values[value + _SCORE] = 1

    def _rank(self, value: int, score: int) -> None:
        """One step of an insertion sort: move a value ahead of those before it that score more."""
        values = self.values
        lo = values[value + _LO]
        hi = values[value + _HI]
        while value > self.levels[self.top + _FIRST] and values[value - _VALUE + _SCORE] > score:
            for word in range(_VALUE):
                values[value + word] = values[value - _VALUE + word]
            value -= _VALUE
            self.store.work += 1
        values[value + _LO] = lo
        values[value + _HI] = hi
        values[value + _SCORE] = score

    # Trying them

    @inline
    def has_untried_value(self) -> int:
        return self.levels[self.top + _NEXT] != self.levels[self.top + _STOP]

    @inline
    def take_next_value(self) -> None:
        self.levels[self.top + _NEXT] += _VALUE

    @inline
    def lo(self) -> int:
        """Of the value that was taken last."""
        return self.values[self.levels[self.top + _NEXT] - _VALUE + _LO]

    @inline
    def hi(self) -> int:
        return self.values[self.levels[self.top + _NEXT] - _VALUE + _HI]

    @inline
    def undo_value(self) -> None:
        """Restore the domains to what they were when this level was pushed."""
        self.store.restore(self.levels[self.top + _SAVED])

    @inline
    def rewind(self) -> None:
        """Make all its values untried again."""
        self.levels[self.top + _NEXT] = self.levels[self.top + _FIRST]

    @inline
    def give_up_from(self, branch: int) -> None:
        """Leave nothing untried in the topmost levels that belong to this branch or to later ones."""
        level = self.top
        while level and self.levels[level + _VARIABLE] >= branch:
            self.levels[level + _STOP] = self.levels[level + _NEXT]
            level -= _LEVEL

    # A worker searches only under a prefix, which forces its first choices.

    @inline
    def is_forced(self) -> int:
        return self.top < self.forced

    @inline
    def forced_variable(self) -> int:
        return self.prefix[self.top]

    def push_forced(self) -> None:
        decision = self.top
        self.push(self.prefix[decision])
        self.add_value(self.prefix[decision + 1], self.prefix[decision + 2])

    # The rest runs only as Python.

    def clear(self) -> None:
        self.top = 0

    @property
    def depth(self) -> int:
        return self.top // _LEVEL

    def force(self, prefix: Sequence[Decision]) -> None:
        self.forced = _LEVEL * len(prefix)
        for at, decision in zip(range(0, self.forced, _LEVEL), prefix, strict=True):
            self.prefix[at], self.prefix[at + 1], self.prefix[at + 2] = decision

    def prefixes(self, depth: int) -> tuple[Prefix, list[Prefix]]:
        """The choices made down to this depth, and a prefix for each untried value there, deepest first."""
        levels, values = self.levels, self.values
        made: Prefix = []
        alternatives: list[Prefix] = []
        for level in range(_LEVEL, _LEVEL * depth + 1, _LEVEL):
            current, *untried = (
                (levels[level + _VARIABLE], values[at + _LO], values[at + _HI])
                for at in range(levels[level + _NEXT] - _VALUE, levels[level + _STOP], _VALUE)
            )
            alternatives += ([*made, decision] for decision in reversed(untried))
            made.append(current)
        return made, alternatives[::-1]
