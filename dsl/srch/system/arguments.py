"""What the public functions do first: check their arguments, and set the caller's decimal context aside."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Context, localcontext
from types import UnionType

from srch.errors import UsageError
from srch.system.budget import Budget


def check_type(name: str, value: object, kind: type | UnionType, advice: str) -> None:
    if not isinstance(value, kind):
        raise UsageError(f"`{name}` cannot be {value!r:.40}, of type {type(value).__name__}.", advice)


def check_function(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise UsageError(f"`{name}` cannot be {value!r:.40}.", "Give a function of one argument.")


def budget_of(budget: Budget | None, seconds: float | None = None, megabytes: float | None = None) -> Budget:
    """The budget that a call was given, or one made of its limits."""
    if budget is None:
        return Budget(seconds, megabytes)
    check_type("budget", budget, Budget, "Give a `srch.Budget`, or use `time_limit` and `memory_limit`.")
    if seconds is not None or megabytes is not None:
        raise UsageError("A budget has its own limits.", "Give either `budget` or the limits.")
    return budget


@contextmanager
def default_decimal_context() -> Iterator[None]:
    """The caller's decimal context neither affects the work nor is changed by it."""
    with localcontext(Context(prec=28)):
        yield
