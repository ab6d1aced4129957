"""From the relaxed task's actions back to the steps of a state."""

from srch.analysis.lists import Lists
from srch.analysis.strips.task import RelaxedTask
from srch.native import I32, Array, inline
from srch.native.arrays import filled
from srch.problem.expr import Var
from srch.search.compiled.layout import Layout
from srch.search.compiled.runtime import read


class Steps:
    def __init__(self, task: RelaxedTask, layout: Layout) -> None:
        def words(case: tuple[tuple[Var, int], ...]) -> list[int]:
            """The place, mask and bits of each variable."""
            fields = [(layout.fields[var.index], value) for var, value in case]
            return [n for field, value in fields for n in (field.place, field.mask, value - field.base)]

        self.operator = filled(I32, task.actions.operator)
        self.cases = Lists([words(case) if case else () for case in task.actions.case])

    @inline
    def is_case(self, action: int, states: Array, at: int) -> int:
        """Whether the action is what its operator does in a state."""
        items = self.cases.items
        for field in range(self.cases.starts[action], self.cases.starts[action + 1], 3):
            if read(states, at, items[field], items[field + 1]) != items[field + 2]:
                return 0
        return 1
