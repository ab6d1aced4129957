"""The one family of errors that srch raises, and the source positions that they carry."""

import errno
import os
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Source(NamedTuple):
    """A text, and the name under which errors report it."""

    name: str
    text: str


class Added(Source):
    """A text whose statements join those of a model, as `--with` gives it."""


class Span(NamedTuple):
    """The characters `start:end` of a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    def place(self, seen_from: "Span | None" = None) -> str:
        """Its line, for a message. The file is named if it is an added one, or not that of the message."""
        is_elsewhere = self.source is not seen_from.source if seen_from else isinstance(self.source, Added)
        return f"line {self.line}" + (f" of {self.source.name}" if is_elsewhere else "")

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def line_text(self) -> str:
        return self.source.text[self.start - self.column + 1 :].partition("\n")[0]

    @property
    def excerpt(self) -> str:
        """The spanned text on one line, cut short enough to quote in a message."""
        text = " ".join(self.source.text[self.start : min(self.end, self.start + 400)].split())
        return text if len(text) <= 60 else text[:57] + "..."

    def __repr__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


class SrchError(Exception):
    """Something went wrong: its cause, advice on mending it, and its place if it has one."""

    def __init__(self, cause: str, advice: str = "", span: Span | None = None) -> None:
        super().__init__(cause, advice, span)
        self.cause = cause
        self.advice = advice
        self.span = span

    @property
    def message(self) -> str:
        return f"{self.cause} {self.advice}".rstrip()

    def __str__(self) -> str:
        return f"{self.span!r}: {self.message}" if self.span else self.message


class ModelError(SrchError):
    """The model, or the data given to it, is wrong."""


class NotGiven(ModelError):
    """A parameter that has no default was given no value. The model itself may be sound."""


class UsageError(SrchError):
    """The request is wrong: a missing file, an unknown solver, options that do not go together."""


class InternalError(SrchError):
    """srch caught itself out, as when an answer fails its replay."""


class Stop(StrEnum):
    """Why a run ended before it had answered its question in full."""

    TIME = "time"
    MEMORY = "memory"
    INTERRUPT = "interrupt"
    HORIZON = "horizon"  # it looked no further than a horizon or a depth limit
    REFUSAL = "refusal"  # the solver does not take this model, option or question
    EFFORT = "effort"  # the solver gave up, as local search does
    GAP = "gap"  # its answer was as near to the bound as was asked
    FIRST = "first"  # only a first answer was asked for
    CRASH = "crash"  # a process or a cluster was lost


class LimitReached(SrchError):
    """The work stops short, for the reason `stop`. Solvers turn this into their best answer so far."""

    stop = Stop.EFFORT


class OutOfTime(LimitReached):
    stop = Stop.TIME


class OutOfMemory(LimitReached):
    stop = Stop.MEMORY


class Interrupted(LimitReached):
    stop = Stop.INTERRUPT


class HorizonReached(LimitReached):
    stop = Stop.HORIZON


class Refused(LimitReached):
    stop = Stop.REFUSAL


class WithinGap(LimitReached):
    stop = Stop.GAP


class FirstAnswer(LimitReached):
    stop = Stop.FIRST


class Crashed(LimitReached):
    stop = Stop.CRASH


def as_srch_error(error: Exception) -> SrchError:
    """Any failure in the one form that views show."""
    if isinstance(error, SrchError):
        return error
    if _is_out_of_memory(error):
        return OutOfMemory("The machine ran out of memory.", "Try another solver or a smaller problem.")
    if os.environ.get("SRCH_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    advice = (
        "This is a fault in srch. Please report it with the model; SRCH_TRACEBACK=1 shows where it arose."
    )
    return InternalError(f"{type(error).__name__}: {error}", advice)


def _is_out_of_memory(error: Exception) -> bool:
    """Under `ulimit -v`, mapping an array, a library or a thread's stack each fails in its own way."""
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        return True
    signs = ("failed to map segment", "can't start new thread")
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Advice that names the nearest of `known`, or "" if none is near."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known if candidate != name}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
