"""What a `show` line says of its picture after `with`, checked and put in one form."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from srch.errors import LimitReached, ModelError
from srch.problem.problem import PictureSetting, Problem
from srch.problem.values import Value, ValueSet, as_text
from srch.views.page.film import TINTS, Key, Tint, in_order, swatch, text_of

_MOST_THINGS = 2_000_000
# The style sheet has a class for each.
_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "grey", "black", "white")

Things = Mapping[Value, str]  # with what the key calls each, or ""
_NONE: Mapping[Value, Any] = {}


class Meaning(NamedTuple):
    """A thing is a key or a value of what is shown."""

    walls: Things = _NONE
    blanks: Things = _NONE
    pieces: Things = _NONE
    player: Things = _NONE
    goals: Things = _NONE
    colours: Mapping[Value, Value] = _NONE
    edges: Mapping[tuple[Value, Value], Value] | None = None  # with the label of each, or None
    places: Mapping[Value, tuple[float, float]] = _NONE
    names: Mapping[Value, Value] = _NONE
    rows: Mapping[Value, Value] = _NONE
    columns: Mapping[Value, Value] = _NONE

    def name(self, *things: Value) -> str:
        """What to write for the first of some things."""
        name = found(self.names, *things)
        return text_of(things[0] if name is None else name)


class Shown(NamedTuple):
    value: Value
    meaning: Meaning = Meaning()


def found(mapping: Mapping[Value, Value], *things: Value) -> Value:
    """What a mapping has for the first of some things that is in it, or None."""
    for thing in things if mapping else ():
        with suppress(TypeError, KeyError):  # a list cannot be a key
            return mapping[thing]
    return None


def shown_in(problem: Problem, codes: Sequence[int]) -> list[Shown]:
    """The `show` lines, or none if their values fail or run out of time: the page is still drawn."""
    try:
        values = problem.show(codes)
    except (LimitReached, ModelError):
        return []
    with suppress(LimitReached):
        meanings = [
            Meaning(**{word: _checked(word, each, each.read(codes)) for word, each in settings.items()})
            for settings in problem.pictures
        ]
        if meanings:
            return list(map(Shown, values, meanings))
    return list(map(Shown, values))


def joined(lines: Iterable[Shown]) -> Meaning:
    """All that some lines say, for a picture that is not of any one value, such as a schedule."""
    said = [line.meaning._asdict().items() for line in lines]
    return Meaning(**{word: value for items in said for word, value in items if value})


def check_pictures(problem: Problem) -> None:
    """Refuse a setting of the wrong form before any solving. Any state will do to tell its form."""
    codes = [variable.lo for variable in problem.variables]
    for settings in problem.pictures:
        for word, setting in settings.items():
            try:
                value = setting.read(codes)
            except ModelError:  # it may make sense only in an answer
                continue
            _checked(word, setting, value)


class _Misfit(Exception):
    """A value, or a part of one, is not of the form that its word takes."""


def _members(value: Value) -> Iterable[Value]:
    if isinstance(value, ValueSet) and value.size > _MOST_THINGS:
        raise _Misfit(value)
    members = value if isinstance(value, list | ValueSet) else [value]
    if misfits := [member for member in members if isinstance(member, list | dict)]:
        raise _Misfit(misfits[0])
    return members


def _things(value: Value) -> Things:
    if not isinstance(value, dict):
        return dict.fromkeys(_members(value), "")
    return {
        thing: "" if name is True else text_of(name) for thing, name in value.items() if name is not False
    }


def _by_thing(value: Value) -> dict[Value, Value]:
    if not isinstance(value, dict | list):
        raise _Misfit(value)
    return value if isinstance(value, dict) else dict(enumerate(value))


def _pair(value: Value) -> tuple[Value, Value]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise _Misfit(value)
    return value[0], value[1]


def _edges(value: Value) -> dict[tuple[Value, Value], Value]:
    labels = value if isinstance(value, dict) else dict.fromkeys(_members(value), True)
    return {
        _pair(edge): None if label is True else label for edge, label in labels.items() if label is not False
    }


def _places(value: Value) -> dict[Value, tuple[float, float]]:
    places = {node: _pair(place) for node, place in _by_thing(value).items()}
    if misfits := [
        place for place in places.values() if not all(isinstance(at, int | Decimal) for at in place)
    ]:
        raise _Misfit(misfits[0])
    return {node: (float(x), float(y)) for node, (x, y) in places.items()}


_Form = tuple[Callable[[Value], Value], str, str]  # the reader, what it takes, and an example
_THINGS = _things, "a mark or a square, or a collection of them"
_FORMS: dict[str, _Form] = {
    "walls": (*_THINGS, '"#"'),
    "blanks": (*_THINGS, "0"),
    "pieces": (*_THINGS, '{"$": "box"}'),
    "player": (*_THINGS, '"@"'),
    "goals": (*_THINGS, "{(0, 1), (2, 2)}"),
    "colours": (_by_thing, "a dict from things to their colours", '{"R": "red"}'),
    "edges": (_edges, "pairs, or a dict keyed by pairs", '{("A", "B"), ("B", "C")}'),
    "places": (_places, "a dict from nodes to two numbers", '{"A": (0, 0), "B": (4, 3)}'),
    "names": (_by_thing, "a dict from things to their names", '{1: "ace"}'),
    "rows": (_by_thing, "a dict from rows to their names", '{0: "lathe"}'),
    "columns": (_by_thing, "a dict from columns to their names", '{1: "Monday"}'),
}


def _checked(word: str, setting: PictureSetting, value: Value) -> Value:
    read, takes, example = _FORMS[word]
    try:
        return read(value)
    except _Misfit as misfit:
        cause = f"`{word}` takes {takes}, but here it meets `{text_of(misfit.args[0])[:60]}`."
        raise ModelError(cause, f"Write it as in `{word} = {example}`.", setting.span) from None


class Palette:
    """A colour for each of some values. One that names a colour gets it."""

    def __init__(self, values: Iterable[Value] = ()) -> None:
        self._tints: dict[str, Tint] = {}
        for value in in_order({as_text(value): value for value in values}.values()):
            self.tint(value)

    def tint(self, value: Value) -> Tint:
        text = as_text(value)
        name = text.casefold().replace("gray", "grey")
        return self._tints.setdefault(text, name if name in _COLOURS else len(self._tints))

    def key(self, values: Iterable[Value] | None = None) -> Key:
        """The colours that do not explain themselves, unless they are too many to tell apart."""
        texts = self._tints if values is None else self._tints.keys() & map(as_text, values)
        numbered = [text for text, tint in self._tints.items() if text in texts and isinstance(tint, int)]
        return [(swatch("painted", self._tints[text]), text_of(text)) for text in numbered] * (
            len(texts) <= TINTS
        )
