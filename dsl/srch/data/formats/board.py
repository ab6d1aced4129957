"""A rectangle drawn in known characters, such as a maze."""

from collections import Counter

from srch.data.formats.text import Line, Squares, Text, quoted
from srch.errors import counted


def read_board(text: Text, rows: list[Line], marks: str) -> Squares:
    if not rows:
        raise text.error("has no rows.", "Draw one row of the board on each line.")
    rows = _trimmed(rows)
    known = ", ".join("a space" if mark == " " else quoted(mark) for mark in marks)
    grid = text.grid(rows, marks, f"A square is one of {known}.")
    usual = Counter(len(row.text) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.text) != usual:
            other = next(each.number for each in rows if len(each.text) == usual)
            cause = f"has {counted(len(row.text), 'square')}, but line {other} has {usual}."
            raise row.error(cause, "Make the rows equally long.")
    return grid


def _trimmed(rows: list[Line]) -> list[Line]:
    """The rows, less the spaces past the last mark of the longest, which would open a way round the side."""
    width = max(len(row.text.rstrip()) for row in rows)
    trimmed = [row._replace(text=row.text[:width]) for row in rows]
    has_spaces = any(" " in row.text for row in trimmed)
    is_walled = all(row.text.endswith("#") for row in trimmed)
    if (
        len(rows) > 1
        and has_spaces
        and not is_walled
        and all(row.text[width:].startswith(" ") for row in rows)
    ):
        cause = "ends in a space, as every row does, and those spaces may or may not be squares."
        raise rows[0].error(cause, "Remove them, or draw a wall after them.")
    return trimmed
