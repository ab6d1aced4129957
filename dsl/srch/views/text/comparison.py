"""A comparison for a person: one row a run, then what the rows cannot say, then the verdict."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from srch.api import Comparison, Run, Standing, Status
from srch.api.comparison.guarantees import Holds
from srch.problem.values import written
from srch.views.terminal import Terminal, counted, left, printable, right, width
from srch.views.text.results import STATUS_STYLES

_LEAST_WORK = 16  # columns worth keeping for the work counts
_NUMBERS = ("cost", "steps", "count", "time", "memory")
_ALARM = "bold red"
_MARKS = {Standing.DEARER: "*", Standing.OVERESTIMATES: "*", Standing.CONTRADICTS: "!"}


class Column(NamedTuple):
    title: str
    cells: list[str]
    numeric: bool = False


def work(run: Run) -> dict[str, float]:
    """The solver's own counts."""
    return {name: value for name, value in run.stats.items() if name not in ("seconds", "peak_mb")}


def work_texts(run: Run, brief: bool = False) -> list[str]:
    return [
        f"{name.replace('_', ' ')} {_rounded(value) if brief else format(value, ',')}"
        for name, value in work(run).items()
        if value
    ]


def _rounded(count: float) -> str:
    for unit, letter in (1e9, "G"), (1e6, "M"):
        if count >= unit * 0.9995:
            return f"{count / unit:.1f}{letter}"
    return f"{count / 1000:.0f}k" if count >= 10_000 else f"{count:,}"


def swept_names(runs: Sequence[Run]) -> list[str]:
    return list(dict.fromkeys(name for run in runs for name in run.job.point))


def swept_value(run: Run, name: str) -> str:
    return str(run.parameters[name]) if name in run.job.point else ""


def columns(runs: Sequence[Run]) -> list[Column]:
    """Every column but the work counts, leaving out those that no run fills."""
    return _problem_columns(runs) + _result_columns(runs)


def _problem_columns(runs: Sequence[Run]) -> list[Column]:
    found = [Column("model", [run.model for run in runs])] if _several_models(runs) else []
    for name in swept_names(runs):
        cells = [swept_value(run, name) for run in runs]
        found.append(Column(name, cells, all(cell.lstrip("-").isdigit() for cell in cells if cell)))
    return found


def _result_columns(runs: Sequence[Run]) -> list[Column]:
    found = []
    rows = [_cells(run) for run in runs]
    for title in rows[0] if rows else ():
        if any(row[title] for row in rows):
            found.append(Column(title, [row[title] for row in rows], title in _NUMBERS))
    return found


def _several_models(runs: Sequence[Run]) -> bool:
    return len({run.model for run in runs}) > 1


def _place(run: Run, with_model: bool) -> str:
    values = [f"{name}={swept_value(run, name)}" for name in run.job.point]
    return " ".join([run.model, *values] if with_model else values)


def _cells(run: Run) -> dict[str, str]:
    count, solver = run.report.get("count"), run.report["solver"]
    partial = "+" if run.status == Status.UNKNOWN else ""
    return {
        "solver": run.variant if solver == run.job.solver else f"{run.variant} ({solver})",
        "status": ("skipped" if run.job.skip else run.status) + _MARKS.get(run.standing, ""),
        "cost": "" if run.cost is None else written(run.cost),
        "steps": "" if run.steps is None else f"{run.steps:,}",
        "count": "" if count is None or (partial and not count) else f"{count:,}{partial}",
        "complete": run.promises.get("complete", ""),
        "optimal": run.promises.get("optimal", ""),
        "time": f"{run.stats['seconds']:.2f} s" if run.stats else "",
        "memory": f"{run.stats['peak_mb']:,} MB" if run.stats else "",
    }


class _Layout(NamedTuple):
    """How a table gives way to a narrow terminal."""

    columns: list[Column]
    headed: bool  # each problem is a heading, and has no columns
    tight: bool  # gaps are narrow, and work counts rounded


def _layout(runs: Sequence[Run], terminal: Terminal) -> _Layout:
    def taken(shown: list[Column]) -> int:
        return sum(width(_padded(column)[0]) + 2 for column in shown)

    problems, results = _problem_columns(runs), _result_columns(runs)
    if not _fits("", taken(results) - len(results) - 1, terminal):  # the notes name every shortfall anyway
        results = [column for column in results if column.title not in ("complete", "optimal")]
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
    gap, several = " " if tight else "  ", _several_models(runs)
    status_at = max(at for at, column in enumerate(shown) if column.title == "status")
    head, *rows = map(list, zip(*map(_padded, shown), strict=True))
    indent = width(gap.join(head)) + 2
    lines = [terminal.paint(gap.join(head) + ("  work" if _fits("work", indent, terminal) else ""), "bold")]
    spaced = len({run.job.problem for run in runs}) < len(runs)
    for at, (run, row) in enumerate(zip(runs, rows, strict=True)):
        if not at or run.job.problem != runs[at - 1].job.problem:
            lines += [""] if at and spaced else []
            lines += [terminal.paint(printable(_place(run, several)), "cyan")] if headed else []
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
    return "green" if run.standing in _MARKS else STATUS_STYLES[Status(run.status)]


def _fits(text: str, indent: int, terminal: Terminal) -> bool:
    return terminal.columns is None or indent + len(text) <= terminal.columns


def _work_lines(texts: list[str], indent: int, terminal: Terminal) -> list[str]:
    """The counts that fit beside a row, then the rest under them, reaching as far left as they need."""
    fitting = sum(_fits(", ".join(texts[: at + 1]), indent, terminal) for at in range(len(texts)))
    room = terminal.columns or 0
    rest = wrap(", ".join(texts[fitting:]), max(room - 2, 1))
    return [", ".join(texts[:fitting]), *(" " * min(indent, room - len(line)) + line for line in rest)]


def notes(comparison: Comparison) -> Iterator[tuple[str, str]]:
    """A mark and a sentence for each thing that the table cannot say. Contradictions come last."""
    runs = comparison.runs
    several = _several_models(runs)
    reasons: dict[str, dict[str, list[str]]] = {}
    for run in runs:
        for reason in filter(None, (_caveat(run), _shortfall(run))):
            reasons.setdefault(reason, {}).setdefault(run.variant, []).append(_place(run, several))
    for reason, places in reasons.items():
        names = [f"{name} ({'; '.join(where)})" if any(where) else name for name, where in places.items()]
        yield "-", f"{', '.join(names)}: {reason}"
    for finding in sorted(comparison.findings, key=lambda each: each.standing is Standing.CONTRADICTS):
        where = _place(runs[finding.run], several)
        yield _MARKS[finding.standing], f"{where}: {finding.text}" if where else finding.text


def _shortfall(run: Run) -> str | None:
    """Why its algorithm is not both complete and optimal here."""
    if not run.guarantee or not run.guarantee.why or run.claim.optimal_if:
        return None
    complete, optimal, why = run.guarantee
    if complete is Holds.YES:
        return f"Not {'proved ' if optimal is Holds.UNPROVED else ''}optimal: {why}."
    if complete is Holds.BOUNDED:
        return f"Bounded: {why}."
    return f"{'Neither complete nor optimal' if optimal else 'Not complete'}: {why}."


def _caveat(run: Run) -> str | None:
    if run.error:
        return run.error.cause
    if run.claim.optimal_if and run.standing is Standing.AGREES:
        return f"Optimal if {run.claim.optimal_if.rstrip('.')}."
    return run.reason


def verdict(comparison: Comparison) -> tuple[str, str]:
    """One word, and the tally behind it. A run that cannot tell is never counted as agreeing."""
    runs = comparison.runs
    failed = sum(run.error is not None for run in runs)
    silent = sum(run.standing is Standing.SKIPPED for run in runs) - failed
    told = [run for run in runs if run.standing is not Standing.SKIPPED]
    if not comparison.agree:
        names = dict.fromkeys(run.variant for run in runs if run.standing is Standing.CONTRADICTS)
        word, parts = "disagree", [f"{', '.join(names)} cannot all be right"]
    elif len({run.job.problem for run in told}) < len(told):
        word, parts = "agree", [f"no contradiction among {counted(len(told), 'run')}"]
    else:
        word, parts = "unchecked", ["no problem has two verdicts to compare"]
    parts += [f"{silent} could not tell"] if silent else []
    parts += [f"{failed} failed"] if failed else []
    return word, "; ".join(parts)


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
