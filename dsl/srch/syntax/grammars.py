"""Lark's LALR parser for a file of `grammar/`, made once and shared by every parse and thread."""

import io
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import lark

from srch.system import cache

END = "$END"  # Lark's name for the end of the text

Build = Callable[[str, list[Any]], object]  # from a rule's name and its children, tokens included, to a node

_build: ContextVar[Build] = ContextVar("build")


def grammar_text(file: str) -> str:
    return (pkgutil.get_data("srch.grammar", file) or b"").decode()


def load_parser(grammar: str, start: list[str], postlex: lark.lark.PostLex | None = None) -> lark.Lark:
    """Analysing a grammar takes longer than solving a small model, so the parser is cached.

    Lark's `cache` option would unpickle a file without checking it, by default from the shared temporary
    folder. The saved parser goes through srch's cache instead, which is private and notices damage.
    """
    options = {"parser": "lalr", "lexer": "basic", "start": start, "keep_all_tokens": True}
    key = repr((grammar, options, _Transformer, type(postlex), lark.__version__, sys.version)).encode()
    saved = cache.load("parser", key)
    if saved is None:
        file = io.BytesIO()
        lark.Lark(grammar, transformer=_Transformer(), postlex=postlex, **options).save(file)
        cache.store("parser", key, saved := file.getvalue())
    return lark.Lark.load(io.BytesIO(saved))


@contextmanager
def building(build: Build) -> Iterator[None]:
    """Within the block, this thread's parsers call `build` for each rule that they complete."""
    before = _build.set(build)
    try:
        yield
    finally:
        _build.reset(before)


class _Transformer(lark.Transformer[lark.Token, object]):
    """A parser keeps one transformer for life, so this one hands each rule to the parse under way."""

    def __default__(self, data: str, children: list[Any], meta: object) -> object:
        if data[0] == "_":  # Lark splices the children of such a rule into its parent
            return lark.Tree(data, children)
        return _build.get()(data, children)
