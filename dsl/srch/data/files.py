"""All reading and writing of users' files: models, texts for parameters, and reports."""

import os
import re
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from srch.data.origins import Sheet
from srch.errors import ModelError, Source, Span, UsageError, did_you_mean
from srch.system.arguments import check_type
from srch.system.budget import Budget

FilePath = str | os.PathLike[str]

LARGEST_FILE_MB = 256
_WORKBOOK = re.compile(r"(.*\.(?:xlsx|xlsm|xls|ods))(?:#([^/\\]+))?", re.IGNORECASE)


class FileText(str):
    """A file's text, which messages and reports can call by the file's name."""

    path: str
    sheet: Sheet | None = None


def read_text(path: FilePath, stream: BinaryIO | None = None) -> str:
    """A file's text, the same whether it was saved as UTF-8, UTF-16 or Windows-1252, with any line ends.

    A workbook gives its sheet as CSV; `book.xlsx#Roads` names one of several.
    Given a stream, it reads that, and `path` only names it.
    """
    return _read(path, stream)[0]


def _read(path: FilePath, stream: BinaryIO | None = None) -> tuple[str, Sheet | None]:
    check_type("path", path, str | os.PathLike, "Give a file's name, as a string or a Path.")
    name = os.fspath(path)
    if workbook := _WORKBOOK.fullmatch(name):
        from srch.data.workbooks import read_sheet

        return read_sheet(workbook[1], _read_bytes(workbook[1], stream), workbook[2])

    from ftfy import guess_bytes  # slow to import, and a run that is sent its text needs none

    data = _read_bytes(name, stream)
    try:
        # Its order of trial is fixed; statistical detectors misread short UTF-8 texts such as maps.
        text, encoding = guess_bytes(data)
    except ValueError as error:
        raise UsageError(f"Cannot read `{name}`: {error}.", "Save it as UTF-8.") from None
    if encoding == "macroman":  # which it guesses from the line ends alone
        text = data.decode("sloppy-windows-1252")
    if "\0" in text:
        line = normalised(text[: text.index("\0")]).count("\n") + 1
        raise UsageError(f"`{name}` is not a text file: line {line} holds a NUL.", "Save it as UTF-8.")
    return normalised(text), None


def _read_bytes(name: str, stream: BinaryIO | None = None) -> bytes:
    try:
        with nullcontext(stream) if stream else open(name, "rb") as file:
            data = file.read((LARGEST_FILE_MB << 20) + 1)
    except FileNotFoundError:
        raise UsageError(f"There is no file `{name}`.", _nearest_file(Path(name))) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise UsageError(f"Cannot read `{name}`: {cause}.", "Name a file that you may read.") from None
    if len(data) > LARGEST_FILE_MB << 20:
        raise UsageError(f"`{name}` is larger than {LARGEST_FILE_MB} MB.", "Check the file's name.")
    return data


def reserve_to_read(names: Iterable[str], budget: Budget) -> None:
    """A file is read and decoded in single calls, too fast for anything that watches the memory."""
    size = sum(os.path.getsize(name) for name in names if os.path.isfile(name))
    if 1 << 20 < size <= LARGEST_FILE_MB << 20:
        budget.reserve(3 * size)


def read_parameter(path: FilePath, stream: BinaryIO | None = None) -> FileText:
    content, sheet = _read(path, stream)
    text = FileText(content)
    text.path, text.sheet = os.fspath(path), sheet
    return text


def sheets_in(path: FilePath) -> list[str]:
    """The names of a workbook's sheets; none for another file, or if the name picks a sheet."""
    workbook = _WORKBOOK.fullmatch(os.fspath(path))
    if not workbook or workbook[2]:
        return []
    from srch.data.workbooks import sheet_names

    return sheet_names(workbook[1], _read_bytes(workbook[1]))


def file_of(name: str) -> str:
    """A name without the sheet that it may pick."""
    return workbook[1] if (workbook := _WORKBOOK.fullmatch(name)) else name


def normalised(text: str) -> str:
    """A text with no byte-order mark, whose lines end in a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_source(path: FilePath, stream: BinaryIO | None = None) -> Source:
    text = read_text(path, stream)
    return Source(os.fspath(path), text)


def _nearest_file(path: Path) -> str:
    neighbours = [neighbour.name for neighbour in path.parent.glob("*")]
    return did_you_mean(path.name, neighbours) or "Check its name and folder."


def read_beside(model: FilePath, name: str, span: Span) -> str:
    """The text of an `@"file"` in an `expect` line, which must lie in or under the model's folder."""
    folder = Path(model).parent
    file = folder / file_of(name)
    if "\0" in name or not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder)):
        raise ModelError(f"`{name}` is outside the model's folder.", "Move it beside the model.", span)
    if os.path.exists(file) and not os.path.isfile(file):
        raise ModelError(f"`{name}` is not an ordinary file.", "Name a file of text.", span)
    try:
        return read_parameter(folder / name)
    except UsageError as error:
        raise ModelError(error.cause, error.advice, span) from None


def check_target(name: str, in_use: Iterable[str], is_model: bool = False) -> None:
    """Refuse a report's file if it cannot be written, or if writing it would lose someone's work."""
    target = os.path.realpath(name)
    exists = os.path.exists(target)
    same = (
        os.path.samefile(target, other)
        if exists and os.path.exists(other)
        else target == os.path.realpath(other)
        for other in map(file_of, in_use)
    )
    # If an option's file was left out, the option has taken the next word: a model, or another option.
    is_srch = any(each.lower().endswith(".srch") for each in (name, target))
    if any(same) or name.startswith("-") or (is_srch and not is_model):
        cause = "it is an input, a model, an option or another report"
    elif exists and not os.path.isfile(target):
        cause = "it is not an ordinary file"
    elif not os.path.isdir(folder := os.path.dirname(target)):
        cause = "its folder does not exist"
    elif not os.access(folder, os.W_OK) or (exists and not os.access(target, os.W_OK)):
        cause = "you may not write there"
    else:
        return
    raise UsageError(f"Cannot write `{name}`: {cause}.", "Name another file.")


def write_whole(name: str, text: str | bytes) -> None:
    """Replace a file in one step, so that a failure leaves it as it was."""
    import shutil
    import tempfile

    target = Path(os.path.realpath(name))
    try:
        with tempfile.TemporaryDirectory(prefix=".srch-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            if isinstance(text, bytes):
                draft.write_bytes(text)
            else:
                draft.write_text(text, encoding="utf-8", errors="backslashreplace")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise UsageError(f"Cannot write `{name}`: {error.strerror}.", "Name another file.") from None
