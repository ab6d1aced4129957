"""From a file or a text to a Model."""

from functools import partial
from os import PathLike

from srch.api.model import Model, grounded
from srch.data.arguments import Parameters, budget_of, expect, own_arithmetic, with_files_read
from srch.data.files import FilePath
from srch.errors import Source
from srch.frontends.sources import Given, is_pddl, listed, one_model
from srch.syntax import parse
from srch.system.budget import Budget
from srch.system.watchdog import watched


@own_arithmetic()
def load(
    path: Given,
    params: Parameters | FilePath | None = None,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    budget: Budget | None = None,
) -> Model:
    """Read a model from a file. `params` replace the defaults of its `param` lines.

    A PDDL domain and problem come as two arguments, or as a list.
    """
    if isinstance(params, str | PathLike):
        path, params = [*listed(path), params], None
    budget = budget_of(budget, time_limit, memory_limit)
    sources = one_model(path)
    values = watched(budget, partial(with_files_read, {} if params is None else params))
    if is_pddl(sources[0]):
        from srch.api.pddl import load_pddl

        return watched(budget, partial(load_pddl, sources, values, budget))
    return grounded(parse(sources[0], budget.check), values, budget)


def loads(
    text: str,
    params: Parameters | None = None,
    *,
    name: str = "<model>",
    time_limit: float | None = None,
    memory_limit: float | None = None,
    budget: Budget | None = None,
) -> Model:
    """Read a model from a text; errors call it `name`. In PDDL, it holds a domain and a problem."""
    expect("text", text, str, "Give the model's text, or use `load` for a file.")
    expect("name", name, str, "Give a string.")
    return load(Source(name, text), params, budget=budget_of(budget, time_limit, memory_limit))
