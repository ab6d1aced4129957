"""Numbers as tables write them: with a decimal point or comma, and perhaps with thousands marked."""

import re
from collections.abc import Collection
from decimal import Decimal


class Style:
    def __init__(self, mark: str, grouping: str) -> None:
        self.mark = mark
        groups = f"{grouping} \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
        whole = rf"[0-9]{{1,100}}|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}}){{1,30}}"
        digits = rf"(?:{whole})(?:[{mark}][0-9]{{0,100}})?|[{mark}][0-9]{{1,100}}"
        self._pattern = re.compile(rf"[-+\N{{MINUS SIGN}}]?(?:{digits})(?:[eE][-+][0-9]{{1,2}})?")
        self._plain = str.maketrans(f"{mark}\N{MINUS SIGN}", ".-", groups)

    def fits(self, text: str) -> bool:
        return self._pattern.fullmatch(text) is not None

    def value(self, text: str) -> int | Decimal:
        plain = text.translate(self._plain)
        return int(plain) if plain.lstrip("+-").isdigit() else Decimal(plain)


POINT, COMMA = STYLES = Style(".", ","), Style(",", ".")


def styles_of(texts: Collection[str]) -> list[Style]:
    """Those in which every text is a number."""
    return [style for style in STYLES if all(map(style.fits, texts))]


def is_ambiguous(text: str) -> bool:
    """Whether a text that fits both styles has two values."""
    return "." in text or "," in text
