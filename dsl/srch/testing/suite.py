"""The `expect` lines of many files, here or on a cluster."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from srch.batch.dispatch import each_done
from srch.batch.guard import Guard
from srch.batch.journal import Journal, Record, files_among
from srch.data.arguments import Parameters
from srch.data.files import FilePath, read_beside, read_source
from srch.errors import (
    Interrupted,
    LimitReached,
    ModelError,
    Source,
    Span,
    SrchError,
    UsageError,
    as_srch_error,
)
from srch.results.plain_data import without_none
from srch.solvers.settings import Settings
from srch.syntax import parse, tree
from srch.system.budget import Budget
from srch.system.child import Channel, Child, ChildFailed
from srch.testing.expectations import Check, FileReport, Verdict, checks_of

if TYPE_CHECKING:
    from srch.cluster import Address

Apart = Callable[[Callable[[], Iterable[Any]]], Iterable[Any]]  # runs a generator, perhaps in another process

_NAMED = re.compile(r'@\s*"([^"\0]*)"')
_NO_TEXTS: Mapping[str, str] = {}
_IN_EVERY_KEY = (
    "heuristic",
    "weight",
    "tree_search",
    "depth_limit",
    "horizon",
    "forward_checking",
    "variable_order",
    "value_order",
    "threads",
    "seed",
)


class Job(NamedTuple):
    """One file, with all that checking it reads: workers share no disk. The limits hold for each line."""

    params: Parameters
    variant: str
    settings: Settings
    seconds: float | None
    megabytes: float | None
    source: Source = Source("", "")
    texts: Mapping[str, str | ModelError] = _NO_TEXTS  # of each `@"file"`, or why it cannot be read

    def read(self, name: str, _: Span) -> str:
        if isinstance(text := self.texts[name], ModelError):
            raise text
        return text


class Suite:
    """The work on many files. Whatever a file does, the others are still checked."""

    def __init__(
        self, files: Sequence[str], template: Job, budget: Budget, apart: Apart, out: FilePath | None
    ) -> None:
        """`budget` has no time limit of its own. Work here on a file's text is done through `apart`."""
        self._files, self._template, self._budget, self._apart = files, template, budget, apart
        self._journal = None if out is None else Journal(out, _inputs(files, template.params, out))
        self._keys: dict[int, str] = {}
        self._done: dict[int, FileReport] = {}

    def reports(self, cluster: "Address | None") -> Iterator[FileReport]:
        """In the files' order. Ctrl-C ends them early."""
        work: Callable[[Job, Budget], FileReport] = self._check
        jobs = self._due()
        if cluster is not None:
            # Making a job may fork, which is not safe once Dask has threads: so make them all first.
            work, jobs = _check_isolated, iter([*jobs])
        shown = 0
        with suppress(Interrupted), closing(each_done(work, jobs, self._budget, cluster)) as arrivals:
            for at, report in arrivals:
                self._done[at] = report
                if self._journal and not self._budget.interrupted:
                    self._journal.save(self._keys[at], _record(report))
                while shown in self._done:
                    yield self._done.pop(shown)
                    shown += 1
        yield from (self._done[at] for at in sorted(self._done))

    def _due(self) -> Iterator[tuple[int, Job]]:
        for at, file in enumerate(self._files):
            if self._budget.interrupted:
                return
            try:
                job = self._job(file)
            except Exception as error:
                self._done[at] = FileReport(file, [], as_srch_error(error))
                continue
            if self._journal:
                key = self._keys[at] = self._journal.key(_keyed(job))
                if saved := self._journal.recall(key, partial(_recalled, job.source)):
                    self._done[at] = saved
                    continue
            yield at, job

    def _job(self, file: str) -> Job:
        job = self._template._replace(source=read_source(file))
        if "@" not in job.source.text:
            return job
        return job._replace(texts=dict(self._apart(partial(_texts, job, self._budget))))

    def _check(self, job: Job, budget: Budget) -> FileReport:
        return _report(job, partial(self._apart, partial(_checks, job, budget)))


def model_files(path: str) -> list[str]:
    """A file itself, or the models in and under a folder, leaving out hidden ones such as `.venv`."""
    folder = Path(path)
    if not folder.is_dir():
        return [path]
    found = [
        str(file)
        for file in sorted(folder.rglob("*.srch"))
        if not (file.is_fifo() or file.is_char_device())  # reading one may never end
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not found:
        raise UsageError(f"There is no .srch file in `{path}`.", "Name a model, or a folder that holds some.")
    return found


def _inputs(files: Sequence[str], params: Parameters, out: FilePath) -> Iterator[str]:
    """The files that a journal must not be. An `@"file"` that is not empty is refused for its header."""
    yield from (*files, *files_among(params))
    if os.path.isfile(out) and not os.path.getsize(out):
        for file in files:
            with suppress(SrchError):
                yield from (str(Path(file).parent / name) for name in _NAMED.findall(read_source(file).text))


@contextmanager
def _timed(budget: Budget, seconds: float | None) -> Iterator[None]:
    budget.seconds = seconds
    budget.restart()
    try:
        yield
    finally:
        budget.seconds = None


def _texts(job: Job, budget: Budget) -> Iterator[tuple[str, str | ModelError]]:
    with _timed(budget, job.seconds):
        lines = [each for each in parse(job.source, budget.check).statements if isinstance(each, tree.Expect)]
        named = [value for line in lines for _, value in line.settings if isinstance(value, tree.FileText)]
        for name, span in {text.path: text.span for text in reversed(named)}.items():
            try:
                yield name, read_beside(job.source.name, name, span)
            except ModelError as error:  # the lines before it are still checked
                yield name, error


def _checks(job: Job, budget: Budget) -> Iterator[Check]:
    with _timed(budget, job.seconds):
        yield from checks_of(job.source, job.read, job.params, job.variant, budget, job.settings)


def _report(job: Job, checks: Callable[[], Iterable[Check]]) -> FileReport:
    done: list[Check] = []
    try:
        done.extend(checks())
    except Interrupted:
        pass
    except Exception as error:
        return FileReport(job.source.name, done, as_srch_error(error))
    return FileReport(job.source.name, done, None)


def _check_isolated(job: Job, whole: Budget) -> FileReport:
    """In a process of its own, so that neither its memory nor a crash is the worker's."""
    guard = Guard(job, whole)

    def received() -> Iterator[Check]:
        try:
            with Child(f"{__name__}:serve", guard) as child:
                child.send(job)
                while isinstance(message := child.receive(), Check):
                    guard.restart()
                    yield message
        except (LimitReached, ChildFailed) as stop:
            raise LimitReached(guard.explain(stop)) from None
        if message:
            raise message

    return _report(job, received)


def serve(channel: Channel) -> None:
    """The child's main program. It sends each check, then the error that ended them, or None."""
    job: Job = channel.receive()
    try:
        for check in _checks(job, Budget(megabytes=job.megabytes)):
            channel.send(check)
    except Exception as error:
        channel.send(as_srch_error(error))
    else:
        channel.send(None)


def _keyed(job: Job) -> Job:
    """The job as a journal's key digests it. A new option changes only the keys of the jobs that set it."""
    settings: Any = dict.fromkeys(_IN_EVERY_KEY) | dict(sorted(without_none(**job.settings).items()))
    return job._replace(params=dict(sorted(job.params.items())), settings=settings)


def _record(report: FileReport) -> Record:
    checks = [
        {"line": span.line, "start": span.start, "end": span.end, "verdict": verdict, "detail": detail}
        for span, verdict, detail in report.checks
    ]
    return without_none(file=report.file, checks=checks, error=report.error and report.error.message)


def _recalled(source: Source, record: Record) -> FileReport:
    checks = [
        Check(
            Span(source, int(each["start"]), int(each["end"])), Verdict(each["verdict"]), str(each["detail"])
        )
        for each in record["checks"]
    ]
    return FileReport(source.name, checks, None)
