"""`srch compare`."""

from bisect import insort
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Unpack

from typer import Argument, Context, Option

from srch.cli import completion, options
from srch.cli.session import Exit, Session, exit_for
from srch.cli.sweeps import sweeps
from srch.cli.targets import STANDARD_OUTPUT, Reports, check_targets, page_report, write_files
from srch.comparison import DEFAULT_SECONDS, Comparison, judged
from srch.comparison import compare as compare_solvers
from srch.comparison.jobs import Run
from srch.errors import Stop
from srch.solvers.settings import Settings
from srch.views.documents import comparison_document
from srch.views.exports.comparison import csv_lines, markdown_lines
from srch.views.exports.spreadsheets import for_excel
from srch.views.text.comparison import comparison_lines, table_lines

_LIVE_RUNS = 50  # more than a screen holds

Solvers = Annotated[
    list[str] | None,
    Option(
        "--solver",
        "-s",
        metavar="A,B,C",
        help=f"By default all but auto, of: {options.SOLVER_HELP}",
        autocompletion=completion.solver_lists,
    ),
]
Sweeps = Annotated[
    list[str] | None,
    Option("--sweep", metavar="NAME=VALUES", help="Vary parameters: n=3..12, n=4,8,16 or rows,columns=5..8."),
]
GiveUp = Annotated[bool, Option("--give-up", help="In a sweep, drop a solver once it has met a limit.")]
Seconds = Annotated[float, Option("--time-limit", metavar="S", help="Stop each run after so many seconds.")]
Markdown = Annotated[
    str | None, Option("--markdown", metavar="FILE", help="Write Markdown; - is standard output.")
]


@options.with_settings
def compare(
    context: Context,
    paths: Annotated[
        list[str], Argument(metavar="MODEL...", help=".srch files, or a PDDL domain and its problems.")
    ],
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    solvers: Solvers = None,
    sweep: Sweeps = None,
    give_up: GiveUp = False,
    count: options.Count = False,
    time_limit: Seconds = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = None,
    csv: options.Csv = None,
    markdown: Markdown = None,
    html: options.Html = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
    json: options.Json = False,
    **settings: Unpack[Settings],
) -> Exit:
    """Run several solvers side by side, and check that they agree."""
    session: Session = context.obj
    swept, swept_files = sweeps(sweep or ())
    exports = {csv_lines: csv, markdown_lines: markdown, _page_lines: html}
    targets = {"csv": csv, "markdown": markdown, "html": html}
    check_targets(targets, json, [*options.inputs(paths, params, data, with_files), *swept_files], out)
    finished: list[Run] = []

    def show(run: Run) -> None:
        insort(finished, run, key=lambda each: each.job.problem)  # a cluster's runs arrive in any order
        session.preview(lambda terminal: table_lines(judged(finished[-_LIVE_RUNS:]), terminal))

    with session.running_jobs():
        comparison = compare_solvers(
            paths,
            ",".join(solvers) if solvers else None,
            options.parameters(params, data),
            with_files=with_files,
            sweep=swept,
            find="count" if count else "one",
            time_limit=time_limit,
            memory_limit=memory_limit,
            give_up=give_up,
            on_run=show,
            cluster=cluster,
            out=out,
            budget=session.start(None, None),
            **settings,
        )
    view = partial(comparison_lines, comparison)
    printed = next((export for export, target in exports.items() if target == STANDARD_OUTPUT), None)
    session.answer(
        (lambda _: printed(comparison)) if printed else view, lambda: comparison_document(comparison)
    )
    if not comparison.reason:
        reports: Reports = {target: partial(export, comparison) for export, target in exports.items()}
        write_files(reports | {csv: lambda: for_excel(csv_lines(comparison))})
    return _conclude(session, comparison)


def _page_lines(comparison: Comparison) -> Iterable[str]:
    return page_report(comparison)()


def _conclude(session: Session, comparison: Comparison) -> Exit:
    for error in comparison.errors:
        session.warn(error)
    crashes = [Exit.UNKNOWN for run in comparison.runs if run.stopped is Stop.CRASH]
    return max([Exit.OK if comparison.agree else Exit.NO, *crashes, *map(exit_for, comparison.errors)])
