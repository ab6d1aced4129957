"""Where a command's reports go: to files, and at most one of them to standard output."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from srch.api.model import Model
from srch.data.files import check_target, file_of, write_whole
from srch.errors import UsageError
from srch.results.result import Result

if TYPE_CHECKING:
    from srch.comparison import Comparison
    from srch.views.exports.diagrams import Diagram

STANDARD_OUTPUT = "-"

Contents = Callable[[], Iterable[str]]  # gives a report's lines
Reports = dict[str | None, Contents]  # by target; None is that of an option that was not given


class Format(NamedTuple):
    title: str
    endings: tuple[str, ...]  # the first is the usual one
    conversion: str = ""  # how to make other formats from it


FORMATS = {
    "csv": Format("CSV", (".csv",), "`--xlsx` writes a workbook."),
    "xlsx": Format("a workbook", (".xlsx",)),
    "html": Format("a web page", (".html", ".htm"), "A browser opens it, and can print it as PDF."),
    "markdown": Format("Markdown", (".md", ".markdown")),
    "mermaid": Format("Mermaid's text", (".mmd", ".mermaid"), "Mermaid's `mmdc` makes a picture of it."),
    "dot": Format("Graphviz's text", (".dot", ".gv"), "Graphviz's `dot -Tsvg` makes a picture of it."),
    "out": Format("lines of JSON", (".jsonl", ".ndjson", ".json")),
    "srch": Format("a model", (".srch",)),
    "pddl": Format("PDDL", (".pddl",)),
    "text": Format("plain text", (".txt",)),
}
# Any other ending, such as `.txt` or `.out`, promises nothing.
_PROMISING = {
    *(ending for name, each in FORMATS.items() if name != "text" for ending in each.endings),
    *(".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".tsv", ".parquet", ".sqlite", ".db"),
    *(
        ".pdf",
        ".png",
        ".svg",
        ".jpg",
        ".jpeg",
        ".gif",
        ".webp",
        ".bmp",
        ".tif",
        ".tiff",
        ".eps",
        ".ps",
        ".mp4",
    ),
    *(".docx", ".doc", ".odt", ".rtf", ".pptx", ".tex", ".ipynb", ".xml", ".yaml", ".yml", ".toml"),
    *(".zip", ".gz", ".bz2", ".xz", ".zst"),
}


def check_ending(name: str, kind: str) -> None:
    """Refuse a file whose name promises another format than the one of that kind in `FORMATS`."""
    (stem, ending), (title, endings, conversion) = os.path.splitext(file_of(name)), FORMATS[kind]
    if ending.lower() in _PROMISING and ending.lower() not in endings:
        cause = f"Cannot write `{name}`: it would hold {title}, which is not what `{ending}` promises."
        better = stem if stem.lower().endswith(endings) else stem + endings[0]
        raise UsageError(cause, f"Name it `{better}`. {conversion}".rstrip())


def check_targets(
    targets: Mapping[str, str | None], is_printing: bool, inputs: list[str], out: str | None = None
) -> None:
    """Refuse before the work, not after it.

    `targets` go by their kinds in `FORMATS`. `is_printing` says that standard output is taken already.
    """
    named = [target for target in targets.values() if target is not None]
    if targets.get("xlsx") == STANDARD_OUTPUT:
        raise UsageError("A workbook cannot go to standard output.", "Name a file, or use `--csv -`.")
    if named.count(STANDARD_OUTPUT) + is_printing > 1:
        raise UsageError("Only one format can go to standard output.", "Name a file for the others.")
    files = [target for target in named if target != STANDARD_OUTPUT]
    if out is not None:
        check_target(out, [*inputs, *files])
    for at, file in enumerate(files):
        check_target(file, [*inputs, *files[:at]])
    for kind, target in targets.items():
        if target is not None:
            check_ending(target, kind)
    if out is not None and not os.path.exists(out):  # a journal is resumed under any name
        check_ending(out, "out")


def write_files(reports: Reports) -> None:
    for target, report in reports.items():
        if target is not None and target != STANDARD_OUTPUT:
            write_whole(target, "".join(f"{line}\n" for line in report()))


def diagram_reports(diagram: "Diagram", mermaid: str | None, dot: str | None) -> Reports:
    from srch.views.exports.notations import dot_lines, mermaid_lines

    return {mermaid: lambda: mermaid_lines(diagram), dot: lambda: dot_lines(diagram)}


def csv_report(model: Model | None, result: Result, numbered: bool, target: str) -> Contents:
    """There is no model if a limit stopped its loading."""
    from srch.views.exports.answers import csv_lines
    from srch.views.exports.spreadsheets import for_excel

    lines = partial(csv_lines, model.problem if model else None, result, numbered)
    return lines if target == STANDARD_OUTPUT else lambda: for_excel(lines())


def page_report(subject: "Result | Comparison") -> Contents:
    from srch.views.page import page

    return lambda: [page(subject)]
