"""From the relaxed task's actions back to the steps of a state."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from srch.analysis.strips.task import RelaxedTask
from srch.native import I32, Array, inline
from srch.native.arrays import filled
from srch.search.compiled.layout import Layout
from srch.search.compiled.runtime import read


class Lists:
    """List i is `items[starts[i] : starts[i + 1]]`."""

    def __init__(self, lists: Sequence[Sequence[int]]) -> None:
        self.starts = filled(I32, accumulate(map(len, lists), initial=0))
        self.items = filled(I32, chain.from_iterable(lists))

    def of(self, index: int) -> Iterator[int]:
        items = self.items
        for at in range(self.starts[index], self.starts[index + 1]):
            yield items[at]


class Steps:
    def __init__(self, task: RelaxedTask, layout: Layout) -> None:
        self.operator = filled(I32, (action.operator for action in task.actions))
        cases = []  # for each action: the place, mask and bits of each variable of its case
        for action in task.actions:
            fields = [(layout.fields[var.index], value) for var, value in action.case]
            cases.append(
                [n for field, value in fields for n in (field.place, field.mask, value - field.base)]
            )
        self.cases = Lists(cases)

    @inline
    def is_case(self, action: int, states: Array, at: int) -> int:
        """Whether the action is what its operator does in a state."""
        items = self.cases.items
        for field in range(self.cases.starts[action], self.cases.starts[action + 1], 3):
            if read(states, at, items[field], items[field + 1]) != items[field + 2]:
                return 0
        return 1
