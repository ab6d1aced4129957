"""What callers pass in: checked for its type, and made plain."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Context, localcontext
from types import UnionType

from srch.data.files import read_parameter
from srch.data.objects import built_in
from srch.errors import UsageError
from srch.system.budget import Budget

Parameters = Mapping[str, object]  # values for a model's `param` lines, by name


def expect(name: str, value: object, kind: type | UnionType, advice: str) -> None:
    if not isinstance(value, kind):
        raise UsageError(f"`{name}` cannot be {value!r:.40}, of type {type(value).__name__}.", advice)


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


def with_files_read(parameters: Mapping[str, object]) -> dict[str, object]:
    """The values as built-in ones. A `Path` among them stands for that file's text."""
    return {
        name: read_parameter(value) if isinstance(value, os.PathLike) else value
        for name, value in plain_values("params", parameters).items()
    }
