"""Text to tokens."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from srch.errors import Source
from srch.syntax.tables import END, KEYWORDS, tables

STRAY = "STRAY"  # a character that starts no token
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_TABLE_HEADING = ("param", "NAME", ":", "NAME", "(")
_COLON = re.compile(r"\s*+:(?!=)")
_JOINERS = "\u200c\u200d"  # Persian and the Indic scripts spell words with these


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def tokens(source: Source, start: int, end: int) -> Iterator[Token]:
    """The tokens of `source.text[start:end]`, and then END. It never fails: the parser judges them."""
    return _with_column_names(source, _plain_tokens(source, start, end))


def _with_column_names(source: Source, stream: Iterator[Token]) -> Iterator[Token]:
    """In `param p: table(cost: int)` a reserved word is a name, as it is in `row.cost`."""
    heading = 0  # how much of `_TABLE_HEADING` has just passed
    depth = 0  # of brackets, while among the columns
    previous = ""
    for token in stream:
        if depth:
            if token.kind in KEYWORDS and previous in ("(", ",") and _COLON.match(source.text, token.end):
                token = token._replace(kind="NAME") if depth == 1 else token
            depth += (token.kind in CLOSERS) - (token.kind in CLOSERS.values())
            previous = token.kind
        if heading or token.kind == "param":
            heading = heading + 1 if token.kind == _TABLE_HEADING[heading] else int(token.kind == "param")
            if heading == len(_TABLE_HEADING):
                heading, depth, previous = 0, 1, "("
        yield token


def _plain_tokens(source: Source, start: int, end: int) -> Iterator[Token]:
    match_at = re.compile(tables().token_pattern).match
    at = start + 1 if start == 0 and source.text.startswith("\ufeff") else start
    last_end = start
    while at < end:
        match = match_at(source.text, at, end)
        kind, text = (match.lastgroup or match[0], match[0]) if match else (STRAY, source.text[at])
        if kind in ("NAME", "FIELD") and not text.isascii():
            kind, text = _name_prefix(kind, text)
        if kind != "SPACE":
            last_end = at + len(text)
            yield Token(text if text in KEYWORDS else kind, text, at, last_end)
        # A stray ends the parse anyway; skipping the rest of its run keeps a long run linear.
        at = match.end() if match and kind == STRAY else at + len(text)
    yield Token(END, "", last_end, last_end)


def normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _name_prefix(kind: str, text: str) -> tuple[str, str]:
    """As much of `text` as Unicode allows in a name, or else its first character as a stray."""
    first = 1 if kind == "FIELD" else 0
    if not text[first].isidentifier():
        return STRAY, text[0]
    for at in range(first + 1, len(text)):
        if not ("_" + text[at]).isidentifier() and text[at] not in _JOINERS:
            return kind, text[:at]
    return kind, text
