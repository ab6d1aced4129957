"""The command's processes.

A command that runs unattended under limits does so in a worker, which this process supervises. The supervisor
imports little, so the command pays for its imports only once.
"""

import atexit
import gc
import io
import os
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from srch.cli.session import ABOUT_TO_ANSWER, Exit, Session
from srch.errors import Interrupted, LimitReached
from srch.system.budget import CTRL_C, Budget
from srch.system.channel import Channel
from srch.system.memory import conserve_addresses
from srch.system.worker import WorkerLost, WorkerProcess, fault_in, forking_workers

# The other commands talk with a person or an editor.
_SUPERVISED = ("run", "compare", "test", "check", "explore", "validate", "convert")
_ONE_KEYPRESS = 0.05  # seconds; `timeout` and some shells send one Ctrl-C twice


def main() -> NoReturn:
    session = Session(sys.argv[1:])
    _prepare_process(session.arguments)
    if session.arguments and session.arguments[0] in _SUPERVISED:
        with suppress(WorkerLost):  # the system has no process to spare
            os._exit(_supervise(session))  # a Ctrl-C while Python winds down would change the code
    signal.signal(signal.SIGINT, lambda *_: session.interrupt())
    code = _execute(session)
    gc.freeze()  # spares the collector a last pass over everything
    sys.exit(code)


def work(channel: Channel) -> None:
    """The worker's main program. Its last message is the exit code."""
    session = Session(channel.receive(), channel)
    _prepare_process(session.arguments)
    _import_lark()
    code = _execute(session)
    atexit._run_exitfuncs()  # a worker ends without them
    with suppress(OSError):
        sys.stdout.flush()
    channel.send(code)


def _import_lark() -> None:
    """Lark also imports `regex` if it can, which takes as long again, for an option that srch never sets."""
    if "regex" not in sys.modules:
        sys.modules["regex"] = None  # type: ignore[assignment]  # importing it then fails
        try:
            import_module("lark")
        finally:
            del sys.modules["regex"]


def _execute(session: Session) -> int:
    from srch.cli.app import execute

    return execute(session)


def _prepare_process(arguments: list[str]) -> None:
    # Loading and grounding make many objects and next to no cycles. A million objects take about 100 MB,
    # which is the most that can wait for the collector.
    gc.set_threshold(1_000_000, 4, 100)
    conserve_addresses()
    for name in "stdout", "stderr":
        if (stream := getattr(sys, name)) is None:  # closed by whoever started the command
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    if any(argument.startswith("--cluster") for argument in arguments):
        import logging
        import warnings

        # Dask logs and warns from its own threads, up to the moment of exit. What matters becomes an error.
        logging.disable()
        warnings.simplefilter("ignore")


def _supervise(session: Session) -> int:
    """Run the command in a worker, and give its exit code. If the worker is lost, answer in its place."""
    presses: list[float] = []
    passed_on = 0

    def note_press(*_: object) -> None:
        if not presses or time.monotonic() > presses[-1] + _ONE_KEYPRESS:
            presses.append(time.monotonic())

    def pass_on_presses() -> None:
        nonlocal passed_on
        if passed_on < len(presses):
            passed_on += 1
            worker.interrupt()

    signal.signal(signal.SIGINT, note_press)
    if hasattr(signal, "SIGCHLD"):
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # while it is ignored, a child leaves no exit code
    budget = Budget()
    with forking_workers():
        worker = WorkerProcess(f"{__name__}:work", budget, may_fork=True, shares_streams=True)
    try:
        with worker, budget.also_checking(pass_on_presses):
            worker.send(session.arguments)
            while (message := worker.receive()) == ABOUT_TO_ANSWER:
                session.answered = True
                worker.send("go ahead")
            return int(message)
    except LimitReached as limit:
        cause = Interrupted(CTRL_C) if presses else fault_in(limit) or limit
        code = session.answer_for_worker(worker.take_interim(), cause, worker.usage())
        return Exit.INTERRUPTED if presses else code
