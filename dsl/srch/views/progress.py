"""One line of live figures, redrawn in place."""

from typing import TextIO

from srch.budget import Budget, Progress
from srch.views.results import figures
from srch.views.terminal import Terminal

_QUIET_SECONDS = 0.5  # a run shorter than this shows nothing
_ERASE = "\r\x1b[K"


class ProgressLine:
    def __init__(self, stream: TextIO, budget: Budget) -> None:
        self._stream = stream
        self._budget = budget
        self._terminal: Terminal | None = None
        self._drawn = False

    def draw(self, progress: Progress) -> None:
        seconds = self._budget.elapsed
        if seconds < _QUIET_SECONDS:
            return
        terminal = self._terminal = self._terminal or Terminal.behind(self._stream)
        if terminal.redraws and terminal.columns:
            text = figures({"seconds": seconds, "peak_mb": self._budget.peak_mb, **progress})
            self._write(terminal.paint(f"working: {text}"[: terminal.columns - 1], "dim"))

    def erase(self) -> None:
        if self._drawn:
            self._write("")

    def _write(self, text: str) -> None:
        self._drawn = bool(text)
        self._stream.write(_ERASE + text)
        self._stream.flush()
