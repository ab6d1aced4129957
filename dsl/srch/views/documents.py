"""The JSON objects of `--json`. Scripts depend on their keys."""

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from srch.api import Check, Result, SrchError, State, Status, Verdict
from srch.budget import CTRL_C
from srch.problem.values import Symbol, as_text, written
from srch.views.checks import FileReport, tally

if TYPE_CHECKING:
    from srch.search import Exploration

Document = dict[str, Any]


def dumps(value: Any) -> str:
    """JSON in ASCII. The json module cannot write a decimal exactly, so it is given only the leaves."""
    match value:
        case str():
            return json.dumps(value)
        case bool() | int() | Decimal():
            return written(value)
        case Symbol():
            return json.dumps(value.name)
        case list() | tuple():
            return f"[{', '.join(map(dumps, value))}]"
        case dict():
            pairs = (f"{json.dumps(as_text(key))}: {dumps(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case State():
            return dumps(value.problem.decode(value.codes))
    return json.dumps(value)


def _applying(**fields: object) -> Document:
    return {key: value for key, value in fields.items() if value is not None}


def result_document(result: Result) -> Document:
    plan, plans = result.plan, result.plans
    several_starts = plan is not None and bool(plan.chosen)
    return _applying(
        status=result.status,
        solver=result.solver,
        cost=result.cost,
        initial=result.initial if several_starts else None,
        plan=None if plan is None else plan.labels,
        solution=result.solution,
        count=result.count,
        initials=[each.initial for each in plans] if plans and several_starts else None,
        plans=None if plans is None else [each.labels for each in plans],
        solutions=result.solutions,
        bound=result.bound,
        optimal_if=result.optimal_if,
        reason=result.reason,
        stats=result.stats,
    )


def error_document(error: SrchError) -> Document:
    return {"status": "error", "error": _error(error)}


def _error(error: SrchError) -> Document:
    span = error.span
    place = {"file": span.source.name, "line": span.line, "column": span.column} if span else {}
    return {"message": error.message, **place}


def limit_document(reason: str) -> Document:
    return {"status": Status.UNKNOWN, "reason": reason}


def exploration_document(found: "Exploration", stats: Mapping[str, float]) -> Document:
    return _applying(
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


def checks_document(reports: Sequence[FileReport], interrupted: bool) -> Document:
    def line(check: Check) -> Document:
        span, verdict, detail = check
        return _applying(line=span.line, text=span.excerpt, verdict=verdict, detail=detail or None)

    counts = tally(reports)
    errors = [_error(report.error) for report in reports if report.error]
    files = [
        _applying(file=file, checks=list(map(line, checks)), error=_error(error) if error else None)
        for file, checks, error in reports
    ]
    unbroken = Status.UNKNOWN if interrupted else "ok"
    return _applying(
        status="error" if errors else "failed" if counts[Verdict.FAILED] else unbroken,
        reason=CTRL_C if interrupted else None,
        error=errors[0] if errors else None,
        **{verdict.value: counts[verdict] for verdict in Verdict},
        errors=len(errors),
        files=files,
    )
