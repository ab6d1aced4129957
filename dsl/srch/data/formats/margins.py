"""Where a drawing, such as a maze, ends and the blank space around it begins."""

import re
from typing import NamedTuple

from srch.errors import ModelError


class Cropped(NamedTuple):
    rows: list[str]
    top: int  # how many lines were dropped above them
    indent: int  # how many characters were dropped before each


def cropped(text: str) -> Cropped:
    """A text's lines, less the blank ones at either end and their common indentation."""
    rows = re.split(r"\r\n|\r|\n", text)
    filled = [at for at, row in enumerate(rows) if row.strip()]
    if not filled:
        return Cropped([], 0, 0)
    indent = min(len(rows[at]) - len(rows[at].lstrip()) for at in filled)
    rows, first, last = [row[indent:] for row in rows], filled[0], filled[-1]
    if any(" " in rows[at] for at in filled):
        # Spaces are squares in this picture, so a full row of them belongs to it.
        floor = " " * max(len(rows[at]) for at in filled)
        while first and rows[first - 1] == floor:
            first -= 1
        while last + 1 < len(rows) and rows[last + 1] == floor:
            last += 1
    return Cropped(rows[first : last + 1], first, indent)


def drawn(text: str, file: str | None) -> Cropped:
    """The rows of a grid. In a file whose squares are spaces, what looks like indentation may be floor."""
    rows, first, indent = found = cropped(text)
    shows_its_floor = any(" " in row or "." in row for row in rows)
    if file and rows and not shows_its_floor:
        lines = re.split(r"\r\n|\r|\n", text)
        beside = [at for at in (first - 1, first + len(rows)) if 0 <= at < len(lines)]
        for at in beside:
            if lines[at] == " " * (indent + max(map(len, rows))):
                raise ModelError(
                    f"Line {at + 1} of `{file}` has only spaces, which may be squares or a blank line.",
                    "Remove the line, or write such squares with another character, such as `.`.",
                )
    if indent and file and len(set(map(len, rows))) == 1:
        is_walled = len({row[0] for row in rows}) == 1
        if not is_walled and any(" " in row for row in rows):
            raise ModelError(
                f"Every row of `{file}` starts with a space, which may be indentation or a square.",
                "Remove the indentation, or write such squares with another character, such as `.`.",
            )
    return found
