"""The work of a comparison and its results, as plain data that can be sent to any process."""

import re
from collections.abc import Mapping
from datetime import date, time, timedelta
from typing import Any, NamedTuple

from srch.comparison.agreement import RunSummary, Standing
from srch.data.cells import text_of
from srch.data.files import FileText
from srch.data.parameters import Parameters
from srch.errors import LimitReached, Source, SrchError, Stop
from srch.ground import Typed
from srch.problem.outcome import Guarantee, Status
from srch.problem.problem import Cost
from srch.results.plain_data import for_json, without_none
from srch.solvers.settings import Settings, request

_NO_PARAMETERS: Parameters = {}


class RunJob(NamedTuple):
    """One solver on one model, at one point of a sweep."""

    find: str
    settings: Settings
    seconds: float | None
    megabytes: float | None
    source: Source = Source("", "")
    domain: tuple[Source, ...] = ()  # of a source that is a PDDL problem; of any other, what is added to it
    fixed: Parameters = _NO_PARAMETERS
    point: Parameters = _NO_PARAMETERS  # the swept parameters
    problem: int = 0  # the same for the jobs of one model at one point
    variant: str = "auto"
    skip: str | None = None  # why it is not to be run

    @property
    def solver(self) -> str:
        return request(self.variant, self.find, {})[0].name


class Run(NamedTuple):
    """What came of a job."""

    job: RunJob
    exact_report: dict[str, Any]  # as `Result.as_dict(exact=True)` gives it
    maximize: bool = False
    error: SrchError | None = None
    loaded: bool = True
    standing: Standing = Standing.SKIPPED  # until it has been judged
    guarantee: Guarantee | None = None  # None if the model was never loaded, or the run failed

    @staticmethod
    def unknown(job: RunJob) -> "Run":
        """A run that was skipped, or has found nothing yet."""
        report = without_none(status=Status.UNKNOWN, solver=job.solver, reason=job.skip, stats={})
        return Run(job, report)

    @staticmethod
    def failed(job: RunJob, error: SrchError, loaded: bool) -> "Run":
        return Run(job, {"status": "error", "solver": job.solver}, error=error, loaded=loaded)

    def stopped_by(self, limit: LimitReached, usage: Mapping[str, float]) -> "Run":
        """This run so far, as the final word."""
        ending = {"stopped": limit.stop, "reason": limit.message, "stats": {**self.stats, **usage}}
        return self._replace(exact_report=self.exact_report | ending)

    @property
    def report(self) -> dict[str, Any]:
        return for_json(self.exact_report)

    @property
    def model(self) -> str:
        return self.job.source.name

    @property
    def variant(self) -> str:
        return self.job.variant

    @property
    def parameters(self) -> dict[str, object]:
        return {name: _as_given(value) for name, value in {**self.job.fixed, **self.job.point}.items()}

    @property
    def status(self) -> str:
        return str(self.exact_report["status"])

    @property
    def cost(self) -> Cost | None:
        return self.exact_report.get("cost")

    @property
    def steps(self) -> int | None:
        return len(self.exact_report["plan"]) if "plan" in self.exact_report else None

    @property
    def stats(self) -> Mapping[str, float]:
        stats: Mapping[str, float] = self.exact_report.get("stats", {})
        return stats

    @property
    def reason(self) -> str | None:
        return self.error.message if self.error else self.exact_report.get("reason")

    @property
    def stopped(self) -> Stop | None:
        """Why it ended before it had answered in full."""
        return self.exact_report.get("stopped")

    @property
    def guarantee_fields(self) -> dict[str, str]:
        """The fields of its guarantee that apply."""
        keys = ("complete", "optimal", "why_not")
        return {key: value for key, value in zip(keys, self.guarantee or (), strict=False) if value}

    @property
    def met_limit(self) -> bool:
        """Whether time or memory ran out before there was an answer."""
        return self.status == Status.UNKNOWN and self.stopped in (Stop.TIME, Stop.MEMORY)

    @property
    def claim(self) -> RunSummary:
        status = Status.UNKNOWN if self.error else Status(self.status)
        return RunSummary(
            self.variant,
            status,
            *map(self.exact_report.get, ("cost", "bound", "count", "optimal_if", "total")),
        )._replace(depth=None if self.cost is None else self.exact_report.get("depth"))


def _as_given(value: object) -> object:
    if isinstance(value, FileText):
        return f"@{value.path}"
    if isinstance(value, Typed):
        return int(value.text) if re.fullmatch("0|-?[1-9][0-9]{0,18}", value.text) else value.text
    return _with_dates_as_text(value)


def _with_dates_as_text(value: object) -> object:
    """JSON has none."""
    if isinstance(value, dict):
        return {_with_dates_as_text(key): _with_dates_as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_dates_as_text, value))
    return text_of(value) if isinstance(value, date | time | timedelta) else value
