"""From PDDL to srch's language, and back."""

from pathlib import Path
from typing import cast

from srch.data.parameters import Parameters
from srch.errors import ModelError, Source, Span
from srch.frontends import problem_of
from srch.frontends.sources import Given, Sources, is_pddl, one_model
from srch.pddl.converted import Converted
from srch.problem.problem import Kind, PlanningProblem
from srch.system.arguments import budget_of, default_decimal_context
from srch.system.budget import Budget


@default_decimal_context()
def convert(model: Given, params: Parameters | None = None, *, budget: Budget | None = None) -> Converted:
    """PDDL gives the text of a "model"; a planning model gives those of a "domain" and a "problem"."""
    sources, budget = one_model(model), budget_of(budget)
    if is_pddl(sources[0]):
        return Converted(model=_from_pddl(sources, params or {}, budget))

    from srch.pddl.from_srch import from_srch

    problem = problem_of(sources, {} if params is None else params, budget)
    if problem.kind is not Kind.PLANNING:
        span = next((each.span for each in problem.declarations), None)
        raise ModelError(
            f"PDDL cannot express `{problem.keyword}`.", "Only a planning model can be converted.", span
        )
    return from_srch(cast(PlanningProblem, problem), Path(sources[0].name).stem, budget.check)


def _from_pddl(sources: Sources, params: Parameters, budget: Budget) -> str:
    """The model is loaded before anyone gets it: the language has limits on sizes that PDDL does not."""
    from srch.frontends.pddl import task_of
    from srch.pddl.to_srch import to_srch

    text = to_srch(task_of(sources, params, budget), budget.check)
    try:
        problem_of((Source("model.srch", text),), {}, budget)
    except ModelError as error:
        problem_of(sources, {}, budget)  # a fault in the task itself is shown at its own place
        cause = f"This task cannot be written as a model that loads. {error.cause}"
        raise ModelError(cause, "Run the PDDL as it is.", Span(sources[-1], 0, 0)) from None
    return text
