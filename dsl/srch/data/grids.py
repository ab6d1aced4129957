"""A table's cells before anything is made of them, whatever carried them, and where each one came from."""

import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress, groupby, islice
from typing import Any, NamedTuple

from srch.data.cells import Cell, cleaned, quoted, squashed, text_of
from srch.data.documents import is_document, landmarks, parse_document
from srch.data.files import FileText
from srch.data.guards import unguarded
from srch.data.origins import Entries
from srch.errors import ModelError, Source, Span

TOP_ROWS = 200  # the header, and the delimiter, are looked for in so many

_DELIMITERS = ",;\t"
_TOTAL = re.compile(r"(?:(?:grand|sub)[- ]?)?(?:totals?|sum|summe|gesamt|totale|totaal)\W*", re.IGNORECASE)
_LONGEST_SAMPLE = 100_000


class TableRequest(NamedTuple):
    """Who wants a table."""

    span: Span  # in the model, where errors point
    check: Callable[[], None]  # of the budget
    on_unrounded: Callable[[str], None]  # takes a sentence about a number with very many decimals
    parameter: str = ""
    names: Collection[str] = ()  # of the columns that the declaration mentions


@dataclass(frozen=True)
class Grid:
    request: TableRequest
    name: str  # for messages
    rows: list[Sequence[Cell]]  # those that are not empty
    numbers: Sequence[int]  # of the rows, as an editor or a spreadsheet counts them
    delimiter: str = ","
    is_sheet: bool = False
    records: Sequence[Mapping[Cell, Cell]] | None = None  # if it was made of these; row 0 then has their keys

    def column(self, at: int) -> list[Cell]:
        """The cells below the header, which must be row 0."""
        return [row[at] for row in islice(self.rows, 1, None)]

    def types_in(self, cells: Sequence[Cell]) -> set[type]:
        """Only sheets and records store anything but text."""
        return set(map(type, cells)) if self.is_sheet or self.records is not None else {str}

    def error(self, cause: str, advice: str) -> ModelError:
        return ModelError(cause, advice, self.request.span)

    def row_error(self, at: int, cause: str, advice: str, key: Cell = None) -> ModelError:
        number = self.numbers[at]
        if self.records is None:
            return self.error(f"Row {number} of {self.name} {cause}", advice)
        if not number:
            return self.error(f"{self.name} {cause}", advice)
        record = landmarks(self.records[number - 1], key)
        return self.error(f"Row {number} of {self.name}{record} {cause}", advice)

    def cell_error(self, at: int, column: int, cause: str, advice: str, item: Cell = None) -> ModelError:
        """Row 0 must be the header. `cause` continues a sentence about the value."""
        cell, key = self.rows[at][column], self.rows[0][column]
        place = f"under {quoted(key)}"
        if self.is_sheet:
            place += f" (cell {_letters(column)}{self.numbers[at]})"
        if at + 1 == len(self.rows) and self.total_label():
            advice = f"If this is a row of totals, remove it. Otherwise: {advice}"
        elif at == 1 and self.records is None and self._starts_with_units():
            advice = f"If this is a row of units, remove it. Otherwise: {advice}"
        if cell == "":
            return self.row_error(at, f"has an empty cell {place}, {cause}.", advice, key)
        subject = "which" if item is None or item == cell else f"in which {quoted(item)}"
        return self.row_error(at, f"has {quoted(cell)} {place}, {subject} {cause}.", advice, key)

    def total_label(self) -> str | None:
        """The cell that calls the last row a total, if one does."""
        return next(
            (cell for cell in self.rows[-1] if isinstance(cell, str) and _TOTAL.fullmatch(cell)), None
        )

    def _starts_with_units(self) -> bool:
        first, *second = (re.search("[0-9]", "".join(map(text_of, row))) for row in self.rows[1:3])
        return not first and any(second)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def grid_of(table: object, request: TableRequest) -> Grid:
    """`table` is a text, perhaps a file's, or a list of records."""
    if not isinstance(table, str):
        return _of_records(table, f"`{request.parameter}`" if request.parameter else "the table", request)
    if not isinstance(table, FileText):
        name = f"the table `{request.parameter}`" if request.parameter else "the table"
        return _of_text(table.removeprefix("\n"), name, request)
    if table.sheet:
        numbers = [number for number, row in enumerate(table.sheet.rows, 1) if row.count("") < len(row)]
        rows: list[Sequence[Cell]] = [table.sheet.rows[number - 1] for number in numbers]
        return Grid(
            request, f"`{table.sheet.file}`, sheet `{table.sheet.name}`,", rows, numbers, is_sheet=True
        )
    if is_document(table.path):
        found = parse_document(Source(table.path, str(table)))
        if isinstance(found, dict):
            lists = [value for value in found.values() if isinstance(value, list)]
            found = found.get(request.parameter, lists[0] if len(lists) == 1 else found)
        return _of_records(found, f"`{table.path}`", request)
    return _of_text(table, f"`{table.path}`", request)


def _of_records(records: object, name: str, request: TableRequest) -> Grid:
    advice = 'Give a text of CSV, a file, or a list of rows such as [{"name": "Ann", "hours": 8}].'
    if not isinstance(records, list | tuple):
        raise ModelError(f"There is no list of rows in {name}.", advice, request.span)
    if records and isinstance(first := records[0], Entries) and name != f"`{first.file}`":
        name = f"{name} in `{first.file}`"
    header: list[str] = []
    places: dict[str, list[int]] = {}  # by squashed name; only one record's own keys can share one
    layouts: dict[tuple[Cell, ...], list[int]] = {}
    rows: list[list[Cell]] = []
    numbers = [0]
    grid = Grid(request, name, [header], numbers, records=records)
    tidied = cache(lambda text: cleaned(text).strip())
    for number, record in enumerate(records, 1):
        if not number % 4096:
            request.check()
        if not isinstance(record, (dict, Mapping)):  # the first test is far quicker
            raise grid.error(f"Row {number} of {name} is {quoted(record)}, which names no columns.", advice)
        if (keys := tuple(record)) not in layouts:
            layouts[keys] = _placed([cleaned(str(key)).strip() for key in keys], header, places)
        row: list[Cell] = [""] * len(header)
        for at, cell in zip(layouts[keys], record.values(), strict=True):
            row[at] = tidied(cell) if isinstance(cell, str) else "" if cell is None else cell
        if row.count("") < len(row):
            rows.append(row)
            numbers.append(number)
    grid.rows.extend(
        row if len(row) == len(header) else row + [""] * (len(header) - len(row)) for row in rows
    )
    return grid


def _placed(keys: list[str], header: list[str], places: dict[str, list[int]]) -> list[int]:
    """The column of each of a record's keys, which may be spelt otherwise than in the records before it."""
    found: list[int] = []
    for key in keys:
        alike = places.setdefault(squashed(key), [])
        free = [at for at in alike if header[at] == key or header[at] not in keys]
        if not (free := [at for at in free if at not in found]):
            free = [len(header)]
            alike.append(len(header))
            header.append(key)
        found.append(free[0])
    return found


def _of_text(text: str, name: str, request: TableRequest) -> Grid:
    import csv

    text = cleaned(text).removeprefix("\ufeff")
    grid = Grid(request, name, [], [], _delimiter(text, request.names))

    def new_reader() -> Any:
        # The blank line that is added comes out as an empty row, unless an open quote swallows it.
        lines = io.StringIO(text + "\n\n", newline=None)
        return csv.reader(lines, delimiter=grid.delimiter, skipinitialspace=True)

    def first_lines() -> list[int]:
        """Where each row starts, up to any that cannot be read. A quoted cell may take several lines."""
        again, starts = new_reader(), [1]
        with suppress(csv.Error):
            starts += (again.line_num + 1 for _ in again)
        return starts

    try:
        rows = _tidied(reader := new_reader(), "'" in text, request.check)
    except csv.Error as error:
        cause = f"Row {first_lines()[-1]} of {name} cannot be read: {error}."
        raise grid.error(cause, "Check its quotes.") from None
    numbers: Sequence[int] = range(1, len(rows) + 1) if reader.line_num == len(rows) else first_lines()[:-1]
    if rows[-1]:
        advice = 'Close it; inside quotes, " is written "".'
        raise grid.error(f"Row {numbers[-1]} of {name} opens a quote that is never closed.", advice)
    while rows and not any(rows[-1]):
        rows.pop()
    if not all(filled := list(map(any, rows))):
        rows, numbers = list(compress(rows, filled)), list(compress(numbers, filled))
    return replace(grid, rows=rows, numbers=numbers[: len(rows)])


def _tidied(records: Iterator[list[str]], has_guards: bool, check: Callable[[], None]) -> list[Sequence[str]]:
    """The records without the spaces around their cells. Runs of one width take no Python for each."""
    # Equal cells become one object, which saves memory and makes every later comparison of them quick.
    tidied = cache((lambda cell: unguarded(cell.strip())) if has_guards else str.strip)
    rows: list[Sequence[str]] = []
    for first in records:
        check()
        for width, run in groupby(chain([first], islice(records, 4096)), len):
            if width:
                rows += zip(*[map(tidied, chain.from_iterable(run))] * width, strict=True)
            else:
                rows += map(tuple, run)
    return rows


def _delimiter(text: str, names: Collection[str]) -> str:
    """The one that brings out the most of the names in one line, or else the one that the lines suggest."""
    lines = [line.lstrip() for line in text[:_LONGEST_SAMPLE].split("\n", TOP_ROWS)[:TOP_ROWS]]
    sample = "\n".join(lines[:60])[:20_000]
    if ";" not in sample and "\t" not in sample:
        return ","
    wanted = set(map(squashed, names))

    def named(delimiter: str) -> int:
        rows = (line.replace('"', "").split(delimiter) for line in lines if delimiter in line)
        return max((len(wanted.intersection(map(squashed, row))) for row in rows), default=0)

    if wanted and named(best := max(_DELIMITERS, key=named)):
        return best
    if len(wanted) == 1 and wanted.intersection(map(squashed, lines)):
        return ","  # it has one column, whose cells may hold semicolons
    # The standard library's sniffer is misled by titles and by decimal commas.
    from clevercsv import Sniffer

    dialect = Sniffer().detect(sample.replace("\0", ""), delimiters=list(_DELIMITERS))  # it refuses NUL
    return (dialect and dialect.delimiter) or ","
