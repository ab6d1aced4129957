"""One file's `expect` lines in a worker process, so that its memory and its crashes are its alone."""

from collections.abc import Mapping
from typing import NamedTuple

from srch.data.parameters import Parameters
from srch.errors import Interrupted, LimitReached, ModelError, Source, Span, Stop, as_srch_error
from srch.solvers.settings import Settings
from srch.system.budget import Budget
from srch.system.channel import Channel
from srch.system.worker import REASON, WorkerProcess, fault_in
from srch.testing.expectations import Check, FileReport, Verdict, checks_of, expect_lines, parsed

_NO_TEXTS: Mapping[str, str] = {}


class FileJob(NamedTuple):
    """One file, with all that checking it reads: workers share no disk. The limits hold for each line."""

    params: Parameters
    variant: str
    settings: Settings
    seconds: float | None
    megabytes: float | None
    source: Source = Source("", "")
    texts: Mapping[str, str | ModelError] = _NO_TEXTS  # of each `@"file"`, or why it cannot be read
    added: tuple[Source, ...] = ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.source, *self.added

    def read(self, name: str, _: Span) -> str:
        if isinstance(text := self.texts[name], ModelError):
            raise text
        return text


def check_isolated(job: FileJob, overall_budget: Budget) -> FileReport:
    """Whatever goes wrong is part of the report. `overall_budget` carries Ctrl-C and the progress line."""
    progress = _Progress(job.sources)
    try:
        while not progress.is_complete:  # after a line that had to be killed, a new worker takes the rest
            with WorkerProcess(f"{__name__}:serve", overall_budget, may_fork=True) as worker:
                worker.send((job, len(progress.checks), worker.parent_bytes))
                progress.follow(worker)
    except Interrupted as interruption:
        progress.skip_rest(interruption.message)
    except Exception as error:
        return FileReport(job.source.name, progress.checks, as_srch_error(error))
    return FileReport(job.source.name, progress.checks, None)


class _Progress:
    """The checks of one file so far."""

    def __init__(self, sources: tuple[Source, ...]) -> None:
        self.checks: list[Check] = []
        self.is_complete = False
        self._sources = sources
        self._lines: list[Span] = []

    def follow(self, worker: WorkerProcess) -> None:
        """If the worker is lost, its last report decides the line that it was on."""
        try:
            self._lines = [Span(self._sources[file], *place) for file, *place in worker.receive()]
            while (message := worker.receive()) is not None:
                if isinstance(message, tuple):
                    worker.take_interim()  # it was about this line, which is settled
                    self._add(*message)
                else:
                    worker.budget.report(peak_mb=worker.usage()["peak_mb"], **message)
            self.is_complete = True
        except LimitReached as limit:
            is_overrun = limit.stop in (Stop.TIME, Stop.MEMORY) and len(self.checks) < len(self._lines)
            if (interim := worker.take_interim()) or is_overrun:
                verdict, detail = interim or (Verdict.SKIPPED, REASON)
                self._add(verdict, detail.replace(REASON, limit.message))
            if not is_overrun:
                raise fault_in(limit) or limit from None
            self.is_complete = len(self.checks) == len(self._lines)

    def skip_rest(self, reason: str) -> None:
        self.checks += [Check(line, Verdict.SKIPPED, reason) for line in self._lines[len(self.checks) :]]

    def _add(self, verdict: Verdict, detail: str) -> None:
        self.checks.append(Check(self._lines[len(self.checks)], verdict, detail))


def serve(channel: Channel) -> None:
    """The worker's main program. It sends the lines' places, then live figures and verdicts, then None."""
    job, first, parent_bytes = channel.receive()
    budget = Budget(job.seconds, job.megabytes, overhead=-parent_bytes)
    channel.hold_to(budget)
    try:
        module = parsed(job.sources, budget)
        spans = [line.span for line in expect_lines(module)]
        channel.send([(job.sources.index(source), start, end) for source, start, end in spans])
        budget.on_progress = channel.send
        for check in checks_of(
            module, job.read, job.params, job.variant, budget, job.settings, first, channel.send_interim
        ):
            channel.send((check.verdict, check.detail))
    except Exception as error:
        raise as_srch_error(error) from None
    channel.send(None)
