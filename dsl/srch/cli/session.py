"""One invocation of the command: its budget, its output, and how it ends."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import TextIO, TypeVar

from srch.data.files import reserve_to_read
from srch.errors import InternalError, Interrupted, LimitReached, ModelError, SrchError, UsageError
from srch.results.plain_data import dumps
from srch.system.budget import CTRL_C, Budget
from srch.views.documents import Document, error_document, limit_document
from srch.views.terminal import Terminal, printable
from srch.views.text.errors import error_lines
from srch.views.text.progress import ProgressLine

T = TypeVar("T")
View = Callable[[Terminal], Iterable[str]]

_WRITTEN_AT_ONCE = 1 << 20  # characters, so that a long answer is not copied whole to be encoded


class Exit(IntEnum):
    OK = 0
    NO = 1  # unsolvable, or a check failed
    ERROR = 2
    UNKNOWN = 3
    INTERNAL = 70
    INTERRUPTED = 130


def exit_for(error: SrchError) -> Exit:
    if isinstance(error, LimitReached):
        return Exit.UNKNOWN
    return Exit.INTERNAL if isinstance(error, InternalError) else Exit.ERROR


def _text(lines: Iterable[str]) -> str:
    return "\n".join([*lines, ""])


class Session:
    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments = list(arguments)
        self.json = "--json" in arguments  # known before parsing, since a usage error obeys it too
        self.interrupted = False
        self.is_unread = False  # the reader of standard output has gone, as `head` does
        self.answered = self._waiting = False
        self.budget: Budget | None = None
        self._progress: ProgressLine | None = None

    def start(self, seconds: float | None, megabytes: float | None, inputs: Sequence[str] = ()) -> Budget:
        """The budget of the work that reads the files `inputs`, tied to Ctrl-C and to the progress line."""
        budget = self.budget = self._new_budget(seconds, megabytes)
        budget.interrupted = self.interrupted
        if sys.stderr.isatty():
            self._progress = ProgressLine(sys.stderr, budget)
            budget.on_progress = self._progress.draw
        reserve_to_read(inputs, budget)
        return budget

    def _new_budget(self, seconds: float | None, megabytes: float | None) -> Budget:
        return Budget(seconds, megabytes)

    def delegate(self) -> None:
        """From here on, the limits are those of the work that is done `apart`."""

    def apart(self, work: Callable[[], Iterable[T]]) -> Iterator[T]:
        """What `work` yields. Under a supervisor it has a process of its own, whose end is only an error."""
        return iter(work())

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Let Ctrl-C end a wait for input, where no budget is checked."""
        self._waiting = True
        try:
            yield
        finally:
            self._waiting = False

    def interrupt(self) -> None:
        """Ctrl-C: the first asks for the best answer so far, and the second leaves at once."""
        if self._waiting:
            self.interrupted = True
            raise Interrupted(CTRL_C)
        if self.interrupted:
            self._leave()
        self.interrupted = True
        if self.budget:
            self.budget.interrupted = True

    def _leave(self) -> None:
        with suppress(RuntimeError, SrchError):  # the signal may have arrived in the middle of a write
            if not self.answered:
                self.fail(Interrupted(CTRL_C))
        os._exit(Exit.INTERRUPTED)

    def say(self, view: View) -> None:
        """Print part of a report for a person; nothing under --json."""
        if not self.json:
            self._write(sys.stdout, view(Terminal.behind(sys.stdout)))

    def preview(self, view: View) -> None:
        """Show the work so far on a terminal, until the answer takes its place."""
        if self._progress:
            self._progress.draw_rows(list(view(self._progress.terminal)))

    def warn(self, error: SrchError) -> None:
        """Print an error that did not end the command; under --json the answer holds it."""
        if not self.json:
            self._write(sys.stderr, error_lines(error, Terminal.behind(sys.stderr)))

    def answer(self, view: View, document: Callable[[], Document]) -> None:
        """Print the last word, in the form asked for."""
        try:
            self._finish(sys.stdout, view, document)
        except ModelError:  # a `show` line failed, which must not lose the answer
            self._finish(sys.stdout, lambda terminal: view(terminal._replace(pictures=False)), document)
            raise

    def fail(self, error: SrchError) -> Exit:
        if isinstance(error, LimitReached) and not self.answered:
            reason = error.message
            self.answer(lambda _: [f"unknown: {printable(reason)}"], lambda: limit_document(reason))
        else:
            self._finish(
                sys.stderr, lambda terminal: error_lines(error, terminal), lambda: error_document(error)
            )
        return exit_for(error)

    def _finish(self, stream: TextIO, view: View, document: Callable[[], Document]) -> None:
        if self.budget:
            self.budget.lift()  # `show` must still work on the answer that a limit left
        if self.json and not self.answered:
            stream, lines = sys.stdout, [dumps(document())]
        else:
            lines = list(view(Terminal.behind(stream)))
        self._send(stream, _text(lines), is_last=True)

    def _write(self, stream: TextIO, lines: Iterable[str]) -> None:
        self._send(stream, _text(lines), is_last=False)

    def _send(self, stream: TextIO, text: str, is_last: bool) -> None:
        self.answered |= is_last
        if self._progress:
            self._progress.erase()
        try:
            for at in range(0, len(text), _WRITTEN_AT_ONCE):
                stream.write(text[at : at + _WRITTEN_AT_ONCE])
            stream.flush()
        except OSError as error:
            # Python flushes again as it exits, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            self.is_unread |= stream is sys.stdout
            if stream is sys.stdout and not isinstance(error, BrokenPipeError):
                self.answered = True
                raise UsageError(f"Cannot write the output: {error.strerror}.") from None
