"""The words that could be typed at a place."""

from typing import NamedTuple

from srch.editor.index import Index
from srch.editor.reference import CLAIM_HELP, FUNCTION_HELP, KEYWORD_HELP, VALUE_HELP


class Candidate(NamedTuple):
    word: str
    kind: str
    help: str = ""


def candidates(index: Index, offset: int) -> list[Candidate]:
    """The nearest names first. The editor narrows them down by what has been typed."""
    before = index.words_before(offset)
    since = index.text[before[-1].end if before else 0 : offset]
    if "#" in since.rpartition("\n")[2]:
        return []
    if before and offset <= before[-1].end:
        if before[-1].kind in ("STRING", "NUMBER", "FIELD"):
            return []
        if before[-1].kind == "NAME" or before[-1].kind in KEYWORD_HELP:
            offset = before[-1].start  # a half-typed name, such as `go` on the way to `goal_at`
            before = index.words_before(offset)
    previous = before[-1].kind if before else ""
    if previous == "expect":
        return _built_in(CLAIM_HELP, "claim")
    if previous == "with":
        return [Candidate(name, each.kind) for name, each in index.values.items() if each.kind == "parameter"]

    local = index.locals_at(offset)
    values = [*reversed(local.values()), *(each for name, each in index.values.items() if name not in local)]
    return [
        *(Candidate(each.name, each.kind) for each in (*values, *index.functions.values())),
        *(each for each in _built_in(VALUE_HELP, "built-in constant") if each.word not in index.values),
        *(each for each in _built_in(FUNCTION_HELP, "built-in function") if each.word not in index.functions),
        *_built_in(KEYWORD_HELP, "keyword"),
    ]


def _built_in(helps: dict[str, str], kind: str) -> list[Candidate]:
    return [Candidate(word, kind, text) for word, text in helps.items()]
