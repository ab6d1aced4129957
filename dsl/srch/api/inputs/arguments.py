"""What callers pass in: checked for its type, and made plain."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from decimal import Context, Decimal, localcontext
from enum import Enum
from types import UnionType
from typing import Any

from srch.budget import Budget
from srch.errors import UsageError

Parameters = Mapping[str, object]  # values for a model's `param` lines, by name

_LEAVES = frozenset({int, bool, float, str, Decimal, range})


def expect(name: str, value: object, kind: type | UnionType, advice: str) -> None:
    if not isinstance(value, kind):
        raise UsageError(f"`{name}` cannot be {value!r:.40}, of type {type(value).__name__}.", advice)


def expect_path(path: object) -> None:
    expect("path", path, str | os.PathLike, "Give a file's name, as a string or a Path.")


def expect_function(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise UsageError(f"`{name}` cannot be {value!r:.40}.", "Give a function of one argument.")


def budget_of(budget: Budget | None, seconds: float | None = None, megabytes: float | None = None) -> Budget:
    """The budget that a call was given, or one made of its limits."""
    if budget is None:
        return Budget(seconds, megabytes)
    expect("budget", budget, Budget, "Give a `srch.Budget`, or use `time_limit` and `memory_limit`.")
    if seconds is not None or megabytes is not None:
        raise UsageError("A budget has its own limits.", "Give either `budget` or the limits.")
    return budget


@contextmanager
def own_arithmetic() -> Iterator[None]:
    """The caller's decimal context neither affects the work nor is changed by it."""
    with localcontext(Context(prec=28)):
        yield


def plain_values(name: str, values: object) -> dict[str, object]:
    """Values by name, with those of NumPy, pandas, enums and dataclasses turned into built-in ones."""
    if not isinstance(values, Mapping) and hasattr(values, "to_dict"):
        values = values.to_dict()
    expect(name, values, Mapping, 'Give a dict of values by name, as in {"n": 8}.')
    assert isinstance(values, Mapping)
    for key in values:
        expect(f"a name in {name}", key, str, "Give names as strings.")
    return {key: built_in(value) for key, value in values.items()}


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
