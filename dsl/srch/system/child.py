"""A supervised child process, for work that cannot be held to a budget from within.

The child runs one function, named as "module:function", which talks to the parent through a `Channel`.
Messages are pickled over the child's standard input and output. The parent's end of the input closes
however the parent ends, and the child exits as soon as it does. That takes a thread, which native code can
hold up, so on Linux the child has a lifeline too.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Self, cast

from srch.errors import SrchError
from srch.system.lifeline import die_with, pause_for

if TYPE_CHECKING:
    import psutil

    from srch.system.budget import Budget

_CENSUS_SECONDS = 0.25  # between looks for the child's own children, which take a while
_MOST_UNREAD = 8  # messages; then the child waits, so that a slow reader costs no memory
_GREETING = b"srch child ready\n"  # whatever Python prints as it starts comes before this
# The parent's path goes last, so that a `random.py` beside the user's script hides nothing.
_BOOTSTRAP = (
    "import sys; sys.path += sys.argv[3:]; from srch.system.child import serve; serve(*sys.argv[1:3])"
)


class ChildFailed(SrchError):
    """The child could not start, or ended while the parent was waiting for it."""


class _Raised(NamedTuple):
    error: SrchError


class _Ended:
    """Stands in the queue for the end of the child's output."""


class Child:
    """The parent's side. The process starts at once, and leaving the `with` block ends it."""

    def __init__(self, function: str, budget: Budget) -> None:
        self._budget = budget
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._room = threading.Semaphore(_MOST_UNREAD)
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._family: list[psutil.Process] = []
        self._next_census = self._next_reading = self._pause = 0.0
        lifeline, held = os.pipe()
        self._lifeline = os.fdopen(held, "wb")
        try:
            # Its own process group keeps the terminal's Ctrl-C for the parent to act on.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOTSTRAP, function, str(lifeline), *map(str, sys.path)],
                pass_fds=[lifeline] if sys.platform == "linux" else [],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._lifeline.close()
            raise ChildFailed(f"The solver's process could not start: {error}.") from error
        finally:
            os.close(lifeline)
        self._input = cast(IO[bytes], self._process.stdin)
        self._readers = [
            threading.Thread(target=read, args=(stream,), daemon=True)
            for read, stream in (
                (self._read_messages, self._process.stdout),
                (self._read_prints, self._process.stderr),
            )
        ]
        for reader in self._readers:
            reader.start()
        budget.adopt(self._process.pid, self._measure)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def send(self, message: object) -> None:
        # Pickled twice, so that the thread that watches for the parent's end never waits for an import.
        with suppress(OSError):  # `receive` reports a child that has died
            pickle.dump(pickle.dumps(message), self._input)
            self._input.flush()

    def receive(self) -> Any:
        """The next message. Raises LimitReached, ChildFailed, or an SrchError that the child raised."""
        while True:
            self._measure()
            self._budget.check()
            try:
                message = self._inbox.get(timeout=self._pause)
            except Empty:
                continue
            self._room.release()
            if isinstance(message, _Raised):
                raise message.error
            if isinstance(message, _Ended):
                raise self._failure()
            return message

    def _measure(self) -> None:
        """The nearer the memory limit, the more often."""
        if (now := time.monotonic()) < self._next_reading:
            return
        import psutil

        with suppress(psutil.Error):  # it may end at any moment
            if now >= self._next_census:
                process = psutil.Process(self._process.pid)
                self._family = [process, *process.children(recursive=True)]
                self._next_census = now + _CENSUS_SECONDS
            self._budget.note_child(sum(member.memory_info().rss for member in self._family))
        self._pause = pause_for(room := self._budget.bytes_left())
        self._next_reading = now + self._pause
        if not room:
            self._budget.reserve(0)

    def _read_messages(self, stream: IO[bytes]) -> None:
        try:
            with stream, suppress(EOFError, pickle.UnpicklingError):
                if any(line.endswith(_GREETING) for line in stream):
                    while self._room.acquire() and self._process.returncode is None:
                        self._inbox.put(pickle.load(stream))
        finally:
            self._inbox.put(_Ended())

    def _read_prints(self, stream: IO[bytes]) -> None:
        with stream:
            self._last_words.extend(filter(bytes.strip, stream))

    def _failure(self) -> ChildFailed:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        self._end()
        code = self._process.returncode
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        said = b"".join(self._last_words).decode(errors="replace").strip()[:200]
        return ChildFailed(f"The solver's process ended unexpectedly ({how}).", said and f"It said: {said}")

    def _end(self) -> None:
        self._process.kill()
        self._budget.adopt(0, None)
        with suppress(OSError):
            self._input.close()
        self._process.wait()
        self._lifeline.close()
        self._room.release()
        for reader in self._readers:
            reader.join(0.5)
        self._budget.note_child(0)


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
            child._end()


@contextmanager
def borrowed(function: str, budget: Budget) -> Iterator[Child]:
    """A child for one job. Its function must serve jobs in a loop, and be idle unless the job raises."""
    idle = _idle.get()
    child = idle.pop(function) if idle and function in idle else Child(function, budget)
    child._budget = budget
    budget.adopt(child._process.pid, child._measure)
    if idle is None:
        with child:
            yield child
        return
    try:
        yield child
    except BaseException:
        child._end()
        raise
    idle[function] = child


class Channel:
    """The child's side. Any thread may send."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # what libraries print stays out of the messages
        self._output.write(_GREETING)
        # On Windows, loading a library such as NumPy hangs while a thread waits to read standard input.
        self._input = os.fdopen(os.dup(0), "rb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        self._sending = threading.Lock()
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._read_messages, daemon=True).start()

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        with self._sending:
            self._output.write(data)
            self._output.flush()

    def receive(self) -> Any:
        return pickle.loads(self._inbox.get())

    def _read_messages(self) -> None:
        try:
            while True:
                self._inbox.put(pickle.load(self._input))
        finally:
            os._exit(1)  # the parent has gone


def serve(function: str, lifeline: str) -> None:
    """The child's main program."""
    die_with(int(lifeline))
    channel = Channel()
    module, _, name = function.partition(":")
    try:
        getattr(import_module(module), name)(channel)
    except SrchError as error:
        channel.send(_Raised(error))
    except BaseException as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # a normal exit would wait for the thread that holds the input
