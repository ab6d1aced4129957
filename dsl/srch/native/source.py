"""What the translator reads of Python's own objects: a function's source, and a class's declarations."""

import ast
import linecache
from collections.abc import Callable
from typing import Any


class TranslationError(Exception):
    """The code is outside the subset that `srch.native` describes."""


def source_of(function: Callable[..., Any]) -> str:
    """A function's own lines, which `inspect` is slow to find."""
    code, scope = function.__code__, function.__globals__
    lines = scope.get("__lines__") or linecache.getlines(code.co_filename, scope)
    first = lines[code.co_firstlineno - 1]
    indent = len(first) - len(first.lstrip())
    own: list[str] = []
    begun = False
    for line in lines[code.co_firstlineno - 1 :]:
        if begun and line[: indent + 1].strip(" )\n"):
            break
        begun = begun or line.startswith("def ", indent)
        own.append(line[indent:] or "\n")
    return "".join(own)


def definition(function: Callable[..., Any], source: str) -> ast.FunctionDef:
    tree = ast.parse(source).body[0]
    if not isinstance(tree, ast.FunctionDef):
        raise TranslationError(f"{function.__qualname__} is not defined by `def`.")
    return tree


def is_final(kind: type, name: str) -> bool:
    """Whether an attribute is a property, or is declared `Final` or `ClassVar`."""
    annotations = (getattr(each, "__annotations__", {}) for each in kind.__mro__)
    declared = " ".join(str(each[name]) for each in annotations if name in each)
    return isinstance(getattr(kind, name, None), property) or "Final" in declared or "ClassVar" in declared
