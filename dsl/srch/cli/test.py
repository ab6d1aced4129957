"""`srch test`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Context

from srch.api import Check, UsageError, Verdict, check_expectations
from srch.api.settings import Settings, request
from srch.cli import options
from srch.cli.session import Exit, Session, exit_for
from srch.errors import as_srch_error
from srch.views.checks import FileReport, file_lines, tally, total_line
from srch.views.documents import checks_document


@options.with_settings
def test(
    context: Context,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Models, or folders to search for them.")],
    params: options.Params = None,
    data: options.Data = None,
    solver: options.SolverName = "auto",
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    json: options.Json = False,
    **settings: Unpack[Settings],
) -> Exit:
    """Check the `expect` lines of models. The time limit applies to each line."""
    session: Session = context.obj
    request(solver, "one", settings)  # one error, not one a file
    values = options.parameters(params, data)
    budget = session.start(time_limit, memory_limit)
    reports: list[FileReport] = []
    for file in [file for path in paths for file in _models(path)]:
        if session.interrupted:
            break
        checks = check_expectations(file, values, solver=solver, budget=budget, **settings)
        reports.append(_report(file, checks))
        session.say(partial(file_lines, reports[-1]))
    session.answer(
        lambda terminal: ["", total_line(reports, terminal)],
        lambda: checks_document(reports, session.interrupted),
    )
    verdict = Exit.NO if tally(reports)[Verdict.FAILED] else Exit.OK
    return max([verdict, *(exit_for(report.error) for report in reports if report.error)])


def _models(path: str) -> list[str]:
    """A file itself, or the models in and under a folder, leaving out hidden ones such as `.venv`."""
    folder = Path(path)
    if not folder.is_dir():
        return [path]
    found = [
        str(file)
        for file in sorted(folder.rglob("*.srch"))
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not found:
        raise UsageError(f"There is no .srch file in `{path}`.", "Name a model, or a folder that holds some.")
    return found


def _report(file: str, checks: Iterator[Check]) -> FileReport:
    done: list[Check] = []
    try:
        done.extend(checks)
    except Exception as error:  # one broken file must not stop the others
        return FileReport(file, done, as_srch_error(error))
    return FileReport(file, done, None)
