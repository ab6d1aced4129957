"""The text of `--sweep`, as the API takes it."""

import re
from collections.abc import Iterable, Iterator

from srch.cli.options import parameter_name, parameter_value
from srch.comparison.sweeps import MOST_POINTS, check_swept_once
from srch.errors import UsageError

_RANGE = re.compile(r"(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})")
_MARKS = re.compile(r'"(?:[^"\\]|\\.)*"|[][(){},]')  # a string is matched only to be passed over
_ADVICE = "Write n=3..12, n=4,8,16 or rows,columns=5..8."

Sweeps = dict[tuple[str, ...], list[object]]


def sweeps(texts: Iterable[str]) -> tuple[Sweeps, list[str]]:
    """The values of each group of names, and the files that were read for them."""
    found: Sweeps = {}
    files: list[str] = []
    for text in texts:
        before, _, after = text.partition("=")
        names, items = tuple(map(parameter_name, before.split(","))), _items(after)
        if not all(names) or not all(items):
            raise UsageError(f"`--sweep {text}` does not give names and values.", _ADVICE)
        check_swept_once([*names, *(name for group in found for name in group)])
        found[names] = [value for item in items for value in _values(item, len(names), files)]
    return found, files


def _items(text: str) -> list[str]:
    """Split at the commas that lie in no brackets or string."""
    items, start, depth = [], 0, 0
    for mark in _MARKS.finditer(text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and depth == 0:
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*items, text[start:].strip()]


def _values(item: str, names: int, files: list[str]) -> Iterator[object]:
    if ends := _RANGE.fullmatch(item):
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        if not numbers:
            raise UsageError(f"The range `{item}` is empty.", "Put the lower end first.")
        yield from (parameter_value(str(number)) for number in numbers[: MOST_POINTS + 1])
        return
    parts = _items(item[1:-1]) if names > 1 and item[0] + item[-1] == "()" else [item]
    if len(parts) != names:
        parts = [item] * names
    files += [part[1:] for part in parts if part.startswith("@")]
    yield tuple(map(parameter_value, parts)) if names > 1 else parameter_value(item)
