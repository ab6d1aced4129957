"""A model whose whole state is one square: its walls, and a route among them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from srch.problem.problem import Problem
from srch.views.page.boards import marks_of
from srch.views.page.film import Data, Look, Tape, show_values
from srch.views.page.grids import Square, SquareGrid, SquareVariable, walkers

_LONGEST_ROUTE = 100_000


class Map(NamedTuple):
    grid: SquareGrid
    walker: SquareVariable
    marks: dict[int, str]  # the letters that `show` puts on free cells

    def cell(self, codes: Sequence[int]) -> int:
        return self.grid.cell(self.walker.at(codes))

    def tape(self) -> Tape:
        tape = Tape()
        for cell, text in self.marks.items():
            tape.set(cell, Look("mark", text))
        return tape

    def picture(self, tape: Tape, route: Sequence[int], reach: Iterable[int], **more: object) -> Data:
        """`reach` tells how many cells of the route each frame draws."""
        stride = len(route) // _LONGEST_ROUTE + 1
        kept = [*route[:-1:stride], *route[-1:]]
        drawn = [len(kept) if count == len(route) else -(-count // stride) for count in reach]
        return self.grid.picture(tape, self.walker.free, route=kept, reach=drawn, token=True, **more)


def map_of(problem: Problem, states: Sequence[Sequence[int]]) -> Map | None:
    """The map, with the marks that `show` gives in `states`, apart from the mark of the walker itself."""
    found = walkers(problem) if len(problem.variables) == 1 else []
    grid = SquareGrid.around(found[0].free) if found else None
    if grid is None:
        return None
    walker = found[0]
    marks: dict[Square, str] = {}
    for codes in states if grid.has_text else ():
        for value in show_values(problem, codes):
            if (
                isinstance(value, dict)
                and walker.free <= value.keys()
                and (whole := SquareGrid.around(value))
            ):
                grid = whole
                marks |= {at: text for at, text in marks_of(value).items() if at != walker.at(codes)}
    letters = {at: text for at, text in marks.items() if at in walker.free and text.strip(" .")}
    return Map(grid, walker, {grid.cell(at): text for at, text in letters.items()})
