"""Which row of a grid is its header, and whether the rows below it make a table."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from srch.data.cells import Cell, quoted, squashed, text_of
from srch.data.grids import TOP_ROWS, Grid
from srch.errors import counted
from srch.problem.values import Value

_MOST_TITLE_ROWS = 20  # where the names of the columns are not known


def header_by_names(grid: Grid, names: Collection[str]) -> int | None:
    """The row that holds the most of the names, if any holds one. Among equals, the first of the fullest."""
    wanted = set(map(squashed, names))
    scores = [
        (len(wanted.intersection(squashed(text_of(cell)) for cell in row)), _filled(row))
        for row in grid.rows[:TOP_ROWS]
    ]
    return scores.index(max(scores)) if any(named for named, _ in scores) else None


def header_by_shape(grid: Grid) -> int:
    """The first row of full width, unless a row of names below it shows that to be a title."""
    rows, top = grid.rows[:TOP_ROWS], grid.rows[:_MOST_TITLE_ROWS]
    width = Counter(map(_reach, reversed(rows))).most_common(1)[0][0]
    is_narrow = all(_filled(row) == 1 for row in rows[1:])
    wide = (at for at, row in enumerate(top) if len(row) >= width and (is_narrow or _reach(row) > 1))
    header = next(wide, 0)
    for at in range(header + 1, len(top)):
        if not _is_words(top[at]):
            if _filled(top[at]) >= max(map(_filled, rows)):
                break  # the data has begun
        elif _is_title(grid, header, at):
            header = at
    return header


def _is_title(grid: Grid, upper: int, lower: int) -> bool:
    """Whether a row is only a title, given a row of words below it."""
    title, words, below = grid.rows[upper], grid.rows[lower], grid.rows[lower + 1 : TOP_ROWS]
    heads_numbers = any(
        word != "" and 2 * sum(_is_figure(row[at]) for row in below if at < len(row)) > len(below)
        for at, word in enumerate(words)
    )
    # A header may leave its first cell empty, as a matrix does.
    filled = _filled(title) + (title[0] == "" and "" not in title[1 : _reach(words)])
    if heads_numbers:
        return filled < _filled(words) or _is_set_apart(grid, upper, lower) or not _is_words(title)
    # Data repeats its values, but not the name of its column.
    recurs = any(cell == word != "" for row in below for cell, word in zip(row, words, strict=False))
    # An empty line further down only parts the data.
    is_apart = _is_set_apart(grid, upper, lower) and filled + (lower > upper + 1) <= _filled(words)
    return not recurs and (2 * filled <= _filled(words) or is_apart)


def _is_set_apart(grid: Grid, upper: int, lower: int) -> bool:
    """Whether there is an empty line above the lower row, and none below it."""
    numbers = grid.numbers
    return numbers[lower] - numbers[lower - 1] > 1 and numbers[lower] + 1 in numbers[lower : lower + 2]


def _filled(row: Sequence[Cell]) -> int:
    return len(row) - row.count("")


def _reach(row: Sequence[Cell]) -> int:
    """The width of a row without the empty cells at its end."""
    return next((at + 1 for at in reversed(range(len(row))) if row[at] != ""), 0)


def _is_figure(cell: Cell) -> bool:
    """Whether it looks like a number, an amount, a time or a date."""
    return not isinstance(cell, str) or (any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell)))


def _is_words(row: Sequence[Cell]) -> bool:
    return not any(map(_is_figure, row))


def from_header(grid: Grid, at: int) -> Grid:
    """The grid from its header on, with the header as text, and every row at least as wide."""
    if grid.records is not None:
        return grid
    header = list(map(text_of, grid.rows[at]))
    width = _reach(header)
    grid = replace(grid, rows=grid.rows[at:], numbers=grid.numbers[at:])
    grid.rows[0] = header[:width]
    if grid.is_sheet:  # whose cells cannot slip sideways, so that those beyond the header are only notes
        kept = [at for at, row in enumerate(grid.rows) if _filled(row[:width])]
        return replace(grid, rows=[grid.rows[at] for at in kept], numbers=[grid.numbers[at] for at in kept])
    if set(map(len, grid.rows)) == {width}:
        return grid
    for at, row in enumerate(grid.rows):
        if len(row) < width or any(row[width:]):
            advice = f"Put quotes around a field that holds {quoted(grid.delimiter)}, and leave none out."
            if _filled(row) == 1 and at + 1 == len(grid.rows):
                advice = f"If {quoted(row[0])} is a note, remove it."
            raise grid.row_error(at, f"has {counted(len(row), 'field')}, but its header has {width}.", advice)
    return grid


def refuse_totals(grid: Grid, columns: Collection[Sequence[Value]]) -> None:
    """A last row that is labelled as a total, and is one, would be taken for data."""
    label = grid.total_label()
    if label is None or len(grid.rows) < 3:
        return
    for *above, last in columns:
        if last and {type(last), *map(type, above)} <= {int, Decimal} and abs(sum(above) - last) < 1:
            cause = f"is labelled {quoted(label)}, and holds the sum of the rows above it."
            raise grid.row_error(-1, cause, "Remove it; or, if it is data, give it another label.")
