"""The `srch` command: arguments in, the Python API, a view out."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from srch.cli.supervisor import Board

# The commands that run unattended under limits. The others talk with a person or an editor.
_SUPERVISED = ("run", "compare", "test", "check", "explore", "validate", "convert")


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

    if any(argument.startswith("--cluster") for argument in sys.argv):
        _silence_libraries()

    if hasattr(os, "fork") and sys.argv[1:2] and sys.argv[1] in _SUPERVISED:
        with suppress(BlockingIOError):  # the system has no process to spare
            os._exit(_supervised())  # a Ctrl-C while Python winds down would change the code
    sys.exit(_alone())


def _silence_libraries() -> None:
    """Dask logs and warns from its own threads, up to the moment of exit. What matters becomes an error."""
    import logging
    import warnings

    logging.disable()
    warnings.simplefilter("ignore")


def _supervised() -> int:
    from srch.cli.supervisor import supervise

    signal.signal(signal.SIGINT, lambda *_: None)  # one that comes as the worker ends changes nothing
    ending = supervise(_as_worker)
    if ending.board.code >= 0:
        return int(ending.board.code)
    from srch.cli.session import Session
    from srch.cli.worker import stand_in

    return stand_in(ending, Session(sys.argv[1:]))


def _as_worker(board: "Board", _: int) -> int:
    import atexit

    from srch.cli.app import execute
    from srch.cli.worker import WorkerSession

    code = execute(WorkerSession(sys.argv[1:], board))
    board.deadline = board.ceiling = 0
    board.code = code
    atexit._run_exitfuncs()  # a worker ends without them
    with suppress(OSError):
        sys.stdout.flush()
    return code


def _alone() -> int:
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
    return code
