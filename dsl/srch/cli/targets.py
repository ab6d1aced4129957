"""Where a command's reports go: to files, and at most one of them to standard output."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from srch.api import Comparison, Model, Result, UsageError
from srch.data.files import check_target, write_whole

if TYPE_CHECKING:
    from srch.views.exports.diagrams import Diagram

STANDARD_OUTPUT = "-"

Contents = Callable[[], Iterable[str]]  # gives a report's lines
Reports = dict[str | None, Contents]  # by target; None is that of an option that was not given


def check_targets(
    targets: Iterable[str | None], is_printing: bool, inputs: list[str], out: str | None = None
) -> None:
    """Refuse before the work, not after it. `is_printing` says that standard output is taken already."""
    named = [target for target in targets if target is not None]
    if named.count(STANDARD_OUTPUT) + is_printing > 1:
        raise UsageError("Only one format can go to standard output.", "Name a file for the others.")
    files = [target for target in named if target != STANDARD_OUTPUT]
    if out is not None:
        check_target(out, [*inputs, *files])
    for at, file in enumerate(files):
        check_target(file, [*inputs, *files[:at]])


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


def page_report(subject: Result | Comparison) -> Contents:
    from srch.views.page import page

    return lambda: [page(subject)]
