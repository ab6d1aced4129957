"""The jobs of a comparison: each solver, on each model, at each point of the sweep."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from srch.comparison.jobs import RunJob
from srch.data.objects import built_in
from srch.data.parameters import Parameters, with_files_read
from srch.errors import UsageError
from srch.frontends import front_end_of
from srch.frontends.sources import Sources
from srch.ground.structure import check_parameters
from srch.problem.problem import Kind
from srch.search.heuristics import BUILT_IN, check_heuristic
from srch.solvers import AUTO, general_solvers
from srch.solvers.settings import request
from srch.syntax import tree
from srch.system.arguments import check_type

# Several names move together: each value is a tuple with an item for each, or one value for them all.
Sweep = Mapping[Any, Iterable[object]]

MOST_POINTS = 10_000


class _Outline(NamedTuple):
    """What a model's text says without grounding, which is left to the limits of a run."""

    sources: Sources
    module: tree.Module
    parameters: set[str]
    estimates: set[str]

    @staticmethod
    def of(sources: Sources) -> "_Outline":
        module = front_end_of(sources).outline(sources)
        parameters = {
            each.name.name for each in module.statements if isinstance(each, tree.Param | tree.Table)
        }
        estimates = {each.name.name for each in module.statements if isinstance(each, tree.Estimate)}
        return _Outline(sources, module, parameters, estimates)

    @property
    def solvers(self) -> list[str]:
        """All that take it, but `auto`, which picks among the others."""
        is_game = any(isinstance(each, tree.Turn) for each in self.module.statements)
        return [
            name for name in general_solvers(Kind.GAME if is_game else Kind.PLANNING) if name != AUTO.name
        ]

    def own(self, values: Parameters) -> dict[str, object]:
        return {name: value for name, value in values.items() if name in self.parameters}


def list_jobs(
    template: RunJob,
    sources: Sequence[Sources],
    variants: Sequence[str] | None,
    params: Parameters,
    sweep: Sweep,
) -> list[RunJob]:
    """Every job, model by model and point by point. A model takes only the parameters that it declares."""
    if not sources or (variants is not None and not variants):
        raise UsageError("There is nothing to compare.", "Name at least one model and one solver.")
    given = list(dict.fromkeys(variant.strip() for variant in variants or ()))
    outlines = [_Outline.of(source) for source in dict.fromkeys(sources)]
    estimates = {name for outline in outlines for name in outline.estimates}
    for variant in given or [AUTO.name]:  # a misspelt name should not wait for the solvers before it
        check_heuristic(request(variant, template.find, template.settings)[1].heuristic, estimates)
    points = _points(sweep)
    declared = {name for outline in outlines for name in outline.parameters}
    check_parameters(outlines[0].module, dict.fromkeys(sorted({*params, *points[0]} - declared)))
    jobs: list[RunJob] = []
    for outline in outlines:
        named = given or outline.solvers
        own_points = {repr(own): own for own in map(outline.own, points)}
        for point in own_points.values():
            job = template._replace(
                source=outline.sources[0],
                domain=outline.sources[1:],
                fixed=outline.own(params),
                point=point,
                problem=len(jobs),
            )
            jobs += [_without_unknown_heuristic(job._replace(variant=variant), outline) for variant in named]
    return jobs


def _without_unknown_heuristic(job: RunJob, outline: _Outline) -> RunJob:
    """A heuristic that only the other models declare is dropped; a variant that names it is skipped."""
    _, options = request(job.variant, job.find, job.settings)
    if options.heuristic in (None, *BUILT_IN, *outline.estimates):
        return job
    if request(job.variant, job.find, {})[1].heuristic is None:
        return job._replace(settings={**job.settings, "heuristic": None})
    return job._replace(skip=f"The model has no heuristic or guide called `{options.heuristic}`.")


def checked_sweep(sweep: Sweep) -> Sweep:
    advice = 'Give lists of values by name, as in {"n": [4, 8]}.'
    check_type("sweep", sweep, Mapping, advice)
    points: dict[Any, Any] = {}
    for names, values in sweep.items():
        check_type("a name in sweep", names, str | tuple, advice)
        check_type("a value in sweep", values, Iterable, advice)
        points[names] = values if isinstance(values, Iterator) else built_in(values)  # it may be endless
    return points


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
            yield list(with_files_read(dict(zip(names, value, strict=True))).items())
        else:
            yield list(with_files_read(dict.fromkeys(names, value)).items())
