"""Values and steps as srch prints them or people type them, and the model's values that they mean."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

from srch.data import times
from srch.data.cells import BadValue
from srch.errors import UsageError
from srch.problem.domain import Domain
from srch.problem.values import Value, ValueSet, as_text, written

T = TypeVar("T")

# An apostrophe opens a string only where a value starts, so that `King's Cross` needs no quotes.
STRING = r"""(?:"(?:[^"\\]|\\.)*"|“[^”]*”|(?<![^\s(\[{,:=])(?:'(?:[^'\\]|\\.)*'|‘[^’]*’))"""
NAME = r"""[^\s()\[\]{},;:="|#]+"""
NUMBER = re.compile(r"[-+]?[0-9]{1,40}(\.[0-9]{1,40})?")
_TOKEN = re.compile(rf"""\s*({STRING}|[()\[\]{{}},:"]|[^()\[\]{{}},:"\s][^()\[\]{{}},:"]*)""")
_PART = re.compile(rf"{STRING}|//|\s+|.")
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5}|.)")
_RANGE = re.compile(r"\s*(-?[0-9]{1,19})\s*\.\.\s*(-?[0-9]{1,19})\s*")
_CALL = re.compile(rf"({NAME})\s*(.*)", re.DOTALL)
_NEEDS_QUOTES = re.compile(r"""[][(){},:"“]|\.\.|(?<![^\s=])['‘]""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 100
_LARGEST_LISTED = 4096


@dataclass(frozen=True)
class Unquoted:
    """Text with no quotes: a number, a symbol, or a string whose quotes were left out."""

    text: str

    def __repr__(self) -> str:
        return self.text


class StepCall(NamedTuple):
    name: str
    arguments: tuple[Value, ...]


def outside_brackets(text: str) -> Iterator[re.Match[str]]:
    """The characters, runs of spaces and `//`s of a text that no string or bracket encloses."""
    depth = 0
    for part in _PART.finditer(text):
        if part[0] in _CLOSERS:
            depth += 1
        elif part[0] in _CLOSERS.values():
            depth -= 1
        elif depth <= 0:
            yield part


def open_brackets(text: str) -> int:
    parts = _PART.findall(text)
    return sum((part in _CLOSERS) - (part in _CLOSERS.values()) for part in parts)


def split(text: str, separators: str = "") -> list[str]:
    """The pieces between separators, or between spaces, that lie outside strings and brackets."""
    cuts = [m for m in outside_brackets(text) if (m[0] in separators if separators else m[0].isspace())]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [piece for start, end in zip(starts, ends, strict=True) if (piece := text[start:end].strip())]


def read_call(text: str) -> StepCall:
    """`move(1, B)`, `move 1 B`, or `(move 1 B)` as planners write it."""
    text = text.strip().rstrip(",;. ")
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    match = _CALL.fullmatch(text)
    if not match:
        raise UsageError("This is not a step.", "Write one step a line, as in `move(1, B)`.")
    name, rest = unicodedata.normalize("NFC", match[1]), match[2]
    pieces = split(rest, ",")
    pieces = split(rest) if len(pieces) == 1 else pieces
    arguments = tuple(map(read_value, pieces))
    bracketed = len(arguments) == 1 and type(arguments[0]) is tuple
    return StepCall(name, arguments[0] if bracketed else arguments)


def read_value(text: str) -> Value:
    """A value whose leaves are strings and Words."""
    tokens = ["", *reversed([token.rstrip() for token in _TOKEN.findall(text)])]
    value = _value(tokens, 0)
    if tokens[-1]:
        raise _unexpected(tokens[-1])
    return value


def is_word(text: str) -> bool:
    """Whether a string is read back the same with no quotes around it."""
    is_plain = text.isprintable() and text == text.strip() and not _NEEDS_QUOTES.search(text)
    return is_plain and bool(text)


def _unexpected(token: str) -> UsageError:
    cause = f"`{token[:40]}` is not expected here." if token else "A value or a closing bracket is missing."
    return UsageError(
        "A string is not closed." if token == '"' else cause, "Check the brackets, commas and quotes."
    )


def _value(tokens: list[str], depth: int) -> Value:
    """Take one value off a stack of tokens."""
    if depth > _DEEPEST:
        raise UsageError(f"Brackets are nested more than {_DEEPEST} deep.")
    token = tokens.pop()
    if token in _CLOSERS:
        return _collection(token, tokens, depth)
    if token in ("", ")", "]", "}", ",", ":", '"'):
        raise _unexpected(token)
    if re.fullmatch(STRING, token):
        return unescaped(token[1:-1])
    ranges = [match for part in token.split("|") if (match := _RANGE.fullmatch(part))]
    if len(ranges) > token.count("|"):
        return ValueSet(Domain.joining((int(each[1]), int(each[2])) for each in ranges))
    return Unquoted(token)


class Pairs(list[tuple[Value, Value]]):
    """A dict as typed: its keys may repeat, and need not hash."""


def _collection(opener: str, tokens: list[str], depth: int) -> Value:
    items, pairs = [], Pairs()
    while tokens[-1] != _CLOSERS[opener]:
        items.append(_value(tokens, depth + 1))
        if tokens[-1] == ":" and opener == "{":
            tokens.pop()
            pairs.append((items[-1], _value(tokens, depth + 1)))
        if tokens[-1] == ",":
            tokens.pop()
        elif tokens[-1] != _CLOSERS[opener]:
            raise _unexpected(tokens[-1])
    tokens.pop()
    if opener != "{":
        return tuple(items) if opener == "(" else items
    if pairs and len(pairs) < len(items):
        raise UsageError(
            "Some entries in `{...}` have a key, and some have none.", "Write `key: value` for each."
        )
    return pairs or Braces(items)


class Braces(list[Value]):
    """A set as typed."""


def unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t", "r": "\r"}.get(code, code)

    return _ESCAPE.sub(character, text)


def _key(value: Value, leniency: int) -> Hashable:
    """A key that is equal for values that match.

    Leniency 0 ignores spacing and the order of sets, and 1 ignores quotes too. 2 also ignores letter case,
    the spelling of numbers, times and dates, and the brackets of tuples.
    """
    match value:
        case Pairs() | dict():
            pairs = value.items() if isinstance(value, dict) else value
            return frozenset((_key(key, leniency), _key(item, leniency)) for key, item in pairs)
        case Braces() | ValueSet() if isinstance(value, Braces) or value.size <= _LARGEST_LISTED:
            return frozenset(_key(item, leniency) for item in value)
        case tuple() | list():
            keys = [_key(item, leniency) for item in value]
            if leniency < 2:
                return (*keys, leniency == 0 and isinstance(value, list))
            return tuple(leaf for key in keys for leaf in (key if isinstance(key, tuple) else (key,)))
    if leniency == 0:
        return written(value)
    text = unicodedata.normalize("NFC", as_text(value))
    if leniency == 1:
        return text
    return (_plainest(text),)


def _plainest(text: str) -> str:
    if NUMBER.fullmatch(text):
        return written(Decimal(text))
    if text[:1].isdigit():
        with suppress(BadValue):
            return times.time_text(times.minutes_of(text))
        with suppress(BadValue):
            return times.date_text(times.day_of(text))
    return " ".join(text.casefold().split())


class Matcher(Generic[T]):
    """Finds what a typed value stands for, by the strictest comparison that gives any match."""

    def __init__(self, entries: Iterable[tuple[Value, T]]) -> None:
        self._entries = list(entries)
        self._tables: dict[int, dict[Hashable, list[T]]] = {}

    def find(self, typed: Value) -> list[T]:
        """Several if it is ambiguous."""
        for leniency in range(3):
            if leniency not in self._tables:
                table: dict[Hashable, list[T]] = {}
                for value, meaning in self._entries:
                    table.setdefault(_key(value, leniency), []).append(meaning)
                self._tables[leniency] = table
            if found := self._tables[leniency].get(_key(typed, leniency)):
                return found
        return []


def is_exact(typed: Value, value: Value) -> bool:
    """Whether they differ in no more than spacing, quotes and the order of sets."""
    return _key(typed, 1) == _key(value, 1)
