"""An LLVM module in the making: its functions, its constant arrays, and its frame.

The frame is one block of memory with a word for each attribute of a record that may change. Every function
takes its address first.
"""

from collections.abc import Callable
from functools import cache

from srch.native.emitter import FRAME_SIZE, PRELUDE, Dynamic
from srch.native.source import definition
from srch.native.statics import Statics


def declaration(array: str) -> str:
    return f"@{array} = external global [0 x i8]"


class LlvmModule:
    def __init__(self, statics: Statics, check: Callable[[], None]) -> None:
        self.statics = statics
        self.check = check  # of the budget
        self.definition = cache(definition)
        self.parts = [PRELUDE]
        self.symbols: dict[object, str] = {}  # one for each function and choice of static arguments
        self.frameless: set[str] = set()  # the symbols of functions that touch no record
        self.fields: list[tuple[object, str]] = []  # the record and attribute in each word of the frame
        self.pinned: dict[str, memoryview] = {}  # constant arrays, by their symbols
        self._pins: dict[int, str] = {}
        self._words: dict[tuple[int, str], int] = {}

    def word_of(self, record: object, name: str) -> int:
        """An attribute's place in the frame."""
        word = self._words.setdefault((id(record), name), len(self.fields))
        if word == len(self.fields):
            self.fields.append((record, name))
        return word

    def pin(self, array: memoryview) -> Dynamic:
        """A constant array is a symbol to be linked, so that the code does not depend on its address."""
        if id(array) not in self._pins:
            name = self._pins[id(array)] = f"array{len(self._pins)}"
            self.pinned[name] = array
            self.parts.append(declaration(name))
        return Dynamic(f"@{self._pins[id(array)]}", array.format)

    def text(self) -> str:
        return "\n".join(self.parts).replace(FRAME_SIZE, str(8 * max(1, len(self.fields))))
