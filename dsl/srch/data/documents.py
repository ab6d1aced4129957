"""Parameters from a data file: JSON, TOML or YAML, told apart by the file's ending."""

import re
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

from srch.data.files import FilePath, read_source
from srch.errors import ModelError, Source, Span


def read_data(path: FilePath) -> dict[str, Any]:
    """Parameters by name. Decimals stay exact, in YAML up to 15 digits."""
    source = read_source(path)
    parse = {".toml": _toml, ".yaml": _yaml, ".yml": _yaml}.get(Path(path).suffix.lower(), _json)
    try:
        data = parse(source)
    except (ValueError, ArithmeticError, RecursionError):
        _refuse(source, "holds a value too large, or nested too deeply, to read.", "Simplify the data.")
    if not isinstance(data, dict) or not all(isinstance(name, str) for name in data):
        advice = 'Write the JSON object {"n": 8}, n = 8 in TOML, or n: 8 in YAML.'
        _refuse(source, "does not name parameters.", advice)
    return data


def _refuse(source: Source, cause: str, advice: str) -> NoReturn:
    raise ModelError(f"`{source.name}` {cause}", advice) from None


def _json(source: Source) -> object:
    import json

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
            _refuse(source, f"gives the key `{key}` twice.", "Keep one of them.")
        return found

    def no_number(word: str) -> NoReturn:
        _refuse(source, f"holds `{word}`, which is no number.", "Use a finite one.")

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

    try:
        return tomllib.loads(source.text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        at = len(source.text.rstrip())
        if found := re.findall(r"\d+", place):
            line, column = map(int, found[:2])
            at = sum(len(text) + 1 for text in source.text.split("\n")[: line - 1]) + column - 1
        advice = 'Each line is like `n = 8` or `start = "Arad"`.'
        raise ModelError(f"This is not TOML: {cause}.", advice, Span(source, at, at + 1)) from None


def _yaml(source: Source) -> object:
    # It reads YAML 1.2, in which `no` is a string, and it refuses a repeated key.
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False  # they are legal, and the warning would be printed
    try:
        return yaml.load(source.text)
    except (YAMLError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        span = Span(source, mark.index, mark.index + 1) if mark else Span(source, 0, 0)
        raise ModelError(f"This is not YAML: {cause}.", "Each line is like `n: 8`.", span) from None
