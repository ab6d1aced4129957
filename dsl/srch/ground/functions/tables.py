"""The `csv` function: a table's text to rows."""

import io
import re
from decimal import Decimal

from srch.errors import did_you_mean
from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions.text import require_text
from srch.ground.sequences import make_dict
from srch.ground.symbolic import brief
from srch.problem.values import Value

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,100}(?:\.[0-9]*)?|\.[0-9]+)")


def read_csv(site: Site, text: Value, key: Value = None) -> Value:
    header, *records = _records(site, require_text(site, text))
    if len(set(header)) < len(header):
        twice = next(name for name in header if header.count(name) > 1)
        raise site.error(f"The table has two columns named {brief(twice)}.", "Rename one.")
    columns = [_typed(site, [record[at] for record in records]) for at in range(len(header))]
    rows = [dict(zip(header, row, strict=True)) for row in zip(*columns, strict=True)]
    if key is None:
        return rows
    if require_text(site, key) not in header:
        advice = did_you_mean(key, header) or f"Its columns are {', '.join(header)}."
        raise site.error(f"The table has no column {brief(key)}.", advice)
    return make_dict(site, [(row[key], row) for row in rows])


def _records(site: Site, text: str) -> list[list[str]]:
    import csv

    reader = csv.reader(io.StringIO(text, newline=None), skipinitialspace=True)
    records: list[list[str]] = []
    try:
        for fields in reader:
            record = list(map(str.strip, fields))
            if not any(record):
                continue
            if records and len(record) != len(records[0]):
                cause = f"Row {reader.line_num} of the table has {len(record)} fields, not {len(records[0])}."
                raise site.error(cause, "Put quotes around a field that holds a comma.")
            records.append(record)
    except csv.Error as error:
        raise site.error(f"Row {reader.line_num} of the table cannot be read: {error}.") from None
    if not records:
        raise site.error("The table is empty.", "Its first row names the columns.")
    return records


def _typed(site: Site, column: list[str]) -> list[Value]:
    distinct = set(column)
    if not all(map(_NUMBER.fullmatch, distinct)):
        return column
    number = {text: numbers.checked(site, Decimal(text) if "." in text else int(text)) for text in distinct}
    return list(map(number.__getitem__, column))
