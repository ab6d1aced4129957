"""One invocation of the command: its budget, its output, and how it ends."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import TextIO

from srch.budget import CTRL_C, Budget
from srch.errors import InternalError, Interrupted, LimitReached, ModelError, SrchError, UsageError
from srch.views.documents import Document, dumps, error_document, limit_document
from srch.views.errors import error_lines
from srch.views.progress import ProgressLine
from srch.views.terminal import Terminal, printable

View = Callable[[Terminal], Iterable[str]]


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


class Session:
    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments = list(arguments)
        self.json = "--json" in arguments  # known before parsing, since a usage error obeys it too
        self.interrupted = False
        self.is_unread = False  # the reader of standard output has gone, as `head` does
        self._answered = self._waiting = False
        self._budget: Budget | None = None
        self._progress: ProgressLine | None = None

    def start(self, seconds: float | None, megabytes: float | None) -> Budget:
        """The budget of the work, tied to Ctrl-C and to the progress line."""
        budget = self._budget = Budget(seconds, megabytes)
        budget.interrupted = self.interrupted
        if sys.stderr.isatty():
            self._progress = ProgressLine(sys.stderr, budget)
            budget.on_progress = self._progress.draw
        return budget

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
            with suppress(RuntimeError, SrchError):  # the signal may have arrived in the middle of a write
                if not self._answered:
                    self.fail(LimitReached(CTRL_C))
            os._exit(Exit.INTERRUPTED)
        self.interrupted = True
        if self._budget:
            self._budget.interrupted = True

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
        if isinstance(error, LimitReached):
            reason = error.message
            self.answer(lambda _: [f"unknown: {printable(reason)}"], lambda: limit_document(reason))
        else:
            self._finish(
                sys.stderr, lambda terminal: error_lines(error, terminal), lambda: error_document(error)
            )
        return exit_for(error)

    def _finish(self, stream: TextIO, view: View, document: Callable[[], Document]) -> None:
        if self._budget:
            self._budget.lift()  # `show` must still work on the answer that a limit left
        if self.json and not self._answered:
            stream, lines = sys.stdout, [dumps(document())]
        else:
            lines = list(view(Terminal.behind(stream)))
        self._answered = True
        self._write(stream, lines)

    def _write(self, stream: TextIO, lines: Iterable[str]) -> None:
        if self._progress:
            self._progress.erase()
        try:
            stream.write("".join([f"{line}\n" for line in lines]))
            stream.flush()
        except OSError as error:
            # Python flushes again as it exits, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            self.is_unread |= stream is sys.stdout
            if stream is sys.stdout and not isinstance(error, BrokenPipeError):
                self._answered = True
                raise UsageError(f"Cannot write the output: {error.strerror}.") from None
