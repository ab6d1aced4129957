"""A program's values, with those of NumPy, pandas, enums and dataclasses turned into built-in ones."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from typing import Any

from srch.errors import UsageError

_LEAVES = frozenset({int, bool, float, str, Decimal, range})


def built_in(value: object) -> Any:
    try:
        return _converted(value)
    except RecursionError:
        raise UsageError("A value is nested too deeply, or holds itself.", "Give plain data.") from None


def _converted(value: Any) -> Any:
    """Libraries' values are known by their methods, so that none of those libraries is imported."""
    kind = type(value)
    if kind in _LEAVES:
        return value
    if kind in (list, tuple):
        return kind(map(_converted, value))
    if kind in (set, frozenset):
        return frozenset(map(_converted, value))
    if isinstance(value, Enum):
        return _converted(value.value) if isinstance(value, int | str) else value.name
    if isinstance(value, Mapping):
        return {_converted(key): _converted(item) for key, item in value.items()}
    if isinstance(value, Iterator):  # it can be read only once
        return list(map(_converted, value))
    if kind.__module__.startswith("srch.") or isinstance(value, type):
        return value
    if is_dataclass(value):
        return {field.name: _converted(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "to_dict") and hasattr(value, "index"):
        return _converted(_of_pandas(value))
    if hasattr(value, "tolist"):
        is_narrow_float = getattr(getattr(value, "dtype", None), "char", "") in ("e", "f")
        # By way of its digits, 0.1 stays 0.1 as it widens.
        listed = (value.astype(str).astype(float) if is_narrow_float else value).tolist()
        return listed if type(listed) is kind else _converted(listed)
    return tuple(map(_converted, value)) if isinstance(value, tuple) else value


def _of_pandas(table: Any) -> object:
    """A frame is a list of records. A series is a list, or a dict if it has labels."""
    has_labels = any(table.index.names) or table.index.dtype.kind != "i"
    if not hasattr(table, "columns"):
        return dict(zip(table.index, table.array, strict=True)) if has_labels else list(table.array)
    table = table.reset_index() if has_labels else table
    columns = [table[name].array for name in table.columns]
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)]
