"""A text as statements of tokens. It needs no parse, so it serves while the text is half written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from srch.errors import ModelError, Source, Span
from srch.syntax import literals, tree
from srch.syntax.grammars import END
from srch.syntax.lexer import CLOSERS, Token, tokens
from srch.syntax.mistakes import CLAUSES, FORMS

STATEMENT_KEYWORDS = frozenset(FORMS).difference(CLAUSES)
CLOSING = frozenset(CLOSERS.values())


class StatementWords(NamedTuple):
    words: list[Token]  # the first is its keyword, unless the text starts with something else
    end: int  # where the next one starts


def statements(source: Source) -> list[StatementWords]:
    groups: list[list[Token]] = []
    for word in _words(Span(source, 0, len(source.text))):
        if not groups or word.kind in STATEMENT_KEYWORDS:
            groups.append([])
        groups[-1].append(word)
    ends = [*(group[0].start for group in groups[1:]), len(source.text)]
    return list(map(StatementWords, groups, ends))


def _words(span: Span) -> Iterator[Token]:
    """The tokens, with an f-string taken apart into strings and expressions in braces."""
    for token in tokens(*span):
        if token.kind == "FSTRING":
            text, at = span.source.text, token.start
            for hole in _holes(Span(span.source, token.start, token.end)):
                if at < hole.start - 1:
                    yield Token("STRING", text[at : hole.start - 1], at, hole.start - 1)
                yield Token("{", "{", hole.start - 1, hole.start)
                yield from _words(hole)
                yield Token("}", text[hole.end], hole.end, at := hole.end + 1)  # or the `:` of a format
            yield Token("STRING", text[at : token.end], at, token.end)
        elif token.kind != END:
            yield token


def _holes(span: Span) -> list[Span]:
    holes: list[Span] = []

    def note(hole: Span) -> tree.Expr:
        holes.append(hole)
        return tree.Name(hole, "")

    with suppress(ModelError):
        literals.fstring(span, note)
    return holes


def outermost(words: Sequence[Token], start: int = 0) -> Iterator[int]:
    """The places from `start` on that lie in no further bracket, brackets themselves included.

    The last is the bracket or clause that ends the group, or else `len(words)`.
    """
    depth = 0
    for at in range(start, len(words)):
        kind = words[at].kind
        depth -= kind in CLOSING
        if depth < 0 or kind in CLAUSES:
            yield at
            return
        if depth == 0:
            yield at
        depth += kind in CLOSERS
    yield len(words)


def table_roles(words: Sequence[Token]) -> dict[int, str]:
    """In `param p: table(...)`, the places of the word "table", of each "column", and of its "kind".

    A kind's place may be just past the words, where one is about to be typed.
    """
    if [kind_at(words, at) for at in range(3)] != ["param", "NAME", ":"]:
        return {}
    roles = {3: "table"}
    for at in outermost(words, 5) if kind_at(words, 4) == "(" else ():
        if kind_at(words, at - 1) in ("(", ",") and kind_at(words, at) in ("NAME", "STRING", END):
            roles.setdefault(at, "column")
        elif kind_at(words, at) == ":":
            roles[at + 1] = "kind"
            if kind_at(words, at + 2) == "(" and words[at + 1].text == "list":
                roles[at + 3] = "kind"
    return roles


def picture_words(words: Sequence[Token]) -> list[int]:
    """In `show x with walls = ...`, the places of words such as "walls". One may be just past the words."""
    places = list(outermost(words, 1)) if kind_at(words, 0) == "show" else []
    start = next((at for at in places if kind_at(words, at) == "with"), len(words))
    return [at + 1 for at in places if at >= start and kind_at(words, at) in ("with", ",")]


def kind_at(words: Sequence[Token], at: int) -> str:
    return words[at].kind if 0 <= at < len(words) else END
