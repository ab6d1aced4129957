"""`srch serve`."""

import threading
import webbrowser
from typing import Annotated

from typer import Argument, Context, Option

from srch.cli import options
from srch.cli.session import Exit, Session
from srch.data.files import read_source
from srch.errors import UsageError
from srch.frontends.sources import is_pddl
from srch.system.budget import Budget
from srch.system.extras import require


def serve(
    context: Context,
    path: Annotated[str | None, Argument(metavar="[MODEL]", help="A .srch file to edit.")] = None,
    opens: Annotated[bool, Option("--open/--no-open", help="Open the page in a browser.")] = True,
    port: Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="By default, a free one.")] = 0,
    memory_limit: options.MemoryLimit = None,
) -> Exit:
    """Write, run and play models on a local page."""
    session: Session = context.obj
    for library in "starlette", "uvicorn":
        require(library, "serve", "`srch serve`")
    from srch.live import server
    from srch.live.opened_file import OpenedFile

    Budget(None, memory_limit)  # refuses a bad limit now
    if path is not None and is_pddl(read_source(path)):
        raise UsageError("The live page takes only srch's own language.", "`srch convert` translates PDDL.")

    def announce(address: str) -> None:
        session.say(lambda _: [address, "The page is served at that address until you press Ctrl-C."])
        if opens:  # a browser that runs in the terminal would hold up the server
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(None if path is None else OpenedFile(path), port, memory_limit, announce)
    return Exit.OK
