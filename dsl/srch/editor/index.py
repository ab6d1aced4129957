"""What each name in a text refers to, and which names are in scope at a place."""

from bisect import bisect_right
from typing import NamedTuple

from srch.editor.declarations import DeclaredName, Locals, columns, global_names
from srch.editor.reference import KEYWORD_HELP, KIND_HELP
from srch.editor.words import StatementWords, kind_at, picture_words, statements, table_roles
from srch.errors import Source
from srch.syntax.lexer import Token, normal


class Mention(NamedTuple):
    """A word, the part that it plays, and its declaration if the model has one."""

    word: Token
    role: str  # "keyword", "claim", "call", "table", "kind", "picture" or "name"
    declaration: DeclaredName | None = None


class Index:
    def __init__(self, text: str) -> None:
        self.text = text
        self.statements = statements(Source("", text))
        self.globals = [each for statement in self.statements for each in global_names(statement)]
        backwards = self.globals[::-1]  # of a name that is declared twice, the first counts
        self.values = {each.name: each for each in backwards if each.is_value}
        self.functions = {each.name: each for each in backwards if each.kind == "function"}
        self.columns = {
            statement.words[1].text: {each.name: each for each in found}
            for statement in self.statements
            if (found := list(columns(statement)))
        }

    def columns_after(self, before: list[Token]) -> dict[str, DeclaredName]:
        """The columns that may follow these words and a dot: their table's if it is known, or else all."""
        at = len(before) - 1
        depth = int(kind_at(before, at) == "]")
        while depth and at > 0:
            at -= 1
            depth += (before[at].kind == "]") - (before[at].kind == "[")
        if kind_at(before, at) == "[":
            table = before[at - 1].text
        else:
            local = self.locals_at(before[-1].start).get(normal(before[-1].text)) if before else None
            table = local.domain if local else ""
        every = {name: each for found in reversed(self.columns.values()) for name, each in found.items()}
        return self.columns.get(table, every)

    def statement_at(self, offset: int) -> StatementWords | None:
        at = bisect_right(self.statements, offset, key=lambda statement: statement.words[0].start)
        return self.statements[at - 1] if at else None

    def words_before(self, offset: int) -> list[Token]:
        """The words of one statement that start before an offset."""
        statement = self.statement_at(offset - 1)
        return [word for word in statement.words if word.start < offset] if statement else []

    def locals_at(self, offset: int) -> dict[str, DeclaredName]:
        statement = self.statement_at(offset - 1)
        found = sorted(Locals(statement) if statement else (), key=lambda each: (each.depth, each.word.start))
        return {each.name: each for each in found if any(start <= offset <= end for start, end in each.seen)}

    def mention_at(self, offset: int) -> Mention | None:
        """The name or keyword at an offset, or just before it."""
        if not (statement := self.statement_at(offset)):
            return None
        words = statement.words
        last = bisect_right(words, offset, key=lambda word: word.start) - 1
        for at in range(last, max(last - 2, -1), -1):
            if offset <= words[at].end and words[at].kind == "FIELD":
                if column := self.columns_after(words[:at]).get(normal(words[at].text[1:])):
                    return Mention(words[at], "name", column)
            elif offset <= words[at].end and (words[at].kind == "NAME" or words[at].kind in KEYWORD_HELP):
                return self._mention(statement, at)
        return None

    def _mention(self, statement: StatementWords, at: int) -> Mention:
        words = statement.words
        word, name = words[at], normal(words[at].text)
        if kind_at(words, at - 1) == "expect":
            return Mention(word, "claim")
        if word.kind in KEYWORD_HELP:
            return Mention(word, "keyword")
        if at in picture_words(words):
            return Mention(word, "picture")
        role = table_roles(words).get(at)
        if role == "table" or (role == "kind" and name in KIND_HELP):
            return Mention(word, role)
        for declaration in (*global_names(statement), *Locals(statement), *columns(statement)):
            if declaration.word == word:
                return Mention(word, "name", declaration)
        if kind_at(words, at + 1) == "(":
            return Mention(word, "call", self.functions.get(name))
        if self._names_an_argument(words, at):
            return Mention(word, "name")
        return Mention(word, "name", self.locals_at(word.start).get(name) or self.values.get(name))

    @staticmethod
    def _names_an_argument(words: list[Token], at: int) -> bool:
        """As `default` does in `max(xs, default = 0)`. After `with`, such a name is a parameter's."""
        if kind_at(words, at + 1) != "=" or kind_at(words, at - 1) not in ("(", ","):
            return False
        return sum((word.kind == "(") - (word.kind == ")") for word in words[:at]) > 0
