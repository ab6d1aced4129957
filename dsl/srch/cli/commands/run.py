"""`srch run`."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Unpack

from typer import Context, Option

from srch.api import LimitReached, Status, UsageError, load
from srch.api.inputs.settings import Settings, request
from srch.api.inputs.sources import is_pddl, one_model
from srch.api.results.result import abridged, cut_short
from srch.cli import options
from srch.cli.listing import Listing, Unread
from srch.cli.session import Exit, Session
from srch.cli.targets import (
    STANDARD_OUTPUT,
    check_targets,
    csv_report,
    diagram_reports,
    page_report,
    write_files,
)
from srch.problem.outcome import Question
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
    solver: options.SolverName = "auto",
    list_all: Annotated[bool, Option("--all", help="List every best answer.")] = False,
    count: options.Count = False,
    each_start: Annotated[
        bool, Option("--each-start", help="Solve from every initial state, and name the worst.")
    ] = False,
    explain: Annotated[bool, Option(help="Say why, if there is no answer.")] = True,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    trace: Annotated[bool, Option("--trace", help="Show the solver's work step by step.")] = False,
    mermaid: options.Mermaid = None,
    dot: options.Dot = None,
    html: options.Html = None,
    csv: options.Csv = None,
    cluster: options.Cluster = None,
    json: options.Json = False,
    **settings: Unpack[Settings],
) -> Exit:
    """Solve a model."""
    session: Session = context.obj
    if list_all and count:
        raise UsageError("`--all` and `--count` do not go together.", "`--all` gives the count too.")
    if each_start and (list_all or count):
        raise UsageError("`--each-start` finds one plan from each start.", "Drop `--all` or `--count`.")
    if count and csv is not None:
        raise UsageError("`--csv` writes answers, and `--count` lists none.", "Use `--all`.")
    draws = mermaid is not None or dot is not None
    if each_start and (trace or draws):
        raise UsageError(
            "`--each-start` runs many searches, and a trace or a tree shows one.", "Drop one of them."
        )
    budget = session.start(time_limit, memory_limit)
    sources = one_model(path)
    names = [source.name for source in sources]
    check_targets((mermaid, dot, html, csv), json or trace, options.inputs(names, params, data))
    find = Question.ALL if list_all else Question.COUNT if count else Question.ONE
    chosen, _ = request(solver, find, settings)  # a misspelt name should not wait for a large model to load
    streams = list_all and not (json or trace or draws) and html is None and csv in (None, STANDARD_OUTPUT)
    listing = Listing(session, as_csv=csv is not None, as_pddl=is_pddl(sources[0])) if streams else None
    model = None
    try:
        model = load(sources, options.parameters(params, data), budget=budget)
        if each_start:
            result = model.solve_each_start(solver, explain=explain, budget=budget, **settings)
            if cluster is not None:
                from srch.api.solving.spreading import on_one_machine

                result = replace(result, note=on_one_machine("`--each-start` is not shared out"))
        else:
            result = model.solve(
                solver,
                find=find,
                cluster=cluster,
                on_answer=listing,
                trace=trace or draws or html is not None,
                explain=explain,
                budget=budget,
                **settings,
            )
    except LimitReached as limit:
        result = cut_short(chosen.name, limit, budget)
    except Unread:
        return Exit.OK
    if result.trace and (left := budget.seconds_left) is not None:
        from srch.api.results.traces import shown_within

        result = replace(result, trace=shown_within(result.trace, left))
    reports = {}
    if draws:
        from srch.views.exports.diagrams import tree_diagram

        reports = diagram_reports(tree_diagram(result), mermaid, dot)
    if html is not None:
        reports[html] = page_report(result)
    if csv is not None:
        reports[csv] = csv_report(model, result, list_all, csv)
    if listing and listing.count and csv is not None:
        reports[csv] = list  # its rows are out already
    elif listing:
        listing.close()
    told, printed = result if trace else replace(result, trace=None), reports.get(STANDARD_OUTPUT)
    lines = competition_lines if is_pddl(sources[0]) else result_lines
    try:
        session.answer(lambda terminal: printed() if printed else lines(told, terminal), told.as_dict)
    except LimitReached as limit:
        if printed or session.answered or not (brief := abridged(told, limit)):
            raise
        session.answer(partial(lines, brief), brief.as_dict)
        return _EXITS[brief.status]
    if not session.interrupted:
        write_files(reports)
    if csv == STANDARD_OUTPUT and result.status is Status.UNKNOWN:
        session.warn(LimitReached(f"The table is incomplete. {result.reason or ''}".rstrip()))
    if listing and listing.fault:
        raise listing.fault
    return _EXITS[result.status]
