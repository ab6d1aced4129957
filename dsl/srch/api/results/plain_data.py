"""JSON in which decimals stay exact."""

import json
from decimal import Decimal
from typing import Any

from srch.problem.values import written


def dumps(value: Any) -> str:
    """JSON in ASCII. The json module cannot write a decimal exactly, so it is given only the leaves."""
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
