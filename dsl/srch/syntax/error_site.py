"""The surroundings of the token that the parser could not take."""

from collections.abc import Collection

from srch.errors import ModelError, Span
from srch.syntax.grammars import END
from srch.syntax.lexer import CLOSERS, Token, tokens
from srch.syntax.mistakes import CLAUSES, FORMS

_NOTHING = Token("", "", 0, 0)


class ErrorSite:
    """A syntax error's token, its neighbours and its statement, from which `diagnosis` words a message."""

    def __init__(self, whole: Span, position: int, expected: Collection[str]) -> None:
        """The token is the one at `position`, or END if none starts there."""
        self.source = whole.source
        self.expected = expected  # the kinds of token that would have been taken
        self.statement: list[Token] = []  # the statement or clause so far
        self.open: list[Token] = []  # the brackets not yet closed, outermost first
        self.level: list[Token] = []  # the tokens in the innermost of them, without those nested deeper

        stream = tokens(*whole)
        outer: list[list[Token]] = []
        for each in stream:
            if each.start == position or each.kind == END:
                break
            if each.kind in FORMS and not (each.kind == "cost" and self.previous.kind == "expect"):
                self.statement, self.level = [], []
            self.statement.append(each)
            if each.kind in CLOSERS.values():
                self.open.pop()
                self.level = outer.pop()
            self.level.append(each)
            if each.kind in CLOSERS:
                self.open.append(each)
                outer.append(self.level)
                self.level = []
        self.token, self.kind = each, each.kind
        self.rest = [each, *stream]

    def back(self, count: int) -> Token:
        return self.statement[-count] if count <= len(self.statement) else _NOTHING

    def ahead(self, count: int) -> Token:
        return self.rest[min(count, len(self.rest) - 1)]

    @property
    def previous(self) -> Token:
        return self.back(1)

    @property
    def keyword(self) -> str:
        """The word that began the current statement or clause, or ""."""
        return self.statement[0].kind if self.statement and self.statement[0].kind in FORMS else ""

    @property
    def bracket(self) -> str:
        return self.open[-1].kind if self.open else ""

    @property
    def after_value(self) -> bool:
        return "and" in self.expected

    @property
    def wants_value(self) -> bool:
        return "NUMBER" in self.expected

    @property
    def between_statements(self) -> bool:
        return "goal" in self.expected

    @property
    def ends_statement(self) -> bool:
        """Whether the token is the end of the text, or a keyword that looks like the start of a statement."""
        return self.kind == END or (self.kind in FORMS and self.ahead(1).kind not in _NEVER_AFTER_KEYWORD)

    @property
    def starts_line(self) -> bool:
        return not self.statement or "\n" in self.source.text[self.previous.end : self.token.start]

    @property
    def in_operator(self) -> bool:
        return self.keyword in ("operator", *CLAUSES)

    def has(self, kind: str) -> bool:
        return any(token.kind == kind for token in self.level)

    def span(self, token: Token | None = None) -> Span:
        token = token or self.token
        return Span(self.source, token.start, token.end)

    def error(self, cause: str, advice: str, token: Token | None = None) -> ModelError:
        return ModelError(cause, advice, self.span(token))


_NEVER_AFTER_KEYWORD = {
    *(
        "=",
        ":",
        ":=",
        "+=",
        "-=",
        "*=",
        "|=",
        ",",
        ")",
        "]",
        "}",
        "+",
        "*",
        "/",
        "//",
        "%",
        "**",
        "..",
        "|",
        "&",
        "FIELD",
    ),
    *("==", "!=", "<", "<=", ">", ">=", "and", "or", "implies", "in", "for", "else"),
}
