"""The rows that `csv` gives. They are dicts keyed by the header, which also answer to other spellings."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from srch.data.cells import squashed
from srch.errors import ModelError
from srch.problem.values import Value


class Header:
    def __init__(
        self, names: Iterable[str] = (), lack: Callable[[str], tuple[str, str]] | None = None
    ) -> None:
        self.lack = lack  # the cause and the advice to give for a name that no column has
        self._alike: dict[str, list[str]] = {}
        for name in names:
            self._alike.setdefault(squashed(name), []).append(name)
        self._found: dict[Value, str | None] = {}

    def name_for(self, spelling: Value) -> str | None:
        """The one column that a text can mean, as `One way` by `one_way`."""
        if spelling not in self._found:
            alike = self._alike.get(squashed(spelling), []) if isinstance(spelling, str) else []
            self._found[spelling] = alike[0] if len(alike) == 1 else None
        return self._found[spelling]


class CsvRow(dict[Value, Value]):
    __slots__ = ("header",)

    header: Header

    def __missing__(self, key: Value) -> Value:
        if (name := self.header.name_for(key)) is None:
            raise KeyError(key)
        return self[name]

    def __contains__(self, key: Value) -> bool:
        return super().__contains__(key) or self.header.name_for(key) is not None

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the grounder looks names up, so another process needs just the cells."""
        return dict, (list(self.items()),)


class FlawedRow(CsvRow):
    """A row with cells that have no sound value. It shows their text, but reading one is an error."""

    __slots__ = ("flaws",)

    flaws: Mapping[Value, ModelError]

    def __getitem__(self, key: Value) -> Value:
        self.check([key])
        return super().__getitem__(key)

    def check(self, keys: Iterable[Value]) -> None:
        """Call before reading these cells."""
        for key in keys:
            if error := self.flaws.get(key):
                raise ModelError(error.cause, error.advice, error.span)


DICTS = frozenset((dict, CsvRow, FlawedRow))


def make_row(
    cells: Iterable[tuple[Value, Value]], header: Header, flaws: Mapping[Value, ModelError]
) -> CsvRow:
    row = FlawedRow(cells) if flaws else CsvRow(cells)
    row.header = header
    if isinstance(row, FlawedRow):
        row.flaws = flaws
    return row


def as_joined(joined: dict[Value, Value], *sources: dict[Value, Value]) -> dict[Value, Value]:
    """The union of some dicts, as a row if there is one among them."""
    if not any(isinstance(source, CsvRow) for source in sources):
        return joined
    flaws = {key: error for row in sources if isinstance(row, FlawedRow) for key, error in row.flaws.items()}
    return make_row(joined.items(), Header(key for key in joined if isinstance(key, str)), flaws)
