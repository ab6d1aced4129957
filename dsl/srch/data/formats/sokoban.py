"""Sokoban levels, alone or in a collection that parts them with blank lines, titles or comments."""

from itertools import groupby

from srch.data.formats.text import Line, Squares, Text
from srch.errors import counted

_MARKS = "#@+$*. -_"
_LEGEND = "Use # wall, @ player, $ box, . target, * box on a target, + player on a target, and space, - or _."


def read_level(text: Text, lines: list[Line], number: int) -> Squares:
    runs = (list(rows) for is_row, rows in groupby(lines, _is_row) if is_row)
    levels = [rows for rows in runs if not _is_banner(rows)]
    if not levels:
        raise text.error("holds no Sokoban level.", _LEGEND)
    if not 1 <= number <= len(levels):
        raise text.lacks(number, len(levels), "level")
    # A level that has come apart would shift the numbers of those after it.
    for rows in levels[:number]:
        if (players := _count(rows, "@+")) != 1:
            advice = "A level has one @ or +, and no blank line or title between its rows."
            raise rows[0].error(f"starts a level with {counted(players, 'player')}.", advice)
    rows = [row._replace(text=row.text.rstrip()) for row in levels[number - 1]]
    grid = text.grid(rows, _MARKS, _LEGEND)
    _require_walls(grid, rows)
    if (boxes := _count(rows, "$*")) != (targets := _count(rows, ".*+")):
        cause = f"starts a level whose boxes number {boxes}, but whose targets number {targets}."
        raise rows[0].error(cause, "Give each box one target.")
    return grid


def _is_row(line: Line) -> bool:
    """A row has a wall. One stray character between two walls is a slip to report, and makes no title."""
    squares = line.text.strip(" \t-_")
    strays = sum(mark not in _MARKS and not mark.isspace() for mark in squares)
    return "#" in squares and (not strays or (strays == 1 and squares[0] == squares[-1] == "#"))


def _is_banner(rows: list[Line]) -> bool:
    """Comments are ruled off with lines such as `#####`, `#-----` and `#+++++`."""
    return all(len(set(row.text) - set("# \t")) <= 1 and not set(row.text) & set("@$") for row in rows)


def _count(rows: list[Line], marks: str) -> int:
    return sum(row.text.count(mark) for row in rows for mark in marks)


def _require_walls(grid: Squares, rows: list[Line]) -> None:
    """The player must not be able to walk off the drawing. A single row is a corridor, and needs no sides."""
    steps = [(0, -1), (0, 1), (-1, 0), (1, 0)] if len(rows) > 1 else []
    reached = [square for square, mark in grid.items() if mark in "@+"]
    seen = set(reached)
    for r, c in reached:
        for square in ((r + down, c + right) for down, right in steps):
            if square not in grid:
                cause = f"has a gap in the level's outer wall, at square {c + 1} of its row."
                raise rows[r].error(cause, "Close it with #, and check the rows on either side for slips.")
            if grid[square] != "#" and square not in seen:
                seen.add(square)
                reached.append(square)
