"""A spreadsheet's sheet: its cells, and the same as CSV text.

A child process reads it: the library may take gigabytes for one stray cell, and panics on some values.
"""

import csv
import io
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from srch.data.cells import LARGEST_EXACT_FLOAT, Cell, Flaw, cleaned, text_of
from srch.data.guards import unguarded
from srch.data.numerals import FLOAT_DIGITS, lost_digits
from srch.data.origins import Sheet
from srch.errors import UsageError, did_you_mean
from srch.system.budget import Budget, current_budget
from srch.system.channel import Channel
from srch.system.child import borrowed
from srch.system.worker import WorkerLost

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

T = TypeVar("T")

MOST_CELLS = 10_000_000  # from A1 to the last one in use, empty ones included


def read_sheet(name: str, data: bytes, sheet: str | None) -> tuple[str, Sheet]:
    """The sheet named, or the only visible one that is not empty."""
    return _in_child(_read, name, data, sheet)


def sheet_names(name: str, data: bytes) -> list[str]:
    return _in_child(_names, name, data)


def _in_child(function: Callable[..., T], name: str, *arguments: object) -> T:
    try:
        with borrowed(f"{__name__}:serve", current_budget.get() or Budget()) as child:
            child.send((function, name, *arguments))
            reply: T | UsageError = child.receive()
    except WorkerLost:
        advice = "Look for a stray cell far from the table, or an impossible date; or save it as CSV."
        raise UsageError(f"Cannot read the workbook `{name}`.", advice) from None
    if isinstance(reply, UsageError):
        raise reply
    return reply


def serve(channel: Channel) -> None:
    from xml.etree.ElementTree import ParseError
    from zipfile import BadZipFile

    from python_calamine import CalamineError

    while True:
        function, name, *arguments = channel.receive()
        try:
            channel.send(function(name, *arguments))
        except UsageError as error:
            channel.send(error)
        except (CalamineError, BadZipFile, ParseError, ValueError) as error:
            channel.send(
                UsageError(f"Cannot read the workbook `{name}`: {error}.", "Save it again, or as CSV.")
            )


def _opened(name: str, data: bytes) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    if not data:
        raise UsageError(f"`{name}` is empty.", "Save it again.")
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _names(name: str, data: bytes) -> list[str]:
    return _opened(name, data).sheet_names


def _read(name: str, data: bytes, sheet: str | None) -> tuple[str, Sheet]:
    from python_calamine import CalamineError

    from srch.data.xlsx import corrections

    book = _opened(name, data)
    sheet = _chosen(name, book, sheet)
    cells = book.get_sheet_by_name(sheet, load_merged_cells=not name.lower().endswith(".ods"))
    corrected = list(corrections(data, sheet))
    ends = [cells.end or (-1, -1), *((row, column) for row, column, _ in corrected)]
    height, width = (max(places) + 1 for places in zip(*ends, strict=True))
    if height * width > MOST_CELLS:
        cause = f"`{name}` reaches row {height:,} and column {width:,}: more than {MOST_CELLS:,} cells."
        raise UsageError(cause, "Delete any stray cell far from the table.")
    rows = _rows(cells, height, width)
    for row, column, cell in corrected:
        rows[row][column] = cell
    try:
        merges = cells.merged_cell_ranges
    except CalamineError:  # the format has none that the library reads
        merges = []
    for (top, column), (bottom, _) in merges:
        # A cell that is merged downwards belongs to each row of data that it stands beside.
        for below in rows[top + 1 : bottom + 1] if column < width else ():
            if below.count("") < width:
                below[column] = rows[top][column]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(text_of, row) for row in rows)
    tidy = cache(lambda cell: unguarded(cleaned(cell).strip()))  # equal cells become one object, sent once
    tidied = [[tidy(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return text.getvalue(), Sheet(name, sheet, tidied)


def _chosen(name: str, book: "CalamineWorkbook", sheet: str | None) -> str:
    from python_calamine import SheetVisibleEnum

    if not book.sheet_names:
        raise UsageError(f"`{name}` has no sheets.", "Save it again, or as CSV.")
    if sheet is None:
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        heights = {each: book.get_sheet_by_name(each, load_merged_cells=False).height for each in visible}
        filled = [each for each in visible if heights[each]] or visible[:1]
        if len(filled) != 1:
            cause = f"`{name}` has the sheets {', '.join(filled or book.sheet_names)}."
            longest = max(filled, key=heights.__getitem__, default=book.sheet_names[0])
            raise UsageError(cause, f"Name one, as in `{name}#{longest}`.")
        return filled[0]
    if sheet not in book.sheet_names:
        advice = did_you_mean(sheet, book.sheet_names) or f"It has {', '.join(book.sheet_names)}."
        raise UsageError(f"`{name}` has no sheet `{sheet}`.", advice)
    return sheet


def _rows(cells: "CalamineSheet", height: int, width: int) -> list[list[Cell]]:
    from python_calamine import CellError

    def cell_of(value: Cell) -> Cell:
        if isinstance(value, CellError):
            return Flaw(value.value, "is an error and no value", "Mend the formula, or type a value.")
        if isinstance(value, float):
            return _number(value)
        return str(value).upper() if isinstance(value, bool) else value

    rows = [list(map(cell_of, row)) for row in cells.to_python(skip_empty_area=False, preserve_errors=True)]
    rows += [[] for _ in range(height - len(rows))]
    return [row + [""] * (width - len(row)) for row in rows]


def _number(stored: float) -> Cell:
    """An integer in full, and a fraction as a spreadsheet shows it, without the noise of binary."""
    if not abs(stored) < LARGEST_EXACT_FLOAT:
        unfit = lost_digits()
        return Flaw(repr(stored), unfit.cause, unfit.advice)
    return int(stored) if stored.is_integer() else Decimal(f"{stored:.{FLOAT_DIGITS}g}")
