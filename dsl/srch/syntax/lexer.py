"""The tokens of a model: Lark's lexer, and the corrections that its patterns cannot express."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import lark

from srch.errors import Source
from srch.syntax.grammars import END, grammar_text, load_parser

GRAMMAR = grammar_text("srch.lark")
KEYWORDS = frozenset(re.findall(r'"([a-z]{2,})"', GRAMMAR))
SOFT_KEYWORDS = frozenset(re.findall(r"%declare (.*)", GRAMMAR)[0].lower().split())  # which may also be names
STRAY = "STRAY"  # a character that starts no token
CLOSERS = {"(": ")", "[": "]", "{": "}"}
NESTING = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)  # how a bracket changes the depth

_TABLE_HEADING = ("PARAM", "NAME", "COLON", "NAME", "LPAR")
_VALUE_ENDS = {"NAME", "FIELD", "NUMBER", "STRING", "FSTRING", "TRUE", "FALSE", "RPAR", "RSQB", "RBRACE"}
_JOINERS = "\u200c\u200d"  # Persian and the Indic scripts spell words with these


class Token(NamedTuple):
    """A token as error messages and the editor see it, with its place in the whole source."""

    kind: str  # a keyword's or a sign's own text, or else the name of a terminal, such as NAME
    text: str
    start: int
    end: int


@cache
def model_parser() -> lark.Lark:
    return load_parser(GRAMMAR, ["module", "expr"], _Corrections())


@cache
def kind_of(terminal: str) -> str:
    """The `Token.kind` for one of Lark's terminals: `(` for LPAR."""
    if terminal.lower() in SOFT_KEYWORDS:
        return terminal.lower()
    pattern = None if terminal == END else model_parser().get_terminal(terminal).pattern
    return pattern.value if pattern and pattern.type == "str" else terminal


def tokens(source: Source, start: int, end: int) -> Iterator[Token]:
    """The tokens of `source.text[start:end]`, and then END. It never fails: the parser judges them."""
    last_end = start
    start = after_byte_order_mark(source, start)
    # `Lark.lex` would build a new lexer on each call, and an f-string makes one call for each pair of braces.
    lexer: Any = model_parser().parse_interactive(source.text[start:end], "module").lexer_thread
    for token in lexer.lex(None):
        at = start + token.start_pos
        yield Token(kind_of(token.type), token.value, at, last_end := at + len(token))
    yield Token(END, "", last_end, last_end)


def after_byte_order_mark(source: Source, start: int) -> int:
    return 1 if start == 0 and source.text.startswith("\ufeff") else start


def normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)


class _Corrections(lark.lark.PostLex):
    always_accept = (STRAY,)  # no rule has it, so Lark would otherwise drop it from the lexer

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        return _with_soft_keywords(_with_column_names(_with_valid_names(stream)))


def _with_valid_names(stream: Iterable[lark.Token]) -> Iterator[lark.Token]:
    """Cut each name where Unicode says that it ends. The character there is a stray, as in `x≤y`."""
    for token in stream:
        if token.isascii() or token.type not in ("NAME", "FIELD"):
            yield token
            continue
        at, length = token.start_pos or 0, _valid_length(token)
        if name := token[:length]:
            yield lark.Token(name.upper() if name in KEYWORDS else token.type, name, at, end_pos=at + length)
        if length < len(token):
            yield lark.Token(STRAY, token[length], at + length, end_pos=at + length + 1)


def _valid_length(name: lark.Token) -> int:
    first = 1 if name.type == "FIELD" else 0
    if not name[first].isidentifier():
        return 0
    for at in range(first + 1, len(name)):
        if not ("_" + name[at]).isidentifier() and name[at] not in _JOINERS:
            return at
    return len(name)


def _with_soft_keywords(stream: Iterable[lark.Token]) -> Iterator[lark.Token]:
    """Outside brackets, a word such as `chance` is a keyword wherever a name would be a syntax error."""
    depth, before, previous = 0, lark.Token(END, ""), lark.Token(END, "")
    for token, following in pairwise(chain(stream, [lark.Token(END, "")])):
        if token.value in SOFT_KEYWORDS and not depth:
            if previous.type in (
                END,
                "COMMA",
            ):  # the text may be one expression, and a list may end in a comma
                is_keyword = following.type in ("NAME", "NUMBER", "TRUE", "FALSE") or following == "not"
            else:
                is_keyword = previous.type in _VALUE_ENDS and (
                    before.type != "EXPECT" or previous == "unsolvable"
                )
            token.type = token.upper() if is_keyword else token.type
        depth = max(0, depth + NESTING.get(token.value, 0))
        before, previous = previous, token
        yield token


def _with_column_names(stream: Iterable[lark.Token]) -> Iterator[lark.Token]:
    """In `param p: table(cost: int)` a reserved word is a name, as it is in `row.cost`."""
    heading = 0  # how much of `_TABLE_HEADING` has just passed
    depth = 0  # of brackets, while among the columns
    previous = ""
    for token, following in pairwise(chain(stream, [lark.Token(END, "")])):
        if depth:
            if depth == 1 and previous in ("(", ",") and token.value in KEYWORDS and following.value == ":":
                token.type = "NAME"
            depth += NESTING.get(token.value, 0)
            previous = token.value
        if heading or token.type == "PARAM":
            heading = heading + 1 if token.type == _TABLE_HEADING[heading] else int(token.type == "PARAM")
            if heading == len(_TABLE_HEADING):
                heading, depth, previous = 0, 1, "("
        yield token
