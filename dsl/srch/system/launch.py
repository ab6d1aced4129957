"""Starts a process that runs `channel.serve`, on any platform."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextvars import Context
from typing import IO, Any, NamedTuple

from srch.system.channel import serve

# The parent's path goes last, so that a `random.py` beside the user's script hides nothing.
_BOOTSTRAP = (
    "import sys; sys.path += sys.argv[5:]; from srch.system.channel import serve; "
    "serve(sys.argv[1], *map(int, sys.argv[2:5]))"
)


class Launched(NamedTuple):
    """A new process, and the parent's ends of the pipes to it."""

    process: "subprocess.Popen[bytes] | _Fork"
    sending: IO[bytes]
    receiving: IO[bytes]
    lifeline: IO[bytes]  # nothing is written to it; the process dies when it closes


def launch(function: str, forks: bool, shares_streams: bool) -> Launched:
    """Raises OSError if the system refuses. Unless it shares streams, a new Python prints to a pipe."""
    (inbound, sending), (receiving, outbound), (lifeline, held) = _pipe(), _pipe(), _pipe()
    own, theirs = (sending, receiving, held), (inbound, outbound, lifeline)
    try:
        process = _Fork(function, theirs, own) if forks else _spawn(function, theirs, shares_streams)
    except OSError:
        _close(own)
        raise
    finally:
        _close(theirs)
    return Launched(process, os.fdopen(sending, "wb"), os.fdopen(receiving, "rb"), os.fdopen(held, "wb"))


def _pipe() -> tuple[int, int]:
    """If a standard stream is closed, a pipe takes its number. That one is left open to fill the gap."""
    while min(ends := os.pipe()) <= 2:
        pass
    return ends


def _close(ends: Sequence[int]) -> None:
    for end in ends:
        os.close(end)


def _spawn(function: str, ends: Sequence[int], shares_streams: bool) -> "subprocess.Popen[bytes]":
    """A process group of its own keeps the terminal's Ctrl-C from a Python that is still starting."""
    python = sys.executable
    how: dict[str, Any]
    if sys.platform == "win32":
        import msvcrt

        ends = list(map(msvcrt.get_osfhandle, ends))
        for end in ends:
            os.set_handle_inheritable(end, True)
        inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": ends})
        how = {"startupinfo": inherited, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        if sys.prefix != sys.base_prefix:
            # A virtual environment's Python is only a launcher. Pass it by, as `multiprocessing` does.
            python, how["env"] = vars(sys)["_base_executable"], {**os.environ, "__PYVENV_LAUNCHER__": python}
    else:
        how = {"pass_fds": ends, "start_new_session": not shares_streams}
    stdin, stdout, stderr = (
        (0, 1, 2) if shares_streams else (subprocess.DEVNULL, subprocess.PIPE, subprocess.STDOUT)
    )
    line = [python, "-P", "-c", _BOOTSTRAP, function, *map(str, [*ends, *sys.path])]
    return subprocess.Popen(line, stdin=stdin, stdout=stdout, stderr=stderr, **how)


class _Fork:
    """A copy of this process, with as much of Popen's interface as a WorkerProcess uses."""

    stdout = None
    returncode: int | None = None

    def __init__(self, function: str, ends: Sequence[int], parents_ends: Sequence[int]) -> None:
        self.pid = os.fork()
        if not self.pid:
            _close(parents_ends)
            Context().run(serve, function, *ends)  # as in a new Python, no context variable is set

    def kill(self) -> None:
        if self.returncode is None:
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
