"""Highlighting for Pygments, which finds this class by its entry point. The tokens are the parser's own."""

import re
from collections.abc import Iterator

from pygments import token
from pygments.lexer import Lexer
from pygments.token import _TokenType as TokenType

Piece = tuple[int, TokenType, str]

_TYPES = {
    "STRING": token.String,
    "NUMBER": token.Number,
    "FIELD": token.Name.Attribute,
    "STRAY": token.Error,
    **dict.fromkeys(("true", "false"), token.Keyword.Constant),
    **dict.fromkeys(("and", "or", "not", "implies", "in"), token.Operator.Word),
    **dict.fromkeys("()[]{},:", token.Punctuation),
}
_IN_A_TABLE = {"table": token.Keyword, "column": token.Name.Attribute, "kind": token.Keyword.Type}
_TITLED = ("def", "operator", "heuristic", "guide")


class SrchLexer(Lexer):
    name = "srch"
    aliases = ["srch"]  # noqa: RUF012
    filenames = ["*.srch"]  # noqa: RUF012
    mimetypes = ["text/x-srch"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[Piece]:
        # Pygments loads every plug-in whenever it looks for a lexer, so the parser is imported late.
        from srch.editor.reference import KEYWORD_HELP, KIND_HELP
        from srch.editor.words import kind_at, picture_words, statements, table_roles
        from srch.errors import Source

        done = 0
        for words, _ in statements(Source("", text)):
            roles, pictured = table_roles(words), picture_words(words)
            for at, word in enumerate(words):
                yield from _between(text, done, word.start)
                if word.kind == "NAME" and at in roles and (roles[at] != "kind" or word.text in KIND_HELP):
                    kind = _IN_A_TABLE[roles[at]]
                elif word.kind == "NAME" and at in pictured:
                    kind = token.Name.Attribute
                elif word.kind == "NAME":
                    kind = _type_of_name(word.text, kind_at(words, at - 1), kind_at(words, at + 1))
                else:
                    kind = _TYPES.get(
                        word.kind, token.Keyword if word.kind in KEYWORD_HELP else token.Operator
                    )
                yield word.start, kind, word.text
                done = word.end
        yield from _between(text, done, len(text))


def _type_of_name(name: str, before: str, after: str) -> TokenType:
    from srch.editor.reference import CLAIM_HELP, FUNCTION_HELP, VALUE_HELP

    if before == "expect" and name in CLAIM_HELP:
        return token.Keyword
    if before in _TITLED:
        return token.Name.Function
    return token.Name.Builtin if name in (FUNCTION_HELP if after == "(" else VALUE_HELP) else token.Name


def _between(text: str, start: int, end: int) -> Iterator[Piece]:
    for match in re.compile(r"(#[^\n]*)|[^#]+").finditer(text, start, end):
        yield match.start(), token.Comment.Single if match[1] else token.Text, match[0]
