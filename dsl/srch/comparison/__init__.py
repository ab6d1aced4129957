"""Several solvers on the same models, side by side.

`sweeps` lists the work as `jobs`, `schedule` hands them out, and `isolation` runs one in a process of its
own. `agreement` judges the runs of one problem against each other.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, Unpack

from srch.comparison.agreement import Discrepancy, Standing, judge
from srch.comparison.jobs import Run, RunJob
from srch.comparison.sweeps import Sweep, checked_sweep, list_jobs
from srch.data.files import FilePath
from srch.data.objects import built_in
from srch.data.parameters import Parameters, with_files_read
from srch.errors import LimitReached, SrchError, UsageError
from srch.frontends.sources import Given, models_in
from srch.solvers.settings import Settings
from srch.system.arguments import budget_of, check_function, check_type
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.cluster import Address

DEFAULT_SECONDS = 10.0


class Comparison(NamedTuple):
    runs: list[Run]
    findings: list[Discrepancy]  # each names the runs that it is about, as indexes into `runs`
    reason: str | None = None  # why some runs were never made

    @property
    def agree(self) -> bool:
        """Whether no run contradicts another."""
        return all(run.standing is not Standing.CONTRADICTS for run in self.runs)

    @property
    def errors(self) -> list[SrchError]:
        """The errors that runs met, each once."""
        return list({str(run.error): run.error for run in self.runs if run.error}.values())

    def _repr_html_(self) -> str:
        from srch.views.page import embedded  # an import upwards, which pyproject.toml allows

        return embedded(self)


def compare(
    models: Given,
    solvers: str | Sequence[str] | None = None,
    params: Parameters | None = None,
    *,
    with_files: Given | None = None,
    sweep: Sweep | None = None,
    find: str = "one",
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = None,
    give_up: bool = False,
    on_run: Callable[[Run], None] | None = None,
    cluster: "Address | None" = None,
    out: FilePath | None = None,
    budget: Budget | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Run each solver on each model at each point of the sweep. By default, every solver.

    The two limits apply to each run. `budget` covers the whole; when it ends, the runs so far are returned.
    `cluster` shares out the runs. Each is saved in the file `out`, and one that is there is not run again.
    """
    from srch.comparison.schedule import Schedule

    if find == "all":
        raise UsageError("A comparison does not list answers.", "Count them instead.")
    Budget(time_limit, memory_limit)  # refuses bad limits before any process starts
    if out is not None:
        check_type("out", out, str | PathLike, "Give a file's name.")
    sources = models_in(models, with_files)
    check_function("on_run", on_run)
    check_type("out", out, str | PathLike | None, "Give a file's name, as a string or a Path.")
    variants, points = _variants(solvers), checked_sweep({} if sweep is None else sweep)
    template = RunJob(find, built_in(settings), time_limit, memory_limit)
    jobs = list_jobs(template, sources, variants, with_files_read(params or {}), points)
    schedule = Schedule(jobs, give_up, out, on_run)
    try:
        schedule.work(budget_of(budget), cluster)
    except LimitReached as limit:
        return judged(schedule.runs, limit.cause)
    return judged(schedule.runs)


def _variants(solvers: str | Sequence[str] | None) -> Sequence[str] | None:
    if solvers is None or isinstance(solvers, str):
        return solvers and solvers.split(",")
    for name in solvers if isinstance(solvers, list | tuple) else [solvers]:
        check_type("solvers", name, str, 'Give their names, as in ["bfs", "astar"].')
    return solvers


def judged(runs: Iterable[Run], reason: str | None = None) -> Comparison:
    """Give each run its standing among the runs of the same problem, which must lie together."""
    comparison = Comparison([], [], reason)
    for _, group in groupby(runs, lambda run: run.job.problem):
        rivals, first = list(group), len(comparison.runs)
        standings, findings = judge([run.claim for run in rivals], any(run.maximize for run in rivals))
        comparison.runs.extend(
            run._replace(standing=standing) for run, standing in zip(rivals, standings, strict=True)
        )
        comparison.findings.extend(
            finding._replace(run=first + finding.run, rival=first + finding.rival) for finding in findings
        )
    return comparison
