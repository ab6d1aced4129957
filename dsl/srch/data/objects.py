"""A program's values, with those of NumPy, pandas, enums and dataclasses turned into built-in ones."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any

from srch.data.cells import LARGEST_EXACT_FLOAT
from srch.data.origins import Entries
from srch.errors import UsageError

_LEAVES = frozenset({int, bool, str, Decimal, range, date, datetime, time, timedelta})
_MISSING = ("NAType", "NaTType")  # the types of pandas' missing values


def built_in(value: object) -> Any:
    """A missing value, such as NaN, becomes None."""
    try:
        return _converted(value)
    except RecursionError:
        raise UsageError("A value is nested too deeply, or holds itself.", "Give plain data.") from None


def _converted(value: Any) -> Any:
    """Libraries' values are known by their methods, so that none of those libraries is imported."""
    kind = type(value)
    if kind in _LEAVES:
        return value
    if kind is float:
        return value if value == value else None
    if kind.__name__ in _MISSING:
        return None
    if kind in (list, tuple):
        return kind(map(_converted, value))
    if kind in (set, frozenset):
        return frozenset(map(_converted, value))
    if isinstance(value, Enum):
        return _converted(value.value) if isinstance(value, int | str) else value.name
    if isinstance(value, Mapping):
        converted = copy(value) if isinstance(value, Entries) else {}  # which keeps its place in a file
        converted.update((_converted(key), _converted(item)) for key, item in value.items())
        return converted
    if isinstance(value, Iterator):  # it can be read only once
        return list(map(_converted, value))
    if kind.__module__.startswith("srch.") or isinstance(value, type):
        return value
    if is_dataclass(value):
        return {field.name: _converted(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "to_dict") and hasattr(value, "index"):
        return _converted(_of_pandas(value))
    if hasattr(value, "to_pydatetime") and issubclass(kind, datetime):
        return value.to_pydatetime(warn=False)
    if hasattr(value, "to_pytimedelta") and issubclass(kind, timedelta):
        return value.to_pytimedelta()
    if hasattr(value, "tolist"):
        code = getattr(getattr(value, "dtype", None), "char", "")
        if code in ("e", "f"):  # by way of its digits, 0.1 stays 0.1 as it widens
            value = value.astype(str).astype(float)
        elif code in ("M", "m"):  # in nanoseconds, dates and durations would come out as integers
            value = value.astype(f"{code}8[us]")
        listed = value.tolist()
        return listed if type(listed) is kind else _converted(listed)
    return tuple(map(_converted, value)) if isinstance(value, tuple) else value


def _of_pandas(table: Any) -> object:
    """A frame is a list of records. A series is a list, or a dict if it has labels."""
    has_labels = any(table.index.names) or table.index.dtype.kind != "i"
    if not hasattr(table, "columns"):
        return dict(zip(table.index, _column(table), strict=True)) if has_labels else _column(table)
    if has_labels:
        table = table.reset_index(
            drop=all(name in table.columns for name in table.index.names), allow_duplicates=True
        )
    names = list(table.columns)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"A DataFrame names two columns {repeated[0]!r}.", "Rename one.")
    columns = [_column(table[name]) for name in names]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _column(series: Any) -> list[Any]:
    """One gap turns a column of integers into floats, so they are turned back."""
    cells = list(map(_converted, series.array))
    filled = [cell for cell in cells if cell is not None]
    if len(filled) < len(cells) and all(map(_is_whole_float, filled)):
        return [None if cell is None else int(cell) for cell in cells]
    return cells


def _is_whole_float(cell: object) -> bool:
    return isinstance(cell, float) and cell.is_integer() and abs(cell) < LARGEST_EXACT_FLOAT
