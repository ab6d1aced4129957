"""Which jobs of a comparison are run, which are recalled from a journal, and which are passed over."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from srch.batch.dispatch import each_done
from srch.batch.journal import Journal, Record, files_among
from srch.comparison.agreement import Standing, judge
from srch.comparison.isolation import run_isolated
from srch.comparison.jobs import Run, RunJob
from srch.data.files import FilePath
from srch.errors import LimitReached, Source, Stop
from srch.problem.outcome import Guarantee, Holds, Status
from srch.results.plain_data import without_none
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.cluster import Address


class Schedule:
    """Without a cluster jobs run one at a time, so that no run's time depends on another's."""

    def __init__(
        self,
        jobs: Sequence[RunJob],
        give_up: bool,
        out: FilePath | None,
        on_run: Callable[[Run], None] | None,
    ) -> None:
        self._jobs, self._give_up, self._on_run = jobs, give_up, on_run
        self._journal = None if out is None else Journal(out, _inputs(jobs))
        self._done: dict[int, Run] = {}
        self._gave_up: dict[tuple[Source, str], int] = {}  # the first job at which a variant met a limit
        self._broken: set[int] = set()  # problems that cannot be loaded

    @property
    def runs(self) -> list[Run]:
        return [self._done[at] for at in sorted(self._done)]

    def work(self, budget: Budget, cluster: "Address | None") -> None:
        with closing(each_done(run_isolated, self._pending(), budget, cluster)) as arrivals:
            for at, run in arrivals:
                try:
                    budget.check()  # a run that the comparison's own budget cut short is shown, but not saved
                    if journal := self._journal:
                        run = journal.settle(_key(journal, run.job), run, _record, _conflict)
                except LimitReached:
                    self._note(at, run)
                    raise
                self._note(at, run)

    def _pending(self) -> Iterator[tuple[int, RunJob]]:
        journal = self._journal
        for at, job in enumerate(self._jobs):
            if job.problem in self._broken:
                continue
            if self._gave_up.get((job.source, job.variant), at) < at:
                job = job._replace(skip="It met a limit earlier in the sweep.")
            if job.skip:
                self._note(at, Run.unknown(job))
            elif journal and (
                saved := journal.recall(_key(journal, job), partial(_recalled, job), _is_cpsat_proof)
            ):
                self._note(at, saved)
            else:
                yield at, job

    def _note(self, at: int, run: Run) -> None:
        job = run.job
        if run.error and not run.loaded:
            if job.problem == 0:
                raise run.error
            if job.problem in self._broken:
                return
            self._broken.add(job.problem)
        if self._give_up and run.met_limit:
            self._gave_up[job.source, job.variant] = min(at, self._gave_up.get((job.source, job.variant), at))
        self._done[at] = run
        if self._on_run:
            self._on_run(run)


def _inputs(jobs: Sequence[RunJob]) -> set[str]:
    models = {source.name for job in jobs for source in (job.source, *job.domain)}
    return models.union(*(files_among(job.fixed, job.point) for job in jobs))


def _key(journal: Journal, job: RunJob) -> str:
    """It is the same wherever the job stands in a sweep."""
    settings = sorted(without_none(**job.settings).items())
    limits = [None if limit is None else float(limit) for limit in (job.seconds, job.megabytes)]
    parameters = sorted({**job.fixed, **job.point}.items())
    return journal.key((job.source, job.domain, parameters, job.variant, job.find, settings, limits))


def _record(run: Run) -> Record:
    return without_none(
        model=run.model,
        parameters=run.parameters,
        variant=run.variant,
        result=run.exact_report,
        maximize=run.maximize,
        guarantee=run.guarantee,
        error=run.reason if run.error or run.stopped is Stop.CRASH else None,
    )


def _recalled(job: RunJob, record: Record) -> Run:
    report: dict[str, Any] = record["result"]
    report["status"] = Status(report["status"])
    report["stats"] = {name: n if isinstance(n, int) else float(n) for name, n in report["stats"].items()}
    if stop := report.get("stopped") or _limit_in_words(report.get("reason", "")):
        report["stopped"] = Stop(stop)
    run = Run(job, report, record["maximize"])
    if "guarantee" not in record:
        return run
    complete, optimal, why = record["guarantee"]
    return run._replace(guarantee=Guarantee(Holds(complete), optimal and Holds(optimal), why))


def _is_cpsat_proof(run: Run) -> bool:
    report = run.exact_report
    claims = run.status in (Status.OPTIMAL, Status.UNSOLVABLE) or "count" in report or "bound" in report
    return claims and report["solver"] == "cpsat"


def _conflict(saved: Run, fresh: Run) -> bool:
    return Standing.CONTRADICTS in judge([saved.claim, fresh.claim], saved.maximize)[0]


def _limit_in_words(reason: str) -> str | None:
    """The journals of release 0.1.0 name the limit that stopped a run only in its reason."""
    limit = re.match("The (time|memory) limit", reason)
    return limit[1] if limit else None
