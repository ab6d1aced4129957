"""`srch lsp`."""

import signal
from functools import partial
from typing import Annotated

from typer import Option

from srch.cli.session import Exit
from srch.system.budget import Budget


def lsp(
    time_limit: Annotated[
        float, Option("--time-limit", metavar="S", help="Stop one check after so many seconds.")
    ] = 10,
    memory_limit: Annotated[
        float, Option("--memory-limit", metavar="MB", help="Stop one check at this size.")
    ] = 1024,
) -> Exit:
    """Serve an editor over standard input and output."""
    from srch.system.extras import require

    require("pygls.lsp.server", "lsp", "`srch lsp`")
    from srch.editor.server import serve

    budget = partial(Budget, time_limit, memory_limit)
    budget()  # refuses a bad limit now, while a person may be looking
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # there is no best answer so far to print
    return Exit.OK if serve(budget) else Exit.NO
