"""Numbers as tables write them: with a decimal point or comma, and perhaps with thousands marked."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import cached_property

from srch.data.cells import LARGEST_EXACT_FLOAT, BadValue, Cell, quoted
from srch.problem.domain import INT_MAX, INT_MIN

Number = int | Decimal

MOST_DECIMALS = 18
FLOAT_DIGITS = 15  # a binary float keeps any decimal of so many digits
ROUND_IT = "Round it to the decimals that matter, as `round(x, 2)` does in Python and in a spreadsheet."

_EXACT = Context(prec=300)
_SIGN = r"[-+\N{MINUS SIGN}]?"
_CURRENCY = "(?:[A-Z]{0,2}[$]|[¢£¤¥֏؋৳฿\u20a0-\u20c0])"
_MONEY = re.compile(rf"({_SIGN})(?:({_CURRENCY}) ?([-+]?[0-9.,].*)|(.*[0-9]) ?({_CURRENCY}))")
_PLAIN = re.compile(r"-?[0-9]{1,18}(?P<fraction>\.(?=0*[1-9])[0-9]{1,18})?")
_WRITTEN_WITH_A_POINT = ("$", "£", "¥", "₹")


class Style:
    def __init__(self, mark: str, grouping: str) -> None:
        self.mark = mark
        groups = f"{grouping} '’"
        thousands = rf"[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}}){{1,30}}"
        lakhs = rf"[1-9][0-9]?(?:[{grouping}][0-9]{{2}}){{1,9}}[{grouping}][0-9]{{3}}"
        whole = rf"[0-9]{{1,100}}|{thousands}" + (f"|{lakhs}" if mark == "." else "")
        digits = rf"(?:{whole})(?:[{mark}][0-9]{{0,100}})?|[{mark}][0-9]{{1,100}}"
        self._regex = rf"{_SIGN}(?:{digits})(?:[eE][-+]?[0-9]{{1,2}})?"
        self._plain = str.maketrans(f"{mark}\N{MINUS SIGN}", ".-", groups)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._regex)  # not at import, since most runs read no table

    def fits(self, text: str) -> bool:
        return self._pattern.fullmatch(text) is not None

    def value(self, text: str) -> Number:
        plain = text.translate(self._plain)
        return int(plain) if plain.lstrip("+-").isdigit() else Decimal(plain)


POINT, COMMA = STYLES = Style(".", ","), Style(",", ".")


def styles_of(text: str) -> list[Style]:
    """Those in which a text is a number."""
    if (plain := _PLAIN.fullmatch(text)) and len(plain["fraction"] or "") not in (0, len(".000")):
        return [POINT]  # the point can mark no thousands
    return [style for style in STYLES if style.fits(text)]


def styles_shown(cells: Iterable[Cell]) -> Counter[Style]:
    """How many of the cells are numbers in just one style, for each style."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    return Counter(found[0] for text in marked if len(found := styles_of(_amount(text)[0])) == 1)


def _amount(text: str) -> tuple[str, str]:
    """A text without its currency sign, and that sign."""
    found = None if text.isascii() and "$" not in text else _MONEY.fullmatch(text)
    return (found[1] + (found[3] or found[4]), found[2] or found[5]) if found else (text, "")


class NumberReader:
    """Reads the cells of one column, which has one style and one currency.

    `1,250` and `1.250` could be a decimal or thousands. The column's other cells settle that, or else
    the `detected_style` of the whole table, or else the `default_style` for such a file.
    """

    def __init__(
        self, cells: Iterable[Cell], detected_style: Style | None, default_style: Style, whole: bool
    ) -> None:
        shown = styles_shown(cells).most_common(1)
        self._own = shown[0][0] if shown else None
        self._detected_style, self._default_style, self._whole = detected_style, default_style, whole
        self._currency = ""

    def __call__(self, cell: Cell) -> Number:
        # Most cells are plain, and pass every test below.
        if type(cell) is str and (plain := _PLAIN.fullmatch(cell)):
            if not plain["fraction"]:
                return int(cell)
            if self._own is POINT and not self._whole:
                return Decimal(cell)
        if isinstance(cell, bool) or not isinstance(cell, str | int | float | Decimal):
            raise self._no_number()
        number = self._in_text(cell) if isinstance(cell, str) else cell
        number = _in_float(number) if isinstance(number, float) else number
        if isinstance(number, Decimal) and not number.is_finite():
            raise self._no_number()
        if not INT_MIN <= number <= INT_MAX:
            raise BadValue("does not fit 64 bits", "Use smaller numbers, or read the column as text.")
        if number == int(number):
            return int(number)
        if self._whole:
            raise BadValue("is not a whole number", "Round it, or declare the column as `number`.")
        if decimals_of(Decimal(number)) > MOST_DECIMALS:
            raise BadValue(f"has more than {MOST_DECIMALS} decimals", ROUND_IT)
        return number

    def _no_number(self) -> BadValue:
        if self._whole:
            return BadValue("is not a whole number", "Write just the number, as in `1250`.")
        return BadValue("is not a number", "Write just the number, as in `1250.5`.")

    def _in_text(self, cell: str) -> Number:
        text, currency = _amount(cell)
        if not (styles := styles_of(text)):
            raise self._no_number()
        self._currency = self._currency or currency
        if currency not in ("", self._currency):
            raise BadValue(f"is not in {self._currency} like those above it", "Use one currency in a column.")
        if self._own and self._own not in styles:
            cause = f"does not have {quoted(self._own.mark)} as its decimal mark, like the others"
            raise BadValue(cause, "Write all the numbers of a column one way.")
        if len(styles) == 1 or ("." not in text and "," not in text):
            return styles[0].value(text)
        return (self._own or self._detected_style or self._usual_style(text, currency)).value(text)

    def _usual_style(self, text: str, currency: str) -> Style:
        """The default style is trusted if it reads thousands in an `int` column, or decimals in any other.

        Money in a currency that is written with a point may have either.
        """
        if currency in _WRITTEN_WITH_A_POINT and self._default_style is POINT and not self._whole:
            return POINT
        if (self._default_style.mark in text) is self._whole:
            advice = "Write it with no separator" + ("." if self._whole else ", or with one more decimal.")
            raise BadValue("could be a decimal or thousands", advice)
        return self._default_style


def decimals_of(number: Decimal) -> int:
    return max(0, -int(number.normalize(_EXACT).as_tuple().exponent)) if number.adjusted() > -999 else 999


def is_unrounded(value: object) -> bool:
    """Whether a number takes over half of the digits that 64 bits have, as the result of a division does."""
    return isinstance(value, Decimal) and 2 * decimals_of(value) > MOST_DECIMALS


def _in_float(number: float) -> Decimal:
    """The decimal that a float stands for. Noise, as in `0.1 + 0.2`, is dropped; `100 / 3` has none."""
    exact = Decimal(repr(number))
    if not exact.is_finite() or (number.is_integer() and abs(number) < LARGEST_EXACT_FLOAT):
        return exact
    if number.is_integer():
        raise lost_digits()
    shown = Decimal(f"{number:.{FLOAT_DIGITS}g}")
    if shown != exact and len(shown.as_tuple().digits) > FLOAT_DIGITS - 3:
        raise BadValue("is a float that stands for no exact decimal", ROUND_IT)
    return shown


def lost_digits() -> BadValue:
    return BadValue("is stored as a float, too long to have kept its last digits", "Store it as text.")
