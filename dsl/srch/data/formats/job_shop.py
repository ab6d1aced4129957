"""Job shops, alone or in a collection, in either published layout.

Both start with the numbers of jobs and machines. The OR-Library then has a line for each job, of machines and
durations in turn. Taillard has a line of durations for each job, and then a line of machines for each.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from srch.data.formats.text import NUMERAL, Line, Text
from srch.errors import counted

Job = list[tuple[int, int]]  # the machine and the duration of each task, in order

_HEADER = "A job shop starts with two numbers, of its jobs and its machines."
_OTHER_SHOPS = re.compile(r"\s*processing times\s*:\s*", re.IGNORECASE)


class _Row(NamedTuple):
    line: Line
    words: list[str]
    title: str  # the last line of text since the row before, in lower case


def read_shop(text: Text, number: int) -> list[Job]:
    rows = list(_rows(text))
    if not rows:
        raise text.error("has no line of numbers.", _HEADER)
    shops, at = [], 0
    while at < len(rows):
        # Rows beyond the count stay with this shop, which then reports them, unless they start another.
        jobs = _sizes(rows[at])[0]
        end = min(at + 1 + jobs, len(rows))
        while end < len(rows) and not _starts_shop(rows[end]):
            end += 1
        text.spend(end - at)
        shops.append(_shop(rows[at], rows[at + 1 : end]))
        at = end
    if not 1 <= number <= len(shops):
        raise text.lacks(number, len(shops), "job shop")
    return shops[number - 1]


def _rows(text: Text) -> Iterator[_Row]:
    """The lines of numbers. After the first, one that is mostly numbers counts too, to report its slip."""
    title, started = "", False
    for line in text.lines():
        if _OTHER_SHOPS.fullmatch(line.text):
            cause = "has `processing times :`, which marks Taillard's flow shops and open shops."
            raise line.error(cause, "In his job shops, the two tables are headed `Times` and `Machines`.")
        data = line.text.partition("#")[0]
        # A spreadsheet parts numbers with semicolons or commas, and pads short rows with more of them.
        parts = data.split(";" if ";" in data else "," if "," in data else None)
        words = [word for part in parts if (word := part.strip())]
        numerals = sum(bool(NUMERAL.fullmatch(word)) for word in words)
        is_slip = started and 2 * sum(word[0].isdigit() for word in words) > len(words)
        if words and (numerals == len(words) or is_slip):
            yield _Row(line, words, title)
            title, started = "", True
        elif line.text.strip(" \t,;"):
            title = line.text.strip(" \t,;:#").lower() or "#"


def _starts_shop(row: _Row) -> bool:
    return row.title not in ("", "machines") and (len(row.words) == 2 or "jobs" in row.title)


def _sizes(header: _Row) -> tuple[int, int]:
    line, words, _ = header
    if len(words) < 2:
        raise line.error("has only one number.", _HEADER)
    jobs, machines = (
        line.whole(words[0], "the number of jobs"),
        line.whole(words[1], "the number of machines"),
    )
    if not jobs or not machines:
        raise line.error("counts no jobs or no machines.", _HEADER)
    return jobs, machines


def _shop(header: _Row, rows: list[_Row]) -> list[Job]:
    jobs, machines = _sizes(header)
    titles = [row.title for row in rows]
    is_headed = "machines" in titles[1:] or (titles[:1] == ["times"] and len(header.words) > 2)
    if is_headed or _is_two_tables(rows, jobs, machines):
        shop, listing = _taillard(header, rows), rows[jobs:]
    else:
        shop, listing = _or_library(header, rows), rows
    first = 0 if any(machine == 0 for job in shop for machine, _ in job) else 1
    for job, row in zip(shop, listing, strict=True):
        if (highest := max(machine for machine, _ in job)) >= first + machines:
            cause = f"names machine {highest}, but line {header.line.number} counts {machines}, from {first}."
            raise row.line.error(
                cause, "Correct the count, or check that each machine precedes its duration."
            )
    return shop


def _is_two_tables(rows: list[_Row], jobs: int, machines: int) -> bool:
    """Taillard's layout without its headings: in the second table, each job visits each machine once."""
    if len(rows) != 2 * jobs or any(len(row.words) != machines for row in rows):
        return False
    return all(set(row.words) == set(map(str, range(1, machines + 1))) for row in rows[jobs:])


def _taillard(header: _Row, rows: list[_Row]) -> list[Job]:
    jobs, machines = _sizes(header)
    split = next((at for at, row in enumerate(rows) if row.title == "machines"), jobs)
    times, routes = rows[:split], rows[split:]
    if len(times) != jobs or len(routes) != jobs:
        cause = f"counts {counted(jobs, 'job')}, but {len(times)} have times and {len(routes)} have machines."
        raise header.line.error(cause, "In Taillard's layout, each job has a line in each table.")
    for line, words, _ in rows:
        if len(words) != machines:
            cause = f"has {counted(len(words), 'number')}, but line {header.line.number} counts {machines}."
            raise line.error(cause, "In Taillard's layout, each line has one number for each machine.")
    return [
        [
            (route.line.whole(machine, "a machine"), time.line.whole(duration, "a duration"))
            for machine, duration in zip(route.words, time.words, strict=True)
        ]
        for time, route in zip(times, routes, strict=True)
    ]


def _or_library(header: _Row, rows: list[_Row]) -> list[Job]:
    if len(header.words) > 2:
        flexible = " A third marks a flexible job shop, which srch does not read." * (len(header.words) == 3)
        raise header.line.error(f"has {len(header.words)} numbers.", _HEADER + flexible)
    shop = []
    for line, words, _ in rows:
        numbers = [line.whole(word, "a duration" if at % 2 else "a machine") for at, word in enumerate(words)]
        if len(numbers) % 2:
            raise line.error(
                f"has {counted(len(words), 'number')}.", "Each task is a machine and a duration."
            )
        shop.append(list(zip(numbers[::2], numbers[1::2], strict=True)))
    if len(rows) != (jobs := _sizes(header)[0]):
        cause = f"counts {counted(jobs, 'job')}, but the lines of numbers below it give {len(rows)}."
        raise header.line.error(cause, "Correct the count, and keep each job on one line.")
    return shop
