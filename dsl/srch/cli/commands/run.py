"""`srch run`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Unpack

from typer import Context, Option

from srch.api.loading import load
from srch.batch.interim import Reporter
from srch.cli import options
from srch.cli.listing import Listing, Unread
from srch.cli.session import Exit, Session
from srch.cli.targets import (
    STANDARD_OUTPUT,
    Contents,
    Reports,
    check_targets,
    csv_report,
    diagram_reports,
    page_report,
    write_files,
)
from srch.data.files import write_whole
from srch.errors import LimitReached, UsageError
from srch.frontends import front_end_of
from srch.frontends.sources import one_model
from srch.problem.outcome import Question, Status
from srch.results.result import Result, abridged, cut_short
from srch.solvers.settings import Settings, request
from srch.system.budget import Budget
from srch.system.worker import REASON
from srch.views.terminal import Terminal
from srch.views.text.competition import competition_lines
from srch.views.text.results import result_lines

_EXITS = {
    Status.OPTIMAL: Exit.OK,
    Status.SOLVED: Exit.OK,
    Status.UNSOLVABLE: Exit.NO,
    Status.UNKNOWN: Exit.UNKNOWN,
}


@options.with_settings
def run(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    solver: options.SolverName = "auto",
    list_all: Annotated[bool, Option("--all", help="List every best answer.")] = False,
    count: options.Count = False,
    each_start: Annotated[
        bool, Option("--each-start", help="Solve from every initial state, and name the worst.")
    ] = False,
    blind: Annotated[
        bool, Option("--blind", help="Find one plan that works from every initial state.")
    ] = False,
    relax: options.Relax = None,
    hint: options.Hint = None,
    improving: Annotated[
        bool, Option("--watch", help="Print each better answer as it is found, on standard error.")
    ] = False,
    explain: Annotated[bool, Option(help="Say why, if there is no answer.")] = True,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    trace: Annotated[bool, Option("--trace", help="Show the solver's work step by step.")] = False,
    mermaid: options.Mermaid = None,
    dot: options.Dot = None,
    html: options.Html = None,
    csv: options.Csv = None,
    xlsx: Annotated[
        str | None, Option("--xlsx", metavar="FILE", help="Write a workbook, with a sheet for each table.")
    ] = None,
    cluster: options.Cluster = None,
    json: options.Json = False,
    **settings: Unpack[Settings],
) -> Exit:
    """Solve a model."""
    session: Session = context.obj
    draws = mermaid is not None or dot is not None
    _check_together(list_all, count, each_start, csv is not None, trace or draws)
    if each_start and (hint is not None or improving):
        raise UsageError(
            "`--each-start` runs many searches, and `--hint` or `--watch` follows one.", "Drop one."
        )
    if blind and (each_start or hint is not None):
        raise UsageError("`--blind` does not go with `--each-start` or `--hint`.", "Drop one.")
    hints = [] if hint is None else [hint]
    budget = session.start(time_limit, memory_limit, options.inputs(path, params, data, with_files, hints))
    sources = one_model(path, with_files)
    names = [source.name for source in sources]
    targets = {"mermaid": mermaid, "dot": dot, "html": html, "csv": csv, "xlsx": xlsx}
    check_targets(targets, json or trace, options.inputs(names, params, data, hints))
    find = Question.ALL if list_all else Question.COUNT if count else Question.ONE
    chosen, asked = request(solver, find, settings)  # a misspelt name should not wait for the model to load
    streams = (
        list_all and not (json or trace or draws) and html is xlsx is None and csv in (None, STANDARD_OUTPUT)
    )
    as_plan_file = front_end_of(sources).prints_plan_files
    listing = Listing(session, as_csv=csv is not None, as_plan_file=as_plan_file) if streams else None
    lines = competition_lines if as_plan_file else result_lines
    model = None

    def set_fallback(result: Result) -> None:
        """What to print if this process is lost. Then no file is written, and no diagram."""
        table = csv_report(model, result, False, csv) if csv == STANDARD_OUTPUT and not list_all else list
        is_whole = mermaid is dot is html is xlsx is None and csv in (None, STANDARD_OUTPUT)
        result = result if is_whole else replace(result, reason=f"{result.reason} No file was written.")
        session.set_fallback(
            lambda terminal: table() if csv == STANDARD_OUTPUT else lines(result, terminal),
            lambda: result.as_dict(exact=True),
            _EXITS[result.status] if is_whole else Exit.UNKNOWN,
        )

    def show_improved(result: Result) -> None:
        session.aside(lambda terminal: [*lines(result, terminal), ""], lambda: result.as_dict(exact=True))

    try:
        model = load(sources, options.parameters(params, data), budget=budget)
        model = model.relaxed(options.names(relax))
        if html is not None:
            from srch.views.page.meaning import check_pictures

            check_pictures(model.problem)
        model = model.blind(budget=budget) if blind else model
        if each_start:
            result = _with_cluster_note(
                model.solve_each_start(solver, explain=explain, budget=budget, **settings), cluster
            )
        else:
            watch = Reporter(model.problem, chosen, asked, budget, set_fallback) if session.channel else None
            result = model.solve(
                solver,
                find=find,
                cluster=cluster,
                hint=hint,
                on_answer=listing,
                on_improve=show_improved if improving else None,
                trace=trace or draws or html is not None,
                explain=explain,
                watch=watch,
                budget=budget,
                **settings,
            )
    except LimitReached as limit:
        result = cut_short(chosen.name, limit, budget)
    except Unread:
        return Exit.OK

    result = _with_trace_in_time(result, budget)
    reports = _pictures(result, mermaid, dot, html)
    if csv is not None and listing and listing.count:
        reports[csv] = list  # no lines: its rows are out already
    elif csv is not None:
        reports[csv] = csv_report(model, result, list_all, csv)
    elif listing:
        listing.close()
    printed = result if trace else replace(result, trace=None)
    if session.channel and (shorter := abridged(printed, LimitReached(REASON))):
        set_fallback(shorter)  # a long list or trace may take too long to prepare
    if (brief := _answer(session, printed, lines, reports.get(STANDARD_OUTPUT))) is not printed:
        return _EXITS[brief.status]
    if not session.interrupted:
        write_files(reports)
        if xlsx is not None:
            from srch.views.exports.workbook import workbook_of

            write_whole(xlsx, workbook_of(model.problem if model else None, result, list_all))
    if csv == STANDARD_OUTPUT and result.status is Status.UNKNOWN:
        session.warn(LimitReached(f"The table is incomplete. {result.reason or ''}".rstrip()))
    if listing and listing.fault:
        raise listing.fault
    return _EXITS[result.status]


def _check_together(list_all: bool, count: bool, each_start: bool, as_csv: bool, traces: bool) -> None:
    if list_all and count:
        raise UsageError("`--all` and `--count` do not go together.", "`--all` gives the count too.")
    if each_start and (list_all or count):
        raise UsageError("`--each-start` finds one plan from each start.", "Drop `--all` or `--count`.")
    if count and as_csv:
        raise UsageError("`--csv` writes answers, and `--count` lists none.", "Use `--all`.")
    if each_start and traces:
        cause = "`--each-start` runs many searches, and a trace or a tree shows one."
        raise UsageError(cause, "Drop one of them.")


def _with_cluster_note(result: Result, cluster: str | None) -> Result:
    if cluster is None:
        return result
    from srch.solving.spreading import on_one_machine

    return replace(result, note=on_one_machine("`--each-start` is not shared out"))


def _with_trace_in_time(result: Result, budget: Budget) -> Result:
    if not result.trace or (seconds := budget.seconds_left) is None:
        return result
    from srch.results.traces import shown_within

    return replace(result, trace=shown_within(result.trace, seconds))


def _pictures(result: Result, mermaid: str | None, dot: str | None, html: str | None) -> Reports:
    reports: Reports = {}
    if mermaid is not None or dot is not None:
        from srch.views.exports.diagrams import tree_diagram

        reports = diagram_reports(tree_diagram(result), mermaid, dot)
    if html is not None:
        reports[html] = page_report(result)
    return reports


def _answer(
    session: Session, result: Result, lines: Callable[[Result, Terminal], list[str]], report: Contents | None
) -> Result:
    """Print a result, or a report in its place. Gives what was printed, which a limit may have abridged."""
    try:
        session.answer(
            lambda terminal: report() if report else lines(result, terminal),
            lambda: result.as_dict(exact=True),
        )
    except LimitReached as limit:
        if report or session.answered or not (brief := abridged(result, limit)):
            raise
        session.answer(partial(lines, brief), lambda: brief.as_dict(exact=True))
        return brief
    return result
