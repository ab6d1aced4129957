"""`srch test`."""

from functools import partial
from pkgutil import resolve_name
from typing import Annotated, Unpack

from typer import Argument, Context

from srch.cli import options
from srch.cli.session import Exit, Session, exit_for
from srch.cli.targets import check_targets
from srch.frontends.sources import additions
from srch.solvers.settings import Settings, request
from srch.syntax.lexer import model_parser
from srch.system.budget import Budget
from srch.testing.expectations import Verdict, tally
from srch.testing.isolation import FileJob
from srch.testing.suite import Suite, model_files
from srch.views.documents import checks_document
from srch.views.text.expectations import file_lines, total_line


@options.with_settings
def test(
    context: Context,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Models, or folders to search for them.")],
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    solver: options.SolverName = "auto",
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
    json: options.Json = False,
    **settings: Unpack[Settings],
) -> Exit:
    """Check the `expect` lines of models. The time limit applies to each line."""
    session: Session = context.obj
    # A bad solver or limit is one error, and not one for each file.
    chosen, _ = request(solver, "one", settings)
    Budget(time_limit, memory_limit)
    check_targets({}, json, options.inputs([], params, data, with_files), out)
    template = FileJob(
        options.parameters(params, data),
        solver,
        settings,
        time_limit,
        memory_limit,
        added=additions(with_files),
    )
    budget = session.start(None, None)
    files = [file for path in paths for file in model_files(path)]
    # What is loaded here is loaded once, and not by each file's fork within its time limit.
    model_parser()
    for code in chosen.code.values() if len(files) > 1 else ():
        for name in filter(None, (code.function, code.method)):
            resolve_name(name)
    reports = []
    with session.running_jobs():
        for report in Suite(files, template, budget, out).reports(cluster):
            reports.append(report)
            session.say(partial(file_lines, report))
    session.answer(
        lambda terminal: ["", total_line(reports, terminal)],
        lambda: checks_document(reports, session.interrupted),
    )
    verdict = Exit.NO if tally(reports)[Verdict.FAILED] else Exit.OK
    return max([verdict, *(exit_for(report.error) for report in reports if report.error)])
