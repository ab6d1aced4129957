"""One line of live figures, under any rows finished so far, redrawn in place."""

import os
from typing import TextIO

from srch.system.budget import Budget, Progress
from srch.views.terminal import Terminal, printable
from srch.views.text.results import figures

_QUIET_SECONDS = 0.5  # a run shorter than this shows nothing
ERASE_LINE = "\r\x1b[K"
_UP = "\x1b[A"
_NO_WRAP, _WRAP = "\x1b[?7l", "\x1b[?7h"


class ProgressLine:
    def __init__(self, stream: TextIO, budget: Budget) -> None:
        self._stream = stream
        self._budget = budget
        self._terminal: Terminal | None = None
        self._drawn = False
        self._rows = 0  # drawn above the line

    @property
    def terminal(self) -> Terminal:
        self._terminal = self._terminal or Terminal.behind(self._stream)
        return self._terminal

    def draw(self, progress: Progress) -> None:
        seconds = self._budget.elapsed
        if seconds >= _QUIET_SECONDS and self.terminal.redraws and self.terminal.columns:
            text = figures({"seconds": seconds, "peak_mb": self._budget.peak_mb, **progress})
            line = printable(f"working: {text}")[: self.terminal.columns - 1]
            self._write(ERASE_LINE + self.terminal.paint(line, "dim"))
            self._drawn = True

    def draw_rows(self, lines: list[str]) -> None:
        """Show a heading and as many of the last rows as fit: what scrolls away could not be erased."""
        if not self.terminal.redraws:
            return
        room = max(1, (os.get_terminal_size(self._stream.fileno()).lines or 24) - 3)
        kept = lines[:1] + lines[1:][-room:]
        self._write(self._erasure() + _NO_WRAP + "".join(f"{line}\n" for line in kept) + _WRAP)
        self._rows, self._drawn = len(kept), True

    def erase(self) -> None:
        if self._drawn:
            self._write(self._erasure())
            self._rows, self._drawn = 0, False

    def _erasure(self) -> str:
        return ERASE_LINE + (_UP + ERASE_LINE) * self._rows

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()
