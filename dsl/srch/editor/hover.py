"""What to say about the word under the pointer."""

import re
from typing import NamedTuple

from srch.editor.checking import Facts
from srch.editor.declarations import DeclaredName
from srch.editor.index import Index, Mention
from srch.editor.reference import (
    CLAIM_HELP,
    FUNCTION_HELP,
    KEYWORD_HELP,
    KIND_HELP,
    PICTURE_HELP,
    TABLE_HELP,
    VALUE_HELP,
)
from srch.ground.names import signature

_MOST_LINES = 12
_MOST_COLUMNS = 160
_BUILT_IN = {
    "keyword": ("keyword", KEYWORD_HELP),
    "claim": ("claim", CLAIM_HELP),
    "call": ("built-in function", FUNCTION_HELP),
    "table": ("keyword", TABLE_HELP),
    "kind": ("kind of column", KIND_HELP),
    "picture": ("part of a picture", PICTURE_HELP),
    "name": ("built-in constant", VALUE_HELP),
}


class Note(NamedTuple):
    """All that comes from the model is in `code`, where no editor reads it as markup."""

    kind: str
    code: str = ""
    prose: str = ""

    def plain(self) -> str:
        return "\n\n".join(filter(None, self))

    def markdown(self) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.code))])
        return Note(
            f"**{self.kind}**", self.code and f"{fence}srch\n{self.code}\n{fence}", self.prose
        ).plain()


def note_on(mention: Mention, index: Index, facts: Facts) -> Note | None:
    if declaration := mention.declaration:
        return Note(declaration.kind, "\n".join(_described(declaration, index, facts)))
    (kind, helps), word = _BUILT_IN[mention.role], mention.word.text
    if word not in helps:
        return None
    return Note(kind, call_form(word) if mention.role == "call" else "", helps[word])


def call_form(function: str) -> str:
    return function + re.sub(r"=[^,]*(?=,|\)$)", " = ...", str(signature(function)))


def _described(declaration: DeclaredName, index: Index, facts: Facts) -> list[str]:
    start, end = declaration.extent
    known: list[str] = []
    if index.values.get(declaration.name) == declaration:
        known = facts.get(declaration.name, [])
    elif declaration.domain not in index.locals_at(end - 1):
        values = [line for line in facts.get(declaration.domain, []) if line.startswith("value: ")]
        known = [line.replace("value:", f"{declaration.domain} =", 1) for line in values]
    lines = index.text[start:end].split("\n", _MOST_LINES)
    return [*_cut(_comment_above(index, start)), *_cut(lines), *(f"# {line}" for line in known)]


def _cut(lines: list[str]) -> list[str]:
    kept = [line if len(line) <= _MOST_COLUMNS else line[:_MOST_COLUMNS] + "..." for line in lines]
    return kept if len(kept) <= _MOST_LINES else [*kept[:_MOST_LINES], "..."]


def _comment_above(index: Index, start: int) -> list[str]:
    """The unbroken lines of comment that end on the line before."""
    before = index.words_before(start)
    lines = index.text[before[-1].end if before else 0 : start].lstrip("\ufeff").split("\n")
    comment: list[str] = []
    for line in reversed(lines[1 if before else 0 : -1]):
        if not line.strip():
            break
        comment.append(line.strip())
    return comment[::-1]
