"""The `csv` function: a table's text, as people and spreadsheets save it, to rows."""

import io
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from srch.errors import ModelError, did_you_mean
from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions import numerals
from srch.ground.functions.text import require_text, squashed
from srch.ground.sequences import constants, make_dict
from srch.ground.symbolic import brief
from srch.problem.values import Value

_SAMPLE_LINES = 60
_MOST_TITLE_ROWS = 20


class _Table(NamedTuple):
    site: Site
    name: str  # for messages
    delimiter: str
    rows: list[list[str]]  # those that are not empty
    numbers: list[int]  # of the rows, as an editor or a spreadsheet counts them

    def error(self, at: int, cause: str, advice: str) -> ModelError:
        return self.site.error(f"Row {self.numbers[at]} of {self.name} {cause}", advice)

    def below(self, at: int) -> "_Table":
        return self._replace(rows=self.rows[at:], numbers=self.numbers[at:])


def read_csv(site: Site, table: Value, key: Value = None, *, text: Value = None) -> Value:
    as_text = [] if text is None else [text] if isinstance(text, str) else constants(site, text, "`text`")
    named = [require_text(site, name) for name in [*as_text, *([] if key is None else [key])]]
    wanted = [*named, *site.context.fields()]
    found = _split(site, require_text(site, table))
    found = found.below(_header_row(found.rows, {squashed(name) for name in wanted}))
    columns = _columns(found, wanted)
    for name in named:
        if name not in columns:
            advice = did_you_mean(name, columns) or f"Its columns are {', '.join(columns)}."
            raise site.error(f"There is no column {brief(name)} in {found.name}.", advice)

    # A flaw in a column that the model never reads does no harm.
    read = {name for name in columns if name in site.context.fields()} or columns.keys()
    typed = _typed(found.below(1), {name: columns[name] for name in columns if name not in as_text}, read)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*(columns | typed).values(), strict=True)]
    if key is None:
        return rows
    first: dict[Value, int] = {}
    for at, row in enumerate(rows):
        if rows[earlier := first.setdefault(row[key], at)] != row:
            cause = f"repeats the key {brief(row[key])} of row {found.numbers[earlier + 1]}."
            raise found.error(at + 1, cause, "Remove one, or key the table by another column.")
    return make_dict(site, [(row[key], row) for row in rows])


def _split(site: Site, text: str) -> _Table:
    import csv

    file = site.context.origins.get(text)
    table = _Table(site, f"`{file}`" if file else "the table", _delimiter(text), [], [])
    lines = io.StringIO(unicodedata.normalize("NFC", text), newline=None)
    reader = csv.reader(lines, delimiter=table.delimiter, skipinitialspace=True)
    start = 1
    try:
        for fields in reader:
            if any(row := list(map(str.strip, fields))):
                table.rows.append(row)
                table.numbers.append(start)
            start = reader.line_num + 1
            if not start % 4096:
                site.context.budget.check()
    except csv.Error as error:
        raise site.error(
            f"Row {start} of {table.name} cannot be read: {error}.", "Check its quotes."
        ) from None
    if not table.rows:
        raise site.error(f"There are no rows in {table.name}.", "Its first row names the columns.")
    if text.count('"') % 2 and fields and fields[-1].endswith("\n"):
        raise table.error(
            -1, "opens a quote that is never closed.", 'Close it; inside quotes, " is written "".'
        )
    return table


def _delimiter(text: str) -> str:
    sample = "\n".join(line.lstrip() for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])[:20_000]
    if ";" not in sample and "\t" not in sample:
        return ","
    # The standard library's sniffer is misled by titles and by decimal commas.
    from clevercsv import Sniffer

    dialect = Sniffer().detect(sample.replace("\0", ""), delimiters=[",", ";", "\t"])  # it refuses NUL
    return (dialect and dialect.delimiter) or ","


def _header_row(rows: list[list[str]], wanted: set[str]) -> int:
    """The first row that is no title, unless it names no wanted column and a later one plainly does."""
    top = rows[:_MOST_TITLE_ROWS]
    width = Counter(map(len, reversed(rows[: 10 * _MOST_TITLE_ROWS]))).most_common(1)[0][0]
    named = [len(wanted.intersection(map(squashed, row))) for row in top]
    whole = [at for at, row in enumerate(top) if len(row) == width and (width == 1 or any(row[1:]))]
    first = whole[0] if whole else 0
    if named[first] or not any(named):
        return first
    best = named.index(max(named))
    return best if best < first or 2 * named[best] >= sum(map(bool, top[best])) else first


def _columns(table: _Table, wanted: list[str]) -> dict[str, list[str]]:
    """The cells under each name, spelt as the model spells it. Columns with nothing in them are left out."""
    header, *rows = table.rows
    width = max(at for at, name in enumerate(header) if name) + 1
    for at, row in enumerate(rows, 1):
        if len(row) != width and (len(row) < width or any(row[width:])):
            advice = f"Put quotes around a field that holds {brief(table.delimiter)}, and leave none out."
            raise table.error(at, f"has {len(row)} fields, but its header has {width}.", advice)
    spelling = {squashed(name): name for name in wanted if name not in header}
    columns: dict[str, list[str]] = {}
    for at, given in enumerate(header[:width]):
        name, cells = (
            given if given in wanted else spelling.get(squashed(given), given),
            [row[at] for row in rows],
        )
        if name or any(cells):
            if name in columns:
                raise table.error(0, f"names two columns {brief(name)}.", "Rename one.")
            columns[name] = cells
    return columns


def _typed(table: _Table, columns: dict[str, list[str]], read: Collection[str]) -> dict[str, list[Value]]:
    """The columns that hold numbers, as numbers."""
    styles = {name: numerals.styles_of(set(cells)) for name, cells in columns.items()}
    evident = {found[0] for found in styles.values() if len(found) == 1}
    typed = {}
    for name, cells in columns.items():
        try:
            if styles[name]:
                typed[name] = _as_numbers(
                    table, name, cells, [*evident] if len(evident) == 1 else [], styles[name]
                )
            else:
                _refuse_strays(table, name, cells)
        except ModelError:
            if name in read:
                raise
    return typed


def _as_numbers(
    table: _Table, name: str, cells: list[str], evident: list[numerals.Style], styles: list[numerals.Style]
) -> list[Value]:
    """Where `1,250` or `1.250` could be read either way, other columns or the delimiter must settle it."""
    style = styles[0]
    if len(styles) > 1 and (unsure := next(filter(numerals.is_ambiguous, cells), None)):
        customary = numerals.COMMA if table.delimiter == ";" else numerals.POINT
        if not evident and customary.mark not in unsure:
            cause = f"has {brief(unsure)} under {brief(name)}, which could be a decimal or thousands."
            raise table.error(
                cells.index(unsure), cause, "Write it with no separator, or with one more decimal."
            )
        style = evident[0] if evident else customary
    number = {cell: numbers.checked(table.site, style.value(cell)) for cell in set(cells)}
    return list(map(number.__getitem__, cells))


def _refuse_strays(table: _Table, name: str, cells: list[str]) -> None:
    """A column that is mostly numbers is meant to be all numbers."""
    filled = [cell for cell in cells[:1000] if cell]
    counts = {style: sum(map(style.fits, filled)) for style in numerals.STYLES}
    if 2 * sum(any(style.fits(cell) for style in counts) for cell in filled) > len(filled):
        style = max(counts, key=counts.__getitem__)
        at = next(at for at, cell in enumerate(cells) if not style.fits(cell))
        flaw = f"has {brief(cells[at])}" if cells[at] else "has an empty cell"
        advice = (
            f"Write a number like the others, or read the column as text: `csv(..., text = [{brief(name)}])`."
        )
        raise table.error(at, f"{flaw} under {brief(name)}, a column of numbers.", advice)
