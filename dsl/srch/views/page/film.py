"""What the page plays: frames with a caption each, and pictures that change from frame to frame."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from srch.errors import counted
from srch.problem.problem import Condition, Problem
from srch.problem.values import Value, as_text
from srch.views.terminal import printable

Data = dict[str, Any]  # becomes a JSON object; a picture's `kind` names the script that draws it
Tint = int | str  # the number of one of the style sheet's colours, or its name
Key = list[tuple[str, str]]  # the classes of a swatch, and what it stands for

TINTS = 20  # numbered colours in the style sheet
_LONGEST_TEXT = 200
MOST_FRAMES = 2000


class Series(NamedTuple):
    """The states that an answer's pictures show, one in each frame."""

    problem: Problem
    states: Sequence[Sequence[int]]
    moving: bool  # each follows from the one before, as in a plan; otherwise they are separate solutions
    constraints: Sequence[Condition] = ()  # a board marks the givens and the boxes that these lay down


class Look(NamedTuple):
    """How one square, node or row appears. The style sheet knows each role."""

    role: str = "floor"
    text: str = ""
    small: tuple[str, ...] = ()  # in small print, such as g and h
    tint: Tint = 0  # which colour of its role
    struck: int = 0  # a bit for each of the `small` texts that is struck out


class Tape:
    """The looks of numbered cells over time. Each frame holds only what changed."""

    def __init__(self) -> None:
        self._numbers = {Look(): 0}
        self._now: dict[int, int] = {}
        self._pending: dict[int, Look] = {}
        self._changes: list[list[int]] = []

    def set(self, cell: int, look: Look) -> None:
        self._pending[cell] = look

    def update(self, looks: Iterable[tuple[int, Look]]) -> None:
        self._pending.update(looks)

    def cut(self, looks: Iterable[tuple[int, Look]] = ()) -> None:
        """Make these changes too, and end the frame."""
        self.update(looks)
        changes = []
        for cell, look in self._pending.items():
            number = self._numbers.setdefault(look, len(self._numbers))
            if number != self._now.get(cell, 0):
                self._now[cell] = number
                changes += [cell, number]
        self._changes.append(changes)
        self._pending = {}

    def data(self) -> Data:
        return {"looks": list(self._numbers), "changes": self._changes}


def film(
    title: str, captions: Sequence[Sequence[str]], pictures: list[Data], notes: Sequence[str], **more: object
) -> Data:
    """A caption has the frame's number, what happens in it, a figure, and perhaps that figure in words."""
    return {
        "kind": "film",
        "title": title,
        "captions": captions,
        "pictures": pictures,
        "notes": notes,
        **more,
    }


def each_in_turn(pictures: Sequence[Data]) -> Data:
    """A picture that is a different one in each frame. Each is shown as it ends."""
    return {"kind": "each", "pictures": pictures}


def swatch(role: str, tint: Tint) -> str:
    return f"{role} tint-{tint % TINTS if isinstance(tint, int) else tint}"


def sample(count: int, most: int) -> Sequence[int]:
    """Evenly spaced numbers below `count`, with the first and the last."""
    most = max(2, min(most, MOST_FRAMES))
    return range(count) if count <= most else [at * (count - 1) // (most - 1) for at in range(most)]


def sampling_note(kept: int, count: int, noun: str) -> list[str]:
    return [f"Sampled to keep the page small: {kept:,} frames stand for {count:,} {noun}."] * (kept < count)


def start_note(events: int) -> str:
    return f"To keep the page small, this is only the start: the first {counted(events, 'event')}."


def text_of(value: Value) -> str:
    text = as_text(value)
    return printable(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…")


def in_order(values: Iterable[Value]) -> list[Value]:
    """Sorted if they can be, with "job 9" before "job 10", and otherwise as they come."""

    def rank(value: Value) -> Value:
        if isinstance(value, str):
            return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]{1,99})", value))]
        return tuple(map(rank, value)) if isinstance(value, tuple) else getattr(value, "code", value)

    listed = list(values)
    try:
        return sorted(listed, key=rank)
    except TypeError:
        return listed


def file_name(path: str) -> str:
    return text_of(PurePath(path).name)
