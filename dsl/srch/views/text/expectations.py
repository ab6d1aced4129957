"""The report of `srch test`."""

from collections.abc import Sequence

from srch.errors import counted
from srch.testing.expectations import FileReport, Verdict, tally
from srch.views.terminal import Terminal, printable
from srch.views.text.errors import error_lines

_STYLES = {"passed": "green", "skipped": "yellow", "failed": "bold red", "error": "bold red", "empty": "dim"}


def _counts(reports: Sequence[FileReport]) -> list[str]:
    counts = tally(reports)
    return [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]


def _worst(reports: Sequence[FileReport]) -> str:
    if any(report.error for report in reports):
        return "error"
    counts = tally(reports)
    return next((word for word in (Verdict.FAILED, Verdict.SKIPPED, Verdict.PASSED) if counts[word]), "empty")


def file_lines(report: FileReport, terminal: Terminal) -> list[str]:
    """One line for the file, then the detail of whatever did not pass."""
    worst = _worst([report])
    summary = ", ".join(_counts([report]) + (["error"] if report.error else [])) or "no expect lines"
    lines = [f"{printable(report.file)}: {terminal.paint(summary, _STYLES[worst])}"]
    for span, verdict, detail in report.checks:
        if verdict is not Verdict.PASSED:
            word = terminal.paint(verdict, _STYLES[verdict])
            lines += [f"  {span.place()} {word}: {printable(span.excerpt)}", f"    {printable(detail)}"]
    if report.error:
        lines += [f"  {line}" for line in error_lines(report.error, terminal)]
    return lines


def total_line(reports: Sequence[FileReport], terminal: Terminal) -> str:
    errors = sum(report.error is not None for report in reports)
    parts = _counts(reports) + ([counted(errors, "error")] if errors else [])
    summary = f"{', '.join(parts) or 'nothing checked'} in {counted(len(reports), 'file')}"
    return terminal.paint(summary, f"bold {_STYLES[_worst(reports)]}")
