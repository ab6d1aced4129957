"""Values given for a model's parameters, fitted to the shape of each parameter's default."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from typing import NamedTuple, SupportsIndex

from srch.data import times
from srch.data.cells import BadValue, quoted, text_of
from srch.data.documents import landmarks
from srch.data.files import FileText
from srch.data.numerals import MOST_DECIMALS, ROUND_IT, decimals_of, is_unrounded
from srch.data.origins import Entries
from srch.data.rows import Header, make_row
from srch.errors import ModelError, Source
from srch.ground import numbers
from srch.ground.context import Site, Sketch
from srch.ground.functions.text import NUMERAL, number, symbol, symbol_spelt
from srch.ground.sequences import as_set, make_dict
from srch.ground.symbolic import BRACES
from srch.problem.domain import Domain
from srch.problem.values import Symbol, Value, ValueSet
from srch.syntax import parse_expression, tree

EXPRESSION_STARTS = ('"', 'f"', "[", "(", "{")  # of what is typed where bare text would do

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_DATE = re.compile(r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}|[0-9]{1,2}-[0-9]{1,2}-[0-9]{4}")
_SKETCHES = (3, 100)  # the elements to take of each collection, in turn, before a default is computed whole


class Typed(NamedTuple):
    """A value as typed on a command line: an expression, or bare text where the default is a string."""

    text: str


class Written(NamedTuple):
    """A value as written after `expect ... with`."""

    expr: tree.Expr


def parsed(name: str, text: str) -> tree.Expr:
    """What was typed for a parameter."""
    return parse_expression(Source(f"parameter {name}", text))


class Fitter:
    """Turns what was given for one parameter into a value of the language."""

    def __init__(
        self,
        site: Site,
        name: str,
        evaluate: Callable[[tree.Expr], Value],
        examples: Callable[[], dict[str, Value]] = dict,
    ) -> None:
        """`examples` gives a value that each of the model's variables could have."""
        self.examples = examples
        self.site = site
        self.name = name
        self.evaluate = evaluate
        self._file = ""  # that it came from
        # The record that is being fitted, and its place in a list.
        self._record: tuple[int, Mapping[object, object]] | None = None

    def value(self, given: object, default: tree.Expr) -> Value:
        if isinstance(given, Written):
            return self.evaluate(given.expr)
        if type(given) in (bool, int):  # which every default takes as they are
            return self._fit(given, None, hashable=False)
        like = self._shape_of(default)
        if isinstance(given, str) and (like is None or isinstance(like, dict | ValueSet)):
            from srch.ground import earlier

            if (solution := earlier.solution_in(self.site, self.name, given)) is not None:
                return earlier.fitted(solution, self.examples(), partial(self._fit, hashable=False))
        if isinstance(given, FileText):
            self.site.context.origins[str(given)] = given
        if not isinstance(given, Typed):
            return self._fit(given, like, hashable=False)
        if isinstance(like, str) and not given.text.startswith(EXPRESSION_STARTS):
            return given.text
        if isinstance(like, Symbol) and (named := symbol_spelt(self.site, given.text)):
            return named
        if type(like) is int and (moment := self._time_or_date(given.text)) is not None:
            return moment
        value = self._parse(given.text)
        return self._fit(value, like, hashable=False) if isinstance(value, str | Decimal | list) else value

    def _shape_of(self, default: tree.Expr) -> Value:
        """A value of the default's shape, for which as little of the default is computed as will show it."""
        for sketch in (*map(Sketch, _SKETCHES), None):
            like = None  # a default that the other parameters have made faulty is no guide, and no obstacle
            with self.site.context.sketching(sketch), suppress(ModelError):
                like = self.evaluate(default)
            if not sketch or sketch.is_whole or _shows_its_shape(like):
                break
        return like

    def _parse(self, text: str) -> Value:
        return self.evaluate(parsed(self.name, text))

    def _subject(self, key: object = None) -> str:
        """The start of a sentence about the part that is being fitted."""
        name = f"`{self.name}` in `{self._file}`" if self._file else f"`{self.name}`"
        if self._record is None:
            return f"The parameter {name}"
        return f"Item {self._record[0]} of {name}{landmarks(self._record[1], key)}"

    def _fit(self, given: object, like: Value, hashable: bool) -> Value:
        """`like` is the matching part of the default, or None. Lists become tuples where they must hash."""
        site = self.site
        match given:
            case bool():
                return given
            case Symbol():
                return symbol(site, given.name)
            case str():
                return self._fit_text(str(given), like)
            case float() | Decimal() if Decimal(given).is_finite():
                return self._fit_decimal(Decimal(str(given)), like)
            case date() | time() | timedelta():
                return self._counted(given) if type(like) is int else text_of(given)
            case range() if given.step == 1 and not isinstance(like, list | tuple):
                return ValueSet(
                    Domain.between(*(numbers.checked(site, end) for end in (given.start, given.stop - 1)))
                )
            case Mapping():
                return self._fit_dict(given, like)
            case Iterable() if not isinstance(given, bytes):
                return self._fit_collection(given, like, hashable)
            case SupportsIndex():
                return numbers.checked(site, operator.index(given))
            case None:
                raise site.error(f"{self._subject()} lacks a value: it holds a null or NaN.", "Fill it in.")
        advice = "Give numbers, booleans, strings, and lists, tuples, sets or dicts of them."
        raise site.error(f"{self._subject()} is given {given!r:.40}, which is no value.", advice)

    def _fit_decimal(self, given: Decimal, like: Value) -> Value:
        if is_unrounded(given):
            start = f"{self._subject()} has {quoted(given)}, which has"
            if decimals_of(given) > MOST_DECIMALS:
                raise self.site.error(f"{start} more than {MOST_DECIMALS} decimals.", ROUND_IT)
            self.site.context.note_unrounded(f"{start} very many decimals.")
        exact = numbers.checked(self.site, given)
        return int(exact) if type(like) is int and exact == int(exact) else exact

    def _fit_text(self, text: str, like: Value) -> Value:
        if isinstance(like, Symbol):
            return symbol_spelt(self.site, text) or symbol(self.site, text)
        if isinstance(like, bool):
            return _TRUTHS.get(text.strip().casefold(), text)
        if isinstance(like, int | Decimal):
            if NUMERAL.fullmatch(numeral := re.sub("(?<=[0-9])_(?=[0-9]{3}(?![0-9]))", "", text.strip())):
                return number(self.site, numeral)
            if type(like) is int and (moment := self._time_or_date(text)) is not None:
                return moment
        return text

    def _time_or_date(self, text: str) -> int | None:
        """What `time` or `date` would make of a text, if it is meant as one."""
        if _DATE.fullmatch(text.strip()):  # it must not be taken for a subtraction
            return self._counted(text)
        for read in (times.minutes_of, times.day_of) if not NUMERAL.fullmatch(text.strip()) else ():
            with suppress(BadValue):
                return read(text)
        return None

    def _counted(self, moment: object) -> int:
        try:
            return times.minutes_of(moment) if isinstance(moment, time | timedelta) else times.day_of(moment)
        except BadValue as error:
            cause = f"{self._subject()} has {quoted(moment)}, which {error.cause}."
            raise self.site.error(cause, error.advice) from None

    def _fit_dict(self, given: Mapping[object, object], like: Value) -> Value:
        if not given and isinstance(like, ValueSet):
            return BRACES
        self._file = given.file if isinstance(given, Entries) else self._file
        known = like if isinstance(like, dict) else {}
        like_key, like_value = next(iter(known.items()), (None, None))
        is_record = self._record is not None and self._record[1] is given
        pairs, gaps = [], {}
        for key, value in given.items():
            # JSON has only string keys, so others come as written: "(0, 1)".
            written = isinstance(key, str) and isinstance(like_key, int | tuple) and not _DATE.fullmatch(key)
            key = self._parse(str(key)) if written else self._fit(key, like_key, hashable=True)
            make_dict(self.site, [(key, None)])  # which refuses what cannot be a key
            if value is None:
                advice = "Fill it in, or declare a `table` with a default for it."
                gaps[key] = self.site.error(f"{self._subject(key)} has no value under {quoted(key)}.", advice)
                # A record may have gaps in the fields that the model does not read.
                if key in known or not is_record:
                    raise gaps[key]
                pairs.append((key, ""))
            else:
                # A record's other fields say nothing about a time or a date that the default lacks.
                is_unknown = key not in known and is_record and isinstance(value, date | time | timedelta)
                like_this = None if is_unknown else known.get(key, like_value)
                pairs.append((key, self._fit(value, like_this, hashable=False)))
        made = make_dict(self.site, pairs)
        return make_row(made.items(), Header(), gaps) if gaps else made

    def _fit_collection(self, given: Iterable[object], like: Value, hashable: bool) -> Value:
        items = list(given)
        self.site.check_size(len(items))
        if isinstance(like, tuple) and len(like) == len(items):
            return tuple(self._fit(item, part, hashable) for item, part in zip(items, like, strict=True))
        is_set = isinstance(like, ValueSet) or (
            isinstance(given, Set | ValueSet) and not isinstance(like, list)
        )
        is_tuple = not isinstance(like, list) and (
            hashable or isinstance(given, tuple) or isinstance(like, tuple)
        )
        if isinstance(given, set | frozenset):
            # Python's own order changes from run to run.
            items.sort(key=lambda item: (0, item, "") if isinstance(item, int) else (1, 0, repr(item)))
        first = next(iter(like), None) if isinstance(like, list | tuple | ValueSet) else None
        values, outer = [], self._record
        for at, item in enumerate(items, 1):
            self._record = (at, item) if isinstance(item, Mapping) else outer
            values.append(self._fit(item, first, hashable or is_set))
        self._record = outer
        return as_set(self.site, values, "A set") if is_set else tuple(values) if is_tuple else values


def _shows_its_shape(value: Value) -> bool:
    """Whether a value has something at every level. A collection is judged by its first element."""
    if isinstance(value, tuple):
        return all(map(_shows_its_shape, value))
    if isinstance(value, list | dict | ValueSet):
        return _shows_its_shape(next(iter(value.items() if isinstance(value, dict) else value), None))
    return value is not None
