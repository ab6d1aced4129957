"""Offsets in a text, to and from the protocol's lines and columns.

pygls has its own conversion, but that also ends lines at form feeds and U+2028, which editors do not.
"""

import re
from bisect import bisect_right

from lsprotocol.types import Position, Range

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """For a text whose lines end in a line feed, and a client that counts in units of `encoding`."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]
        self._starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        return Position(line, self._width(self._text[self._starts[line] : offset]))

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))

    def offset(self, position: Position) -> int:
        """A position beyond a line or the text means its end; one inside a character, its start."""
        if position.line + 1 >= len(self._starts):
            return len(self._text)
        start, following = self._starts[position.line : position.line + 2]
        ends = range(start + 1, following)
        return start + bisect_right(
            ends, position.character, key=lambda end: self._width(self._text[start:end])
        )
