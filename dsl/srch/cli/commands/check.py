"""`srch check`."""

from typer import Context

from srch.api.loading import load
from srch.cli import options
from srch.cli.session import Exit, Session

_EXITS = {"ok": Exit.OK, "failed": Exit.NO, "unknown": Exit.UNKNOWN}


def check(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    json: options.Json = False,
) -> Exit:
    """Count a model's states, prove or refute its heuristics, and look for faults."""
    from srch.views.text.report import report_lines

    session: Session = context.obj
    budget = session.start(time_limit, memory_limit, options.inputs(path, params, data, with_files))
    report = load(path, options.parameters(params, data), with_files=with_files, budget=budget).check(
        budget=budget
    )
    session.answer(lambda terminal: report_lines(report, terminal), lambda: report.as_dict(exact=True))
    return _EXITS[report.status]
