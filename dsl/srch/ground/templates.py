"""Code that is written once, as a line of Python, and runs either as a closure or inlined into a loop.

A template is an expression over `frame` and some named parts, such as `left(frame) + right(frame)`. It is
compiled once in a process, so a closure of it is cheap to make, and most code only ever runs as one. Once a
loop has run long enough, each `part(frame)` in it is replaced by that part's own template, and so on down,
which saves a call at every node. Names of one letter are a template's temporaries.

Templates are the grounder's own text. Whatever comes from a model is passed in as a part, never as source.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count
from textwrap import indent
from typing import Any

from srch.ground.context import Code
from srch.problem.domain import INT_MAX, INT_MIN

MOST_OPERANDS = 8  # that one template spells out; a longer run of them is a list

_MOST_INLINED = 400  # parts of one function
_DEEPEST_INLINED = 16  # Python's parser allows only so many nested brackets
_NAME = re.compile(r"(?<![.\w])([a-z]\w*)(\(frame\))?")

# The watchdog tells the grounder's code by its module's name.
_GLOBALS = {"__name__": __name__, "INT_MIN": INT_MIN, "INT_MAX": INT_MAX}


def closure(template: str, **parts: object) -> Code:
    """The function of a frame that evaluates a template. The template is kept as its docstring."""
    code: Code = _maker("frame", "return " + template, tuple(parts))(*parts.values())
    code.__doc__ = template
    return code


def function(parameters: str, body: str, parts: Mapping[str, object]) -> Callable[..., Any]:
    """A function whose body is some statements over the parameters and the parts."""
    made: Callable[..., Any] = _maker(parameters, body, tuple(parts))(*parts.values())
    return made


def inlined(body: str, parts: Mapping[str, object]) -> tuple[str, dict[str, object]]:
    """The same statements with the templates of their parts written out, and the parts that are left."""
    left: dict[str, object] = {}
    numbers = count()

    def expand(text: str, own: Mapping[str, object], depth: int) -> str:
        number = next(numbers)

        def rename(match: re.Match[str]) -> str:
            name, call = match[1], match[2] or ""
            if name not in own:
                return f"{name}_{number}" if len(name) == 1 else match[0]
            if call and depth < _DEEPEST_INLINED and len(left) < _MOST_INLINED and _is_closure(own[name]):
                return f"({expand(*_template_of(own[name]), depth + 1)})"
            left[f"{name}_{number}"] = own[name]
            return f"{name}_{number}{call}"

        return _NAME.sub(rename, text)

    return expand(body, parts, 0), left


def _is_closure(part: object) -> bool:
    return getattr(part, "__globals__", None) is _GLOBALS


def _template_of(code: Any) -> tuple[str, dict[str, object]]:
    values = (cell.cell_contents for cell in code.__closure__ or ())
    return code.__doc__, dict(zip(code.__code__.co_freevars, values, strict=True))


@lru_cache(maxsize=1024)
def _maker(parameters: str, body: str, names: tuple[str, ...]) -> Callable[..., Any]:
    """The function that takes the parts, and returns a closure over them."""
    source = f"def make({', '.join(names)}):\n def run({parameters}):\n{indent(body, '  ')}\n return run"
    defined: dict[str, Callable[..., Any]] = {}
    exec(compile(source, "<srch template>", "exec"), _GLOBALS, defined)
    return defined["make"]
