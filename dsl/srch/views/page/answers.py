"""An answer as a film. Each picture is chosen by the shape of the `show` values and of the variables."""

from collections.abc import Sequence
from decimal import Decimal

from srch.problem.problem import ConstraintProblem, PlanningProblem
from srch.problem.values import Value, written
from srch.results.answers import Plan, State
from srch.views.page import tables
from srch.views.page.boards import as_squares, board
from srch.views.page.film import Data, Series, film, sample, sampling_note, show_values, text_of
from srch.views.page.graphs import places
from srch.views.page.grids import SquareGrid
from srch.views.page.maps import map_of
from srch.views.page.schedules import schedule
from srch.views.page.stacks import stacks
from srch.views.page.tours import tour


def plan_film(problem: PlanningProblem, plan: Plan, room: int) -> Data:
    """`room` is roughly how many values the film may hold, over all its frames."""
    terrain = map_of(problem, [plan.initial.codes, plan.final.codes])
    kept = sample(len(plan) + 1, room // (1 if terrain else _size(plan.initial)))
    wanted, total = set(kept), Decimal(0)
    states, captions = [plan.initial.codes], [("0", "start", "", "")]
    route = [terrain.cell(plan.initial.codes)] if terrain else []
    for number, step in enumerate(plan, 1):
        total += step.cost
        route += [terrain.cell(step.state.codes)] if terrain else []
        if number in wanted:
            states.append(step.state.codes)
            cost = written(total)
            captions.append(
                (f"{number:,}", text_of(step.label), cost * (total != number), f"cost so far {cost}")
            )
    if terrain:
        tape = terrain.tape()
        tape.cut()
        pictures = [terrain.picture(tape, route, [at + 1 for at in kept])]
    else:
        pictures = _pictures(Series(problem, states, moving=True), room)
        walk = list(map(tuple, states))
        if len(kept) > len(plan) and not _draws(pictures) and (graph := places(problem, walk)):
            pictures = [graph.route(walk)]
    return film("Answer", captions, pictures, sampling_note(len(kept), len(plan), "steps"))


def solutions_film(problem: ConstraintProblem, solutions: Sequence[State], room: int) -> Data:
    """One solution may unfold in time, as a tour or a schedule does. Several are a frame each."""
    first = solutions[0]
    if len(solutions) == 1:
        unfolding = schedule(problem, first.codes, room) or tour(
            problem, first.codes, show_values(problem, first.codes), room
        )
        if unfolding:
            return unfolding
    kept = sample(len(solutions), room // _size(first))
    states = [solutions[at].codes for at in kept]
    pictures = _pictures(Series(problem, states, moving=False, constraints=problem.constraints), room)
    captions = [(f"{at + 1:,}", f"solution {at + 1:,}", "") for at in kept]
    return film("Answer", captions, pictures, sampling_note(len(kept), len(solutions), "solutions"))


def _size(state: State) -> int:
    def count(value: Value) -> int:
        if isinstance(value, dict | list):
            return 1 + sum(map(count, value.values() if isinstance(value, dict) else value))
        return 1 + len(value) // 8 if isinstance(value, str) else 1

    return count(show_values(state.problem, state.codes)) + len(state.codes)


def _pictures(series: Series, room: int) -> list[Data]:
    problem, states = series.problem, series.states
    frames = [show_values(problem, codes) for codes in states]
    if not all(frames):
        arrays = [each for each in problem.declarations if each.keys and SquareGrid.around(each.keys)]
        frames = [[array.value(codes) for array in arrays] for codes in states]
    pictures = [_picture(values, series, room) for values in zip(*frames, strict=True)]
    return (
        pictures
        if _draws(pictures) or not problem.variables
        else [*pictures, tables.variables(problem, states)]
    )


def _draws(pictures: list[Data]) -> bool:
    return any(picture["kind"] not in ("text", "table") for picture in pictures)


def _picture(values: Sequence[Value], series: Series, room: int) -> Data:
    fits = all(len(value) <= room for value in map(as_squares, values) if isinstance(value, dict))
    piled = series.moving or isinstance(values[0], dict)
    return (
        (board(values, series) if fits else None)
        or (stacks(values) if piled else None)
        or tables.plain(values)
    )
