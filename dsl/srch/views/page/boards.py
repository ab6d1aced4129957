"""A dict keyed by squares, as a board: its pieces and how they move, its goals, and lines between squares."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from math import dist
from typing import NamedTuple

from srch.problem.declarations import Declaration
from srch.problem.expr import as_fact, conjuncts
from srch.problem.globals.distinct import AllDifferent
from srch.problem.problem import Condition
from srch.problem.values import Value, ValueSet
from srch.views.page.film import Data, Key, Look, Series, Tape, text_of
from srch.views.page.grids import Shape, Square, SquareGrid, walkers
from srch.views.page.marks import PIECES, MarkStyle
from srch.views.page.meaning import Shown, found
from srch.views.text.states import is_square

_MOST_MOVES = 12  # in one step; more are not told apart
_WAYS = {(-1, 0): "up", (1, 0): "down", (0, -1): "left", (0, 1): "right"}


def as_squares(value: Value) -> Value:
    """A list of equally long rows, keyed by squares; any other value as it is."""
    has_rows = isinstance(value, list) and len(value) > 1 and all(isinstance(row, list) for row in value)
    if has_rows and len(set(map(len, value))) == 1:
        return {(r, c): item for r, row in enumerate(value) for c, item in enumerate(row)}
    return value


def _as_boards(frames: Sequence[Shown]) -> list[Shown] | None:
    """A set of squares marks them. A text, drawn for a terminal, gives way to any squares that have names."""
    values = [said.names if isinstance(value, str) else value for value, said in frames]
    if all(isinstance(value, ValueSet) and is_square(next(iter(value), (0, 0))) for value in values):
        grid = SquareGrid.around({square for value in values for square in value})
        squares = [(r, c) for r in grid.rows for c in grid.columns] if grid and grid.has_text else []
        values = [{at: "●" if at in value else "." for at in squares} for value in values]
    elif len({len(value) for value in values if isinstance(value, list)}) > 1:
        return None
    boards = [Shown(as_squares(value), frame.meaning) for value, frame in zip(values, frames, strict=True)]
    return boards if all(isinstance(each.value, dict) for each in boards) else None


def board(frames: Sequence[Shown], series: Series) -> Data | None:
    problem, states, moving, constraints = series
    boards = _as_boards(frames) or []
    squares = {square for each in boards for square in each.value}
    if SquareGrid.around(squares) is None:
        return None
    goals = list(map(_goals, boards))
    squares.update(*goals)
    if (grid := SquareGrid.around(squares)) is None:
        return None
    style = MarkStyle(boards, moving, [list(map(each.at, states)) for each in walkers(problem) if moving])
    route = list(map(grid.cell, style.route))
    looks = [dict.fromkeys(squares, Look()) | style.looks(at) for at in range(len(boards))]
    kinds = {look for each in looks for look in each.values()} - {Look()}
    is_placing = not moving and len(kinds) == 1 and Look() in looks[0].values()  # as queens are placed
    array = next((each for each in problem.declarations if each.value(states[0]) == boards[0].value), None)
    given = givens(constraints, array) if array and not moving else set()
    tape = Tape()
    for each in looks:
        marks = {at: look for at, look in each.items() if look.role == "mark"}
        each |= {at: look._replace(role="tile") for at, look in marks.items() if is_placing}
        each |= {at: look._replace(role="given") for at, look in marks.items() if at in given}
        tape.cut((grid.cell(at), look) for at, look in each.items())

    moves = [[], *(_moves(*pair) if moving and grid.has_text else [] for pair in pairwise(looks))]
    drawn = [
        [*(grid.shape("goal", at) for at in targets), *_lines(each, grid), *_arrows(moved, grid)]
        for each, targets, moved in zip(boards, goals, moves, strict=True)
    ]
    lasting = set(drawn[0]).intersection(*drawn)
    key: Key = [*style.key, *{("goal", name or "goal"): None for each in goals for name in each.values()}]
    has_gap = all(sum(look == Look() for look in each.values()) == 1 for each in looks)
    return grid.picture(
        tape,
        squares,
        boards[0].meaning,
        chequered=is_placing,
        route=route,
        reach=[*range(1, len(route) + 1)],
        shapes=[*sorted(lasting), *(boxes(constraints, array, grid) if array else [])],
        overlays=[[shape for shape in shapes if shape not in lasting] for shapes in drawn],
        key=key + [("moved", "just moved")] * any(moves),
        motions=[_told(moved, has_gap) for moved in moves],
        hasGap=has_gap,
    )


def _goals(board: Shown) -> dict[Square, str]:
    """With their names. A goal may lie just outside the board, as an exit does."""
    goals, squares = board.meaning.goals, board.value
    beside = [
        at for at in goals if is_square(at) and any((at[0] + r, at[1] + c) in squares for r, c in _WAYS)
    ]
    names = {at: found(goals, at, squares.get(at)) for at in ([*squares, *beside] if goals else ())}
    return {at: name for at, name in names.items() if name is not None}


def _lines(board: Shown, grid: SquareGrid) -> Iterator[Shape]:
    for ends, label in (board.meaning.edges or {}).items():
        if all(type(end) is tuple and len(end) == 2 for end in ends):
            numbers = [float(at) for end in ends for at in end if isinstance(at, int | Decimal)]
            if len(numbers) == 4:
                yield grid.shape("line", numbers[:2], numbers[2:], "" if label is None else text_of(label))


class _Body(NamedTuple):
    look: Look
    first: Square
    last: Square


class _Move(NamedTuple):
    before: _Body | None  # None if the piece is new on the board
    after: _Body


def _bodies(looks: dict[Square, Look]) -> set[_Body]:
    covered: dict[object, list[Square]] = {}
    for at, look in looks.items():
        if look.role in PIECES:
            covered.setdefault(look if look.role == "car" else at, []).append(at)
    return {_Body(looks[squares[0]], min(squares), max(squares)) for squares in covered.values()}


def _moves(before: dict[Square, Look], after: dict[Square, Look]) -> list[_Move]:
    """Each piece that is somewhere new, with the nearest of its kind that is gone. The player comes first."""
    old, new = _bodies(before), _bodies(after)
    gone = sorted(old - new, key=lambda body: body.first)
    came = sorted(new - old, key=lambda body: (body.look.tint != "player", body.first))
    moves = []
    for body in came if len(came) <= _MOST_MOVES else ():
        alike = [each for each in gone if each.look == body.look]
        alike = alike or [each for each in gone if each.look.tint == body.look.tint]
        source = min(alike, key=lambda each: dist(each.first, body.first), default=None)
        gone = [each for each in gone if each is not source]
        moves.append(_Move(source if source and source.first != body.first else None, body))
    return moves


def _arrows(moves: list[_Move], grid: SquareGrid) -> Iterator[Shape]:
    for before, after in moves:
        yield grid.shape("moved", after.first, after.last)
        if before:  # from the end of the piece that trails
            is_forward = after.first > before.first
            tail, head = (each.first if is_forward else each.last for each in (before, after))
            yield grid.shape("arrow", tail, head)


def _told(moves: list[_Move], has_gap: bool) -> str:
    """The moves in words. A step may be named after the way of a gap, which is opposite to the tile's."""
    told = []
    for before, after in moves:
        if before:
            down, across = after.first[0] - before.first[0], after.first[1] - before.first[1]
            far = max(abs(down), abs(across))
            way = None if down and across else _WAYS[down // far, across // far]
            where = f"to {after.first}" if way is None else way if far == 1 else f"{far} {way}"
            gap = f", the gap {_WAYS[-down, -across]}" if has_gap and way and far == 1 else ""
            told.append(f"{after.look.text or 'a piece'} goes {where}{gap}")
    return text_of(", ".join(told))


def givens(constraints: Sequence[Condition], array: Declaration) -> set[Square]:
    """The squares of an array that one constraint alone settles."""
    facts = map(as_fact, conjuncts(condition.expr for condition in constraints))
    settled = {fact[0] for fact in facts if fact and fact[1].size == 1}
    cells = zip(array.keys or (), array.cells, strict=False)
    return {square for square, cell in cells if cell in settled or cell.domain.size == 1}


def boxes(constraints: Sequence[Condition], array: Declaration, grid: SquareGrid) -> list[Shape]:
    """Each rectangle of an array whose values must all differ."""

    def rectangles() -> Iterator[SquareGrid | None]:
        squares = dict(zip(array.cells, array.keys or (), strict=False))
        for node in conjuncts(condition.expr for condition in constraints):
            if isinstance(node, AllDifferent):
                box = SquareGrid.around([squares.get(arg.sole) if arg.sole else None for arg in node.args])
                yield box if box and box.size == len(node.args) else None

    return [
        grid.shape("box", (box.rows[0], box.columns[0]), (box.rows[-1], box.columns[-1]))
        for box in rectangles()
        if box and min(len(box.rows), len(box.columns)) > 1
    ]
