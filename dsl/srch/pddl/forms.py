"""Text to nested forms, by `grammar/pddl.lark`. Words are folded to lower case."""

import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from srch.errors import ModelError, Source, Span
from srch.syntax.tables import END, grammar_text, tables

_MOST_NESTING = 150  # later passes recurse
_DASHES = tuple("-\u2010\u2011\u2012\u2013\u2014\u2212")  # text copied from slides has the later ones
_GRAMMAR = grammar_text("pddl.lark")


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


def parse(source: Source, check: Callable[[], None]) -> list[Form]:
    _, rules, actions, first, last = tables(_GRAMMAR, ("file",))
    states = [first["file"]]
    stack: list[Any] = []
    opened: list[Span] = []
    forms: list[Form] = []
    for word in _words(source):
        while (action := actions[states[-1]].get(word.kind)) is not None and action < 0:
            rule = rules[~action]
            base = len(stack) - rule.length
            children = _spliced([stack[base + at] for at in rule.kept])
            if rule.builder == "form":
                check()
                forms.append(Form(children, Span(source, stack[base].span.start, stack[-1].span.end)))
            stack[base:] = [forms[-1] if rule.builder == "form" else children]
            states[base + 1 :] = [actions[states[base]][rule.name]]
        if word.kind == END and states[-1] == last["file"]:
            break
        if action is None:
            raise _unexpected(word, opened, forms)
        if word.kind == "(":
            opened.append(word.span)
            if len(opened) > _MOST_NESTING:
                raise ModelError(f"Brackets nest over {_MOST_NESTING} deep.", "Flatten them.", word.span)
        elif word.kind == ")":
            opened.pop()
        states.append(action)
        stack.append(word)
    return list(stack[0])


def _words(source: Source) -> Iterator[Word]:
    for match in re.finditer(tables(_GRAMMAR, ("file",)).token_pattern, source.text):
        if match.lastgroup != "SPACE":
            yield Word(match.lastgroup or match[0], match[0].lower(), Span(source, *match.span()))
    yield Word(END, "", Span(source, len(source.text), len(source.text)))


def _spliced(parts: list[Any]) -> list[Any]:
    """A leading list is taken over, not copied, so that a long form grows in linear time."""
    children: list[Any] = parts.pop(0) if parts and type(parts[0]) is list else []
    return children.__iadd__(parts)


def _unexpected(word: Word, opened: list[Span], forms: list[Form]) -> ModelError:
    if word.kind == END:
        # A section inside another shows where the bracket went missing.
        for form in forms:
            if form.head.startswith(":") and any(map(_is_section, form.rest)):
                return ModelError("This section is not closed.", "Add a `)` before the next one.", form.span)
        return ModelError("This `(` is never closed.", "Add the missing `)`.", opened[-1])
    advice = "Look for a `)` too many before it. A comment starts with `;`."
    return ModelError(f"`{word.span.excerpt}` stands outside `(define ...)`.", advice, word.span)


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
        with suppress(ModelError):  # it is no list of variables, or its own reader says what is wrong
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
    advice = "It reads classical planning: STRIPS and ADL, with action costs."
    return ModelError(f"srch does not support {feature}.", advice, span)
