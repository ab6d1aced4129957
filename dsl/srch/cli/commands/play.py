"""`srch play`."""

from typing import Annotated

from typer import Context, Option

from srch.api.loading import load
from srch.cli import options
from srch.cli.session import Exit, Session

Patience = Annotated[
    float, Option("--time-limit", metavar="S", help="Seconds that a hint, or finding the optimum, may take.")
]


def play(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    time_limit: Patience = 5,
    memory_limit: options.MemoryLimit = None,
) -> Exit:
    """Step through a model by hand."""
    from srch.cli.game.players import player_of

    session: Session = context.obj
    budget = session.start(None, memory_limit)
    model = load(path, options.parameters(params, data), with_files=with_files, budget=budget)
    player_of(model, session, budget, time_limit).run()
    return Exit.OK
