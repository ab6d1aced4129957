"""The options that several commands share."""

import unicodedata
from typing import Annotated

from typer import Argument, Option

from srch.api import UsageError, read_data, read_text
from srch.ground import Typed
from srch.solvers import SOLVERS

ModelFile = Annotated[str, Argument(metavar="MODEL", help="A .srch file.")]
Params = Annotated[
    list[str] | None,
    Option(
        "--param", "-p", metavar="NAME=VALUE", help="Set a parameter to an expression, or to @FILE's text."
    ),
]
Data = Annotated[
    list[str] | None, Option("--data", metavar="FILE", help="Set parameters from a JSON object.")
]
SolverName = Annotated[str, Option("--solver", "-s", metavar="NAME", help=f"One of: {', '.join(SOLVERS)}.")]
Heuristic = Annotated[
    str | None, Option("--heuristic", metavar="NAME", help="A declared heuristic or guide, auto or none.")
]
TimeLimit = Annotated[float | None, Option("--time-limit", metavar="S", help="Stop after so many seconds.")]
MemoryLimit = Annotated[
    float | None,
    Option("--memory-limit", metavar="MB", help="Stop at this size; by default, most of what is free."),
]
Threads = Annotated[
    int | None, Option("--threads", metavar="N", help="The most threads that a solver may use.")
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The seed of a solver's random choices.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]


def parameters(settings: list[str] | None, data_files: list[str] | None) -> dict[str, object]:
    """The values of `--data`, then of `-p`; a later one replaces an earlier."""
    values: dict[str, object] = {}
    for path in data_files or ():
        values.update((_name(name), value) for name, value in read_data(path).items())
    for setting in settings or ():
        name, equals, text = setting.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"`-p {setting}` does not set a parameter.", "Write NAME=VALUE, as in `-p n=8`.")
        values[_name(name)] = read_text(text[1:]) if text.startswith("@") else Typed(text)
    return values


def _name(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())
