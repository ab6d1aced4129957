"""The `expect` lines of many files, here or on a cluster."""

import os
import re
from collections import namedtuple
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from srch.batch.dispatch import each_done
from srch.batch.journal import Journal, Record, files_among
from srch.data.files import FilePath, read_source
from srch.data.parameters import Parameters
from srch.errors import Added, Interrupted, ModelError, Span, SrchError, UsageError, as_srch_error
from srch.frontends.sources import Sources
from srch.results.plain_data import without_none
from srch.solvers import AUTO
from srch.solvers.settings import request
from srch.syntax import tree
from srch.system.budget import Budget
from srch.testing.expectations import Check, FileReport, Verdict, expect_lines, parsed, read_named
from srch.testing.isolation import FileJob, check_isolated

if TYPE_CHECKING:
    from srch.cluster import Address

_NAMED = re.compile(r'@\s*"([^"\0]*)"')
# A journal's key digests these settings even where they are not set.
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


# The keys of 0.1.0 hashed the class name `Job`. It is kept so that they still match.
_Keyed = namedtuple("Job", "params variant settings seconds megabytes source texts")  # type: ignore[name-match]


class Suite:
    """The work on many files. Whatever a file does, the others are still checked."""

    def __init__(self, files: Sequence[str], template: FileJob, budget: Budget, out: FilePath | None) -> None:
        """`budget` has no limits of its own: it carries Ctrl-C and the progress line."""
        self._files, self._template, self._budget = files, template, budget
        models = [*files, *(each.name for each in template.added)]
        self._journal = None if out is None else Journal(out, _inputs(models, template.params, out))
        self._keys: dict[int, str] = {}
        self._done: dict[int, FileReport] = {}

    def reports(self, cluster: "Address | None") -> Iterator[FileReport]:
        """In the files' order. Ctrl-C ends them early."""
        arrivals, shown = each_done(check_isolated, self._pending(), self._budget, cluster), 0
        with suppress(Interrupted), closing(arrivals):
            for at, report in arrivals:
                if self._journal and not self._budget.interrupted:
                    report = self._journal.settle(self._keys[at], report, _record, _conflict)
                self._done[at] = report
                while shown in self._done:
                    yield self._done.pop(shown)
                    shown += 1
        yield from (self._done[at] for at in sorted(self._done))

    def _pending(self) -> Iterator[tuple[int, FileJob]]:
        for at, file in enumerate(self._files):
            if self._budget.interrupted:
                return
            try:
                source = read_source(file)
                job = self._template._replace(
                    source=source, texts=self._texts((source, *self._template.added))
                )
            except Exception as error:
                self._done[at] = FileReport(file, [], as_srch_error(error))
                continue
            if self._journal:
                key = self._keys[at] = self._journal.key(_keyed(job))
                decode, may_use_cpsat = partial(_recalled, job), partial(self._may_use_cpsat, job)
                if saved := self._journal.recall(key, decode, may_use_cpsat):
                    self._done[at] = saved
                    continue
            yield at, job

    def _parsed(self, sources: Sources) -> tree.Module:
        """Parsing in this process is held to a job's limits too."""
        budget = Budget(self._template.seconds, self._template.megabytes, overhead=-self._budget.bytes_used())
        with budget.also_checking(self._budget.check):
            return parsed(sources, budget)

    def _may_use_cpsat(self, job: FileJob, _: FileReport) -> bool:
        """`auto` picks it only for a constraint model, which has no operators."""
        solver = request(job.variant, "one", {})[0]
        if solver is not AUTO:
            return solver.name == "cpsat"
        with suppress(SrchError):
            return not any(isinstance(each, tree.Operator) for each in self._parsed(job.sources).statements)
        return True

    def _texts(self, sources: Sources) -> dict[str, str | ModelError]:
        """The files that a model's `expect` lines name."""
        lines = expect_lines(self._parsed(sources)) if any("@" in each.text for each in sources) else []
        named = [
            value for line in lines for _, value in line.settings if isinstance(value, tree.FileReference)
        ]
        texts: dict[str, str | ModelError] = {}
        for name, span in {text.path: text.span for text in reversed(named)}.items():
            try:
                texts[name] = read_named(name, span)
            except ModelError as error:  # the lines before it are still checked
                texts[name] = error
        return texts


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
    """Input files, which `--out` must not overwrite.

    An `@"file"` needs listing only if the journal is empty: any other file fails the check of its header.
    """
    yield from (*files, *files_among(params))
    if os.path.isfile(out) and not os.path.getsize(out):
        for file in files:
            with suppress(SrchError):
                yield from (str(Path(file).parent / name) for name in _NAMED.findall(read_source(file).text))


def _keyed(job: FileJob) -> _Keyed:
    """The job as a journal's key digests it. A new option changes only the keys of the jobs that set it."""
    settings: Any = dict.fromkeys(_IN_EVERY_KEY) | dict(sorted(without_none(**job.settings).items()))
    params = dict(sorted(job.params.items()))
    source = job.sources if job.added else job.source
    return _Keyed(params, job.variant, settings, job.seconds, job.megabytes, source, job.texts)


def _record(report: FileReport) -> Record:
    checks = [
        {"line": span.line, "start": span.start, "end": span.end, "verdict": verdict, "detail": detail}
        for span, verdict, detail in report.checks
    ]
    claims = next(
        (each.span.source.name for each in report.checks if isinstance(each.span.source, Added)), None
    )
    error = report.error and report.error.message
    return without_none(file=report.file, claims=claims, checks=checks, error=error)


def _conflict(saved: FileReport, fresh: FileReport) -> bool:
    """Whether both decided some line, and decided it differently."""
    pairs = zip(saved.checks, fresh.checks, strict=False)
    return any(old[1:] != new[1:] for old, new in pairs if Verdict.SKIPPED not in (old.verdict, new.verdict))


def _recalled(job: FileJob, record: Record) -> FileReport:
    """All the `expect` lines stand in one file: the model, or else the added one that `claims` names."""
    source = {each.name: each for each in job.added}.get(record.get("claims", ""), job.source)
    checks = [
        Check(
            Span(source, int(each["start"]), int(each["end"])), Verdict(each["verdict"]), str(each["detail"])
        )
        for each in record["checks"]
    ]
    return FileReport(job.source.name, checks, None)
