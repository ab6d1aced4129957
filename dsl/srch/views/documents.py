"""The JSON objects of `--json`. Scripts depend on their keys."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from srch.comparison import Comparison
from srch.comparison.agreement import Standing
from srch.comparison.jobs import Run
from srch.errors import SrchError
from srch.problem.outcome import Status
from srch.results.plain_data import place_of, without_none
from srch.system.budget import CTRL_C
from srch.testing.expectations import Check, FileReport, Verdict, tally

if TYPE_CHECKING:
    from srch.search.census import Exploration

Document = dict[str, Any]


def error_document(error: SrchError) -> Document:
    return {"status": "error", "error": _error(error)}


def _error(error: SrchError) -> Document:
    return {"message": error.message, **place_of(error.span)}


def exploration_document(found: "Exploration", stats: Mapping[str, float]) -> Document:
    return without_none(
        status=Status.SOLVED if found.complete else Status.UNKNOWN,
        states=found.states,
        initial=found.initial,
        goals=found.goals,
        dead_ends=found.dead_ends,
        transitions=found.transitions,
        max_branching=found.max_branching,
        depth=found.depth,
        layers=list(found.layers),
        complete=found.complete,
        reason=found.reason,
        stats=stats,
    )


def comparison_document(comparison: Comparison) -> Document:
    def entry(run: Run) -> Document:
        job = {"model": run.model, "parameters": run.parameters, "variant": run.variant}
        return without_none(
            **job,
            **run.exact_report,
            **run.guarantee_fields,
            error=run.error and _error(run.error),
            standing=run.standing,
        )

    contradictions = [
        {"runs": [finding.run, finding.rival], "message": finding.text}
        for finding in comparison.findings
        if finding.standing is Standing.CONTRADICTS
    ]
    errors = comparison.errors
    return without_none(
        agree=comparison.agree,
        runs=list(map(entry, comparison.runs)),
        contradictions=contradictions or None,
        status="error" if errors else Status.UNKNOWN if comparison.reason else None,
        error=_error(errors[0]) if errors else None,
        reason=comparison.reason,
    )


def checks_document(reports: Sequence[FileReport], interrupted: bool) -> Document:
    def line(check: Check) -> Document:
        span, verdict, detail = check
        return without_none(line=span.line, text=span.excerpt, verdict=verdict, detail=detail or None)

    counts = tally(reports)
    errors = [_error(report.error) for report in reports if report.error]
    files = [
        without_none(file=file, checks=list(map(line, checks)), error=_error(error) if error else None)
        for file, checks, error in reports
    ]
    unbroken = Status.UNKNOWN if interrupted else "ok"
    return without_none(
        status="error" if errors else "failed" if counts[Verdict.FAILED] else unbroken,
        reason=CTRL_C if interrupted else None,
        error=errors[0] if errors else None,
        **{verdict.value: counts[verdict] for verdict in Verdict},
        errors=len(errors),
        files=files,
    )
