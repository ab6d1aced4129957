"""A constraint solver's events as a film of shrinking domains, beside the reason for each loss."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count
from math import isqrt
from operator import is_not
from typing import NamedTuple

from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.names import VariableNames
from srch.problem.problem import ConstraintProblem
from srch.problem.trace import Backtrack, ConstraintTrace, Root
from srch.views.page.boards import boxes, givens
from srch.views.page.choices import DomainFrame, Story
from srch.views.page.film import Data, Look, Tape, film, start_note, text_of
from srch.views.page.grids import Shape, Square, SquareGrid
from srch.views.page.meaning import Meaning
from srch.views.page.tables import MOST_ROWS, table_picture

_MOST_CANDIDATES = 16  # in one square
_WIDEST_MATRIX = 40
_SPARSEST_MATRIX = 4  # squares for each value
_PER_FACT = 15  # roughly how many values of the room a fact takes
_KEY = {
    "current": "chosen now",
    "pruned": "struck out now",
    "assigned": "settled",
    "failed": "fails",
    "tried": "tried before",
    "cause": "the cause",
    "back": "backtracks",
}


def domains_film(trace: ConstraintTrace, room: int) -> Data | None:
    problem = trace.problem
    if not problem.variables or not any(isinstance(event, Root) for event in trace.events):
        return None
    variables, story, frames = problem.variables, Story(trace), list[DomainFrame]()
    for frame in story.frames():
        frames.append(frame)
        if len(frames) > 2 and max(len(frames) * len(variables), len(story.facts) * _PER_FACT) > room:
            break
    side = isqrt(len(variables))  # a board with no more values than columns is like a sudoku
    picture = (
        (_on_board(problem, frames) if all(var.domain.size <= side for var in variables) else None)
        or _matrix(variables, frames, story.names)
        or _on_board(problem, frames)
        or _listed(variables, frames, story.names)
    )
    notes = [trace.note] if trace.note else []
    if (events := sum(frame.step.event is not None for frame in frames)) < len(trace.events) or trace.cut:
        notes.append(start_note(events))
    used = {look.role for look in picture["tape"]["looks"]}
    used |= {shape[0] for shapes in picture.get("overlays", ()) for shape in shapes}
    panel = {
        "kind": "reasons",
        "variables": [text_of(var.name) for var in variables],
        "facts": story.facts,
        "latest": [frame.fact for frame in frames],
        "exhausted": {
            at: each.step.event.variable
            for at, each in enumerate(frames)
            if isinstance(each.step.event, Backtrack)
        },
    }
    return film(
        f"Search by {trace.algorithm}",
        [frame.caption for frame in frames],
        [picture],
        notes,
        legend=[(role, words) for role, words in _KEY.items() if role in used],
        panel=panel,
    )


class _Standing(NamedTuple):
    """All that decides how one variable looks in a frame."""

    before: Domain
    after: Domain
    tried: Domain | tuple[()]
    untried: Domain | tuple[()]
    mark: str  # "failed", "current" or ""


def _tape(frames: list[DomainFrame], looks: Callable[[int, _Standing], Iterable[tuple[int, Look]]]) -> Tape:
    """`looks` gives the cells of one variable. A step touches few, so only those are asked for."""
    tape, last, touched = Tape(), frames[0].step.after, set(range(len(frames[0].step.after)))
    standings: dict[int, _Standing] = {}
    for frame in frames:
        (_, before, after, *_), failed = frame.step, frame.failed
        special = {*failed, *frame.tried, *frame.untried, *compress(count(), map(is_not, before, after))}
        for at in special.union(touched, compress(count(), map(is_not, last, after))):
            mark = "failed" if at in failed else "current" if at == frame.chosen else ""
            standing = _Standing(
                before[at], after[at], frame.tried.get(at, ()), frame.untried.get(at, ()), mark
            )
            if standings.get(at) != standing:
                standings[at] = standing
                tape.update(looks(at, standing))
        tape.cut()
        last, touched = after, special
    return tape


def _overlay(
    frame: DomainFrame, grid: SquareGrid, ends: Callable[[int], tuple[Square, Square]]
) -> Iterator[Shape]:
    """`ends` gives the first and last squares of a variable's values."""
    event = frame.step.event
    yield from (grid.shape("cause", *ends(at)) for at in sorted(frame.causes - frame.failed - {frame.chosen}))
    for clash in frame.step.clashes:
        if len(clash.causes) <= 2:
            yield from (grid.shape("clash", ends(a)[0], ends(b)[0]) for a in clash.causes for b in clash.lost)
    if isinstance(event, Backtrack) and event.variable is not None:
        yield grid.shape("back", *ends(event.variable))


def _on_board(problem: ConstraintProblem, frames: list[DomainFrame]) -> Data | None:
    """One array over squares, with the values that remain pencilled into each."""
    array, *others = problem.declarations
    grid = SquareGrid.around(array.keys) if array.keys and not others and not array.whole else None
    if grid is None or not grid.has_text or not array.keys:
        return None
    values = Domain.joining(interval for var in array.cells for interval in var.domain.intervals)
    pencilled = (
        {code: text_of(array.decode(code)) for code in values} if values.size <= _MOST_CANDIDATES else {}
    )
    given = givens(problem.constraints, array)
    squares = {var.index: square for square, var in zip(array.keys, array.cells, strict=True)}

    def look(square: Square, standing: _Standing) -> Look:
        before, after, tried, _, mark = standing
        role = mark or ("pruned" if before != after else "assigned" if after.size == 1 else "floor")
        if after.size == 1 and (square in given or before == after or not pencilled):
            is_given = square in given and role != "failed"
            return Look("given" if is_given else role, text_of(array.decode(after.lo)))
        if not pencilled:
            return Look(role, "", (f"{after.size:,} left",))
        struck = sum(1 << bit for bit, code in enumerate(pencilled) if code not in after or code in tried)
        return Look(role, "", tuple(text * (code in before) for code, text in pencilled.items()), 0, struck)

    return grid.picture(
        _tape(frames, lambda at, standing: [(grid.cell(squares[at]), look(squares[at], standing))]),
        array.keys,
        shapes=boxes(problem.constraints, array, grid),
        overlays=[list(_overlay(frame, grid, lambda at: (squares[at], squares[at]))) for frame in frames],
        variables=[grid.shape("", square) for square in squares.values()],
    )


def _matrix(variables: Sequence[Var], frames: list[DomainFrame], names: VariableNames) -> Data | None:
    """A row for each variable and a column for each value, which for queens is the chessboard."""
    if len(variables) > _WIDEST_MATRIX or any(var.domain.size > _WIDEST_MATRIX for var in variables):
        return None
    texts = [{code: text_of(names.decode(var.index, code)) for code in var.order} for var in variables]
    columns = list(dict.fromkeys(text for row in texts for text in row.values()))
    if len(columns) > _WIDEST_MATRIX or len(columns) * len(texts) > _SPARSEST_MATRIX * sum(map(len, texts)):
        return None
    grid = SquareGrid(range(len(texts)), range(len(columns)))
    squares = {
        (at, code): (at, columns.index(text)) for at, row in enumerate(texts) for code, text in row.items()
    }

    def looks(at: int, standing: _Standing) -> Iterable[tuple[int, Look]]:
        for code, text in texts[at].items():
            role = _role_of_value(code, standing)
            yield grid.cell(squares[at, code]), Look(role, text * (role != "gone"))

    def overlay(frame: DomainFrame) -> list[Shape]:
        def ends(at: int) -> tuple[Square, Square]:
            left = [squares[at, code] for code in frame.step.after[at] or frame.step.before[at]]
            return min(left), max(left)

        return list(_overlay(frame, grid, ends))

    headings = Meaning(rows={var.index: var.name for var in variables}, columns=dict(enumerate(columns)))
    return grid.picture(
        _tape(frames, looks),
        squares.values(),
        headings,
        overlays=list(map(overlay, frames)),
        variables=[grid.shape("", (at, 0), (at, len(columns) - 1)) for at in grid.rows],
    )


def _role_of_value(code: int, standing: _Standing) -> str:
    before, after, tried, untried, mark = standing
    if code in tried:
        return "tried"
    if code not in before:
        return "untried" if code in untried else "gone"
    if code not in after and mark != "failed":
        return "pruned"
    return mark or ("assigned" if after.size == 1 else "floor")


def _listed(variables: Sequence[Var], frames: list[DomainFrame], names: VariableNames) -> Data:
    def looks(at: int, standing: _Standing) -> Iterable[tuple[int, Look]]:
        if at < MOST_ROWS:
            yield at, Look(standing.mark or "value", text_of(names.listed(at, standing.after) or "none"))

    return table_picture([text_of(var.name) for var in variables], _tape(frames, looks), "Values left")
