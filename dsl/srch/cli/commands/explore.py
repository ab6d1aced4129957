"""`srch explore`."""

from typer import Context

from srch.api.loading import load
from srch.cli import options
from srch.cli.session import Exit, Session
from srch.cli.targets import STANDARD_OUTPUT, check_targets, diagram_reports, write_files
from srch.frontends.sources import one_model
from srch.results.result import usage
from srch.views.documents import exploration_document
from srch.views.text.results import exploration_lines


def explore(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    mermaid: options.Mermaid = None,
    dot: options.Dot = None,
    html: options.Html = None,
    json: options.Json = False,
) -> Exit:
    """Measure the reachable states of a planning model, and draw them."""
    session: Session = context.obj
    budget = session.start(time_limit, memory_limit, options.inputs(path, params, data, with_files))
    sources = one_model(path, with_files)
    names = [source.name for source in sources]
    check_targets({"mermaid": mermaid, "dot": dot, "html": html}, json, options.inputs(names, params, data))
    model = load(sources, options.parameters(params, data), budget=budget)
    found = model.explore(budget=budget)
    stats = usage(budget)
    reports = {}
    if (mermaid, dot, html) != (None, None, None):
        from srch.views.exports.diagrams import MOST_BOXES, state_diagram

        graph = model.state_graph(MOST_BOXES, planned=found.goals > 0, budget=budget)
        reports = diagram_reports(state_diagram(graph, found.states, found.complete), mermaid, dot)
        if html is not None:
            from srch.views.page import exploration_page

            reports[html] = lambda: [exploration_page(found, graph)]
    printed = reports.get(STANDARD_OUTPUT)
    session.answer(
        lambda terminal: printed() if printed else exploration_lines(found, stats, terminal),
        lambda: exploration_document(found, stats),
    )
    if not session.interrupted:
        write_files(reports)
    return Exit.OK if found.complete else Exit.UNKNOWN
