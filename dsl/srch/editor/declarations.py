"""The names that a statement declares, and where its local ones are in scope."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from srch.editor.words import CLOSING, StatementWords, kind_at, outermost, table_roles
from srch.syntax.lexer import CLOSERS, Token, normal
from srch.syntax.mistakes import CLAUSES
from srch.syntax.parser import MAX_NESTING

_KINDS = {
    "param": "parameter",
    "const": "constant",
    "enum": "enum",
    "def": "function",
    "state": "state variable",
    "var": "decision variable",
    "helper": "helper variable",
    "operator": "operator",
    "heuristic": "heuristic",
    "guide": "guide",
    "constraint": "constraint",
}
_LABELS = ("operator", "heuristic", "guide", "constraint")  # their names cannot be used in expressions

Stretch = tuple[int, int]  # of the text, from one offset to another


class DeclaredName(NamedTuple):
    word: Token
    kind: str
    extent: Stretch  # the statement, clause or binder that declares it
    seen: tuple[Stretch, ...] = ()  # where a local name is in scope
    depth: int = 0  # of two local names that are alike, the deeper hides the other, or else the later
    domain: str = ""  # `Disk` for the local name in `d: Disk`; "" if the domain is not one name

    @property
    def name(self) -> str:
        return normal(self.word.text)

    @property
    def is_value(self) -> bool:
        return self.kind != "function" and self.kind not in _LABELS


def global_names(statement: StatementWords) -> Iterator[DeclaredName]:
    words = statement.words
    keyword, extent = words[0].kind, (words[0].start, words[-1].end)
    if keyword not in _KINDS or kind_at(words, 1) != "NAME":
        return
    if keyword in ("state", "var", "helper"):
        for at in _variables(words)[0]:
            is_array = kind_at(words, at + 1) == "["
            kind = f"array of {_KINDS[keyword]}s" if is_array else _KINDS[keyword]
            yield DeclaredName(words[at], kind, extent)
    elif keyword != "constraint" or kind_at(words, 2) == ":":
        yield DeclaredName(words[1], _KINDS[keyword], extent)
    if keyword == "enum":
        yield from (DeclaredName(word, "symbol", extent) for word in words[2:] if word.kind == "NAME")


def columns(statement: StatementWords) -> Iterator[DeclaredName]:
    """The columns of the table that the statement declares, if it declares one."""
    words = statement.words
    for start, role in table_roles(words).items():
        if role == "column" and kind_at(words, start) == "NAME":
            for stop in outermost(words, start):
                if kind_at(words, stop) == ",":
                    break
            yield DeclaredName(words[start], "column", (words[start].start, words[stop - 1].end))


def _variables(words: list[Token]) -> tuple[list[int], int]:
    """The places of a `state` or `var` statement's names, and of the colon after them."""
    names = []
    for at in outermost(words, 1):
        if kind_at(words, at) == "NAME":
            names.append(at)
        elif kind_at(words, at) not in ("[", "]", ","):
            break
    return names, at


class Locals:
    """Finds the local names of one statement."""

    def __init__(self, statement: StatementWords) -> None:
        self._words, self._end = statement

    def __iter__(self) -> Iterator[DeclaredName]:
        words, keyword = self._words, self._words[0].kind
        if keyword == "operator" and kind_at(words, 2) == "(":
            yield from self._binders(3, "operator's parameter", None)
        elif keyword == "def" and kind_at(words, 2) == "(":
            *_, close = outermost(words, 3)
            seen = ((self._offset(close), self._end),)
            for word in self._names(3, close):
                yield DeclaredName(word, "function's parameter", self._extent(0, close + 1), seen)
        elif keyword in ("state", "var", "helper"):
            names, colon = _variables(words)
            for at in names:
                if kind_at(words, at + 1) == "[":
                    yield from self._binders(at + 2, "index", (self._offset(colon), self._end))
        yield from self._lets()
        yield from self._loops()

    def _offset(self, at: int) -> int:
        return self._words[at].start if at < len(self._words) else self._end

    def _extent(self, start: int, stop: int) -> Stretch:
        return self._words[start].start, self._words[min(stop, len(self._words)) - 1].end

    def _names(self, start: int, stop: int) -> list[Token]:
        return [word for word in self._words[start:stop] if word.kind == "NAME"]

    def _domain(self, start: int, sign: int, stop: int) -> str:
        """In `d: Disk` or `d in Disk`, the second name."""
        plain = (sign - start, stop - sign) == (1, 2) and self._words[sign + 1].kind == "NAME"
        return normal(self._words[sign + 1].text) if plain else ""

    def _binders(self, start: int, kind: str, body: Stretch | None) -> Iterator[DeclaredName]:
        """Each name is in scope in the later binders and in `body`, which by default is all that follows."""
        *places, close = outermost(self._words, start)
        colon = None
        for at in (*places, close):
            if at == close or self._words[at].kind == ",":
                if colon:
                    later = self._offset(at)
                    seen = ((later, self._offset(close)), body) if body else ((later, self._end),)
                    extent, domain = self._extent(start, at), self._domain(start, colon, at)
                    for word in self._names(start, colon):
                        yield DeclaredName(word, kind, extent, seen, domain=domain)
                start, colon = at + 1, None
            elif self._words[at].kind == ":":
                colon = colon or at

    def _lets(self) -> Iterator[DeclaredName]:
        words = self._words
        clauses = [at for at, word in enumerate(words) if word.kind in CLAUSES]
        for at, stop in pairwise([*clauses, len(words)]):
            if words[at].kind == "let":
                sign = next((each for each in range(at, stop) if words[each].kind == "="), min(at + 2, stop))
                seen = ((words[stop].start, self._end),) if stop < len(words) else ()
                for word in self._names(at, sign):
                    yield DeclaredName(word, "local name", self._extent(at, stop), seen)

    def _loops(self) -> Iterator[DeclaredName]:
        groups = [0]  # where the clause starts, and each open bracket
        done = set()
        for at, word in enumerate(self._words):
            if word.kind in CLAUSES:
                groups = [at]
            elif word.kind in CLOSERS:
                groups.append(at)
            elif word.kind in CLOSING and len(groups) > 1:
                groups.pop()
            elif word.kind == "for" and groups[-1] not in done and len(groups) <= MAX_NESTING:
                done.add(groups[-1])
                yield from self._loops_of_group(groups[-1], at, len(groups))

    def _loops_of_group(self, opener: int, first: int, depth: int) -> Iterator[DeclaredName]:
        """A loop's names are in scope in the element, and after its own collection."""
        words = self._words
        *places, close = outermost(words, first)
        element = self._offset(opener), self._offset(first)
        marks = [at for at in places if words[at].kind in ("for", "if", "when")]
        for at, stop in pairwise([*marks, close]):
            if words[at].kind == "for":
                sign = next((each for each in range(at, stop) if words[each].kind == "in"), stop)
                seen: tuple[Stretch, ...] = (element, (self._offset(stop), self._offset(close)))[
                    : 1 + (stop < close)
                ]
                if words[0].kind == "constraint" and kind_at(words, close) == "cost":
                    seen += ((words[close].start, self._end),)
                extent, domain = self._extent(at, stop), self._domain(at + 1, sign, stop)
                for word in self._names(at, sign):
                    yield DeclaredName(word, "loop variable", extent, seen, depth, domain)
