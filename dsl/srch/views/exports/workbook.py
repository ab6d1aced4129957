"""A result as an Excel workbook, with a sheet for each table. A user's text never becomes a formula."""

import io
import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from srch.data.guards import guarded, unguarded
from srch.data.numerals import FLOAT_DIGITS
from srch.errors import UsageError
from srch.problem.problem import Problem
from srch.problem.values import Value, as_text
from srch.results.answers import State
from srch.results.explanation import quoted
from srch.results.result import Result
from srch.results.tables import ANSWERS, BROKEN, STEPS, SUMMARY, Table, tables_of
from srch.views.exports.answers import result_rows
from srch.views.terminal import Terminal
from srch.views.text.results import caveats

_DATE = re.compile(
    r"(?:19[1-9]|[2-9][0-9]{2})[0-9]-[0-9]{2}-[0-9]{2}"
)  # Excel's calendar starts badly, in 1900
_TIME = re.compile(r"([0-9]{2}):([0-5][0-9])")
_WIDEST_COLUMN = 60  # characters


def workbook_of(problem: Problem | None, result: Result, numbered: bool) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        writer = _Writer(book)
        for name, table in _sheets(problem, result, numbered).items():
            writer.write(name, table)
    return file.getvalue()


def _sheets(problem: Problem | None, result: Result, numbered: bool) -> dict[str, Table]:
    sheets = {}
    if isinstance(result.answer, State) and not numbered:
        sheets = tables_of(result.answer)
    elif result.answer is not None or result.starts:
        titles, *rows = map(list, result_rows(problem, result, numbered))
        sheets[ANSWERS if numbered or result.starts else STEPS] = Table(titles, rows)
    if broken := result.broken:
        rows = [[line.name or quoted(line.span), line.written_values, cost] for line, cost in broken]
        sheets[BROKEN] = Table(["constraint", "case", "cost"], rows)
    facts = [
        (name, getattr(result, name)) for name in ("status", "cost", "total", "bound", "count", "solver")
    ]
    remarks = caveats(result)
    if result.explanation:
        from srch.views.text.explanations import explanation_lines

        remarks += explanation_lines(result.explanation, Terminal(), said=result.reason)
    rows = [[name, value] for name, value in facts if value is not None] + [[None, each] for each in remarks]
    return sheets | {SUMMARY: Table([], rows, 1)}


class _Writer:
    def __init__(self, book: Workbook) -> None:
        self.book = book
        looks = {"plain": {}, "date": {"num_format": "yyyy-mm-dd"}, "time": {"num_format": "[hh]:mm"}}
        heading = {"bold": True, "bg_color": "#E6ECFD"}
        self.formats = {
            (kind, is_heading): book.add_format(look | (heading if is_heading else {}))
            for kind, look in looks.items()
            for is_heading in (False, True)
        }

    def write(self, name: str, table: Table) -> None:
        sheet = self.book.add_worksheet(name)
        titles, rows, labels = table
        rows = [titles, *rows] if titles else rows
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if cell is not None and self._put(sheet, r, c, cell, c < labels or row is titles):
                    raise UsageError(f"The table `{name}` is too large for a workbook.", "Use `--csv`.")
        for c, column in enumerate(zip(*rows, strict=True)):
            longest = max(len(as_text(cell)) for cell in column)
            sheet.set_column(c, c, min(longest, _WIDEST_COLUMN) + 2)
        sheet.freeze_panes(int(bool(titles)), labels)

    def _put(self, sheet: Worksheet, r: int, c: int, cell: Value, is_heading: bool) -> int:
        """Not 0 if it does not fit."""
        text, plain = as_text(cell), self.formats["plain", is_heading]
        if isinstance(cell, bool):
            return int(sheet.write_boolean(r, c, cell, plain))
        if isinstance(cell, int | Decimal) and len(Decimal(cell).as_tuple().digits) <= FLOAT_DIGITS:
            return int(sheet.write_number(r, c, float(cell), plain))
        if clock := _TIME.fullmatch(text):
            since = timedelta(hours=int(clock[1]), minutes=int(clock[2]))
            return int(sheet.write_number(r, c, since / timedelta(days=1), self.formats["time", is_heading]))
        with suppress(ValueError):
            if _DATE.fullmatch(text):
                return int(
                    sheet.write_datetime(r, c, date.fromisoformat(text), self.formats["date", is_heading])
                )
        # Reading trims a cell, and takes off the apostrophes that guard it in CSV. Such a text needs them.
        return int(
            sheet.write_string(r, c, text if unguarded(text.strip()) == text else guarded(text), plain)
        )
