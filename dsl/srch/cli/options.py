"""The options that several commands share."""

import unicodedata
from collections.abc import Callable
from decimal import Decimal
from inspect import Parameter, signature
from typing import Annotated, TypeVar

from typer import Argument, Option

from srch.cli import completion
from srch.data.files import read_parameter
from srch.errors import UsageError
from srch.solvers import SOLVERS
from srch.solvers.settings import SETTINGS, Setting

Command = TypeVar("Command", bound=Callable[..., object])

ModelFile = Annotated[
    list[str], Argument(metavar="MODEL", help="A .srch file, or a PDDL domain and problem.")
]
Params = Annotated[
    list[str] | None,
    Option(
        "--param",
        "-p",
        metavar="NAME=VALUE",
        help="Set a parameter to an expression, or to @FILE's text.",
        autocompletion=completion.parameter_names,
    ),
]
Data = Annotated[
    list[str] | None, Option("--data", metavar="FILE", help="Set parameters from JSON, TOML or YAML.")
]
WithFiles = Annotated[
    list[str] | None,
    Option("--with", metavar="FILE", help="Add this file's statements; its objective replaces the model's."),
]
Relax = Annotated[
    list[str] | None,
    Option("--relax", metavar="NAME", help="Let this constraint be broken, as little as can be."),
]
Hint = Annotated[str | None, Option("--hint", metavar="FILE", help="Start from an earlier answer.")]
SOLVER_HELP = f"{', '.join(SOLVERS)}; or a variant, as in astar:manhattan or backtrack:most-constrained."
SolverName = Annotated[
    str,
    Option(
        "--solver",
        "-s",
        metavar="NAME",
        help=f"One of: {SOLVER_HELP}",
        autocompletion=completion.solver_names,
    ),
]
Count = Annotated[bool, Option("--count", help="Count the best answers.")]
TimeLimit = Annotated[float | None, Option("--time-limit", metavar="S", help="Stop after so many seconds.")]
MemoryLimit = Annotated[
    float | None,
    Option("--memory-limit", metavar="MB", help="Stop at this size; by default, most of what is free."),
]
Html = Annotated[
    str | None, Option("--html", metavar="FILE", help="Write one page that shows it all, and works offline.")
]
Csv = Annotated[str | None, Option("--csv", metavar="FILE", help="Write CSV; - is standard output.")]
Mermaid = Annotated[
    str | None,
    Option(
        "--mermaid",
        metavar="FILE",
        help="Draw the states or the search tree in Mermaid; - is standard output.",
    ),
]
Dot = Annotated[
    str | None, Option("--dot", metavar="FILE", help="Draw the same for Graphviz; - is standard output.")
]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="ADDRESS", help="Spread the work over a Dask cluster; local:N starts one."),
]
Out = Annotated[
    str | None, Option("--out", metavar="FILE", help="Save each result as it arrives; a rerun resumes.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]


def with_settings(command: Command) -> Command:
    """Show typer a command's `**settings` as one option for each row of SETTINGS."""
    *own, _ = signature(command).parameters.values()
    added = [
        Parameter(setting.field, Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(setting))
        for setting in SETTINGS
    ]
    vars(command)["__signature__"] = signature(command).replace(parameters=[*own, *added])
    command.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
    return command


def _annotation(setting: Setting) -> object:
    kind = int if isinstance(setting.values, range) else bool if setting.values is bool else str
    choices = f" One of: {', '.join(setting.choices)}." if setting.choices else ""
    usual = f" The default is {setting.default}." if type(setting.default) is int else ""
    readers = f" For {', '.join(setting.readers)}." if len(setting.readers) < len(SOLVERS) - 1 else ""
    text = f"{setting.help}{choices}{usual}{readers}"
    metavar = setting.name[0].upper() if setting.values is Decimal else {int: "N", str: "NAME"}.get(kind)
    offer = completion.heuristic_names if setting.field == "heuristic" else lambda: setting.choices
    return Annotated[
        kind | None, Option(f"--{setting.name}", metavar=metavar, help=text, autocompletion=offer)
    ]


def parameters(params: list[str] | None, data_files: list[str] | None) -> dict[str, object]:
    """The values of `--data`, then of `-p`; a later one replaces an earlier."""
    values: dict[str, object] = {}
    for path in data_files or ():
        from srch.data.documents import read_data

        values.update((parameter_name(name), value) for name, value in read_data(path).items())
    for param in params or ():
        name, equals, text = param.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"`-p {param}` does not set a parameter.", "Write NAME=VALUE, as in `-p n=8`.")
        values[parameter_name(name)] = parameter_value(text)
    return values


def inputs(paths: list[str], params: list[str] | None, *others: list[str] | None) -> list[str]:
    """The files that a command reads: its models, those in its parameters, and any others."""
    texts = [param.partition("=")[2] for param in params or ()]
    return [
        *paths,
        *(file for files in others for file in files or ()),
        *(text[1:] for text in texts if text.startswith("@")),
    ]


def names(given: list[str] | None) -> list[str]:
    """Those of an option that may be repeated, or list several with commas."""
    return [parameter_name(name) for each in given or () for name in each.split(",")]


def parameter_value(text: str) -> object:
    from srch.ground import Typed  # a run of PDDL needs no grounder

    return read_parameter(text[1:]) if text.startswith("@") else Typed(text)


def parameter_name(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())
