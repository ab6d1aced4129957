"""What a comparison says in every format: its columns, its notes and its verdict."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srch.comparison import Comparison
from srch.comparison.agreement import Standing
from srch.comparison.jobs import Run
from srch.errors import counted
from srch.problem.outcome import Holds, Status
from srch.problem.values import written

_NUMBERS = ("cost", "bound", "steps", "count", "time", "memory")
MARKS = {Standing.DEARER: "*", Standing.OVERESTIMATES: "*", Standing.CONTRADICTS: "!"}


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
    return problem_columns(runs) + result_columns(runs)


def problem_columns(runs: Sequence[Run]) -> list[Column]:
    found = [Column("model", [run.model for run in runs])] if has_several_models(runs) else []
    for name in swept_names(runs):
        cells = [swept_value(run, name) for run in runs]
        found.append(Column(name, cells, all(cell.lstrip("-").isdigit() for cell in cells if cell)))
    return found


def result_columns(runs: Sequence[Run]) -> list[Column]:
    found = []
    rows = [_cells(run) for run in runs]
    for title in rows[0] if rows else ():
        if any(row[title] for row in rows):
            found.append(Column(title, [row[title] for row in rows], title in _NUMBERS))
    return found


def has_several_models(runs: Sequence[Run]) -> bool:
    return len({run.model for run in runs}) > 1


def problem_name(run: Run, with_model: bool) -> str:
    values = [f"{name}={swept_value(run, name)}" for name in run.job.point]
    return " ".join([run.model, *values] if with_model else values)


def _cells(run: Run) -> dict[str, str]:
    count, solver = run.exact_report.get("count"), run.exact_report["solver"]
    bound = run.exact_report.get("bound")
    partial = "+" if run.status == Status.UNKNOWN else ""
    return {
        "solver": run.variant if solver == run.job.solver else f"{run.variant} ({solver})",
        "status": ("skipped" if run.job.skip else run.status) + MARKS.get(run.standing, ""),
        "cost": "" if run.cost is None else written(run.cost),
        "bound": "" if bound is None or run.status == Status.OPTIMAL else written(bound),
        "best move": run.exact_report.get("move", ""),
        "steps": "" if run.steps is None else f"{run.steps:,}",
        "count": "" if count is None or (partial and not count) else f"{count:,}{partial}",
        "stopped": run.stopped or "",
        "complete": run.guarantee_fields.get("complete", ""),
        "optimal": run.guarantee_fields.get("optimal", ""),
        "time": f"{run.stats['seconds']:.2f} s" if run.stats else "",
        "memory": f"{run.stats['peak_mb']:,} MB" if run.stats else "",
    }


def notes(comparison: Comparison) -> Iterator[tuple[str, str]]:
    """A mark and a sentence for each thing that the table cannot say. Contradictions come last."""
    runs = comparison.runs
    several = has_several_models(runs)
    reasons: dict[str, dict[str, list[str]]] = {}
    for run in runs:
        for reason in filter(None, (_caveat(run), _shortfall(run))):
            reasons.setdefault(reason, {}).setdefault(run.variant, []).append(problem_name(run, several))
    for reason, places in reasons.items():
        names = [f"{name} ({'; '.join(where)})" if any(where) else name for name, where in places.items()]
        yield "-", f"{', '.join(names)}: {reason}"
    for finding in sorted(comparison.findings, key=lambda each: each.standing is Standing.CONTRADICTS):
        where = problem_name(runs[finding.run], several)
        yield MARKS[finding.standing], f"{where}: {finding.text}" if where else finding.text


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
