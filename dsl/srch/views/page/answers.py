"""An answer as a film. Each picture is as the `show` lines describe it, or else follows from their shapes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from random import Random

from srch.errors import ModelError
from srch.problem.evaluator import Evaluator
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem, RawState
from srch.problem.values import Value, written
from srch.results.answers import Plan, State
from srch.results.broken import broken_in
from srch.views.page import tables
from srch.views.page.boards import as_squares, board
from srch.views.page.film import MOST_FRAMES, Data, Series, each_in_turn, film, sample, sampling_note, text_of
from srch.views.page.graphs import places
from srch.views.page.grids import SquareGrid
from srch.views.page.maps import map_of
from srch.views.page.meaning import Shown, joined, shown_in
from srch.views.page.networks import network, with_borders
from srch.views.page.schedules import schedule
from srch.views.page.stacks import stacks
from srch.views.page.tours import tour

_PER_VARIABLE = 10  # roughly how many values a tour or a schedule takes
_STEPS_AHEAD = 12
_MOST_OPERATORS = 1000  # that are tried in each of those steps


def plan_film(problem: PlanningProblem, plan: Plan, room: int, movers: Sequence[str] = ()) -> Data:
    """`room` is roughly how many values the film may hold, over all its frames. A game has `movers`."""
    terrain = map_of(problem, [plan.initial.codes, plan.final.codes])
    kept = sample(len(plan) + 1, room // (1 if terrain else _size(plan.initial)))
    wanted, total = set(kept), Decimal(0)
    states, captions = [tuple(plan.initial.codes)], [["0", "start", "", ""]]
    route = [terrain.cell(plan.initial.codes)] if terrain else []
    for number, step in enumerate(plan, 1):
        total += step.cost
        route += [terrain.cell(step.state.codes)] if terrain else []
        if number in wanted:
            states.append(tuple(step.state.codes))
            cost = written(total)
            aside, remark = cost * (total != number), f"cost so far {cost}"
            if movers:
                aside, remark = movers[number - 1], "" if problem.objective else remark
            captions.append([f"{number:,}", text_of(step.label), aside, remark])
    if terrain:
        pictures = [terrain.picture(terrain.still(), route, [at + 1 for at in kept], token=True)]
    else:
        pictures = _walked(problem, states, len(kept) > len(plan), room)
    for picture in pictures:
        motions = picture.pop("motions", ())
        for caption, motion in zip(captions, motions if len(kept) > len(plan) else (), strict=False):
            if motion:  # where a step may be named after a gap's way, what is seen comes first
                caption[1], aside = (motion, caption[1]) if picture["hasGap"] else (caption[1], motion)
                caption[3] = "; ".join(filter(None, (aside, caption[3])))
    return film("Answer", captions, pictures, sampling_note(len(kept), len(plan), "steps"))


def state_film(states: Sequence[State], room: int) -> Data:
    """The last of some states that follow each other, as a still picture."""
    problem, walk = states[-1].problem, [tuple(state.codes) for state in states]
    if isinstance(problem, ConstraintProblem):
        return solutions_film(problem, states[-1:], room) | {"still": MOST_FRAMES}
    assert isinstance(problem, PlanningProblem)
    if terrain := map_of(problem, [walk[0], walk[-1]]):
        route = list(map(terrain.cell, walk))
        pictures = [terrain.picture(terrain.still(), route, [len(route)], token=True)]
    else:
        most = max(2, room // _size(states[-1]))
        walk = walk[-most:]
        pictures = _walked(
            problem, [*walk, *islice(_wander(problem, walk), min(most, _STEPS_AHEAD))], True, room
        )
    return film("State", [("", "", "")], pictures, [], still=len(walk) - 1)


def _wander(problem: PlanningProblem, walk: Sequence[RawState]) -> Iterator[RawState]:
    """Some states that could come next. They are not shown, but tell what moves, and which end of a pile."""
    evaluator, seen, state, dice = Evaluator(problem), set(walk), walk[-1], Random(0)
    with suppress(ModelError):
        while len(problem.operators) <= _MOST_OPERATORS:
            onward = [after for _, after, _ in evaluator.successors(state) if after not in seen]
            if not onward:
                return
            seen.add(state := dice.choice(onward))
            problem.show(state)  # a state that cannot be shown ends the walk
            yield state


def solutions_film(problem: ConstraintProblem, solutions: Sequence[State], room: int) -> Data:
    """One solution may unfold in time, as a tour or a schedule does. Several are a frame each."""
    first = _unfolding(problem, solutions[0].codes, room)
    kept = sample(len(solutions), room // (_size(solutions[0]) * (_PER_VARIABLE if first else 1)))
    states = [solutions[at].codes for at in kept]
    films = [first, *(_unfolding(problem, codes, room) for codes in states[1:] if first)]
    if all(films):
        shown = [*zip(*([line.value for line in shown_in(problem, codes)] for codes in states), strict=False)]
        pictures = [each_in_turn([each["pictures"][0] for each in films if each])]
        pictures += tables.captioned([_beside(values) for values in shown], shown)
    else:
        pictures = _pictures(Series(problem, states, moving=False, constraints=problem.constraints), room)
    pictures += [_broken([solutions[at] for at in kept])] if problem.soft else []
    if first and len(solutions) == 1:
        return first | {"pictures": [*first["pictures"], *pictures[1:]]}
    captions = [(f"{at + 1:,}", f"solution {at + 1:,}", "") for at in kept]
    return film("Answer", captions, pictures, sampling_note(len(kept), len(solutions), "solutions"))


def _unfolding(problem: ConstraintProblem, codes: Sequence[int], room: int) -> Data | None:
    lines = shown_in(problem, codes)
    meaning = joined(lines)
    if any(
        said.edges is not None and isinstance(value, dict) and SquareGrid.around(value)
        for value, said in lines
    ):
        return None  # the model draws its own lines on a board
    timed = None if meaning.places else schedule(problem, codes, meaning, room)
    return timed or tour(problem, codes, lines, room)


def _beside(values: Sequence[Value]) -> Data | None:
    """A shown value that adds words or a table to a tour or a schedule, and is not just its numbers again."""
    first = values[0]
    are_words = isinstance(first, dict) and all(
        type(item) is str and item not in first for item in first.values()
    )
    return tables.plain(values) if are_words or isinstance(first, str) else tables.listing(values)


def _broken(solutions: Sequence[State]) -> Data:
    frames = []
    for solution in solutions:
        costs: dict[str, Value] = {}
        for case in broken_in(solution):
            name = text_of(f"{case.name or case.line.span.place()} {case.line.written_values}".rstrip())
            costs[name] = costs.get(name, 0) + case.cost
        frames.append({name: f"costs {text_of(cost)}" for name, cost in costs.items()})
    title = "Broken soft constraints" if any(frames) else "No soft constraint is broken"
    return tables.table(frames, title, listed=True)


def _size(state: State) -> int:
    def count(value: Value) -> int:
        if isinstance(value, dict | list):
            return 1 + sum(map(count, value.values() if isinstance(value, dict) else value))
        return 1 + len(value) // 8 if isinstance(value, str) else 1

    return count([line.value for line in shown_in(state.problem, state.codes)]) + len(state.codes)


def _walked(problem: Problem, states: Sequence[RawState], is_whole: bool, room: int) -> list[Data]:
    """The pictures of states that follow each other. If each is one place, they make a route on a graph."""
    pictures = _pictures(Series(problem, states, moving=True), room)
    is_graph = all(picture["kind"] in ("text", "table", "graph") for picture in pictures)
    if is_whole and is_graph and isinstance(problem, PlanningProblem) and (graph := places(problem, states)):
        return [graph.route(states)]
    return pictures


def _pictures(series: Series, room: int) -> list[Data]:
    problem, states = series.problem, series.states
    frames = [shown_in(problem, codes) for codes in states]
    if all(frames):
        shown = [*zip(*frames, strict=True)]
        values = [[line.value for line in lines] for lines in shown]
        pictures = tables.captioned([_picture(lines, series, room) for lines in shown], values)
        rest = [] if _draws(pictures) else problem.shown
    else:
        guesses = {
            each.name: _picture([Shown(each.value(codes)) for codes in states], series, room)
            for each in problem.shown
        }
        pictures = [picture for picture in guesses.values() if _draws([picture])]
        rest = [each for each in problem.shown if not _draws([guesses[each.name]])]
    return [*pictures, tables.variables(rest, states)] if rest else pictures


def _draws(pictures: list[Data]) -> bool:
    return any(picture["kind"] not in ("text", "table") for picture in pictures)


def _picture(lines: Sequence[Shown], series: Series, room: int) -> Data:
    values = [line.value for line in lines]
    fits = all(len(each) <= room for each in map(as_squares, values) if isinstance(each, dict))
    may_pile = series.moving or isinstance(values[0], dict)
    return (
        (_on_squares(lines, series) if fits else None)
        or network(with_borders(lines, series))
        or (tables.grid(lines) if fits else None)
        or (stacks(lines, series.moving) if may_pile else None)
        or tables.listing(values)
        or tables.plain(values)
    )


def _on_squares(lines: Sequence[Shown], series: Series) -> Data | None:
    """A board, unless what the model says of it suits a map, stacks or a table with headings."""
    value, said = lines[0]
    if said.places or (series.moving and isinstance(value, list) and said.columns and not said.rows):
        return None
    if (said.rows or said.columns) and not (series.moving or said.walls or said.pieces or said.edges):
        return tables.grid([line._replace(value=as_squares(line.value)) for line in lines])
    return board(lines, series)
