"""What an output stream can show, and text made safe to show on it."""

import os
import re
from typing import NamedTuple, TextIO

from srch.errors import counted

# Control characters, line separators, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Terminal(NamedTuple):
    """The default is a pipe or a file: no width, no colour."""

    columns: int | None = None
    redraws: bool = False  # it obeys escape sequences
    colour: bool = False
    pictures: bool = True  # whether to use the model's `show`

    @staticmethod
    def behind(stream: TextIO) -> "Terminal":
        if not stream.isatty():
            return Terminal()
        from rich.console import Console

        console = Console(file=stream)
        redraws = not console.is_dumb_terminal and not console.legacy_windows
        return Terminal(console.width, redraws, redraws and not os.environ.get("NO_COLOR"))

    def paint(self, text: str, style: str) -> str:
        if not self.colour or not text:
            return text
        from rich.style import Style

        return Style.parse(style).render(text)


def printable(text: str) -> str:
    """A user's text on one line, with anything that a terminal would obey written as an escape."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def width(text: str) -> int:
    """How many columns a printable text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def left(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def right(text: str, columns: int) -> str:
    return " " * (columns - width(text)) + text


def left_out(number: int, noun: str) -> str:
    """The note that stands for the items that are not printed on a terminal."""
    return f"{counted(number, f'more {noun}')}; a pipe or a file gets them all"
