"""A dict keyed by squares, as a board. A mark that moves between frames is drawn as a sliding tile."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from srch.problem.expr import as_fact, conjuncts
from srch.problem.globals.distinct import AllDifferent
from srch.problem.problem import Condition, Declaration, Problem
from srch.problem.values import Value
from srch.views.page.film import Data, Look, Series, Tape, text_of
from srch.views.page.grids import Square, SquareGrid, walkers

Marks = dict[Square, str]

_WALL, _DOT, _BLANKS = "#", ".", ("", " ")


def as_squares(value: Value) -> Value:
    """A list of equally long rows, keyed by squares; any other value as it is."""
    has_rows = isinstance(value, list) and len(value) > 1 and all(isinstance(row, list) for row in value)
    if has_rows and len(set(map(len, value))) == 1:
        return {(r, c): item for r, row in enumerate(value) for c, item in enumerate(row)}
    return value


def marks_of(value: dict[Square, Value]) -> Marks:
    return {
        at: (_WALL if item else _DOT) if type(item) is bool else text_of(item) for at, item in value.items()
    }


def board(values: Sequence[Value], series: Series) -> Data | None:
    problem, states, moving, constraints = series
    if isinstance(values[0], list) and len({len(value) for value in values if isinstance(value, list)}) > 1:
        return None
    values = list(map(as_squares, values))
    if not all(isinstance(value, dict) for value in values):
        return None
    grid = SquareGrid.around({square for value in values for square in value})
    if grid is None:
        return None
    frames = list(map(marks_of, values))
    looks = looks_of(frames, moving)
    array = next((each for each in problem.declarations if each.value(states[0]) == values[0]), None)
    given = givens(constraints, array) if array and not moving else set()
    placed = [text for text, look in looks.items() if look.role == "mark"]
    chequered = not moving and len(placed) == 1 and len(looks) == 2
    if chequered:
        looks[placed[0]] = Look("tile", placed[0])
    tape, squares = Tape(), set().union(*frames)
    for marks in frames:
        shown = {at: looks[marks[at]] if at in marks else Look() for at in squares}
        shown |= {at: Look("given", marks[at]) for at in given}
        tape.cut((grid.cell(at), look) for at, look in shown.items())
    regions = boxes(constraints, array, grid) if array else []
    trail = _trail(problem, states, frames, looks, grid) if moving else {}
    return grid.picture(tape, squares, chequered=chequered, boxes=regions, **trail)


def looks_of(frames: Sequence[Marks], moving: bool) -> dict[str, Look]:
    texts = sorted({text for marks in frames for text in marks.values()})
    blanks = {*_BLANKS} if any(blank in texts for blank in _BLANKS) else {_DOT}
    if moving and len(set(frames[0].values())) == len(frames[0]) and blanks.isdisjoint(texts):
        blanks.add("0")  # the gap among tiles that all differ
    plain = {_WALL: Look("wall"), _DOT: Look("dot")} | dict.fromkeys(blanks, Look())
    places = [_places(marks) for marks in frames] if moving else []
    things = [text for text in texts if text not in plain]
    cars = {text for text in things if moving and _is_rigid([each[text] for each in places])}
    tiles = _movers(frames, set(things)) if moving else set()
    if moving and all(len(places[0][text]) == 1 for text in things) and len(things) + 1 >= len(frames[0]):
        tiles = set(things)
    numbered = all(text.isdigit() for text in things)
    looks = {text: plain.get(text) or Look("mark", text, tint=at) for at, text in enumerate(texts)}
    for tint, text in enumerate(sorted(cars | tiles)):
        looks[text] = Look("car" if text in cars else "tile", text, tint=0 if numbered else tint)
    return looks


def _places(marks: Marks) -> dict[str, list[Square]]:
    places = defaultdict(list)
    for square, text in marks.items():
        places[text].append(square)
    return places


def _is_rigid(bodies: Sequence[list[Square]]) -> bool:
    """Whether a mark covers a rectangle of several squares, of the same shape in every frame."""
    shapes = set()
    for body in bodies:
        grid = SquareGrid.around(body)
        if grid is None or grid.size != len(body) or len(body) == 1:
            return False
        shapes.add((len(grid.rows), len(grid.columns)))
    return len(shapes) == 1


def _movers(frames: Sequence[Marks], things: set[str]) -> set[str]:
    """The marks that move, or that appear on an empty square. One that a mover uncovers does not count."""
    steps = [
        [(before.get(at, ""), text) for at, text in after.items() if before.get(at) != text]
        for before, after in pairwise(frames)
    ]
    movers = set()
    for changes in steps:
        movers |= {old for old, _ in changes} & {new for _, new in changes} & things
    return movers | ({new for changes in steps for old, new in changes if old not in things} & things)


def _trail(
    problem: Problem,
    states: Sequence[Sequence[int]],
    frames: list[Marks],
    looks: dict[str, Look],
    grid: SquareGrid,
) -> Data:
    """The route of a variable whose value is always the square of a tile, as a player's position is."""
    for walker in walkers(problem):
        route = list(map(walker.at, states))
        under = [looks.get(marks.get(at, ""), Look()) for at, marks in zip(route, frames, strict=True)]
        if len(set(route)) > 1 and all(look.role == "tile" for look in under):
            return {"route": list(map(grid.cell, route)), "reach": [*range(1, len(route) + 1)], "faint": True}
    return {}


def givens(constraints: Sequence[Condition], array: Declaration) -> set[Square]:
    """The squares of an array that one constraint alone settles."""
    facts = map(as_fact, conjuncts(condition.expr for condition in constraints))
    settled = {fact[0] for fact in facts if fact and fact[1].size == 1}
    cells = zip(array.keys or (), array.cells, strict=False)
    return {square for square, cell in cells if cell in settled or cell.domain.size == 1}


def boxes(constraints: Sequence[Condition], array: Declaration, grid: SquareGrid) -> list[list[int]]:
    """The first and last cells of each rectangle of an array whose values must all differ."""

    def rectangles() -> Iterator[SquareGrid | None]:
        squares = dict(zip(array.cells, array.keys or (), strict=False))
        for node in conjuncts(condition.expr for condition in constraints):
            if isinstance(node, AllDifferent):
                box = SquareGrid.around([squares.get(arg.sole) if arg.sole else None for arg in node.args])
                yield box if box and box.size == len(node.args) else None

    return [
        [grid.cell((box.rows[end], box.columns[end])) for end in (0, -1)]
        for box in rectangles()
        if box and min(len(box.rows), len(box.columns)) > 1
    ]
