"""A translation to machine code that checks every index.

An array is passed as the address of two words: where it starts, and its length. An index outside it is
noted, and every function then returns at once.
"""

import ast
import ctypes
from contextlib import contextmanager

import pytest

from srch import native
from srch.native import jit, translate
from srch.native.arrays import GrowingArray
from srch.native.emitter import Dynamic
from srch.native.jit import address
from srch.system.paths import forcing


class OutOfBounds(BaseException):
    """No solver catches this."""


@contextmanager
def checked():
    """Within the block, every kernel is compiled at once, and checked. It yields their names."""
    fault, places, headers, kernels = (ctypes.c_int64 * 1)(), [None], {}, set()
    flag = f"ptr inttoptr (i64 {ctypes.addressof(fault)} to ptr)"

    def header(array):
        words = address(array), len(array)
        return ctypes.addressof(headers.setdefault(words, (ctypes.c_int64 * 2)(*words)))

    class Translator(translate.FunctionTranslator):
        def leave_if(self, condition, *first):
            out = self.out
            bad, good = out.fresh(), out.fresh()
            out.branch(out.emit(condition), bad, good)
            out.begin(bad)
            out.lines += first
            out.leave("0")
            out.begin(good)

        def element(self, array, index):
            base, out = self.value(array), self.out
            base = self.dynamic(self.attribute(base, "cells") if isinstance(base, GrowingArray) else base)
            at = self.integer(index)
            places.append(f"{self.scope.function.__qualname__}: {ast.unparse(array)}[{ast.unparse(index)}]")
            length = out.emit(f"load i64, ptr {out.emit(f'getelementptr i64, ptr {base.operand}, i64 1')}")
            self.leave_if(f"icmp uge i64 {at}, {length}", f"store i64 {len(places) - 1}, {flag}")
            start = Dynamic(out.emit(f"load ptr, ptr {base.operand}"), base.element)
            return out.element_address(start, at), base.element

        def call(self, callee, arguments):
            if callee is native.prefetch:  # it reads nothing
                return None
            result = super().call(callee, arguments)
            if callee not in translate._INTRINSICS:
                self.leave_if(f"icmp ne i64 {self.out.emit(f'load i64, {flag}')}, 0")
            return result

    class Compiled(jit.Compiled):
        def __init__(self, function, *_):
            kernels.add(
                f"{type(function.__self__).__name__}.{function.__name__}"
                if hasattr(function, "__self__")
                else function.__qualname__
            )
            super().__init__(function, level=0)

        def __call__(self, *arguments):
            result = super().__call__(*arguments)
            if fault[0]:
                raise OutOfBounds(places[fault[0]])
            return result

    with pytest.MonkeyPatch.context() as patch, forcing("native"):
        patch.setattr(translate, "FunctionTranslator", Translator)
        patch.setattr(jit, "address", header)
        patch.setattr(jit, "Compiled", Compiled)
        yield kernels
