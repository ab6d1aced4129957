"""A model whose whole state is one square: its walls, its start and goals, and a route among them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from srch.errors import ModelError
from srch.problem.evaluator import Evaluator
from srch.problem.problem import PlanningProblem
from srch.problem.values import Value
from srch.views.page.film import Data, Key, Look, Tape
from srch.views.page.grids import Shape, Square, SquareGrid, SquareVariable, walkers
from srch.views.page.marks import MarkStyle
from srch.views.page.meaning import Meaning, Shown, shown_in

_LONGEST_ROUTE = 100_000


class Map(NamedTuple):
    grid: SquareGrid
    walker: SquareVariable
    ground: dict[int, Look]  # what `show` puts on free cells
    ends: list[Shape]  # the start and the goals
    meaning: Meaning
    key: Key

    def cell(self, codes: Sequence[int]) -> int:
        return self.grid.cell(self.walker.at(codes))

    def tape(self) -> Tape:
        tape = Tape()
        tape.update(self.ground.items())
        return tape

    def still(self) -> Tape:
        tape = self.tape()
        tape.cut()
        return tape

    def picture(self, tape: Tape, route: Sequence[int], reach: Iterable[int], **more: object) -> Data:
        """`reach` tells how many cells of the route each frame draws."""
        stride = len(route) // _LONGEST_ROUTE + 1
        kept = [*route[:-1:stride], *route[-1:]]
        drawn = [len(kept) if count == len(route) else -(-count // stride) for count in reach]
        return self.grid.picture(
            tape,
            self.walker.free,
            self.meaning,
            route=kept,
            reach=drawn,
            shapes=self.ends,
            key=self.key,
            **more,
        )


def map_of(problem: PlanningProblem, states: Sequence[Sequence[int]]) -> Map | None:
    """The map, with what `show` gives in `states` apart from the walker itself. The first is the start."""
    found = walkers(problem) if len(problem.variables) == 1 else []
    grid = SquareGrid.around(found[0].free) if found and states else None
    if grid is None:
        return None
    walker, marks, meaning = found[0], dict[Square, Value](), Meaning()
    for codes in states if grid.has_text else ():
        for value, said in shown_in(problem, codes):
            if (
                isinstance(value, dict)
                and walker.free <= value.keys()
                and (whole := SquareGrid.around(value))
            ):
                grid, meaning = whole, said
                marks |= {at: value[at] for at in walker.free if at != walker.at(codes)}
    style = MarkStyle([Shown(marks, meaning._replace(player={}))], moving=False)
    ground = {grid.cell(at): look for at, look in style.looks(0).items() if look.role not in ("floor", "dot")}
    goals = _goals(problem, [(code,) for code in problem.variables[0].domain] if grid.has_text else states)
    ends = [
        grid.shape("start", walker.at(states[0])),
        *(grid.shape("goal", walker.at(each)) for each in goals),
    ]
    key = [
        ("start", "start"),
        *[("goal", "goal")] * bool(goals),
        *[("wall", "wall")] * (len(walker.free) < grid.size),
    ]
    return Map(grid, walker, ground, ends, meaning, list(dict.fromkeys([*key, *style.key])))


def _goals(problem: PlanningProblem, states: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    is_goal, goals = Evaluator(problem).is_goal, []
    for state in states:
        with suppress(ModelError):  # a fault on a square that no plan reaches
            goals += [state] * is_goal(tuple(state))
    return goals
