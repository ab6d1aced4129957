"""Squares in rows and columns, and the variables whose values are squares."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from srch.problem.declarations import Declaration
from srch.problem.problem import Problem
from srch.problem.values import Value
from srch.views.page.film import Data, Tape, text_of
from srch.views.page.meaning import Meaning
from srch.views.text.states import extent, is_square

Square = tuple[int, int]
# Something drawn over a board: its kind, the row and column of each of its two ends, and any label.
Shape = tuple[str, float, float, float, float, str]

_MOST_SQUARES = 1_100_000
_MOST_WITH_TEXT = 2500  # past this the script paints a pixel for each square


class SquareGrid(NamedTuple):
    rows: range
    columns: range

    @staticmethod
    def around(squares: Collection[Value]) -> "SquareGrid | None":
        found = extent(squares)
        return SquareGrid(*found) if found and len(found[0]) * len(found[1]) <= _MOST_SQUARES else None

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def has_text(self) -> bool:
        return self.size <= _MOST_WITH_TEXT

    def cell(self, square: Square) -> int:
        return (square[0] - self.rows.start) * len(self.columns) + square[1] - self.columns.start

    def shape(self, kind: str, first: Sequence[float], last: Sequence[float] = (), label: str = "") -> Shape:
        (a, b), (c, d), top, left = first, last or first, self.rows.start, self.columns.start
        return kind, a - top, b - left, c - top, d - left, label

    def picture(
        self, tape: Tape, free: Iterable[Square] | None = None, meaning: Meaning | None = None, **more: object
    ) -> Data:
        """A board on which every square but the `free` ones is a wall.

        It may have lasting `shapes`, `overlays` of more for each frame, a `route` and a `key`.
        """
        walls = bytearray(b"" if free is None else b"#" * self.size)
        for square in free or ():
            walls[self.cell(square)] = ord(".")
        meaning = meaning or Meaning()
        return {
            "kind": "board",
            "rows": [text_of(meaning.rows.get(row, row)) for row in self.rows],
            "columns": [text_of(meaning.columns.get(column, column)) for column in self.columns],
            "origin": (self.rows.start, self.columns.start),
            "pixels": not self.has_text,
            "walls": walls.decode(),
            "tape": tape.data(),
            **more,
        }


class SquareVariable(NamedTuple):
    """A variable whose value is a square."""

    declaration: Declaration
    free: set[Square]

    def at(self, codes: Sequence[int]) -> Square:
        square: Square = self.declaration.value(codes)
        return square


def walkers(problem: Problem) -> list[SquareVariable]:
    found = []
    for declaration in problem.declarations:
        if declaration.keys is None and len(declaration.cells) == 1:
            domain = declaration.cells[0].domain
            if domain.size <= _MOST_SQUARES and is_square(declaration.decode(domain.lo)):
                found.append(SquareVariable(declaration, set(map(declaration.decode, domain))))
    return [walker for walker in found if all(map(is_square, walker.free))]
