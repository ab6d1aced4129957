"""`srch play`."""

from collections.abc import Callable
from typing import Annotated, Unpack

from typer import Context, Option

from srch.api.loading import load
from srch.cli import options
from srch.cli.session import Exit, Session
from srch.problem.problem import Kind, per_kind
from srch.solvers.settings import Settings

Patience = Annotated[
    float,
    Option("--time-limit", metavar="S", help="Seconds that a hint, a reply or finding the optimum may take."),
]


@options.with_settings
def play(
    context: Context,
    path: options.ModelFile,
    params: options.Params = None,
    data: options.Data = None,
    with_files: options.WithFiles = None,
    side: Annotated[
        str,
        Option("--side", metavar="SIDE", help="In a game, the side that you take: you, opponent or both."),
    ] = "you",
    solver: options.SolverName = "auto",
    time_limit: Patience = 5,
    memory_limit: options.MemoryLimit = None,
    **settings: Unpack[Settings],
) -> Exit:
    """Step through a model by hand, or play a game against srch."""
    from srch.cli.game.opponent import GamePlayer
    from srch.cli.game.players import AssignmentPlayer, PlanPlayer
    from srch.cli.game.prompt import Prompt

    session: Session = context.obj
    budget = session.start(None, memory_limit)
    model = load(path, options.parameters(params, data), with_files=with_files, budget=budget)
    players: dict[Kind, Callable[[], Prompt]] = per_kind(
        planning=lambda: PlanPlayer(model, session, budget, time_limit),
        constraint=lambda: AssignmentPlayer(model, session, budget, time_limit),
        game=lambda: GamePlayer(model, model.match(side, solver, **settings), session, budget, time_limit),
    )
    players[model.problem.kind]().run()
    return Exit.OK
