"""From PDDL to srch's language, and back."""

from pathlib import Path

from srch.api.inputs.arguments import Parameters, budget_of
from srch.api.inputs.sources import Given, is_pddl, one_model
from srch.api.loading import load
from srch.budget import Budget
from srch.errors import ModelError
from srch.problem.problem import PlanningProblem


def convert(
    model: Given, params: Parameters | None = None, *, budget: Budget | None = None
) -> dict[str, str]:
    """PDDL gives the text of a "model"; a planning model gives those of a "domain" and a "problem"."""
    sources, budget = one_model(model), budget_of(budget)
    if is_pddl(sources[0]):
        from srch.api.pddl import task_of
        from srch.pddl.to_srch import to_srch

        return {"model": to_srch(task_of(sources, params or {}, budget), budget.check)}

    from srch.pddl.from_srch import from_srch

    problem = load(sources, params, budget=budget).problem
    if not isinstance(problem, PlanningProblem):
        span = next((each.span for each in problem.declarations), None)
        raise ModelError("PDDL cannot express `var`.", "Only a planning model can be converted.", span)
    texts = from_srch(problem, Path(sources[0].name).stem, budget.check)
    return dict(zip(("domain", "problem"), texts, strict=True))
