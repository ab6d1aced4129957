"""The plans or assignments in a table that `srch run --csv` wrote, and a spreadsheet may have saved again."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import dropwhile
from typing import NamedTuple

from srch.data import times
from srch.data.cells import BadValue
from srch.data.guards import unguarded
from srch.errors import Source, UsageError
from srch.problem.declarations import Named
from srch.problem.expr import Var
from srch.problem.values import Value
from srch.results.tables import index_columns
from srch.stepping.cells import Cells, VariableFinder
from srch.stepping.notation import Matcher, read_value, unescaped
from srch.stepping.space import StateSpace
from srch.stepping.transcript import WrittenAnswer, line_span, no_answer

_PLAN = {"step", "operator", "arguments"}
_SOLUTION = {"variable", "index", "value"}
_STARTS = {"start", "initial", "status"}
_MOST_TITLE_LINES = 10
_EITHER_ORDER = (times.DateOrder(True, ""), times.DateOrder(False, ""))
_COMMENT = re.compile(r"\s*(?:#|//|%|--|; )")  # as a plan in text has them
_CONTROL = re.compile(r"\\(?:r|x[0-9a-f]{2}|u[0-9a-f]{4})")  # how a control character is written


class _SheetRow(NamedTuple):
    line: int
    cells: dict[str, str]  # by column

    def under(self, column: str) -> str:
        return self.cells.get(column, "")


def delimiter_of(text: str) -> str | None:
    """The cells' separator, if a header that `--csv` writes is among the first lines of the text."""
    for line in text.lstrip().split("\n", _MOST_TITLE_LINES)[:_MOST_TITLE_LINES]:
        for delimiter in ",;\t":
            if _is_header(line.split(delimiter)) and not _COMMENT.match(line):
                return delimiter
    return None


def _is_header(cells: list[str]) -> bool:
    """A user may have deleted a column that was empty."""
    titles = {cell.strip().strip('"').lower() for cell in cells}
    return len(titles & _PLAN) > 1 or len(titles & _SOLUTION) > 1 or titles >= _STARTS


def plans_in_sheet(source: Source, delimiter: str, space: StateSpace) -> list[WrittenAnswer]:
    rows = _rows(source, delimiter)
    return _answers(source, rows, "operator", space.variables, partial(_SheetReader.take_step, space=space))


def assignments_in_sheet(source: Source, delimiter: str, variables: VariableFinder) -> list[WrittenAnswer]:
    rows = _rows(source, delimiter)
    if not rows and not variables.owners:
        return [WrittenAnswer(Cells(variables))]
    return _answers(source, rows, "variable", variables, _SheetReader.take_value)


def _answers(
    source: Source,
    rows: list[_SheetRow],
    key_column: str,
    variables: VariableFinder,
    take: Callable[["_SheetReader", _SheetRow], None],
) -> list[WrittenAnswer]:
    if not any(key_column in row.cells for row in rows):
        raise no_answer(source)
    reader = _SheetReader(variables, times.order_of(cell for row in rows for cell in row.cells.values()))
    for row in rows:
        try:
            with variables.one_value:
                take(reader, row)
        except UsageError as error:
            raise UsageError(error.cause, error.advice, line_span(source, row.line)) from None
    return list(reader.answers.values())


def _rows(source: Source, delimiter: str) -> list[_SheetRow]:
    records = list(dropwhile(lambda record: not _is_header(record[1]), _records(source, delimiter)))
    _, header = records.pop(0) if records else (0, [])
    titles = [title.lower() for title in header]
    for line, cells in records:
        if any(cells[len(titles) :]):
            cause = f"This row has {len(cells)} cells, but the header has {len(titles)}."
            raise UsageError(
                cause, f"Put quotes around a cell that holds `{delimiter}`.", line_span(source, line)
            )
    return [_SheetRow(line, dict(zip(titles, cells, strict=False))) for line, cells in records]


def _records(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line where it starts."""
    reader = csv.reader(io.StringIO(source.text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    # One cell may hold a whole initial state.
    usual = csv.field_size_limit(max(csv.field_size_limit(), len(source.text)))
    try:
        for fields in reader:
            if any(cells := [unguarded(field.strip()) for field in fields]) and cells[0] != "```":
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"This row cannot be read: {error}."
        raise UsageError(cause, "Check its quotes.", line_span(source, line)) from None
    finally:
        csv.field_size_limit(usual)


class _SheetReader:
    def __init__(self, variables: VariableFinder, order: times.DateOrder | None) -> None:
        self.variables = variables
        self.answers: dict[str, WrittenAnswer] = {}  # by the `answer` column
        self._orders = (order,) if order else _EITHER_ORDER
        self._last_steps: dict[str, int] = {}
        self._starts: dict[str, str] = {}
        self._columns = index_columns(variables.problem)
        self._parts: dict[tuple[str, int], Matcher[Value]] = {}

    def _answer(self, row: _SheetRow) -> WrittenAnswer:
        if row.under("answer") not in self.answers:
            self.answers[row.under("answer")] = WrittenAnswer(Cells(self.variables))
        return self.answers[row.under("answer")]

    def take_step(self, row: _SheetRow, space: StateSpace) -> None:
        answer, which = self._answer(row), row.under("answer")
        if (initial := row.under("initial")) and initial != self._starts.get(which):
            self._starts[which] = initial
            answer.cells.read(initial)
        if re.fullmatch("[0-9]{1,18}", row.under("step")):
            number, last = int(row.under("step")), self._last_steps.get(which, 0)
            if number < last:
                advice = "Sort the rows by `step`, or number them in their new order."
                raise UsageError(f"Step {number} comes after step {last}.", advice)
            self._last_steps[which] = number
        if name := row.under("operator"):
            arguments = self._meant(row.under("arguments"), lambda text: space.takes_text(name, text))
            answer.steps.append(space.label(name, arguments))
            answer.lines.append(row.line)
        elif row.under("arguments"):
            raise UsageError("This row has arguments, but no operator.", "Name one, or delete the row.")

    def take_value(self, row: _SheetRow) -> None:
        variables, index, text = self.variables, row.under("index"), row.under("value")
        declaration = variables.named(row.under("variable"))
        columns = [title.lower() for title in self._columns.get(declaration.name, ())]
        if declaration.keys is None and not index:
            cell = declaration.entries[0]
        elif "index" not in row.cells and len(columns) > 1:
            if blank := [
                title for title in self._columns[declaration.name] if title.lower() not in row.cells
            ]:
                raise UsageError(f"This row has no `{blank[0]}`.", "Keep a column for each index.")
            cell = variables.cell(
                declaration,
                tuple(self._part(declaration, at, row.under(title)) for at, title in enumerate(columns)),
            )
        else:
            index = row.cells.get(columns[0], index) if columns else index
            index = self._meant(index, lambda text: bool(variables.cells_at(declaration, text)))
            cell = variables.cell(declaration, index)
        cells = self._answer(row).cells
        if isinstance(cell, Var) and isinstance(variables.owners[cell].decode(cell.lo), str):
            cells.set(cell, self._meant(text, lambda text: variables.code(cell, text) is not None))
        elif text:
            cells.set(cell, read_value(text))

    def _part(self, array: Named, at: int, text: str) -> Value:
        """One index of an array that has several."""
        if (array.name, at) not in self._parts:
            parts = dict.fromkeys(key[at] for key in array.keys or ())
            self._parts[array.name, at] = Matcher((part, part) for part in parts)
        find = self._parts[array.name, at].find
        text = self._meant(text, lambda text: bool(find(text)))
        found = find(text)
        with suppress(UsageError):
            found = found or find(read_value(text))
        return found[0] if len(found) == 1 else text

    def _meant(self, text: str, is_known: Callable[[str], bool]) -> str:
        """The model's own text for a cell. A spreadsheet saves `2027-03-01` as `3/1/2027` or `01.03.2027`."""
        readings = {_CONTROL.sub(lambda escape: unescaped(escape[0]), text)}
        for order in self._orders if text[:1].isdigit() and len(text) >= len("3/1/2027") else ():
            with suppress(BadValue):
                readings.add(times.date_text(times.day_of(text, order)))
        if readings == {text} or is_known(text):
            return text
        known = sorted(filter(is_known, readings))
        if len(known) > 1:
            raise UsageError(f"`{text}` could be {' or '.join(known)}.", "Save dates with the year first.")
        return known[0] if known else text
