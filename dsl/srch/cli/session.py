"""One invocation of the command: its budget, its output, and how it ends.

The supervisor imports this module too, so the views are imported only where they are used.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from srch.errors import InternalError, Interrupted, LimitReached, ModelError, SrchError, Stop, UsageError
from srch.system.budget import CTRL_C, Budget, Progress
from srch.system.channel import Channel, Limits
from srch.system.memory import resident_bytes
from srch.system.worker import REASON, forking_workers
from srch.views.terminal import Terminal, printable

if TYPE_CHECKING:
    from srch.views.text.progress import ProgressLine

View = Callable[[Terminal], Iterable[str]]
Document = dict[str, Any]

# A worker sends this and waits for a reply before it prints its answer, so that only one process answers.
ABOUT_TO_ANSWER = "about to answer"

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


class Fallback(NamedTuple):
    """The answer that the supervisor prints if the worker is lost. It fills in the REASON."""

    lines: list[str]
    document: Document
    code: Exit


_NO_ANSWER = Fallback([f"unknown: {REASON}"], {"status": "unknown", "reason": REASON}, Exit.UNKNOWN)


class Session:
    def __init__(self, arguments: Sequence[str], channel: Channel | None = None) -> None:
        """`channel` leads to the supervisor, if this process is its worker."""
        self.arguments = list(arguments)
        self.json = "--json" in arguments  # known before parsing, since a usage error obeys it too
        self.interrupted = self.answered = False
        self.is_unread = False  # the reader of standard output has gone, as `head` does
        self.budget: Budget | None = None
        self.channel = channel
        self._has_fallback = False
        self._progress: ProgressLine | None = None
        if channel:
            channel.on_interrupt = self.interrupt

    def start(self, seconds: float | None, megabytes: float | None, inputs: Sequence[str] = ()) -> Budget:
        """The budget of the work that reads the files `inputs`, tied to Ctrl-C and to the progress line."""
        from srch.data.files import reserve_to_read

        supervisor = resident_bytes([os.getppid()]) if self.channel else 0
        budget = self.budget = Budget(seconds, megabytes, overhead=supervisor)
        budget.interrupted = self.interrupted
        if self.channel:
            self.channel.hold_to(budget)
        if sys.stderr.isatty():
            from srch.views.text.progress import ProgressLine

            self._progress = ProgressLine(sys.stderr, budget)
        if self._progress or self.channel:
            budget.on_progress = self._on_progress
        reserve_to_read(inputs, budget)
        return budget

    def _on_progress(self, progress: Progress) -> None:
        """Until a command leaves a better answer, its live figures are what a lost worker leaves."""
        if self._progress:
            self._progress.draw(progress)
        if self.channel and progress and not self._has_fallback:
            from srch.views.text.results import figures

            stats = {name: value for name, value in progress.items() if name != "best"}  # it is not replayed
            lines, document, code = _NO_ANSWER
            self.channel.send_interim(Fallback([*lines, figures(stats)], {**document, "stats": stats}, code))

    def running_jobs(self) -> AbstractContextManager[None]:
        """A block that starts workers. They may be forks only if this process is the command's own."""
        return forking_workers() if self.channel else nullcontext()

    def interrupt(self) -> None:
        """Ctrl-C: the first asks for the best answer so far, and the second leaves at once."""
        if self.interrupted and not self.channel:
            with suppress(RuntimeError, SrchError):  # the signal may have arrived in the middle of a write
                if not self.answered:
                    self.fail(Interrupted(CTRL_C))
            os._exit(Exit.INTERRUPTED)
        self.interrupted = True
        if self.budget:
            self.budget.interrupted = True

    def say(self, view: View) -> None:
        """Print part of a report for a person; nothing under --json."""
        if not self.json:
            self._write(sys.stdout, view(Terminal.behind(sys.stdout)))

    def aside(self, view: View, document: Callable[[], Document]) -> None:
        """Print on standard error, in the form asked for, something that the answer will outdate."""
        from srch.results.plain_data import dumps

        terminal = Terminal.behind(sys.stderr)
        try:
            lines = [dumps(document())] if self.json else list(view(terminal))
        except (
            ModelError,
            LimitReached,
        ):  # a `show` line failed or took too long, which must not end the run
            lines = list(view(terminal._replace(pictures=False)))
        self._write(sys.stderr, lines)

    def preview(self, view: View) -> None:
        """Show the work so far on a terminal, until the answer takes its place."""
        if self._progress:
            self._progress.draw_rows(list(view(self._progress.terminal)))

    def warn(self, error: SrchError) -> None:
        """Print an error that did not end the command; under --json the answer holds it."""
        from srch.views.text.errors import error_lines

        if not self.json:
            self._write(sys.stderr, error_lines(error, Terminal.behind(sys.stderr)))

    def set_fallback(self, view: View, document: Callable[[], Document], code: Exit) -> None:
        """Leave the supervisor an answer to print if this process is lost. It uses no `show` line."""
        if self.channel:
            self._has_fallback = True
            lines = [] if self.json else list(view(Terminal.behind(sys.stdout)._replace(pictures=False)))
            self.channel.send_interim(Fallback(lines, document() if self.json else {}, code))

    def answer(self, view: View, document: Callable[[], Document]) -> None:
        """Print the last word, in the form asked for."""
        try:
            self._finish(sys.stdout, view, document)
        except ModelError:  # a `show` line failed, which must not lose the answer
            self._finish(sys.stdout, lambda terminal: view(terminal._replace(pictures=False)), document)
            raise

    def fail(self, error: SrchError) -> Exit:
        if isinstance(error, LimitReached) and not self.answered:
            self._print_fallback(_NO_ANSWER, error, {})
        else:
            from srch.views.documents import error_document
            from srch.views.text.errors import error_lines

            self._finish(
                sys.stderr, lambda terminal: error_lines(error, terminal), lambda: error_document(error)
            )
        return exit_for(error)

    def answer_for_worker(
        self, fallback: Fallback | None, cause: SrchError, usage: Mapping[str, float]
    ) -> Exit:
        """Answer for a worker that was lost, and give the exit code."""
        if Terminal.behind(sys.stderr).redraws:
            from srch.views.text.progress import ERASE_LINE

            sys.stderr.write(ERASE_LINE)
            sys.stderr.flush()
        try:
            if fallback is None or self.answered:
                return self.fail(cause)
            self._print_fallback(fallback, cause, usage)
        except UsageError as error:
            return self.fail(error)
        return fallback.code if isinstance(cause, LimitReached) else exit_for(cause)

    def _print_fallback(self, fallback: Fallback, cause: SrchError, usage: Mapping[str, float]) -> None:
        lines = [line.replace(REASON, printable(cause.message)) for line in fallback.lines]
        stop = cause.stop if isinstance(cause, LimitReached) else Stop.CRASH
        document: Document = {**fallback.document, "stopped": stop}
        if "stats" in document:
            document["stats"] = {**document["stats"], **usage}
        document["reason"] = document.get("reason", REASON).replace(REASON, cause.message)
        self.answer(lambda _: lines, lambda: document)
        if lines == fallback.lines:  # a format such as CSV has no place for the reason
            self.warn(cause)

    def _finish(self, stream: TextIO, view: View, document: Callable[[], Document]) -> None:
        budget, channel = self.budget, self.channel
        if budget:
            budget.extend_for_output()  # `show` must still work on the answer that a limit left
        if self.json and not self.answered:
            from srch.results.plain_data import dumps

            stream, lines = sys.stdout, [dumps(document())]
        else:
            lines = list(view(Terminal.behind(stream)))
        if channel:
            channel.send(Limits(is_answering=True))  # no limit may cut the answer in two
            channel.send(ABOUT_TO_ANSWER)
            channel.receive()
        self.answered = True
        self._write(stream, lines)
        if budget and channel:
            budget.on_change()  # the limits hold again while files are written, with a fresh margin

    def _write(self, stream: TextIO, lines: Iterable[str]) -> None:
        text = "\n".join([*lines, ""])
        if self._progress:
            self._progress.erase()
        try:
            with self.channel.waiting() if self.channel else nullcontext():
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
