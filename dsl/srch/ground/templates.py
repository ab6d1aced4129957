"""Closures that are written as a line of Python, so that one can be put together for each run of operators.

A template is an expression over `frame` and some named parts, such as `left(frame) + right(frame)`. It is
compiled once in a process, so a closure of it is cheap to make. Names of one letter are its temporaries.

Templates are the grounder's own text. Whatever comes from a model is passed in as a part, never as source.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from srch.ground.context import Code
from srch.problem.domain import INT_MAX, INT_MIN

MOST_OPERANDS = 8  # that one template spells out; a longer run of them is a list

# The watchdog tells the grounder's code by its module's name.
_GLOBALS = {"__name__": __name__, "INT_MIN": INT_MIN, "INT_MAX": INT_MAX}


def closure(template: str, **parts: object) -> Code:
    """The function of a frame that evaluates a template."""
    code: Code = _maker(template, tuple(parts))(*parts.values())
    return code


@lru_cache(maxsize=1024)
def _maker(template: str, names: tuple[str, ...]) -> Callable[..., Any]:
    """The function that takes the parts, and returns a closure over them."""
    source = f"def make({', '.join(names)}):\n return lambda frame: ({template})"
    defined: dict[str, Callable[..., Any]] = {}
    exec(compile(source, "<srch template>", "exec"), _GLOBALS, defined)
    return defined["make"]
