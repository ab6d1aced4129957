"""The `srch` command: arguments in, the Python API, a view out."""

import gc
import io
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    """Set up the process, then run the command."""
    # Loading and grounding make many objects and next to no cycles.
    gc.set_threshold(200_000, 20, 100)
    for name in "stdout", "stderr":
        if (stream := getattr(sys, name)) is None:  # closed by whoever started the command
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())

    # A Ctrl-C during the imports is kept until there is a session to answer it.
    early: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: early.append(number))
    from srch.cli.app import execute
    from srch.cli.session import Session

    session = Session(sys.argv[1:])
    signal.signal(signal.SIGINT, lambda *_: session.interrupt())
    if early:
        session.interrupt()
    code = execute(session)
    gc.freeze()  # spares the collector a last pass over everything
    sys.exit(code)
