"""Values given for a model's parameters, fitted to the shape of each parameter's default."""

import operator
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from typing import NamedTuple, SupportsIndex

from srch.data.files import FileText
from srch.errors import ModelError, Source
from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions.text import NUMERAL, number, symbol, symbol_spelt
from srch.ground.sequences import as_set, make_dict
from srch.ground.symbolic import BRACES
from srch.problem.domain import Domain
from srch.problem.values import Symbol, Value, ValueSet
from srch.syntax import parse_expression, tree

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class Typed(NamedTuple):
    """A value as typed on a command line: an expression, or bare text where the default is a string."""

    text: str


class Written(NamedTuple):
    """A value as written after `expect ... with`."""

    expr: tree.Expr


class Fitter:
    """Turns what was given for one parameter into a value of the language."""

    def __init__(self, site: Site, name: str, evaluate: Callable[[tree.Expr], Value]) -> None:
        self.site = site
        self.name = name
        self.evaluate = evaluate

    def value(self, given: object, default: tree.Expr) -> Value:
        if isinstance(given, Written):
            return self.evaluate(given.expr)
        try:
            like = self.evaluate(default)
        except ModelError:
            like = None  # a default that the other parameters have made faulty is no guide, and no obstacle
        if isinstance(given, FileText):
            self.site.context.origins[str(given)] = given.path
        if not isinstance(given, Typed):
            return self._fit(given, like, hashable=False)
        if isinstance(like, str) and not given.text.startswith(('"', 'f"', "[", "(", "{")):
            return given.text
        if isinstance(like, Symbol) and (named := symbol_spelt(self.site, given.text)):
            return named
        value = self._parse(given.text)
        return self._fit(value, like, hashable=False) if isinstance(value, str | Decimal | list) else value

    def _parse(self, text: str) -> Value:
        return self.evaluate(parse_expression(Source(f"parameter {self.name}", text)))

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
                exact = numbers.checked(site, Decimal(str(given)))
                return int(exact) if type(like) is int and exact == int(exact) else exact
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
        advice = "Give numbers, booleans, strings, and lists, tuples, sets or dicts of them."
        raise site.error(f"The parameter `{self.name}` is given {given!r:.40}, which is no value.", advice)

    def _fit_text(self, text: str, like: Value) -> Value:
        if isinstance(like, Symbol):
            return symbol_spelt(self.site, text) or symbol(self.site, text)
        if isinstance(like, bool):
            return _TRUTHS.get(text.strip().casefold(), text)
        if isinstance(like, int | Decimal) and NUMERAL.fullmatch(text.strip()):
            return number(self.site, text)
        return text

    def _fit_dict(self, given: Mapping[object, object], like: Value) -> Value:
        if not given and isinstance(like, ValueSet):
            return BRACES
        known = like if isinstance(like, dict) else {}
        like_key, like_value = next(iter(known.items()), (None, None))
        pairs = []
        for key, value in given.items():
            # JSON has only string keys, so others come as written: "(0, 1)".
            written = isinstance(key, str) and isinstance(like_key, int | tuple)
            key = self._parse(str(key)) if written else self._fit(key, like_key, hashable=True)
            make_dict(self.site, [(key, None)])  # which refuses what cannot be a key
            pairs.append((key, self._fit(value, known.get(key, like_value), hashable=False)))
        return make_dict(self.site, pairs)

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
        values = [self._fit(item, first, hashable or is_set) for item in items]
        return as_set(self.site, values, "A set") if is_set else tuple(values) if is_tuple else values
