"""A state as lines of text: its `show` values or its variables, with boards drawn as boards."""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from operator import ne

from srch.errors import LimitReached, ModelError
from srch.problem.declarations import Declaration, Named, cells_of
from srch.problem.problem import Problem
from srch.problem.values import Value, ValueSet, as_text, written
from srch.results.answers import State
from srch.results.tables import Table, grid_of, rows_in
from srch.views.terminal import Terminal, printable, right, width
from srch.views.text.tables import cell_text, table_lines

_SPARSEST_BOARD = 16  # squares for each entry; pairs further apart are more likely the edges of a graph
_WIDEST_SPACED_BOARD = 40
_MOST_WRAPS = 30

STOPPED = ["(`show` was stopped before it had finished)"]


def shown(state: State, columns: int | None = None) -> list[str]:
    """The model's `show` lines; nothing if it has none. Tables are cut to fit so many `columns`."""
    try:
        values = state.problem.show(state.codes)
    except LimitReached:
        return STOPPED
    lines: list[str] = []
    for number, value in enumerate(values, 1):
        if rows := board(value):
            lines += rows
        elif table := _table(value, state.problem):
            lines += table_lines(table, columns) + [""] * (number < len(values))
        else:
            lines += map(printable, as_text(value).expandtabs().split("\n"))
    return lines


def _table(value: Value, problem: Problem) -> Table | None:
    """A plan shows many states, so there a list of tuples stays on its line."""
    table = grid_of(value) or rows_in(value)
    return table if table and (table.titles or not problem.has_states) else None


def variables(state: State, columns: int | None = None) -> list[str]:
    lines = []
    for name, value in state.problem.decode(state.codes).items():
        rows = []
        if isinstance(value, dict) and all(map(_is_word, value.values())):
            rows = board(value) or _headed(value, columns and columns - 2)
        lines += [f"{name} =", *(f"  {row}".rstrip() for row in rows)] if rows else [_binding(name, value)]
    return lines


def _headed(array: dict[Value, Value], columns: int | None) -> list[str]:
    """Only if it can be read back: with a gap it could not, and numbered headers would pass for a board."""
    grid = None if all(map(is_square, array)) else grid_of(array)
    return table_lines(grid, columns) if grid and all(None not in row for row in grid.rows) else []


def picture(state: State, terminal: Terminal) -> list[str]:
    """A state, indented. If `show` fails, as it may outside an answer, the variables are listed."""
    try:
        lines = shown(state)
    except ModelError as error:
        lines = [*variables(state), printable(f"(`show` fails here: {error.cause})")]
    return [f"  {line}".rstrip() for line in fitted(lines or variables(state), terminal, 2)]


def fitted(picture: list[str], terminal: Terminal, indent: int = 0) -> list[str]:
    """A picture, or a note in its place if its rows would wrap and fill a terminal."""
    if terminal.columns is None:
        return picture
    wrapped = sum((indent + width(line) - 1) // terminal.columns for line in picture)
    if wrapped <= _MOST_WRAPS:
        return picture
    return [terminal.paint("(too large for this terminal; a pipe or a file gets it)", "dim")]


def _is_word(item: Value) -> bool:
    """Whether it can be read back from a board, where strings have no quotes."""
    if isinstance(item, list | ValueSet):
        return False
    return not isinstance(item, str) or (
        printable(item).split() == [item] and (len(item) == 1 or item[0] not in "[{")
    )


def on_one_line(state: State, declarations: Iterable[Named]) -> str:
    return ", ".join(_binding(each.name, each.value(state.codes)) for each in declarations)


def _binding(name: str, value: Value) -> str:
    return printable(f"{name} = {written(value)}")


def board(value: Value) -> list[str]:
    """The rows of a dict keyed by (row, column); nothing for any other value."""
    found = extent(value) if isinstance(value, dict) else None
    if found is None:
        return []
    rows, columns = found
    texts = {square: cell_text(item) for square, item in value.items()}
    marks = {text: printable(text) for text in {"", *texts.values()}}
    size = max(map(width, marks.values()))
    padded = {text: right(mark, size) for text, mark in marks.items()}
    gap = "" if size == 1 and len(columns) > _WIDEST_SPACED_BOARD else " "
    return [gap.join([padded[texts.get((r, c), "")] for c in columns]).rstrip() for r in rows]


def extent(squares: Collection[Value]) -> tuple[range, range] | None:
    """The rows and columns of the board that some values lie on, if they make one."""
    if not squares or not all(map(is_square, squares)):
        return None
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*squares, strict=True))
    area = (rows.stop - rows.start) * (columns.stop - columns.start)
    return (rows, columns) if area <= _SPARSEST_BOARD * len(squares) else None


def is_square(key: Value) -> bool:
    return type(key) is tuple and len(key) == 2 and type(key[0]) is int and type(key[1]) is int


class Changes:
    """Says what a step changed, as `on[1] = C`."""

    def __init__(self, problem: Problem) -> None:
        self._owners = {
            cell.index: (each, at)
            for each in problem.named
            for at, entry in enumerate(each.entries)
            for cell in cells_of(entry)
        }
        self._texts: dict[tuple[int, int], str] = {}

    def between(self, before: Sequence[int], after: Sequence[int]) -> str:
        changed = compress(enumerate(after), map(ne, before, after))
        texts = [self._texts.get(change) or self._describe(change[0], after) for change in changed]
        return ", ".join(dict.fromkeys(texts))  # a list or a set is named once, however many cells change

    def _describe(self, index: int, state: Sequence[int]) -> str:
        owner, at = self._owners[index]
        name = owner.name if owner.keys is None else f"{owner.name}[{written(owner.keys[at])}]"
        text = _binding(name, owner.value_at(at, state))
        if isinstance(owner, Declaration):
            self._texts[index, state[index]] = text
        return text
