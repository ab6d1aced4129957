"""Plain data, as `--json` prints it: keys that do not apply are left out, and decimals stay exact."""

from decimal import Decimal
from typing import Any

from srch.errors import Span
from srch.problem.values import written


def without_none(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def place_of(span: Span | None) -> dict[str, Any]:
    return {"file": span.source.name, "line": span.line, "column": span.column} if span else {}


def for_json(document: dict[str, Any], exact: bool = False) -> dict[str, Any]:
    """The document with numbers that the json module can write. `exact` keeps each Decimal."""
    return document if exact else {key: _without_decimals(item) for key, item in document.items()}


def _without_decimals(value: Any) -> Any:
    match value:
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case list() | tuple():
            return (list if isinstance(value, list) else tuple)(map(_without_decimals, value))
        case dict():
            return for_json(value)
    return value


def dumps(value: Any) -> str:
    """JSON in ASCII. The json module cannot write a decimal exactly, so it is given only the leaves."""
    import json  # a run that prints text does not need it

    match value:
        case str():
            return json.dumps(value)
        case bool() | int() | Decimal():
            return written(value)
        case list() | tuple():
            return f"[{', '.join(map(dumps, value))}]"
        case dict():
            pairs = (f"{json.dumps(key)}: {dumps(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
    return json.dumps(value)
