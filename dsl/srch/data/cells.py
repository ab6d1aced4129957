"""One cell of a table.

A cell is a text, or the value that its file stored: a number, a boolean, a date, a time or a list.
An empty cell is "".
"""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

from srch.problem.values import written

Cell = Any

LARGEST_EXACT_FLOAT = 2**53


@dataclass(frozen=True)
class Flaw:
    """A cell that holds no value, such as a workbook's `#N/A`. `cause` is as in BadValue."""

    text: str
    cause: str
    advice: str


class BadValue(ValueError):
    """A value is not the number, time or other thing that was wanted.

    `cause` continues a sentence that starts with the value. In a list, `item` is the part at fault.
    """

    def __init__(self, cause: str, advice: str, item: Cell = None) -> None:
        super().__init__(cause, advice)
        self.cause, self.advice, self.item = cause, advice, item


def cleaned(text: str) -> str:
    """A text without the differences that nobody can see: how accents are coded, and no-break spaces."""
    if text.isascii():
        return text
    return re.sub("[\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]", " ", unicodedata.normalize("NFC", text))


def squashed(name: str) -> str:
    """A name without what people vary in writing it: case, spaces, hyphens and underscores.

    A sign, and a mark between two digits, are kept: `1-2` is not `12`.
    """
    folded = unicodedata.normalize("NFC", name).casefold().strip()
    return re.sub(r"(^-(?=\d)|(?<=\d)[-\s_](?=\d))|[-\s_]", lambda found: "-" if found[1] else "", folded)


def text_of(cell: Cell) -> str:
    """A cell as its file shows it."""
    match cell:
        case str():
            return cell
        case Flaw():
            return cell.text
        case float():
            return str(int(cell)) if cell.is_integer() else repr(cell)
        case Decimal():
            return f"{cell:f}" if cell.is_finite() and abs(cell.adjusted()) < 100 else str(cell)
        case datetime() if cell.time() == time():
            return str(cell.date())
        case timedelta() if cell.days > 0:
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return written(cell)


def quoted(cell: Cell) -> str:
    """A cell in a message."""
    text = written(cell) if isinstance(cell, str) else text_of(cell)
    return text if len(text) <= 50 else text[:47] + "..."
