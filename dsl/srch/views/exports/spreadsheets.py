"""CSV that a spreadsheet opens as it was meant. A user's text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

from srch.problem.values import written
from srch.views.terminal import printable

# Some spreadsheets split cells at semicolons, so a formula may start after one too.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@])')
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def csv_line(values: Iterable[object]) -> str:
    def cell(value: object) -> str:
        text = (
            "" if value is None else written(value) if isinstance(value, Decimal) else printable(str(value))
        )
        return text if _NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)

    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(cell, values))
    return line.getvalue()


def for_excel(lines: Iterable[str]) -> list[str]:
    """The lines of a CSV file. Without a byte-order mark, Excel misreads anything but ASCII."""
    first, *rest = lines
    return [first if first.isascii() and all(map(str.isascii, rest)) else "\ufeff" + first, *rest]
