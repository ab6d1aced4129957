"""The words that could be typed at a place."""

from typing import NamedTuple

from srch.editor.index import Index
from srch.editor.reference import (
    CLAIM_HELP,
    FUNCTION_HELP,
    KEYWORD_HELP,
    KIND_HELP,
    PICTURE_HELP,
    TABLE_HELP,
    VALUE_HELP,
)
from srch.editor.words import picture_words, table_roles


class Suggestion(NamedTuple):
    word: str
    kind: str
    help: str = ""


def candidates(index: Index, offset: int) -> list[Suggestion]:
    """The nearest names first. The editor narrows them down by what has been typed."""
    before = index.words_before(offset)
    since = index.text[before[-1].end if before else 0 : offset]
    if "#" in since.rpartition("\n")[2]:
        return []
    if before and offset <= before[-1].end:
        if before[-1].kind == "FIELD" or before[-1].text == ".":
            return [Suggestion(name, "column") for name in index.columns_after(before[:-1])]
        if before[-1].kind in ("STRING", "NUMBER"):
            return []
        if before[-1].kind == "NAME" or before[-1].kind in KEYWORD_HELP:
            offset = before[-1].start  # a half-typed name, such as `go` on the way to `goal_at`
            before = index.words_before(offset)
    previous = before[-1].kind if before else ""
    if previous == "expect":
        return _built_in(CLAIM_HELP, "claim")
    if len(before) in picture_words(before):
        return _built_in(PICTURE_HELP, "part of a picture")
    if previous == "with":
        return [
            Suggestion(name, each.kind) for name, each in index.values.items() if each.kind == "parameter"
        ]
    match table_roles(before).get(len(before)):
        case "table":
            return _built_in(TABLE_HELP, "keyword")
        case "column":
            return []
        case "kind":
            sets = (each for each in index.values.values() if each.kind in ("enum", "constant", "parameter"))
            return [*_built_in(KIND_HELP, "kind of column"), *(Suggestion(s.name, s.kind) for s in sets)]

    local = index.locals_at(offset)
    values = [*reversed(local.values()), *(each for name, each in index.values.items() if name not in local)]
    return [
        *(Suggestion(each.name, each.kind) for each in (*values, *index.functions.values())),
        *(each for each in _built_in(VALUE_HELP, "built-in constant") if each.word not in index.values),
        *(each for each in _built_in(FUNCTION_HELP, "built-in function") if each.word not in index.functions),
        *_built_in(KEYWORD_HELP, "keyword"),
    ]


def _built_in(helps: dict[str, str], kind: str) -> list[Suggestion]:
    return [Suggestion(word, kind, text) for word, text in helps.items()]
