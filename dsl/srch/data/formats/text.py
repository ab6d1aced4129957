"""What the readers share: a text's numbered lines, the numbers on them, and errors that name their place."""

import io
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from srch.errors import ModelError, counted

# Both are kept short enough to fit 64 bits.
WHOLE = re.compile(r"\+?[0-9]{1,18}")
_LARGEST = 10**18

NUMERAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")

Squares = dict[tuple[int, int], str]  # from (row, column), counted from 0, to the character there


class Line(NamedTuple):
    file: str
    number: int
    text: str

    def error(self, cause: str, advice: str) -> ModelError:
        return ModelError(f"Line {self.number} of {self.file} {cause}", advice)

    def whole(self, word: str, role: str) -> int:
        if not WHOLE.fullmatch(word):
            advice = "Write a whole number of up to 18 digits, with no sign."
            raise self.error(f"has {quoted(word)} as {role}.", advice)
        return int(word)

    def exact(self, word: str, role: str) -> int | Decimal:
        if WHOLE.fullmatch(word):
            return int(word)
        if not NUMERAL.fullmatch(word):
            raise self.error(f"has {quoted(word)} as {role}.", "Write a number, such as 12 or 12.5.")
        if abs(value := Decimal(word)) >= _LARGEST:
            raise self.error(f"has {quoted(word)} as {role}, which is too large.", "Use a larger unit.")
        return int(value) if value == int(value) else value


class Text(NamedTuple):
    name: str  # as messages call it
    content: str
    # Called before a reader makes this many values. It raises if the run has no time or room for them.
    spend: Callable[[int], None]

    def lines(self) -> Iterator[Line]:
        for number, text in enumerate(io.StringIO(self.content, newline=None), 1):
            self.spend(1)
            yield Line(self.name, number, text.removesuffix("\n"))

    def grid(self, rows: list[Line], marks: str, advice: str) -> Squares:
        """The rows' characters, each of which must be one of `marks`."""
        self.spend(sum(len(row.text) for row in rows))
        for row in rows:
            if strays := set(row.text).difference(marks):
                at = min(map(row.text.index, strays))
                raise row.error(f"has {quoted(row.text[at])} as square {at + 1} of its row.", advice)
        return {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row.text)}

    def error(self, cause: str, advice: str) -> ModelError:
        return ModelError(f"{self.name[0].upper()}{self.name[1:]} {cause}", advice)

    def lacks(self, number: int, count: int, noun: str) -> ModelError:
        """The error for asking a collection for a member that it does not have."""
        cause = f"holds {counted(count, noun)}, so it has no number {number}."
        return self.error(cause, f"Pick a number from 1 to {count}." if count > 1 else "Pick number 1.")


def quoted(text: str) -> str:
    """Part of a file, fit for a message: short, and with what cannot be seen spelt out."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:40])
    return f"`{shown}...`" if len(text) > 40 else f"`{shown}`"
