"""A rectangle drawn in known characters, such as a maze."""

from collections import Counter

from srch.data.formats.text import Grid, Line, Text, counted, quoted


def read_board(text: Text, rows: list[Line], marks: str) -> Grid:
    if not rows:
        raise text.error("has no rows.", "Draw one row of the board on each line.")
    # Spaces past the last mark of the longest row are squares only in a rectangle that has other spaces.
    if len({len(row.text) for row in rows}) > 1 or not any(" " in row.text.rstrip() for row in rows):
        width = max(len(row.text.rstrip()) for row in rows)
        rows = [row._replace(text=row.text[:width]) for row in rows]
    known = ", ".join("a space" if mark == " " else quoted(mark) for mark in marks)
    grid = text.grid(rows, marks, f"A square is one of {known}.")
    usual = Counter(len(row.text) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.text) != usual:
            other = next(each.number for each in rows if len(each.text) == usual)
            cause = f"has {counted(len(row.text), 'square')}, but line {other} has {usual}."
            raise row.error(cause, "Make the rows equally long.")
    return grid
