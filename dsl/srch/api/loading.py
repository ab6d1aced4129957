"""From a file or a text to a Model, or to the texts of the same model in the other language."""

from os import PathLike

from srch.api.model import Model
from srch.data.files import FilePath
from srch.data.parameters import Parameters
from srch.errors import Source
from srch.frontends import front_end_of
from srch.frontends.sources import Given, listed, one_model
from srch.pddl.converted import Converted
from srch.system.arguments import budget_of, check_type, default_decimal_context
from srch.system.budget import Budget


def load(
    path: Given,
    params: Parameters | FilePath | None = None,
    *,
    with_files: Given | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    budget: Budget | None = None,
) -> Model:
    """Read a model from a file. `params` replace the defaults of its `param` lines.

    A PDDL domain and problem come as two arguments, or as a list. The statements of `with_files` are added.
    """
    if isinstance(params, str | PathLike):
        path, params = [*listed(path), params], None
    budget = budget_of(budget, time_limit, memory_limit)
    sources = one_model(path, with_files)
    front_end = front_end_of(sources).read(sources, {} if params is None else params, budget)
    return Model(front_end.problem, front_end)


def loads(
    text: str,
    params: Parameters | None = None,
    *,
    name: str = "<model>",
    with_files: Given | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    budget: Budget | None = None,
) -> Model:
    """Read a model from a text; errors call it `name`. In PDDL, it holds a domain and a problem."""
    check_type("text", text, str, "Give the model's text, or use `load` for a file.")
    check_type("name", name, str, "Give a string.")
    budget = budget_of(budget, time_limit, memory_limit)
    return load(Source(name, text), params, with_files=with_files, budget=budget)


@default_decimal_context()
def convert(model: Given, params: Parameters | None = None, *, budget: Budget | None = None) -> Converted:
    """PDDL gives the text of a "model"; a planning model gives those of a "domain" and a "problem"."""
    sources = one_model(model)
    return front_end_of(sources).convert(sources, {} if params is None else params, budget_of(budget))
