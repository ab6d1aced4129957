"""All that the translator learns from Python's objects, as a log of questions and answers.

The translator is deterministic, so the same answers give the same code. A later run can therefore ask the
questions of a cached log, and skip translating if every answer agrees. That is many times quicker.
"""

import builtins
import marshal
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import MethodType
from typing import Any

from srch.native.source import is_final, source_of
from srch.system import cache as disk

# What may be asked of an object: an attribute, and of a function also a global name or its source.
ATTRIBUTE, GLOBAL, SOURCE = range(3)

Question = tuple[int, int, str]  # an object's number, what is asked, and a name


class Statics:
    """The objects that have been reached from one function, numbered in the order of their discovery."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.objects: list[Any] = []
        self._numbers: dict[int, int] = {}  # by identity
        self._found: dict[Question, Any] = {}
        self._answers = [self._described(function)]
        self._key = b""  # where `keep` puts the log

    def number(self, value: object) -> int:
        return self._numbers[id(value)]

    def read(self, owner: object, asked: int, name: str = "") -> Any:
        """Ask about an object that an earlier answer held.

        An attribute comes with whether it is final, a global with whether it exists, and a source with
        whether it is marked `inline` and `in_registers`.
        """
        question = self.number(owner), asked, name
        if question not in self._found:
            self._ask(question)
        return self._found[question]

    def _ask(self, question: Question) -> None:
        number, asked, name = question
        owner = self.objects[number]
        value: tuple[object, ...]
        if asked == SOURCE:
            value = source_of(owner), "inline" in vars(owner), "in_registers" in vars(owner)
            answer = repr(value)
        elif asked == GLOBAL:
            is_known = name in owner.__globals__ or name in ("min", "max", "abs")
            found = owner.__globals__.get(name, getattr(builtins, name, None))
            value, answer = (found, is_known), f"{is_known} {self._described(found)}"
        else:
            found, is_fixed = getattr(owner, name), is_final(type(owner), name)
            value = found, is_fixed
            if is_fixed or not isinstance(found, int | memoryview):
                answer = f"{is_fixed} {self._described(found)}"
            else:  # its value is read only when the code runs
                answer = found.format if isinstance(found, memoryview) else "integer"
        self._found[question] = value
        self._answers.append(answer)

    def _described(self, value: Any) -> str:
        """All that the translator can tell of a value without a further question."""
        if isinstance(value, int):
            return hex(value)
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        if isinstance(value, MethodType):
            detail = f"{self._described(value.__func__)} of {self._described(value.__self__)}"
        elif isinstance(value, memoryview):
            detail = value.format
        else:
            detail = f"{getattr(value, '__module__', '')} {getattr(value, '__qualname__', '')}"
        return f"{self.number(value)} {type(value).__mro__} {detail} {bool(value)}"

    def recall(self) -> Any:
        """What was kept after a translation that got the same answers, or None.

        The logs form a tree. Where one disagrees, the answers up to that point are the key of the next.
        """
        while True:
            self._key = _translator() + "\0".join(self._answers).encode()
            if (entry := disk.load("log", self._key)) is None:
                return None
            questions, answers, result = marshal.loads(entry)
            for at in range(len(self._found), len(questions)):
                self._ask(questions[at])
                if self._answers[-1] != answers[at + 1]:
                    break
            else:
                return result

    def keep(self, result: Any) -> None:
        """After `recall` and a translation, cache the log with a result made of plain values."""
        disk.store("log", self._key, marshal.dumps((list(self._found), self._answers, result)))


@cache
def _translator() -> bytes:
    """A log holds only for the version of this package that wrote it."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    return sha256(b"".join([bytes([marshal.version]), *map(Path.read_bytes, files)])).digest()
