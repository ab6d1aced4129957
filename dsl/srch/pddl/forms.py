"""Text to nested forms, by `grammar/pddl.lark`. Words are folded to lower case."""

import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import lark

from srch.errors import ModelError, Source, Span
from srch.syntax.grammars import END, building, grammar_text, load_parser

_MOST_NESTING = 150  # later passes recurse over the forms
_DASHES = tuple("-\u2010\u2011\u2012\u2013\u2014\u2212")  # text from slides has the Unicode ones


class Word(NamedTuple):
    kind: str  # a terminal of the grammar
    text: str
    span: Span


class Form(NamedTuple):
    items: list["Word | Form"]
    span: Span

    @property
    def head(self) -> str:
        """Its first word, or "" if it starts with none."""
        return self.items[0].text if self.items and isinstance(self.items[0], Word) else ""

    @property
    def rest(self) -> list["Word | Form"]:
        return self.items[1:]


Item = Word | Form


@cache
def _parser() -> lark.Lark:
    return load_parser(grammar_text("pddl.lark"), ["file"])


@cache
def _word_pattern() -> re.Pattern[str]:
    terminals = map(_parser().get_terminal, ("VARIABLE", "KEYWORD", "NUMBER", "NAME"))
    return re.compile("|".join(f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in terminals))


def parse(source: Source, check: Callable[[], None]) -> list[Form]:
    closed: list[Form] = []
    opened: list[lark.Token] = []

    def span(first: Any, last: Any) -> Span:
        return Span(source, first.start_pos, last.end_pos)

    def build(rule: str, children: list[Any]) -> Form | list[Form]:
        if rule == "file":
            return children
        check()
        whole = span(children[0], children[-1])
        items: list[Item]
        if len(children) == 1:  # a FLAT
            words = _word_pattern().finditer(source.text, whole.start, whole.end)
            items = [
                Word(word.lastgroup or "", word[0].lower(), Span(source, *word.span())) for word in words
            ]
        else:
            items = [
                child if type(child) is Form else Word(child.type, child.lower(), span(child, child))
                for child in children[1:-1]
            ]
        closed.append(Form(items, whole))
        return closed[-1]

    parser: Any = _parser().parse_interactive(source.text)
    try:
        with building(build):
            for token in parser.iter_parse():
                if len(opened) == _MOST_NESTING and token.startswith("("):
                    raise _too_deep(span(token, token))
                if token.type == "LPAR":
                    opened.append(token)
                elif token.type == "RPAR" and opened:
                    opened.pop()
            return list(parser.feed_eof())
    except lark.UnexpectedToken as error:
        if error.token.type == END:
            raise _never_closed(span(opened[-1], opened[-1]), closed) from None
        place = span(error.token, error.token)
        advice = "Look for a `)` too many before it. A comment starts with `;`."
        raise ModelError(f"`{place.excerpt}` stands outside `(define ...)`.", advice, place) from None


def _too_deep(opener: Span) -> ModelError:
    bracket = opener._replace(end=opener.start + 1)
    return ModelError(f"Brackets nest over {_MOST_NESTING} deep.", "Flatten them.", bracket)


def _never_closed(bracket: Span, closed: list[Form]) -> ModelError:
    # A section inside another shows where the bracket went missing.
    for form in closed:
        if form.head.startswith(":") and any(map(_is_section, form.rest)):
            return ModelError("This section is not closed.", "Add a `)` before the next one.", form.span)
    return ModelError("This `(` is never closed.", "Add the missing `)`.", bracket)


def _is_section(item: Item) -> bool:
    return isinstance(item, Form) and item.head.startswith(":")


def as_form(item: Item, wanted: str) -> Form:
    if not isinstance(item, Form):
        raise ModelError(f"Expected {wanted}, not `{item.span.excerpt}`.", "Check the brackets.", item.span)
    return item


def as_name(item: Item, wanted: str) -> str:
    if not isinstance(item, Word) or item.kind not in ("NAME", "NUMBER"):
        raise ModelError(f"Expected {wanted}, not `{item.span.excerpt}`.", "Write a plain name.", item.span)
    return item.text


def operands(form: Form, count: int, shape: str) -> list[Item]:
    if len(form.items) != count + 1:
        cause = f"`{form.head}` takes {count} part{'s' * (count != 1)}, but has {len(form.items) - 1}."
        raise ModelError(cause, f"Write `{shape}`.", form.span)
    return form.rest


def typed_list(items: list[Item], known: Container[str] = ()) -> list[tuple[Word, tuple[Word, ...]]]:
    """`a b - t c - (either t u) d`: each word with its types, of which it may have none.

    A name may end in a hyphen, but not if one of the `known` types follows it.
    """
    for word, after in pairwise(items):
        if isinstance(word, Word) and len(word.text) > 1 and word.text.endswith(_DASHES):
            is_name = isinstance(after, Word) and after.kind == "NAME" and not after.text.startswith(_DASHES)
            if isinstance(after, Form) or (is_name and (word.kind == "VARIABLE" or after.text in known)):
                advice = f"Put a space before it: `{word.span.excerpt[:-1]} - {after.span.excerpt}`."
                raise ModelError(
                    f"The hyphen in `{word.span.excerpt}` is part of the name.", advice, word.span
                )
    typed: list[tuple[Word, tuple[Word, ...]]] = []
    waiting: list[Word] = []
    rest = iter(items)
    for item in rest:
        if isinstance(item, Form):
            raise ModelError("Expected a name, not a bracket.", "Write `name ... - type`.", item.span)
        if item.kind != "NAME" or not item.text.startswith(_DASHES):
            waiting.append(item)
            continue
        kind = next(rest, None) if item.text in _DASHES else item._replace(text=item.text[1:])
        if kind is None:
            raise ModelError("No type follows this `-`.", "Name one, or drop the `-`.", item.span)
        types = _types(kind)
        typed += [(word, types) for word in waiting]
        waiting = []
    return typed + [(word, ()) for word in waiting]


def types_in(form: Form) -> Iterator[str]:
    """The types that are given to variables, anywhere in a form."""
    words = [item for item in form.items if isinstance(item, Word)]
    kinds = {word.kind for word in words}
    if "VARIABLE" in kinds and any(word.kind == "NAME" and word.text.startswith(_DASHES) for word in words):
        with suppress(ModelError):  # not a list of variables, or a wrong one that is reported later
            yield from [kind.text for _, types in typed_list(form.items) for kind in types]
    for item in form.items:
        if isinstance(item, Form):
            yield from types_in(item)


def _types(item: Item) -> tuple[Word, ...]:
    if isinstance(item, Form) and item.head == "either":
        return tuple(word for part in item.rest for word in _types(part))
    as_name(item, "a type")
    assert isinstance(item, Word)
    return (item,)


def refusal(feature: str, span: Span) -> ModelError:
    advice = "It reads classical planning: STRIPS and ADL, with action costs and derived predicates."
    return ModelError(f"srch does not support {feature}.", advice, span)
