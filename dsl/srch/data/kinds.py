"""The kinds that a table's column can be declared to have, and how each reads a cell."""

import re
from collections.abc import Callable, Collection
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from srch.data import times
from srch.data.cells import LARGEST_EXACT_FLOAT, BadValue, Cell, cleaned, quoted, squashed, text_of
from srch.data.numerals import POINT, NumberReader, Style, lost_digits
from srch.errors import did_you_mean
from srch.problem.domain import Domain
from srch.problem.values import Symbol, Value, ValueSet

Reader = Callable[[Cell], Value]  # raises BadValue

_TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_COLLECTIONS = (list, tuple, frozenset, ValueSet)
_WORKBOOK_EPOCH = datetime(1899, 12, 31)


class Conventions(NamedTuple):
    """What the rest of a table says about how to read a column."""

    default_style: Style = POINT  # of numbers, as is usual in a file with this delimiter
    detected_style: Style | None = None  # the one style that its numbers show
    from_model: bool = False  # the cells are values of the language, in which times and dates are integers


class ColumnKind:
    is_numeric = False
    is_verbatim = False  # whether the spelling of a cell matters, as in `1.10`

    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        """A function that reads any one of these cells, none of which is empty."""
        raise NotImplementedError


class TextKind(ColumnKind):
    is_verbatim = True

    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        return self._read

    @staticmethod
    def _read(cell: Cell) -> str:
        if type(cell) is str:
            return cell
        if isinstance(cell, (*_COLLECTIONS, dict)):
            raise BadValue("is not a text", "Give one value, or declare the column as `list(text)`.")
        if isinstance(cell, float) and abs(cell) >= LARGEST_EXACT_FLOAT:
            raise lost_digits()
        return text_of(cell)


class NumberKind(ColumnKind):
    is_numeric = True

    def __init__(self, whole: bool) -> None:
        self.whole = whole

    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        return NumberReader(cells, conventions.detected_style, conventions.default_style, self.whole)


class BoolKind(ColumnKind):
    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        return self._read

    @staticmethod
    def _read(cell: Cell) -> bool:
        # A column of ones and zeros with a gap becomes floats in a frame, and `1.0` in its CSV.
        truth = _TRUTHS.get(re.sub(r"(?<=^[01])\.0+$", "", text_of(cell).casefold()))
        if truth is None:
            raise BadValue("is neither yes nor no", "Write yes, no, y, n, true, false, 1 or 0.")
        return truth


class TimeKind(ColumnKind):
    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        def read(cell: Cell) -> int:
            if conventions.from_model and type(cell) is int:
                return cell
            if isinstance(cell, date) and (cell.year, cell.month) == (1900, 1):
                # This is how 25:30 comes out of a workbook that formats it as a time of day.
                clock = cell.time() if isinstance(cell, datetime) else time()
                cell = datetime.combine(cell, clock) - _WORKBOOK_EPOCH
            return times.minutes_of(text_of(cell) if _is_number(cell) else cell)

        return read


class DateKind(ColumnKind):
    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        order = times.order_of(cells)

        def read(cell: Cell) -> int:
            if conventions.from_model and type(cell) is int:
                return cell
            return times.day_of(text_of(cell) if _is_number(cell) else cell, order)

        return read


def _is_number(cell: Cell) -> bool:
    return type(cell) in (int, float, Decimal)


class MemberKind(ColumnKind):
    """One of a constant collection, which messages call `name`."""

    def __init__(self, members: ValueSet, name: str) -> None:
        self.members, self.name = members, name
        self.is_numeric = isinstance(members.members, Domain) or set(map(type, members)) <= {int, Decimal}
        self.is_verbatim = not self.is_numeric

    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        return self._number_reader(cells, conventions) if self.is_numeric else self._name_reader()

    def _number_reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        whole = isinstance(self.members.members, Domain) or Decimal not in map(type, self.members)
        number_in = NumberKind(whole).reader(cells, conventions)

        def read(cell: Cell) -> Value:
            try:
                number = number_in(cell)
            except BadValue as unfit:
                raise self._not_a_member(cell) if unfit.cause.startswith("is not a") else unfit from None
            if number not in self.members:
                raise self._not_a_member(cell)
            return number

        return read

    def _name_reader(self) -> Reader:
        # From the strictest spelling to the loosest. A symbol cannot hold the spaces that a cell would.
        foldings: list[Callable[[str], str]] = [str, str.casefold, squashed]
        spellings: list[dict[str, list[Value]]] = [{}, {}, {}]
        for member in self.members:
            is_loose = isinstance(member, Symbol | tuple)
            for fold, known in zip(foldings, spellings if is_loose else spellings[:2], strict=False):
                known.setdefault(fold(cleaned(text_of(member))), []).append(member)

        def read(cell: Cell) -> Value:
            text = text_of(tuple(cell) if isinstance(cell, list) else cell)
            for fold, known in zip(foldings, spellings, strict=True):
                match known.get(fold(text)):
                    case [member]:
                        return member
                    case [first, second, *_]:
                        raise BadValue(f"could be {quoted(first)} or {quoted(second)}", "Spell it exactly.")
            raise self._not_a_member(cell)

        return read

    def _not_a_member(self, cell: Cell) -> BadValue:
        names = [] if self.is_numeric else [text_of(member) for member in islice(self.members, 2000)]
        advice = did_you_mean(text_of(cell), names) or f"The column takes {quoted(self.members)}."
        return BadValue(f"is not in `{self.name}`", advice)


class ListKind(ColumnKind):
    def __init__(self, item: ColumnKind) -> None:
        self.item = item
        self.is_verbatim = item.is_verbatim

    def reader(self, cells: Collection[Cell], conventions: Conventions) -> Reader:
        has_other_marks = any(isinstance(cell, str) and re.search("[;|\n]", cell) for cell in cells)
        items = [item for cell in cells for item in self._items(cell)]
        item_in = self.item.reader(items, conventions)

        def read(cell: Cell) -> list[Value]:
            if isinstance(cell, str) and self._has_unclear_comma(cell, has_other_marks):
                advice = "Part the items with `;`, or put a space after the comma."
                raise BadValue("could be one number or several", advice)
            values = []
            for item in self._items(cell):
                try:
                    values.append(item_in(item))
                except BadValue as error:
                    raise BadValue(error.cause, error.advice, item) from None
            return values

        return read

    def _items(self, cell: Cell) -> list[Cell]:
        if isinstance(cell, str):
            is_numbers = self.item.is_numeric and re.search("[;|\n]", cell)
            inner = self._comma_in_number() if is_numbers else r"(?!)"
            if isinstance(self.item, DateKind):  # as in `March 6, 2027`
                inner = r", ?[0-9]{4} *(?:[;,|\n]|$)"
            cell = re.split(rf"[;|\n]|(?!{inner}),", cell)
        elif isinstance(cell, frozenset):
            cell = sorted(cell, key=text_of)  # Python's own order changes from run to run
        elif not isinstance(cell, _COLLECTIONS) or (isinstance(cell, ValueSet) and cell.size > 10**6):
            return [cell]
        tidied = (cleaned(item).strip() if isinstance(item, str) else item for item in cell)
        return [item for item in tidied if item not in ("", None)]

    def _comma_in_number(self) -> str:
        """The pattern of a comma that could be a decimal mark, or mark thousands."""
        takes_decimals = isinstance(self.item, NumberKind) and not self.item.whole
        return r"(?<=[0-9]),[0-9]" if takes_decimals else r"(?<=[0-9]),[0-9]{3}(?![0-9])"

    def _has_unclear_comma(self, cell: str, has_other_marks: bool) -> bool:
        """Commas part the items, unless other cells use another mark or an item would start with a zero."""
        if not self.item.is_numeric or re.search("[;|\n]", cell):
            return False
        return bool(re.search(self._comma_in_number() if has_other_marks else r"[0-9],0[0-9]{2}", cell))


NAMED: dict[str, ColumnKind] = {
    "text": TextKind(),
    "int": NumberKind(whole=True),
    "number": NumberKind(whole=False),
    "bool": BoolKind(),
    "time": TimeKind(),
    "date": DateKind(),
}
