"""An earlier answer as a parameter's value: a dict of the variables, in which each array is a dict."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from srch.data.documents import parse_document
from srch.data.files import FileText
from srch.errors import ModelError, Source
from srch.ground.context import Site
from srch.problem.values import Value, as_text

Fit = Callable[[object, Value], Value]  # gives a plain value the kind of an example


def solution_in(site: Site, name: str, text: str) -> dict[str, object] | None:
    """The solution in what `srch run --json` printed. None if the text is anything else.

    A `.json` file that cannot be read is an error, since the parameter is not one for text.
    """
    is_json = isinstance(text, FileText) and text.path.lower().endswith(".json")
    if not is_json and not text.lstrip().startswith("{"):
        return None
    try:
        document = parse_document(Source(text.path if isinstance(text, FileText) and is_json else name, text))
    except ModelError:
        if is_json:
            raise
        return None
    if not isinstance(document, dict) or not (
        "solution" in document or {"status", "solver"} <= document.keys()
    ):
        return None
    if not isinstance(solution := document.get("solution"), dict):
        advice = "Give what `srch run --json` prints when it solves a constraint model."
        raise site.error(f"The answer that is given for `{name}` holds no solution.", advice)
    return solution


def fitted(solution: Mapping[str, object], examples: Mapping[str, Value], fit: Fit) -> Value:
    """JSON has lost the kinds, so each variable takes them from its example, a value that it could have now.

    A cell is left out if its index is gone, or its value is a symbol that is. A variable that the model does
    not declare keeps the kinds of JSON.
    """
    variables: dict[str, Value] = {}
    for name, given in solution.items():
        example = examples.get(name)
        if isinstance(given, dict) and isinstance(example, dict):
            cells = variables[name] = {}
            for key, like in example.items():
                with suppress(KeyError, ModelError):
                    cells[key] = fit(given[as_text(key)], like)
        else:
            with suppress(ModelError):
                variables[name] = fit(given, example)
    return variables
