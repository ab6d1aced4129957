"""The work of a comparison and its results, as plain data that can be sent to any process."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from srch.api.comparison.agreement import Claim, Standing
from srch.api.comparison.guarantees import Guarantee
from srch.api.inputs.settings import Settings, check_heuristic, request
from srch.api.inputs.sources import Sources, is_pddl
from srch.api.model import Parameters
from srch.api.results.answers import Amount
from srch.errors import Source, SrchError, UsageError
from srch.ground import FileText, Typed
from srch.ground.structure import check_parameters, check_structure
from srch.problem.outcome import Status
from srch.solvers import SOLVERS
from srch.syntax import parse, tree

# Several names move together: each value is a tuple with an item for each, or one value for them all.
Sweep = Mapping[Any, Iterable[object]]

MOST_POINTS = 10_000
_NO_PARAMETERS: Parameters = {}


class Job(NamedTuple):
    find: str
    settings: Settings
    seconds: float | None
    megabytes: float | None
    source: Source = Source("", "")
    domain: tuple[Source, ...] = ()  # of a source that is a PDDL problem
    fixed: Parameters = _NO_PARAMETERS
    point: Parameters = _NO_PARAMETERS  # the swept parameters
    problem: int = 0  # the same for the jobs of one model at one point
    variant: str = "auto"
    skip: str | None = None  # why it is not to be run

    @property
    def solver(self) -> str:
        return request(self.variant, self.find, {})[0].name


class Run(NamedTuple):
    job: Job
    report: dict[str, Any]  # as `Result.as_dict` gives it
    maximize: bool = False
    error: SrchError | None = None
    loaded: bool = True
    standing: Standing = Standing.SKIPPED  # until it has been judged
    guarantee: Guarantee | None = None  # None if the model was never loaded, or the run failed
    crashed: bool = False  # its process ended unexpectedly

    @staticmethod
    def unknown(job: Job, reason: str, stats: Mapping[str, float] | None = None) -> "Run":
        report = {"status": Status.UNKNOWN, "solver": job.solver, "reason": reason, "stats": stats or {}}
        return Run(job, report)

    @staticmethod
    def failed(job: Job, error: SrchError, loaded: bool) -> "Run":
        return Run(job, {"status": "error", "solver": job.solver}, error=error, loaded=loaded)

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
        return str(self.report["status"])

    @property
    def cost(self) -> Amount | None:
        return self.report.get("cost")

    @property
    def steps(self) -> int | None:
        return len(self.report["plan"]) if "plan" in self.report else None

    @property
    def stats(self) -> Mapping[str, float]:
        stats: Mapping[str, float] = self.report.get("stats", {})
        return stats

    @property
    def reason(self) -> str | None:
        return self.error.message if self.error else self.report.get("reason")

    @property
    def promises(self) -> dict[str, str]:
        """The fields of its guarantee that apply."""
        keys = ("complete", "optimal", "why_not")
        return {key: value for key, value in zip(keys, self.guarantee or (), strict=False) if value}

    @property
    def met_limit(self) -> bool:
        """Whether time or memory ran out before there was an answer."""
        return self.status == Status.UNKNOWN and bool(re.search("The (time|memory) limit", self.reason or ""))

    @property
    def claim(self) -> Claim:
        status = Status.UNKNOWN if self.error else Status(self.status)
        return Claim(self.variant, status, *map(self.report.get, ("cost", "bound", "count", "optimal_if")))


def _as_given(value: object) -> object:
    if isinstance(value, FileText):
        return f"@{value.path}"
    if isinstance(value, Typed):
        return int(value.text) if re.fullmatch("0|-?[1-9][0-9]{0,18}", value.text) else value.text
    return value


class _Outline(NamedTuple):
    """What a model's text says without grounding, which is left to the limits of a run."""

    sources: Sources
    module: tree.Module
    parameters: set[str]
    estimates: set[str]

    @staticmethod
    def of(sources: Sources) -> "_Outline":
        if is_pddl(sources[0]):  # which declares neither parameters nor estimates
            return _Outline(sources, parse(Source(sources[0].name, "")), set(), set())
        module = parse(sources[0])
        check_structure(module)
        parameters = {each.name.name for each in module.statements if isinstance(each, tree.Param)}
        estimates = {each.name.name for each in module.statements if isinstance(each, tree.Estimate)}
        return _Outline(sources, module, parameters, estimates)

    def own(self, values: Parameters) -> dict[str, object]:
        return {name: value for name, value in values.items() if name in self.parameters}


def plan_jobs(
    template: Job,
    sources: Sequence[Sources],
    variants: Sequence[str] | None,
    params: Parameters,
    sweep: Sweep,
) -> list[Job]:
    """Every job, model by model and point by point. A model takes only the parameters that it declares."""
    if not sources or (variants is not None and not variants):
        raise UsageError("There is nothing to compare.", "Name at least one model and one solver.")
    every = [name for name in SOLVERS if name != "auto"]  # which only picks one of the others
    named = list(dict.fromkeys(variant.strip() for variant in variants or every))
    outlines = [_Outline.of(source) for source in dict.fromkeys(sources)]
    estimates = {name for outline in outlines for name in outline.estimates}
    for variant in named:  # a misspelt name should not wait for the solvers before it
        check_heuristic(request(variant, template.find, template.settings)[1].heuristic, estimates)
    points = _points(sweep)
    declared = {name for outline in outlines for name in outline.parameters}
    check_parameters(outlines[0].module, dict.fromkeys(sorted({*params, *points[0]} - declared)))
    jobs: list[Job] = []
    for outline in outlines:
        own_points = {repr(own): own for own in map(outline.own, points)}
        for point in own_points.values():
            job = template._replace(
                source=outline.sources[0],
                domain=outline.sources[1:],
                fixed=outline.own(params),
                point=point,
                problem=len(jobs),
            )
            jobs += [_fitted(job._replace(variant=variant), outline) for variant in named]
    return jobs


def _fitted(job: Job, outline: _Outline) -> Job:
    _, options = request(job.variant, job.find, job.settings)
    if options.heuristic in (None, "auto", "none", *outline.estimates):
        return job
    if request(job.variant, job.find, {})[1].heuristic is None:  # meant for the other models
        return job._replace(settings={**job.settings, "heuristic": None})
    return job._replace(skip=f"The model has no heuristic or guide called `{options.heuristic}`.")


def _points(sweep: Sweep) -> list[dict[str, object]]:
    """The product of the sweeps; the last varies fastest."""
    groups = [(key,) if isinstance(key, str) else tuple(key) for key in sweep]
    check_swept_once([name for names in groups for name in names])
    axes = [list(_axis(names, values)) for names, values in zip(groups, sweep.values(), strict=True)]
    if not 0 < math.prod(map(len, axes)) <= MOST_POINTS:
        size = f"over {MOST_POINTS:,} points" if all(axes) else "no values"
        raise UsageError(f"The sweep has {size}.", "Give a range from low to high, as in n=3..12.")
    return [{name: value for part in parts for name, value in part} for parts in product(*axes)]


def check_swept_once(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"`{name}` is swept twice.", "List all its values in one sweep.")


def _axis(names: Collection[str], values: Iterable[object]) -> Iterator[list[tuple[str, object]]]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise UsageError(f"The sweep of `{', '.join(names)}` is not a list.", "Give a list or a range.")
    for value in islice(values, MOST_POINTS + 1):
        if len(names) > 1 and type(value) is tuple and len(value) == len(names):
            yield list(zip(names, value, strict=True))
        else:
            yield [(name, value) for name in names]
