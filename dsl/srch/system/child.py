"""A child process, from its parent's side. It runs one function, named as "module:function"."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import IO, Any, Self

from srch.errors import Crashed, InternalError, LimitReached, UsageError
from srch.system.budget import Budget
from srch.system.channel import Order, Raised, serve

_MOST_UNREAD = 8  # messages; then the child waits, so that a slow reader costs no memory
_ENDED = object()  # stands in the inbox for the end of the child's messages
# The parent's path goes last, so that a `random.py` beside the user's script hides nothing.
_BOOTSTRAP = (
    "import sys; sys.path += sys.argv[5:]; from srch.system.channel import serve; "
    "serve(sys.argv[1], *map(int, sys.argv[2:5]))"
)


class ChildFailed(Crashed):
    """The child could not start, or ended while the parent was waiting for it."""

    fault: InternalError | None = None  # set if nothing outside srch is to blame


class Child:
    """The process starts at once, and leaving the `with` block ends it. Any thread may have one."""

    def __init__(
        self, function: str, budget: Budget, *, forks: bool = False, shares_streams: bool = False
    ) -> None:
        """`budget` ends any wait for the child. It may share the parent's standard input and output."""
        self.budget = budget
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._room = threading.Semaphore(_MOST_UNREAD)
        self._last_printed: deque[bytes] = deque(maxlen=1)
        (inbound, sending), (receiving, outbound), (lifeline, held) = _pipe(), _pipe(), _pipe()
        own, theirs = (sending, receiving, held), (inbound, outbound, lifeline)
        try:
            self._process: subprocess.Popen[bytes] | _Fork = (
                _Fork(function, theirs, own) if forks else _spawn(function, theirs, shares_streams)
            )
        except OSError as error:
            _close(own)
            raise ChildFailed(f"The solver's process could not start: {error}.") from error
        finally:
            _close(theirs)
        self.pid = self._process.pid
        self._output, self._lifeline = os.fdopen(sending, "wb"), os.fdopen(held, "wb")
        self._readers = [threading.Thread(target=self._read_messages, args=[receiving], daemon=True)]
        if self._process.stdout:
            printed = self._process.stdout
            self._readers.append(threading.Thread(target=self._read_prints, args=[printed], daemon=True))
        for reader in self._readers:
            reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    @property
    def exit_code(self) -> int | None:
        """None until it has been ended. A signal's number is negative."""
        return self._process.returncode

    def send(self, message: object) -> None:
        # Pickled twice, so that the child's listening thread never waits for an import.
        data = message if isinstance(message, Order) else pickled(message)
        with suppress(OSError):  # `receive` reports a child that has died
            pickle.dump(data, self._output)
            self._output.flush()

    def receive(self) -> Any:
        """The next message. Raises LimitReached, ChildFailed, or an SrchError that the child raised."""
        while True:
            pause = self._check()
            try:
                message = self._inbox.get(timeout=pause)
            except Empty:
                continue
            self._room.release()
            if message is _ENDED:
                raise self._failure()
            if not self._absorb(message):
                return message

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._output.close()
        self._lifeline.close()
        self._room.release(_MOST_UNREAD)
        for reader in self._readers:
            reader.join(0.5)

    def _check(self) -> float:
        """Act on any limit that has passed, and give the seconds until the next look."""
        self.budget.check()
        return self.budget.pause

    def _absorb(self, message: object) -> bool:
        """Deal with a message that is about the process and not about its work. Say whether it was one."""
        if isinstance(message, Raised):
            raise message.error
        return False

    def _read_messages(self, pipe: int) -> None:
        try:
            with os.fdopen(pipe, "rb") as stream, suppress(EOFError, pickle.UnpicklingError):
                while self._room.acquire() and not self._lifeline.closed:
                    self._inbox.put(pickle.load(stream))
        finally:
            self._inbox.put(_ENDED)

    def _read_prints(self, stream: IO[bytes]) -> None:
        with stream:
            self._last_printed.extend(filter(bytes.strip, stream))

    def _failure(self) -> LimitReached:
        self.end()
        code = self.exit_code or 0
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        said = b"".join(self._last_printed).decode(errors="replace").strip()[:200]
        return ChildFailed(f"The solver's process ended unexpectedly ({how}).", said and f"It said: {said}")


def pickled(value: object) -> bytes:
    """For another process. Only what a caller gave as a parameter can fail to be pickled."""
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        advice = "Give numbers, strings, and lists, tuples, sets or dicts of them."
        raise UsageError(f"A parameter cannot be sent to a worker: {error}.", advice) from None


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
    """A copy of this process, with as much of Popen's interface as a Child uses."""

    stdout = None
    returncode: int | None = None

    def __init__(self, function: str, ends: Sequence[int], parents_ends: Sequence[int]) -> None:
        self.pid = os.fork()
        if not self.pid:
            _close(parents_ends)
            serve(function, *ends)

    def kill(self) -> None:
        if self.returncode is None:
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


_idle: ContextVar[dict[str, Child] | None] = ContextVar("idle", default=None)  # by function


@contextmanager
def keeping_children() -> Iterator[None]:
    """Within this block, `borrowed` children outlive their jobs, so many jobs pay for one start."""
    if _idle.get() is not None:
        yield
        return
    idle: dict[str, Child] = {}
    token = _idle.set(idle)
    try:
        yield
    finally:
        _idle.reset(token)
        for child in idle.values():
            child.end()


@contextmanager
def borrowed(function: str, budget: Budget) -> Iterator[Child]:
    """A child for one job, whose memory counts against the budget.

    Its function must serve jobs in a loop, and be idle at the end of the block unless that raises.
    """
    idle = _idle.get()
    child = idle.pop(function) if idle and function in idle else Child(function, budget)
    child.budget = budget
    try:
        with budget.counting(child.pid):
            yield child
    except BaseException:
        child.end()
        raise
    if idle is None:
        child.end()
    else:
        idle[function] = child
