"""Sudokus: one a line, perhaps among other columns, or a row a line, perhaps titled or drawn."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from srch.data.formats.text import Line, Text, quoted
from srch.errors import counted

_Cells = list[tuple[Line, str]]  # each cell's mark, and the line that it is on

_EMPTY = "._*?·-"
_MARK = re.compile(r"[^\W_]|[._*?·]")  # a hyphen is left out, since it mostly draws a line
_MARK_OR_HYPHEN = re.compile(r"[^\W_]|[-._*?·]")
_FIELD = re.compile(r"[-\w.*?·]+")
_BARS = re.compile(r"[|│┃║]+")
_RULE = re.compile(r"--|==|[─━═]|-\+")
_COMMENT = re.compile(r"\s*(#|//|%)")
_NUMBERING = re.compile(r"\s*[0-9]{1,3}[.):]?\s*")
_LABEL = re.compile(r"\s*[^\W\d_]+\s*[:=|]")


def read_sudoku(text: Text, number: int, box: int) -> dict[tuple[int, int], int]:
    """The digit in each (row, column), or 0 where there is none."""
    size = box * box
    text.spend(size * size)
    chosen, count = None, 0
    for count, cells in enumerate(_puzzles(text, size), 1):
        if count == number:
            chosen = cells
            # Such files run to millions of lines. Among grids, a lost row may show only at the end.
            if cells[0][0] is cells[-1][0]:
                break
    if not count:
        raise text.error(f"holds no sudoku of {size} by {size}.", _shape(size))
    if chosen is None:
        raise text.lacks(number, count, "puzzle")
    return {divmod(at, size): digit for at, digit in enumerate(_digits(chosen, size))}


def _shape(size: int) -> str:
    return (
        f"Write {size} cells a line or all {size * size} on one, with . or 0 for an empty cell. "
        "For another size, set `box`: 2 is 4 by 4, 3 is 9 by 9, and 4 is 16 by 16."
    )


def _puzzles(text: Text, size: int) -> Iterator[_Cells]:
    grid: _Cells = []
    for line in text.lines():
        if _COMMENT.match(line.text):
            continue
        whole = _on_one_line(line, size)
        row = [] if whole else _row(line, size, bool(grid))
        if grid and (whole or row is None):
            cause = f"has {quoted(line.text.strip())} where row {len(grid) // size + 1} of a grid should be."
            raise line.error(
                cause, f"The grid from line {grid[0][0].number} needs {size} rows of {size} cells."
            )
        for marks in whole:
            yield [(line, mark) for mark in marks]
        grid += [(line, mark) for mark in row or []]
        if len(grid) == size * size:
            yield grid
            grid = []
    if grid:
        cause = f"starts a grid that has only {len(grid) // size} of its {size} rows."
        raise grid[0][0].error(cause, "Check it, and any grid above it, for a missing or an extra row.")


def _on_one_line(line: Line, size: int) -> list[list[str]]:
    """The puzzles that this line holds whole. Its other columns, such as a solution, are left out."""
    area = size * size
    if len(line.text) <= area * 3 // 4 or not any(each.isalnum() or each == "." for each in line.text):
        return []
    fields = [field for field in _FIELD.findall(line.text) if _is_puzzle(field, size)]
    if not fields:
        marks = _marks(_LABEL.sub("", line.text, 1), area, size)
        return [marks] if len(marks) == area and not _is_prose(marks, size) else []
    for field in fields:
        if len(field) != area:
            raise line.error(f"has a puzzle of {len(field)} cells, not {area}.", _shape(size))
    # In a large puzzle, 0 and X may be digits.
    empty = set(_EMPTY + "0xX") if size <= 9 else set(_EMPTY)
    unsolved = [field for field in fields if empty & set(field)]
    return [list(field) for field in unsolved or [max(fields, key=lambda field: field.count("0"))]]


def _is_puzzle(field: str, size: int) -> bool:
    """Whether a column is meant as a whole puzzle. A damaged one counts, or its solution would stand in."""
    is_rule = "-" in field and not any(map(str.isalnum, field))
    return len(field) > size * size * 3 // 4 and not is_rule and not _is_prose(list(field), size)


def _is_prose(marks: list[str], size: int) -> bool:
    """Whether there are more letters than a slip explains. Large puzzles use letters as digits."""
    if size > 9:
        return False
    letters = sum(mark.isalpha() and mark not in "xX" for mark in marks)
    return letters > 1 + len(marks) // 10 or 0 < letters == len(marks)


def _row(line: Line, size: int, is_inside: bool) -> list[str] | None:
    """The cells of a grid's row. A blank or drawn line has none, and a title gives None."""
    text = line.text
    if _RULE.search(text) and not any(map(str.isalnum, text)) and text.strip() != "-" * size:
        return []
    marks = _marks(text, size, size)
    if len(marks) != size and (label := _LABEL.match(text)):
        rest = text[label.end() :]
        if len(_FIELD.findall(rest)) > 1 and len(labelled := _marks(rest, size, size)) == size:
            marks = labelled
    if not marks or (len(marks) == size and not _is_prose(marks, size)):
        return marks
    if any(mark.isalpha() and mark not in "xX" for mark in marks):
        return None
    if not is_inside and (_NUMBERING.fullmatch(text) or _RULE.search(text)):
        return None
    fields = len(re.split("[,;]", text))
    found = fields if len(marks) < fields != size else len(marks)
    raise line.error(f"has {counted(found, 'cell')}, not {size} or {size * size}.", _shape(size))


def _marks(text: str, count: int, size: int) -> list[str]:
    """A line's cells, split in whichever way gives `count` of them. Failing that, its plain marks."""
    # A spreadsheet or a fully drawn grid has a place for each cell, so that an empty one needs no mark.
    inner = text.strip().strip("[]")
    for parts in (inner.split(","), inner.split(";"), text.split("\t"), _BARS.split(text.strip())[1:-1]):
        cells = [part.strip(' "') or "." for part in parts]
        if len(cells) == count and all(len(cell) == 1 or (size > 9 and cell.isdigit()) for cell in cells):
            return cells
    plain = _MARK.findall(text)
    numbers = _FIELD.findall(text) if size > 9 else []
    if any(len(word) == 2 and word.isdigit() for word in numbers) and all(len(word) <= 2 for word in numbers):
        return numbers
    return hyphened if len(plain) != count == len(hyphened := _MARK_OR_HYPHEN.findall(text)) else plain


def _digits(cells: _Cells, size: int) -> list[int]:
    marks = {mark.upper() for _, mark in cells}
    value = dict.fromkeys([*_EMPTY, "0", "00", "..", "__", "--"], 0)
    value |= {f"{digit:0{width}}": digit for digit in range(1, size + 1) for width in (1, 2)}
    if size <= 9:
        value["X"] = 0
    else:
        # Letters go on from 9 or, where there are no digits, count from 1.
        first = 10 if marks & set("123456789") else 1
        value |= dict(zip(ascii_uppercase, range(first, size + 1), strict=False))
        if size == 16 and marks & set("ABCDEF") and marks & set(_EMPTY) and first == 10 and "G" not in marks:
            value["0"] = 16  # a hexadecimal puzzle
    for line, mark in cells:
        if mark.upper() not in value:
            advice = f"A cell holds a number from 1 to {size}, or . or 0 if it is empty."
            raise line.error(f"has {quoted(mark)} in a cell.", advice)
    return [value[mark.upper()] for _, mark in cells]
