"""One deadline and one memory limit for a whole run, from reading the model to the answer."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cached_property
from numbers import Real

import psutil

from srch.errors import Interrupted, LimitReached, OutOfMemory, OutOfTime, UsageError
from srch.system import memory

Progress = Mapping[str, object]

CTRL_C = "Interrupted by Ctrl-C."

_MB = 1 << 20
_SAFE_SHARE = 0.75  # of the free memory; the rest is left to other programs, and to growth between readings
_PROGRESS_INTERVAL = 0.1
_SHOWING_SECONDS = 0.4  # beyond the time limit, for showing the answer
_SHOWING_MEMORY = 1.03  # times the memory limit, for the same
_SMALL = 64 * _MB  # a run of this size is not what fills a machine
_GROWTH_UNASKED = 8 * _MB  # between two questions to the system about its free memory, which are slow

# The budget of the run in progress, for the reader of a workbook, which lies too deep to be handed it.
current_budget: "ContextVar[Budget | None]" = ContextVar("current_budget", default=None)

_TRY_LESS = "try another solver or a smaller problem."


def out_of_time(seconds: float) -> LimitReached:
    return OutOfTime(
        f"The time limit of {seconds:g} s was reached.", "Raise the limit, or try another solver."
    )


def out_of_memory(limit: float, is_default: bool = False) -> LimitReached:
    advice = (
        f"That is most of what is free: {_TRY_LESS}" if is_default else f"Raise the limit, or {_TRY_LESS}"
    )
    return OutOfMemory(f"The memory limit of {limit / _MB:.0f} MB was reached.", advice)


class Budget:
    """The limits of a run, counted from now. Every long loop calls `check` at least ten times a second.

    Memory is the resident size of this whole process and of its `children`, plus `overhead` bytes.
    Setting `interrupted`, from a signal handler or another thread, stops the run as a limit does.
    """

    def __init__(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        *,
        overhead: int = 0,
    ) -> None:
        for name, limit in ("time", seconds), ("memory", megabytes):
            if limit is not None and (isinstance(limit, bool) or not isinstance(limit, Real | Decimal)):
                raise UsageError(f"The {name} limit cannot be {limit!r:.40}.", "Give a positive number.")
            if limit is not None and not 0 <= float(limit) < 1e12:
                raise UsageError(f"The {name} limit cannot be {float(limit):g}.", "Give a positive number.")
        if on_progress is not None and not callable(on_progress):
            raise UsageError("`on_progress` is not a function.", "Give one that takes a mapping.")
        self.seconds = None if seconds is None else float(seconds)
        self.megabytes = None if megabytes is None else float(megabytes)
        self.on_progress = on_progress
        self.on_change: Callable[[], None] = lambda: None  # a worker tells its supervisor through this
        self.interrupted = self.is_extended = False
        self.conditions: tuple[Callable[[], None], ...] = ()  # further checks, which raise LimitReached
        self.children: tuple[int, ...] = ()  # the ids of processes that work for this run
        self.overhead = overhead
        self.pause = 0.0  # seconds between readings of the memory; the nearer the limit, the shorter
        self._process = psutil.Process()
        self._used = self._peak = 0  # the last reading, and the highest
        self._cleared = 0  # the size at which the system last had memory to spare
        self._earlier_mark = memory.high_water_mark()
        self._addresses = memory.address_limit()
        self.restart()

    def __repr__(self) -> str:
        return f"Budget(seconds={self.seconds}, megabytes={self.megabytes})"

    def restart(self) -> None:
        """Start the clock again, for the next of several jobs that each get the whole time limit."""
        self.started = time.monotonic()
        self._next_reading = self._next_progress = self.started
        self._progress: Progress = {}
        self._overtime = self._grace_ends = 0.0
        self.on_change()

    def extend_for_output(self) -> None:
        """Raise each limit a little once the work is over, so that its answer can be shown."""
        if self.seconds is not None and not self.is_extended:
            self._overtime = max(0.0, self.elapsed - self.seconds) + _SHOWING_SECONDS
        self.on_progress, self.is_extended, self.interrupted = None, True, False
        self.on_change()

    @contextmanager
    def grace(self, seconds: float) -> Iterator[None]:
        """Let stopped work wind up. For this long, `check` holds it only to the memory limit."""
        self._grace_ends = time.monotonic() + seconds
        try:
            yield
        finally:
            self._grace_ends = 0.0

    @contextmanager
    def also_checking(self, condition: Callable[[], None]) -> Iterator[None]:
        """Within this block, `check` calls `condition` too."""
        before, self.conditions = self.conditions, (*self.conditions, condition)
        try:
            yield
        finally:
            self.conditions = before

    @contextmanager
    def including_process(self, child: int) -> Iterator[None]:
        """Within this block, the memory of the process with this id counts against the limit."""
        before, self.children = self.children, (*self.children, child)
        self.on_change()
        try:
            yield
        finally:
            self.bytes_used()  # the peak must include it
            self.children = before
            self.on_change()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float | None:
        return None if self.seconds is None else max(0.0, self.seconds + self._overtime - self.elapsed)

    @property
    def peak_mb(self) -> int:
        """The most memory in use so far. The kernel's mark counts if it was set during this run."""
        self.bytes_used()
        mark = memory.high_water_mark()
        return round(max(self._peak, mark + self.overhead if mark > self._earlier_mark else 0) / _MB)

    def bytes_left(self) -> int:
        """How much more memory the run may take."""
        return max(0, min(self.byte_limit - self.bytes_used(), self.addresses_left()))

    def addresses_left(self) -> int:
        """How many more bytes may be mapped, used or not, under `ulimit -v`."""
        return 1 << 62 if self._addresses is None else self._addresses - self._process.memory_info().vms

    def reserve(self, size: int) -> None:
        """Raise LimitReached unless `size` more bytes fit. Call it before a large allocation."""
        if limit := self.shortage(size):
            raise limit

    def shortage(self, size: int) -> LimitReached | None:
        """Why `size` more bytes do not fit. Other programs may have taken what was free at the start."""
        wanted = (used := self.bytes_used()) + size
        if wanted > self.byte_limit * (_SHOWING_MEMORY if self.is_extended else 1):
            return out_of_memory(self.byte_limit, is_default=self.megabytes is None)
        if size > self.addresses_left():
            return OutOfMemory("The memory that `ulimit -v` allows is used up.", f"Raise it, or {_TRY_LESS}")
        if wanted > _SMALL and not self.is_extended and size + abs(used - self._cleared) > _GROWTH_UNASKED:
            if size > memory.spare_bytes():
                advice = f"Run less at once, or {_TRY_LESS}"
                return OutOfMemory("The machine has no more memory free.", advice)
            self._cleared = used
        return None

    def check(self) -> None:
        """Raise LimitReached if the run must stop. Most calls only read the clock."""
        now = time.monotonic()
        if now >= self._grace_ends:
            if self.interrupted:
                raise Interrupted(CTRL_C)
            if self.seconds is not None and now - self.started >= self.seconds + self._overtime:
                raise out_of_time(self.seconds)
            for condition in self.conditions:
                condition()
        if now >= self._next_reading:
            self.reserve(0)
            self.pause = memory.pause_for(self.byte_limit - self._used)
            self._next_reading = now + self.pause
            self._offer_progress(now)

    def report(self, **progress: object) -> None:
        """Offer live figures, such as `expanded=...`, to whoever watches the run."""
        self._progress = progress
        self._offer_progress(time.monotonic())

    def _offer_progress(self, now: float) -> None:
        if self.on_progress and now >= self._next_progress:
            self._next_progress = now + _PROGRESS_INTERVAL
            self.on_progress(self._progress)

    def bytes_used(self) -> int:
        self._used = self._process.memory_info().rss + memory.resident_bytes(self.children) + self.overhead
        self._peak = max(self._peak, self._used)
        return self._used

    @cached_property
    def byte_limit(self) -> int:
        if self.megabytes is not None:
            return int(self.megabytes * _MB)
        return max(_SMALL, self.bytes_used() + int(_SAFE_SHARE * memory.spare_bytes()))
