"""All reading and writing of users' files: models, texts for parameters, JSON data and reports."""

import os
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn, Self

from srch.errors import ModelError, Source, Span, UsageError, did_you_mean

FilePath = str | os.PathLike[str]

LARGEST_FILE_MB = 256


def read_text(path: FilePath) -> str:
    """A file's text, the same whether it was saved as UTF-8, UTF-16 or Windows-1252, with any line ends."""
    from ftfy import guess_bytes  # slow to import, and a run that is sent its text needs none

    name = os.fspath(path)
    try:
        with open(path, "rb") as file:
            data = file.read((LARGEST_FILE_MB << 20) + 1)
        if len(data) > LARGEST_FILE_MB << 20:
            raise UsageError(f"`{name}` is larger than {LARGEST_FILE_MB} MB.", "Check the file's name.")
        # Its order of trial is fixed; statistical detectors misread short UTF-8 texts such as maps.
        text, _ = guess_bytes(data)
    except FileNotFoundError:
        raise UsageError(f"There is no file `{name}`.", _nearest_file(Path(path))) from None
    except OSError as error:
        raise UsageError(
            f"Cannot read `{name}`: {error.strerror}.", "Name a file that you may read."
        ) from None
    except ValueError as error:
        raise UsageError(f"Cannot read `{name}`: {error}.", "Save it as UTF-8.") from None
    if "\0" in text:
        raise UsageError(f"`{name}` is not a text file.", "Save it as UTF-8.")
    return normalised(text)


class FileText(str):
    """A file's text, which a report can show by its name."""

    path: str

    @classmethod
    def read(cls, path: str) -> Self:
        text = cls(read_text(path))
        text.path = path
        return text


def normalised(text: str) -> str:
    """A text with no byte-order mark, whose lines end in a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_source(path: FilePath) -> Source:
    return Source(os.fspath(path), read_text(path))


def _nearest_file(path: Path) -> str:
    neighbours = [neighbour.name for neighbour in path.parent.glob("*")]
    return did_you_mean(path.name, neighbours) or "Check its name and folder."


def read_beside(model: FilePath, name: str, span: Span) -> str:
    """The text of an `@"file"` in an `expect` line, which must lie in or under the model's folder."""
    folder = Path(model).parent
    if "\0" in name or not Path(os.path.realpath(folder / name)).is_relative_to(os.path.realpath(folder)):
        raise ModelError(f"`{name}` is outside the model's folder.", "Move it beside the model.", span)
    try:
        return read_text(folder / name)
    except UsageError as error:
        raise ModelError(error.cause, error.advice, span) from None


def read_data(path: FilePath) -> dict[str, Any]:
    """Parameters by name, from a JSON object. Decimals stay exact."""
    import json

    source = read_source(path)

    def refuse(cause: str, advice: str) -> NoReturn:
        raise ModelError(f"`{source.name}` {cause}", advice)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
            refuse(f"gives the key `{key}` twice.", "Keep one of them.")
        return found

    try:
        data = json.loads(
            source.text,
            parse_float=Decimal,
            parse_constant=lambda word: refuse(f"holds `{word}`, which is no number.", "Use a finite one."),
            object_pairs_hook=without_repeats,
        )
    except json.JSONDecodeError as error:
        advice = "JSON quotes its keys, and has no comments or trailing commas."
        span = Span(source, error.pos, error.pos + 1)
        raise ModelError(f"This is not JSON: {error.msg}.", advice, span) from None
    except (ValueError, ArithmeticError, RecursionError):
        refuse("holds a number too long, or brackets nested too deeply, to read.", "Simplify the data.")
    if not isinstance(data, dict):
        refuse("does not hold a JSON object.", 'Name each parameter, as in {"n": 8}.')
    return data


def check_target(name: str, in_use: Iterable[str]) -> None:
    """Refuse a report's file if it cannot be written, or if writing it would lose someone's work."""
    target = os.path.realpath(name)
    exists = os.path.exists(target)
    same = (
        os.path.samefile(target, other)
        if exists and os.path.exists(other)
        else target == os.path.realpath(other)
        for other in in_use
    )
    # The last two are what an option takes for its file when the file was left out.
    if any(same) or name.startswith("-") or any(each.lower().endswith(".srch") for each in (name, target)):
        cause = "it is an input, a model, an option or another report"
    elif exists and not os.path.isfile(target):
        cause = "it is not an ordinary file"
    elif not os.path.isdir(folder := os.path.dirname(target)):
        cause = "its folder does not exist"
    elif not os.access(folder, os.W_OK) or (exists and not os.access(target, os.W_OK)):
        cause = "you may not write there"
    else:
        return
    raise UsageError(f"Cannot write `{name}`: {cause}.", "Name another file, or - for standard output.")


def write_whole(name: str, text: str) -> None:
    """Replace a file in one step, so that a failure leaves it as it was."""
    import shutil
    import tempfile

    target = Path(os.path.realpath(name))
    try:
        with tempfile.TemporaryDirectory(prefix=".srch-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            draft.write_text(text, encoding="utf-8", errors="backslashreplace")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise UsageError(f"Cannot write `{name}`: {error.strerror}.", "Name another file.") from None
