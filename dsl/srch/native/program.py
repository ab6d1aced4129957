"""An LLVM module in the making: its functions, and the frame through which they see records."""

import ast
import ctypes
import linecache
from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from srch.native import BYTES


class Dynamic(NamedTuple):
    """A value known only when running: an integer, or an array if `element` is set."""

    operand: str
    element: str = ""

    @property
    def type(self) -> str:
        return "ptr" if self.element else "i64"


class Field(NamedTuple):
    """An attribute of a record that may change. It has a slot in the frame."""

    record: object
    name: str


class TranslationError(Exception):
    """The code is outside the subset that `srch.native` describes."""


FRAME_SIZE = "FRAME_SIZE"  # stands for its bytes, until the program is complete
# The first parameter of a function. Knowing that the whole frame may be written lets LLVM keep attributes in
# registers in a small loop.
FRAME = f"ptr noalias writable dereferenceable({FRAME_SIZE}) %frame"

# Alias classes tell LLVM that the frame, and arrays of different widths, never overlap.
FRAME_ALIAS = "!tbaa !1"
_ALIAS_CLASSES = ["frame", "1", "2", "4", "8"]
_BUFFER_WORDS = 12  # room for a Py_buffer, whose first word is the address

_PRELUDE = """
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.abs.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.expect.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
!0 = !{!"memory"}
""" + "".join(
    f'!{at} = !{{!{at + 10}, !{at + 10}, i64 0}}\n!{at + 10} = !{{!"{name}", !0, i64 0}}\n'
    for at, name in enumerate(_ALIAS_CLASSES, 1)
)


def array_alias(element: str) -> str:
    return f"!tbaa !{_ALIAS_CLASSES.index(str(BYTES[element])) + 1}"


def address(array: memoryview) -> int:
    """Where an array starts. `ctypes.from_buffer` would refuse a read-only one, such as a mapped file."""
    view = (ctypes.c_size_t * _BUFFER_WORDS)()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(array), view, 0)
    start: int = view[0]
    ctypes.pythonapi.PyBuffer_Release(view)
    return start


def _definition(function: Callable[..., Any]) -> ast.FunctionDef:
    """A function's syntax tree. Only its own lines are parsed, which `inspect` is slow to find."""
    code, scope = function.__code__, function.__globals__
    lines = scope.get("__lines__") or linecache.getlines(code.co_filename, scope)
    first = lines[code.co_firstlineno - 1]
    indent = len(first) - len(first.lstrip())
    own: list[str] = []
    begun = False
    for line in islice(lines, code.co_firstlineno - 1, None):
        if begun and line[: indent + 1].strip(" )\n"):
            break
        begun = begun or line.startswith("def ", indent)
        own.append(line[indent:] or "\n")
    tree = ast.parse("".join(own)).body[0]
    if not isinstance(tree, ast.FunctionDef):
        raise TranslationError(f"{function.__qualname__} is not defined by `def`.")
    return tree


def is_final(kind: type, name: str) -> bool:
    """Whether an attribute is a property, or is declared `Final` or `ClassVar`."""
    annotations = (getattr(each, "__annotations__", {}) for each in kind.__mro__)
    declared = " ".join(str(each[name]) for each in annotations if name in each)
    return isinstance(getattr(kind, name, None), property) or "Final" in declared or "ClassVar" in declared


class Program:
    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check  # of the budget
        self.definition = cache(_definition)
        self.parts = [_PRELUDE]
        self.symbols: dict[object, str] = {}  # one for each function and choice of static arguments
        self.frameless: set[str] = set()  # the symbols of functions that touch no record
        self.fields: list[Field] = []
        self.pinned: dict[str, memoryview] = {}  # constant arrays, by their symbols
        self._pins: dict[int, str] = {}
        self._slots: dict[tuple[int, str], int] = {}

    def slot(self, record: object, name: str) -> int:
        slot = self._slots.setdefault((id(record), name), len(self.fields))
        if slot == len(self.fields):
            self.fields.append(Field(record, name))
        return slot

    def pin(self, array: memoryview) -> Dynamic:
        """A constant array is a symbol to be linked, so that the code does not depend on its address."""
        if id(array) not in self._pins:
            name = self._pins[id(array)] = f"array{len(self._pins)}"
            self.pinned[name] = array
            self.parts.append(f"@{name} = external global [0 x i8]")
        return Dynamic(f"@{self._pins[id(array)]}", array.format)

    def text(self) -> str:
        return "\n".join(self.parts).replace(FRAME_SIZE, str(8 * max(1, len(self.fields))))
