"""A model's statements, as a tree of headings."""

from collections.abc import Iterator
from typing import NamedTuple

from srch.editor.declarations import DeclaredName, Locals, Stretch, global_names
from srch.editor.index import Index
from srch.editor.words import STATEMENT_KEYWORDS
from srch.errors import Source, Span


class Heading(NamedTuple):
    name: str
    kind: str
    extent: Stretch
    selection: Stretch
    children: tuple["Heading", ...] = ()


def outline(index: Index) -> Iterator[Heading]:
    for statement in index.statements:
        keyword = statement.words[0]
        headings = list(map(_heading, global_names(statement)))
        if not headings and keyword.kind in STATEMENT_KEYWORDS:
            extent = keyword.start, statement.words[-1].end
            title = Span(Source("", index.text), *extent).excerpt
            yield Heading(title, "statement", extent, (keyword.start, keyword.end))
        elif keyword.kind == "enum":
            symbols = tuple(each._replace(extent=each.selection) for each in headings[1:])
            yield headings[0]._replace(children=symbols)
        elif keyword.kind == "operator":
            lets = tuple(_heading(each) for each in Locals(statement) if each.kind == "local name")
            yield headings[0]._replace(children=lets)
        else:
            yield from headings


def _heading(declaration: DeclaredName) -> Heading:
    word = declaration.word
    return Heading(word.text, declaration.kind, declaration.extent, (word.start, word.end))
