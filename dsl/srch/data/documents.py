"""Parameters from a data file: JSON, TOML or YAML, told apart by the file's ending."""

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from srch.data.cells import Cell, quoted
from srch.data.files import FilePath, read_source
from srch.data.origins import Entries
from srch.errors import ModelError, Source, Span


def landmarks(record: Mapping[Cell, Cell], key: Cell = None) -> str:
    """What helps to find a record among others: its first text, and the line of a key if that is known."""
    marks = [quoted(cell) for cell in record.values() if isinstance(cell, str) and cell][:1]
    if isinstance(record, Entries) and record.lines:
        marks.append(f"line {record.lines.get(key, min(record.lines.values()))}")
    return f" ({', '.join(marks)})" if marks else ""


def is_document(path: FilePath) -> bool:
    return Path(path).suffix.lower() in (".json", ".toml", ".yaml", ".yml")


def read_data(path: FilePath, stream: BinaryIO | None = None) -> dict[str, Any]:
    """Parameters by name. Decimals stay exact."""
    source = read_source(path, stream)
    data = parse_document(source)
    if not isinstance(data, dict) or not all(isinstance(name, str) for name in data):
        advice = 'Write the JSON object {"n": 8}, n = 8 in TOML, or n: 8 in YAML.'
        if isinstance(data, list):
            advice += f" For the rows of one table, write `-p NAME=@{source.name}`."
        _refuse(source, "does not name parameters.", advice)
    for name, value in data.items():
        if _lacks_a_value(value):
            _refuse(source, f"has a null under `{name}`.", "Give a value, or leave it out.")
    return dict(data)


def _lacks_a_value(value: object) -> bool:
    """Whether there is a null outside any object. An object's own are judged where it is used."""
    pending, seen = [value], set()
    while pending:
        if (item := pending.pop()) is None:
            return True
        if isinstance(item, list) and id(item) not in seen:  # YAML's aliases can repeat one without end
            seen.add(id(item))
            pending += item
    return False


def parse_document(source: Source) -> object:
    parse = {".toml": _toml, ".yaml": _yaml, ".yml": _yaml}.get(Path(source.name).suffix.lower(), _json)
    if not source.text.strip() and parse is not _toml:  # in which that is a file with no parameters
        _refuse(source, "is empty.", "Save it again.")
    try:
        return parse(source)
    except ModelError as error:
        raise ModelError(error.cause, _slip_at(error.span) or error.advice, error.span) from None
    except (ValueError, ArithmeticError, RecursionError):
        _refuse(source, "holds a value too large, or nested too deeply, to read.", "Simplify the data.")


def _slip_at(span: Span | None) -> str:
    """Advice on what a copied text brings with it. A parser may stop on the line after the cause."""
    if span is None:
        return ""
    lines = span.source.text.split("\n")[max(0, span.line - 2) : span.line]
    if lines[-1].startswith("```"):
        return "Remove the lines of backticks around the data."
    if any("\N{NO-BREAK SPACE}" in line for line in lines):
        return "There is a no-break space on this line or the one before: replace it with a plain one."
    return ""


def _refuse(source: Source, cause: str, advice: str) -> NoReturn:
    raise ModelError(f"`{source.name}` {cause}", advice) from None


def _json(source: Source) -> object:
    import json

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = Entries(pairs)
        found.file = source.name
        if len(found) < len(pairs):
            key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
            _refuse(source, f"gives the key `{key}` twice.", "Keep one of them.")
        return found

    def no_number(word: str) -> NoReturn:
        outside_strings = re.finditer(rf'"(?:[^"\\]|\\.)*+"|({word})', source.text)
        span = Span(source, *next(found for found in outside_strings if found[1]).span())
        raise ModelError(f"`{word}` is no number.", "Use a finite one, or `null` for an empty cell.", span)

    try:
        return json.loads(
            source.text, parse_float=Decimal, parse_constant=no_number, object_pairs_hook=without_repeats
        )
    except json.JSONDecodeError as error:
        advice = "JSON quotes its keys, and has no comments or trailing commas."
        raise ModelError(
            f"This is not JSON: {error.msg}.", advice, Span(source, error.pos, error.pos + 1)
        ) from None


def _toml(source: Source) -> object:
    import tomllib

    def placed(value: object) -> object:
        if not isinstance(value, dict):
            return list(map(placed, value)) if isinstance(value, list) else value
        entries = Entries((key, placed(item)) for key, item in value.items())
        entries.file = source.name
        return entries

    try:
        return placed(tomllib.loads(source.text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        at = len(source.text.rstrip())
        if found := re.findall(r"\d+", place):
            line, column = map(int, found[:2])
            at = sum(len(text) + 1 for text in source.text.split("\n")[: line - 1]) + column - 1
        advice = 'Each line is like `n = 8` or `start = "Arad"`.'
        raise ModelError(f"This is not TOML: {cause}.", advice, Span(source, at, at + 1)) from None


def _yaml(source: Source) -> object:
    from srch.data.yaml import parse_yaml  # slow to import

    return parse_yaml(source)
