"""The `%%srch` cell magic, which `%load_ext srch` adds to IPython."""

import shlex
import sys
from contextlib import suppress
from typing import Annotated, Any, Unpack

from typer import Context, Option, Typer, TyperException
from typer.main import get_command

from srch.api.loading import loads
from srch.cli import options
from srch.errors import SrchError, UsageError, did_you_mean
from srch.results.result import Result
from srch.solvers.settings import Settings
from srch.system.budget import Budget
from srch.views.terminal import Terminal
from srch.views.text.errors import error_lines

_INTERRUPTED = 130  # what typer makes of a KeyboardInterrupt
_app = Typer(add_completion=False, rich_markup_mode=None)


class CellError(SrchError):
    """IPython shows it as srch's own message, with no traceback, and it still stops "Run All"."""

    def _render_traceback_(self) -> list[str]:
        return error_lines(self.__cause__ if isinstance(self.__cause__, SrchError) else self, Terminal())


@_app.command()
@options.with_settings
def _solve(
    context: Context,
    solver: options.SolverName = "auto",
    params: options.Params = None,
    variables: Annotated[
        list[str] | None,
        Option("--var", "-v", metavar="NAME[=VARIABLE]", help="Set a parameter from a notebook's variable."),
    ] = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    relax: options.Relax = None,
    hint: options.Hint = None,
    list_all: Annotated[bool, Option("--all", help="List every best answer.")] = False,
    count: options.Count = False,
    trace: Annotated[bool, Option("--trace", help="Record the solver's work step by step.")] = False,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    out: Annotated[str | None, Option("--out", "-o", metavar="NAME", help="Name the result.")] = None,
    model_name: Annotated[str | None, Option("--model", metavar="NAME", help="Name the model.")] = None,
    **settings: Unpack[Settings],
) -> Result:
    """Solve the model in this cell."""
    text, namespace = context.obj
    for name in (out, model_name):
        if name is not None and not name.isidentifier():
            raise UsageError(f"`{name}` is no name for a variable.", "Write one such as `result`.")
    values = options.parameters(params, data) | dict(_variable(each, namespace) for each in variables or ())
    budget = Budget(time_limit, memory_limit)
    model = loads(text, values, name="<cell>", with_files=with_files, budget=budget).relaxed(
        options.names(relax)
    )
    if model_name:
        namespace[model_name] = model
    find = "all" if list_all else "count" if count else "one"
    result = model.solve(solver, find=find, hint=hint, trace=trace, explain=True, budget=budget, **settings)
    if out:
        namespace[out] = result
    return result


def _variable(setting: str, namespace: dict[str, Any]) -> tuple[str, object]:
    name, _, variable = setting.partition("=")
    variable = variable or name
    if variable not in namespace:
        advice = did_you_mean(variable, namespace) or "Run the cell that sets it first."
        raise UsageError(f"The notebook has no variable `{variable}`.", advice)
    return options.parameter_name(name), namespace[variable]


def run_cell(line: str, cell: str, namespace: dict[str, Any]) -> Result | None:
    """None after `--help`."""
    text = "\n" + cell  # so that lines are numbered as in the cell, where the magic is the first
    try:
        result = get_command(_app).main(_words(line), "%%srch", standalone_mode=False, obj=(text, namespace))
    except TyperException as error:
        raise CellError(error.format_message(), "See `%%srch --help`.") from None
    except SrchError as error:
        raise CellError(error.cause, error.advice, error.span) from error
    if result == _INTERRUPTED:
        raise KeyboardInterrupt
    return result if isinstance(result, Result) else None


def _words(line: str) -> list[str]:
    with suppress(ValueError):
        return shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    raise UsageError("A quotation mark in the options is not closed.", "Close it.")


def register(shell: Any) -> None:
    from IPython.core.magic import no_var_expand

    def srch(line: str, cell: str) -> Result | None:
        """Solve the model in this cell. `%%srch --help` lists the options."""
        return run_cell(line, cell, shell.user_ns)

    no_var_expand(srch)  # braces in `-p` are sets, and a variable's text must not become an option
    shell.register_magic_function(srch, "cell")
