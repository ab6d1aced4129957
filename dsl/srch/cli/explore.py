"""`srch explore`."""

from typer import Context

from srch.api import load
from srch.api.result import usage
from srch.cli import options
from srch.cli.session import Exit, Session
from srch.views.documents import exploration_document
from srch.views.results import exploration_lines


def explore(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    json: options.Json = False,
) -> Exit:
    """Measure the reachable states of a planning model."""
    session: Session = context.obj
    budget = session.start(time_limit, memory_limit)
    found = load(path, options.parameters(params, data), budget=budget).explore(budget=budget)
    stats = usage(budget)
    session.answer(
        lambda terminal: exploration_lines(found, stats, terminal), lambda: exploration_document(found, stats)
    )
    return Exit.OK if found.complete else Exit.UNKNOWN
