"""CSV that a spreadsheet opens as it was meant. A user's text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

from srch.data.guards import guarded
from srch.problem.values import written
from srch.views.terminal import printable


def csv_line(values: Iterable[object]) -> str:
    """One row. It spans several lines if a cell does."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue().removesuffix("\n")


def _cell(value: object) -> str:
    text = "" if value is None else written(value) if isinstance(value, Decimal) else str(value)
    # A cell can hold line breaks and tabs; any other control character is written as an escape.
    return guarded(re.sub(r"[^\n\t]+", lambda run: printable(run[0]), text))


def for_excel(lines: Iterable[str]) -> list[str]:
    """The lines of a CSV file. Without a byte-order mark, Excel misreads anything but ASCII."""
    first, *rest = lines
    return [first if first.isascii() and all(map(str.isascii, rest)) else "\ufeff" + first, *rest]
