"""`srch run`."""

from typing import Annotated, Unpack

from typer import Context, Option

from srch.api import LimitReached, Status, UsageError, load
from srch.api.result import cut_short
from srch.api.settings import Settings, request
from srch.cli import options
from srch.cli.session import Exit, Session
from srch.problem.outcome import Question
from srch.views.results import result_lines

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
    json: options.Json = False,
    **settings: Unpack[Settings],
) -> Exit:
    """Solve a model."""
    session: Session = context.obj
    if list_all and count:
        raise UsageError("`--all` and `--count` do not go together.", "`--all` gives the count too.")
    if each_start and (list_all or count):
        raise UsageError("`--each-start` finds one plan from each start.", "Drop `--all` or `--count`.")
    find = Question.ALL if list_all else Question.COUNT if count else Question.ONE
    chosen, _ = request(solver, find, settings)  # a misspelt name should not wait for a large model to load
    budget = session.start(time_limit, memory_limit)
    try:
        model = load(path, options.parameters(params, data), budget=budget)
        if each_start:
            result = model.solve_each_start(solver, explain=explain, budget=budget, **settings)
        else:
            result = model.solve(solver, find=find, explain=explain, budget=budget, **settings)
    except LimitReached as limit:
        result = cut_short(chosen.name, limit, budget)
    session.answer(lambda terminal: result_lines(result, terminal), result.as_dict)
    return _EXITS[result.status]
