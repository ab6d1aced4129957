"""`srch validate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from srch.api.loading import load
from srch.cli import options
from srch.cli.session import Exit, Session
from srch.data.files import read_text, sheets_in


def validate(
    context: Context,
    path: options.ModelFile,
    answer: Annotated[
        str,
        Argument(
            metavar="PLAN",
            help="A plan or an assignment, as text, JSON, CSV or a workbook; - for standard input.",
        ),
    ],
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    json: options.Json = False,
) -> Exit:
    """Check a plan or an assignment, and say how far it is from optimal."""
    from srch.views.text.validation import validation_lines

    session: Session = context.obj
    name = "standard input" if answer == "-" else answer
    # Only the model can say which sheets of a workbook hold the answer.
    text = None if sheets_in(name) else read_text(name, sys.stdin.buffer if answer == "-" else None)
    budget = session.start(time_limit, memory_limit, options.inputs(path, params, data, with_files))
    model = load(path, options.parameters(params, data), with_files=with_files, budget=budget)
    validation = model.validate(Path(name) if text is None else text, name=name, budget=budget)
    session.answer(
        lambda terminal: validation_lines(validation, name, terminal), lambda: validation.as_dict(exact=True)
    )
    return Exit.OK if validation.valid else Exit.NO
