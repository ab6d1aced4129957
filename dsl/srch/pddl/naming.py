"""Names that are legal in another language, and stay distinct there."""

import re
import textwrap
import unicodedata
from collections.abc import Hashable, Iterable


class Namer:
    def __init__(self, joiner: str, reserved: Iterable[str]) -> None:
        self.joiner = joiner
        self.taken = set(reserved)
        self._names: dict[Hashable, str] = {}
        self._counts: dict[str, int] = {}

    def name(self, thing: Hashable, wish: str) -> str:
        """A thing's name. It is made once, from the letters and digits of `wish`, and numbered if taken."""
        if thing not in self._names:
            letters = unicodedata.normalize("NFKD", wish).encode("ascii", "ignore").decode()
            stem = self.joiner.join(re.findall("[A-Za-z0-9]+", letters))
            name = stem = stem if stem[:1].isalpha() else f"n{stem}"
            if name in self.taken and self.joiner == "_":
                name += "_"
            while name in self.taken:
                self._counts[stem] = self._counts.get(stem, 1) + 1
                name = f"{stem}{self.joiner}{self._counts[stem]}"
            self.taken.add(name)
            self._names[thing] = name
        return self._names[thing]


def filled(start: str, items: Iterable[str], end: str, separator: str = "") -> str:
    """Items after `start`, on as many lines as they need. No item is broken."""
    text = f"{separator} ".join(item.replace(" ", "\0") for item in items) + end
    indent = " " * (len(start) - len(start.lstrip()) + 4)
    lines = textwrap.wrap(
        text,
        110,
        initial_indent=start,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(lines or [start]).replace("\0", " ")
