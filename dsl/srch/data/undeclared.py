"""A table whose columns are not declared, as `csv(t)` reads it: each holds numbers or text, by its cells."""

import re
from collections.abc import Collection, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import product

from srch.data.cells import Cell, Flaw, quoted, squashed, text_of
from srch.data.grids import Grid, TableRequest, grid_of
from srch.data.headers import from_header, header_by_names, header_by_shape, refuse_totals
from srch.data.kinds import NAMED, Conventions
from srch.data.numerals import styles_of
from srch.data.rows import CsvRow, Header, make_row
from srch.data.tables import BadCell, DeclaredColumn, conventions_of, read_column
from srch.errors import ModelError, did_you_mean
from srch.problem.values import Value

_CODE = re.compile(r"0[0-9]+(?:[.,][0-9]+)?")  # as in `01230`
_NAME = re.compile(r".*[eE][0-9]+")  # as the part `12E3`
_SAMPLE = 1000  # cells, by which a column is judged to be mostly numbers


def read_csv(table: object, key: str | None, as_text: Sequence[str], request: TableRequest) -> Value:
    """A list of rows, or a dict of them by the column `key`.

    A flaw is an error only when the model reads the cell, since most tables have columns that it ignores.
    """
    named = [*as_text, *([] if key is None else [key])]
    whole = grid_of(table, request._replace(names=list(filter(None, named))))
    if not whole.rows:
        advice = "Its first row names the columns."
        raise whole.error(f"There are no rows in {whole.name.rstrip(',')}.", advice)
    grid = from_header(whole, _header(whole, named))
    places = _places(grid, named)
    header = Header(places, partial(_no_such_column, whole, grid))

    def column_named(name: str) -> str:
        if (found := name if name in places else header.name_for(name)) is None:
            raise grid.error(*_no_such_column(whole, grid, name))
        return found

    rows = _rows(grid, places, set(map(column_named, as_text)), header)
    return rows if key is None else _keyed(grid, rows, column_named(key))


def _header(grid: Grid, named: Sequence[str]) -> int:
    if grid.records is not None:
        return 0
    at = header_by_shape(grid)
    if "" in named or set(map(squashed, named)) & {squashed(text_of(cell)) for cell in grid.rows[at]}:
        return at
    found = header_by_names(grid, named)
    return at if found is None else found


def _places(grid: Grid, named: Sequence[str]) -> dict[str, int]:
    """Where each column is. One with no name and nothing in it is left out."""
    header = grid.rows[0]
    spellings = {squashed(name): name for name in named if name not in header}
    places: dict[str, int] = {}
    for at, given in enumerate(header):
        name = given if given in named else spellings.get(squashed(given), given)
        if name or any(row[at] != "" for row in grid.rows):
            if name in places:
                raise grid.row_error(0, f"names two columns {quoted(name)}.", "Rename one.")
            places[name] = at
    return places


def _no_such_column(whole: Grid, grid: Grid, name: str) -> tuple[str, str]:
    header = list(filter(None, grid.rows[0]))
    cause = f"There is no column {quoted(name)} in {grid.name.rstrip(',')}."
    advice = did_you_mean(name, header) or f"Its columns are {', '.join(header[:20])}."
    if len(alike := [given for given in header if squashed(given) == squashed(name)]) > 1:
        advice = f"It could be {quoted(alike[0])} or {quoted(alike[1])}: rename one."
    elif (at := header_by_names(whole, [name])) is not None and whole.records is None:
        advice = (
            f"Row {whole.numbers[at]} has that name, but row {grid.numbers[0]} looks like the header. "
            "Remove any title, and give every row as many fields as the header; or declare a `table`."
        )
    return cause, advice


def _rows(grid: Grid, places: dict[str, int], as_text: Collection[str], header: Header) -> list[CsvRow]:
    cells = {name: grid.column(at) for name, at in places.items()}
    numeric = [name for name in places if name not in as_text and _is_numeric(cells[name])]
    conventions = conventions_of(grid, [cells[name] for name in numeric])
    columns: dict[str, Sequence[Value]] = {}
    bad_columns: dict[Value, ModelError] = {}
    bad_cells: dict[int, dict[Value, ModelError]] = {}
    for name, at in places.items():
        columns[name] = column = cells[name]
        if grid.types_in(column) - {str}:
            columns[name] = [_as_given(cell, name in as_text) for cell in column]
            for row, cell in enumerate(column):
                if isinstance(cell, Flaw):
                    bad_cells.setdefault(row, {})[name] = grid.cell_error(
                        row + 1, at, cell.cause, cell.advice
                    )
        if name in numeric:
            try:
                columns[name] = _numbers(grid, at, column, conventions)
            except BadCell as failure:
                bad_columns[name] = failure.error
    fractions = {places[name]: _fractions(columns[name]) for name in numeric if name not in bad_columns}
    for name in numeric:
        if name not in bad_columns and (error := _two_spellings(grid, places[name], fractions)):
            bad_columns[name], columns[name] = error, list(map(text_of, cells[name]))
    refuse_totals(grid, columns.values())
    return [
        make_row(
            zip(columns, values, strict=True),
            header,
            bad_columns | bad_cells[at] if at in bad_cells else bad_columns,
        )
        for at, values in enumerate(zip(*columns.values(), strict=True))
    ]


def _as_given(cell: Cell, as_text: bool) -> Value:
    """A stored cell outside a column of numbers. A record's booleans and lists stay as they are."""
    is_text = (
        as_text or type(cell) in (int, float, Decimal) or isinstance(cell, Flaw | date | time | timedelta)
    )
    return text_of(cell) if is_text else cell


def _is_number(cell: Cell) -> bool:
    if isinstance(cell, str):
        return bool(styles_of(cell)) and not _NAME.fullmatch(cell)
    return type(cell) in (int, float, Decimal)


def _is_numeric(cells: Sequence[Cell]) -> bool:
    """A column that is mostly numbers is meant to be all numbers. A leading zero shows them to be codes."""
    filled = [cell for cell in cells if cell != "" and not isinstance(cell, Flaw)]
    if 2 * sum(map(_is_number, filled[:_SAMPLE])) <= len(filled[:_SAMPLE]):
        return False
    return not any(map(_CODE.fullmatch, {cell for cell in filled if isinstance(cell, str)}))


def _numbers(grid: Grid, at: int, cells: list[Cell], conventions: Conventions) -> list[Value]:
    name = grid.rows[0][at]
    strays = {cell for cell in set(map(text_of, cells)) if not _is_number(cell)}
    for row, cell in enumerate(cells if strays else (), 1):
        if not isinstance(cell, Flaw) and not _is_number(cell):
            cause = "a column of numbers" if cell == "" else "is not a number like the others"
            raise BadCell(row, grid.cell_error(row, at, cause, f"Write a number, or {_as_text(name)}."))
    sound = ["0" if isinstance(cell, Flaw) else cell for cell in cells] if strays else cells
    values = read_column(grid, at, sound, DeclaredColumn(name, NAMED["number"]), conventions)
    if strays:
        return [
            cell.text if isinstance(cell, Flaw) else value for cell, value in zip(cells, values, strict=True)
        ]
    return values


def _as_text(name: str) -> str:
    return f"read the column as text: `csv(..., text = [{quoted(name)}])`"


def _fractions(values: Sequence[Value]) -> dict[str, int]:
    """The first row of each spelling of a fraction. A Decimal keeps its trailing zeros."""
    found: dict[str, int] = {}
    for row, value in enumerate(values if Decimal in map(type, values) else (), 1):
        if type(value) is Decimal:
            found.setdefault(f"{value:f}", row)
    return found


def _two_spellings(grid: Grid, at: int, fractions: dict[int, dict[str, int]]) -> ModelError | None:
    """`1.1` and `1.10` are one amount, but two names. `fractions` has those of each column, by its place.

    Another column counts if the two share a fraction, as `from` and `to` do, and the zero is no mere padding.
    """
    own = fractions[at]
    is_padded = len({len(text.partition(".")[2]) for text in own}) == 1
    if is_padded or not (zeroed := [text for text in own if text.endswith("0")]):
        return None
    related = [place for place, theirs in fractions.items() if not own.keys().isdisjoint(theirs)]
    for text, place in product(zeroed, related):
        shorter = (text[:end] for end in range(len(text.rstrip("0")), len(text)))
        if row := next(filter(None, map(fractions[place].get, shorter)), None):
            other = f"{quoted(grid.rows[row][place])} in row {grid.numbers[row]}"
            cause = f"is the same number as {other}, but may be another name"
            advice = "Declare a `table` that says whether they are `text` or `number`, or "
            return grid.cell_error(own[text], at, cause, f"{advice}{_as_text(grid.rows[0][at])}.")
    return None


def _keyed(grid: Grid, rows: list[CsvRow], key: str) -> dict[Value, CsvRow]:
    first: dict[Value, int] = {}
    for at, row in enumerate(rows):
        if isinstance(row[key], list | dict):
            raise grid.row_error(at + 1, f"has {quoted(row[key])} as its key.", "Key it by another column.")
        if rows[earlier := first.setdefault(row[key], at)] != row:
            cause = f"repeats the key {quoted(row[key])} of row {grid.numbers[earlier + 1]}."
            raise grid.row_error(at + 1, cause, "Remove one, or key the table by another column.")
    return {name: rows[at] for name, at in first.items()}
