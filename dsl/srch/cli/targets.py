"""Where a command's reports go: to files, and at most one of them to standard output."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from srch.api import Comparison, Model, Result, UsageError
from srch.api.inputs.files import check_target, write_whole

if TYPE_CHECKING:
    from srch.views.exports.diagrams import Diagram

STANDARD_OUTPUT = "-"

Report = Callable[[], Iterable[str]]  # gives its lines


def check_targets(
    targets: Iterable[str | None], printing: int, inputs: list[str], out: str | None = None
) -> None:
    """Refuse before the work, not after it. `printing` other formats were asked for on standard output."""
    named = [target for target in targets if target is not None]
    if named.count(STANDARD_OUTPUT) + printing > 1:
        raise UsageError("Only one format can go to standard output.", "Name a file for the others.")
    files = [target for target in named if target != STANDARD_OUTPUT]
    if out is not None:
        check_target(out, [*inputs, *files])
    for at, file in enumerate(files):
        check_target(file, [*inputs, *files[:at]])


def write_files(reports: Mapping[str | None, Report]) -> None:
    for target, report in reports.items():
        if target is not None and target != STANDARD_OUTPUT:
            write_whole(target, "".join(f"{line}\n" for line in report()))


def diagram_reports(diagram: "Diagram", mermaid: str | None, dot: str | None) -> dict[str | None, Report]:
    from srch.views.exports.notations import dot_lines, mermaid_lines

    return {mermaid: lambda: mermaid_lines(diagram), dot: lambda: dot_lines(diagram)}


def csv_report(model: Model | None, result: Result, numbered: bool, target: str) -> Report:
    """There is no model if a limit stopped its loading."""
    from srch.views.exports.comparison import for_excel
    from srch.views.exports.sheets import sheet_lines

    lines = partial(sheet_lines, model.problem if model else None, result, numbered)
    return lines if target == STANDARD_OUTPUT else lambda: for_excel(lines())


def page_report(subject: Result | Comparison) -> Report:
    from srch.views.page import page

    return lambda: [page(subject)]
