"""A comparison for a person: one row a run, then what the rows cannot say, then the verdict."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from srch.comparison import Comparison
from srch.comparison.agreement import Standing
from srch.comparison.jobs import Run
from srch.problem.outcome import Status
from srch.views.comparison import (
    MARKS,
    Column,
    has_several_models,
    notes,
    problem_columns,
    problem_name,
    result_columns,
    verdict,
    work_texts,
)
from srch.views.terminal import Terminal, left, printable, right, width
from srch.views.text.results import STATUS_STYLES

_LEAST_WORK = 16  # columns worth keeping for the work counts
_ALARM = "bold red"


class _Layout(NamedTuple):
    """How a table gives way to a narrow terminal."""

    columns: list[Column]
    headed: bool  # each problem is a heading, and has no columns
    tight: bool  # gaps are narrow, and work counts rounded


def _layout(runs: Sequence[Run], terminal: Terminal) -> _Layout:
    def taken(shown: list[Column]) -> int:
        return sum(width(_padded(column)[0]) + 2 for column in shown)

    problems, results = problem_columns(runs), result_columns(runs)
    if not _fits("", taken(results) - len(results) - 1, terminal):  # the notes name every shortfall anyway
        results = [column for column in results if column.title not in ("stopped", "complete", "optimal")]
    headed = taken(problems) > _LEAST_WORK // 2 and not _fits(
        " " * _LEAST_WORK, taken(problems + results), terminal
    )
    shown = results if headed else problems + results
    indent = taken(shown)
    return _Layout(
        shown, headed, not all(_fits(", ".join(work_texts(run)), indent, terminal) for run in runs)
    )


def table_lines(comparison: Comparison, terminal: Terminal) -> list[str]:
    runs = comparison.runs
    if not runs:
        return []
    shown, headed, tight = _layout(runs, terminal)
    gap, several = " " if tight else "  ", has_several_models(runs)
    status_at = max(at for at, column in enumerate(shown) if column.title == "status")
    head, *rows = map(list, zip(*map(_padded, shown), strict=True))
    indent = width(gap.join(head)) + 2
    lines = [terminal.paint(gap.join(head) + ("  work" if _fits("work", indent, terminal) else ""), "bold")]
    spaced = len({run.job.problem for run in runs}) < len(runs)
    for at, (run, row) in enumerate(zip(runs, rows, strict=True)):
        if not at or run.job.problem != runs[at - 1].job.problem:
            lines += [""] if at and spaced else []
            lines += [terminal.paint(printable(problem_name(run, several)), "cyan")] if headed else []
        row[status_at] = terminal.paint(row[status_at], _style(run))
        beside, *below = _work_lines(work_texts(run, tight), indent, terminal)
        lines.append(f"{gap.join(row)}  {terminal.paint(beside, 'dim')}".rstrip())
        lines += [terminal.paint(line, "dim") for line in below]
    return lines


def _padded(column: Column) -> list[str]:
    texts = [printable(text) for text in (column.title, *column.cells)]
    size = max(map(width, texts))
    return [(right if column.numeric else left)(text, size) for text in texts]


def _style(run: Run) -> str:
    if run.error or run.standing is Standing.CONTRADICTS:
        return _ALARM
    if run.job.skip:
        return "dim"
    return "green" if run.standing in MARKS else STATUS_STYLES[Status(run.status)]


def _fits(text: str, indent: int, terminal: Terminal) -> bool:
    return terminal.columns is None or indent + len(text) <= terminal.columns


def _work_lines(texts: list[str], indent: int, terminal: Terminal) -> list[str]:
    """The counts that fit beside a row, then the rest under them, reaching as far left as they need."""
    fitting = sum(_fits(", ".join(texts[: at + 1]), indent, terminal) for at in range(len(texts)))
    room = terminal.columns or 0
    rest = wrap(", ".join(texts[fitting:]), max(room - 2, 1))
    return [", ".join(texts[:fitting]), *(" " * min(indent, room - len(line)) + line for line in rest)]


def comparison_lines(comparison: Comparison, terminal: Terminal) -> list[str]:
    def paragraph(lead: str, text: str, style: str) -> list[str]:
        whole = f"{lead} {printable(text)}"
        room = terminal.columns
        first, *rest = wrap(whole, room, subsequent_indent="  ", break_on_hyphens=False) if room else [whole]
        return [terminal.paint(first[: len(lead)], style) + first[len(lead) :], *rest]

    lines = [*table_lines(comparison, terminal), ""] if comparison.runs else []
    for mark, text in notes(comparison):
        lines += paragraph(mark, text, _ALARM if mark == "!" else "dim")
    if comparison.reason:
        lines += paragraph("incomplete:", comparison.reason, "bold yellow")
    word, tally = verdict(comparison)
    style = {"agree": "bold green", "disagree": _ALARM}.get(word, "bold yellow")
    return lines + paragraph(f"{word}:", tally, style)
