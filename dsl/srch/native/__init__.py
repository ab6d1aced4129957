"""Restricted Python that runs as it is, or as machine code with the same results.

`srch.native.jit.Compiled(function)` translates a function or a bound method, and all that it calls. This
module holds what such code may use, and imports nothing heavy. `translate` walks a function's syntax tree,
`emitter` and `module` write LLVM's text, `jit` makes machine code of it, and `pace` decides when that pays.
`statics` finds cached code without translating.

Values
    Integers are 64 bits wide and wrap natively. Code that can pass 64 bits calls `wrap` before the result
    is stored, compared, divided or shifted right, so that Python agrees. Shift counts lie in 0..63.
    Arrays are the memoryviews that `zeros` makes, or `arrays.GrowingArray`s. Native indexing is
    unchecked, and never negative.
    Any other object is *static*: it is known when translating, and code is specialised for it.

Records
    Any object with attributes is a record. Its integer and array attributes may change between calls, and
    native code may assign the integers. Attributes that hold other objects, functions among them, are
    static, so duck typing costs nothing. So are globals, properties and attributes that the class declares
    `Final` or `ClassVar`, and a branch that they rule out is not translated.

Syntax
    Assignment to names, elements and attributes; `if`, `while`, `for` over `range` with a constant step,
    `break`, `continue`, `return`; arithmetic without `/` and `**`, comparisons, `and`, `or`, `not`, `:=`,
    `x if c else y`; positional calls of functions, methods, `min`, `max`, `abs` and the intrinsics below.
    A `for` may also run over a call of a generator, whose body is then copied in place of the loop.
    Functions return an integer or nothing. Native calls release the GIL.
"""

import mmap
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, Literal, TypeAlias, TypeVar

Array: TypeAlias = "memoryview[int]"
Element: TypeAlias = Literal["b", "B", "h", "H", "i", "I", "q"]
F = TypeVar("F", bound=Callable[..., Any])

I8: Final = "b"
U8: Final = "B"
I16: Final = "h"
U16: Final = "H"
I32: Final = "i"
U32: Final = "I"
I64: Final = "q"
BYTES = {I8: 1, U8: 1, I16: 2, U16: 2, I32: 4, U32: 4, I64: 8}

_WORD = (1 << 64) - 1
_SIGN = 1 << 63
_MAPPED = 1 << 16
_HUGE_PAGE = 1 << 21


def zeros(element: Element, length: int) -> Array:
    """A new array. A large one takes memory only as it is written."""
    size = max(1, length) * BYTES[element]
    if size < _MAPPED:
        return memoryview(bytearray(size)).cast(element)
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if size >= _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # only advice: kernels may be built without it
            pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages).cast(element)


def inline(function: F) -> F:
    """Have a function's body copied into its callers. No other function is."""
    function.__dict__["inline"] = True
    return function


def in_registers(function: F) -> F:
    """Have a long-running function keep records' attributes in registers. It pays only if every function
    that it calls is inlined or touches no record.
    """
    function.__dict__["in_registers"] = True
    return function


def load(source: str, names: dict[str, Any]) -> dict[str, Any]:
    """Run generated source with `names` in scope, such that its functions can be translated too."""
    scope = {**names, "__lines__": source.splitlines(keepends=True)}
    exec(compile(source, "<generated>", "exec"), scope)
    return scope


# Intrinsics


def wrap(value: int) -> int:
    """The low 64 bits, as a signed integer."""
    return ((value + _SIGN) & _WORD) - _SIGN


def shift_right(value: int, count: int) -> int:
    """The low 64 bits, shifted right with zeros coming in. `count` lies in 1..63."""
    return (value & _WORD) >> count


def popcount(value: int) -> int:
    return (value & _WORD).bit_count()


def trailing_zeros(value: int) -> int:
    """64 for 0."""
    return popcount(~value & (value - 1))


def leading_zeros(value: int) -> int:
    return 64 - (value & _WORD).bit_length()


def rarely(condition: int) -> int:
    """The condition, with a hint that it seldom holds. Only level 2 of optimization uses the hint."""
    return condition


def prefetch(array: Array, index: int) -> None:
    """Say that an element will soon be read."""
