"""A table whose columns are declared: `param roads: table(from: text, km: number)`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from operator import itemgetter
from typing import NamedTuple

from srch.data.cells import BadValue, Cell, Flaw, quoted, squashed
from srch.data.grids import Grid, TableRequest, grid_of
from srch.data.headers import from_header, header_by_names, refuse_totals
from srch.data.kinds import ColumnKind, Conventions, Reader, TextKind
from srch.data.numerals import COMMA, POINT, is_unrounded, styles_shown
from srch.data.origins import Entries
from srch.errors import ModelError, did_you_mean
from srch.problem.values import Value

# Of difflib's ratio: `skill` is as near as this to `skills`, but `min_hours` is not to `max_hours`.
_MISSPELLING = 0.87


class DeclaredColumn(NamedTuple):
    name: str
    kind: ColumnKind
    default: Value = None  # None if every row must fill it


class BadCell(Exception):
    """The first cell of a column that cannot be read."""

    def __init__(self, row: int, error: ModelError) -> None:
        super().__init__(row, error)
        self.row, self.error = row, error


def read_table(
    table: object, columns: Sequence[DeclaredColumn], request: TableRequest, from_model: bool = False
) -> dict[str, list[Value]]:
    """The columns of a text, a file or a list of records. `from_model` says that the model wrote it."""
    names = [column.name for column in columns]
    grid = grid_of(table, request._replace(names=names))
    if grid.records is None:
        grid = from_header(grid, _header(grid, names))
    elif len(grid.rows) == 1:
        return {name: [] for name in names}
    places = _places(grid, columns)
    cells = {each.name: _cells(grid, places[each.name], each.kind) for each in columns if each.name in places}
    if len(places) > 1 and all(grid.rows[0][at] in cells[name] for name, at in places.items()):
        _refuse_second_header(grid, list(places.values()))
    numeric = [cells[each.name] for each in columns if each.kind.is_numeric and each.name in cells]
    conventions = conventions_of(grid, numeric)._replace(from_model=from_model)

    values: list[list[Value]] = []
    failures = []
    for column in columns:
        if column.name not in places:
            values.append([column.default] * (len(grid.rows) - 1))
            continue
        try:
            values.append(read_column(grid, places[column.name], cells[column.name], column, conventions))
        except BadCell as failure:
            failures.append(failure)
    if failures:
        raise min(failures, key=lambda failure: failure.row).error
    refuse_totals(grid, values)
    return dict(zip(names, values, strict=True))


def _header(grid: Grid, names: Sequence[str]) -> int:
    at = header_by_names(grid, names)
    if at is not None:
        return at
    advice = f"Start it with the header `{','.join(names)}`."
    if len(grid.rows) == 1 and re.fullmatch(r".*\.\w{3,4}(?:#.*)?", first := str(grid.rows[0][0])):
        advice = f"To read a file, write `-p {grid.request.parameter}=@{first}`, or give a `Path` in Python."
    cause = "No row of {} names the table's columns." if grid.rows else "There are no rows in {}."
    raise grid.error(cause.format(grid.name).replace(",.", "."), advice)


def _places(grid: Grid, columns: Sequence[DeclaredColumn]) -> dict[str, int]:
    """Where each declared column is, unless it is missing and has a default."""
    header, names = grid.rows[0], [column.name for column in columns]
    spare = {squashed(given): given for given in header if given}
    places = {}
    for name in names:
        alike = [at for at, given in enumerate(header) if squashed(given) == squashed(name)]
        if sum(squashed(other) == squashed(name) for other in names) > 1:  # as `x` and `X`
            alike = [at for at in alike if header[at] == name]
        if len(alike) > 1:
            both = " and ".join(quoted(header[at]) for at in alike[:2])
            raise grid.row_error(0, f"names two columns that could be `{name}`: {both}.", "Rename one.")
        if alike:
            places[name] = alike[0]
            spare.pop(squashed(name), None)
    for name, _, default in columns:
        if name in places:
            continue
        if default is None or not places:
            listed = ", ".join(map(quoted, filter(None, header[:20])))
            advice = did_you_mean(name, spare.values()) and _rename(name, spare, 0.6)
            raise grid.row_error(0, f"has no column `{name}`.", advice or f"Its columns are {listed}.")
        # A default must not hide a column whose name is misspelt.
        digits = re.sub(r"\D", "", name)
        suspects = {key: given for key, given in spare.items() if re.sub(r"\D", "", key) == digits}
        if advice := _rename(name, suspects, _MISSPELLING):
            raise grid.row_error(0, f"has no column `{name}`, but one of nearly that name.", advice)
    return places


def _refuse_second_header(grid: Grid, places: Sequence[int]) -> None:
    """Where two files were joined, a table of text would take the second header for a row."""
    header, *rows = map(itemgetter(*places), grid.rows)
    if header in rows:
        raise grid.row_error(1 + rows.index(header), "repeats the header.", "Remove it.")


def _rename(name: str, spare: Mapping[str, str], cutoff: float) -> str:
    near = get_close_matches(squashed(name), spare, n=1, cutoff=cutoff)
    return f"Rename {quoted(spare[near[0]])}: to `{name}` if it is that column." if near else ""


def _cells(grid: Grid, at: int, kind: ColumnKind) -> list[Cell]:
    cells = grid.column(at)
    if kind.is_verbatim and grid.records is not None:
        name = squashed(grid.rows[0][at])
        for row, number in enumerate(grid.numbers[1:]):
            if isinstance(record := grid.records[number - 1], Entries) and record.spellings:
                for key in {key for key, _ in record.spellings if squashed(key) == name} & record.keys():
                    typed = record.as_typed(key)
                    cells[row] = cells[row] if typed == record[key] else typed
    return cells


def conventions_of(grid: Grid, numeric: Iterable[Sequence[Cell]]) -> Conventions:
    """How a table writes numbers, to judge by its delimiter and by these columns of them."""
    shown = {style for cells in numeric for style in styles_shown(_distinct(grid, cells))}
    return Conventions(COMMA if grid.delimiter == ";" else POINT, shown.pop() if len(shown) == 1 else None)


def _distinct(grid: Grid, cells: Sequence[Cell]) -> Sequence[Cell]:
    """Each cell need be read only once, unless some may be equal and yet differ, as 1, 1.0 and true do."""
    others = grid.types_in(cells) - {str}
    return list(dict.fromkeys(cells)) if others <= {int} or others == {bool} else cells


def read_column(
    grid: Grid, at: int, cells: list[Cell], column: DeclaredColumn, conventions: Conventions
) -> list[Value]:
    """The values of the cells below the header's place `at`. Raises BadCell."""
    if isinstance(column.kind, TextKind) and grid.types_in(cells) == {str} and "" not in cells:
        return cells
    distinct = _distinct(grid, cells)
    read = column.kind.reader([cell for cell in distinct if cell != ""], conventions)
    values = []
    try:
        for count, cell in enumerate(distinct):
            if not count % 4096:
                grid.request.check()
            values.append(_value(cell, read, column))
    except BadValue as error:
        row = 1 + (count if distinct is cells else cells.index(cell))
        raise BadCell(row, grid.cell_error(row, at, error.cause, error.advice, error.item)) from None
    long = Decimal in map(type, values) and next(filter(is_unrounded, dict.fromkeys(values)), None)
    if distinct is not cells:
        values = list(map(dict(zip(distinct, values, strict=True)).__getitem__, cells))
    if long:
        note = grid.cell_error(1 + values.index(long), at, "has very many decimals", "")
        grid.request.on_unrounded(note.cause)
    return values


def _value(cell: Cell, read: Reader, column: DeclaredColumn) -> Value:
    if type(cell) is Flaw:
        raise BadValue(cell.cause, cell.advice)
    if cell != "":
        return read(cell)
    if column.default is None:
        raise BadValue(
            "which has no default", f"Fill it, or declare one, as in `{column.name}: ... = VALUE`."
        )
    return column.default
