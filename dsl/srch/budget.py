"""One deadline and one memory limit for a whole run, from reading the model to the answer."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from numbers import Real
from pathlib import Path

import psutil

from srch.errors import Interrupted, LimitReached, UsageError

Progress = Mapping[str, object]

CTRL_C = "Interrupted by Ctrl-C."

_MB = 1 << 20
_SAFE_SHARE = 0.75  # of the free memory; the rest is left to other programs, and to growth between readings
_READING_INTERVAL = 0.02
_PROGRESS_INTERVAL = 0.1
_DRAWING_SECONDS = 1.0


class Budget:
    """The limits of a run, counted from now. Every long loop calls `check` at least ten times a second.

    Memory is the resident size of this whole process, and of a solver's child process.
    Setting `interrupted`, from a signal handler or another thread, stops the run as a limit does.
    """

    def __init__(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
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
        self.interrupted = self.lifted = False
        self._process = psutil.Process()
        self._child = self._peak = 0
        self.restart()

    def __repr__(self) -> str:
        return f"Budget(seconds={self.seconds}, megabytes={self.megabytes})"

    def restart(self) -> None:
        """Start the clock again, for the next of several jobs that each get the whole time limit."""
        self.started = time.monotonic()
        self._next_reading = self._next_progress = self.started
        self._progress: Progress = {}

    def lift(self) -> None:
        """Make way, once the work is over, for showing its answer. A time limit gains a last second."""
        if self.seconds is not None:
            self.seconds = max(self.seconds, self.elapsed) + _DRAWING_SECONDS
        self.on_progress, self.lifted = None, True
        self.interrupted = False
        self._byte_limit = sys.maxsize

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float | None:
        return None if self.seconds is None else max(0.0, self.seconds - self.elapsed)

    @property
    def peak_mb(self) -> int:
        """The most memory seen in use so far."""
        self._bytes_used()
        return round(self._peak / _MB)

    def bytes_left(self) -> int:
        """How much more memory the run may take."""
        return max(0, self._byte_limit - self._bytes_used())

    def reserve(self, size: int) -> None:
        """Raise LimitReached unless `size` more bytes fit. Call it before a large allocation."""
        if self._bytes_used() + size <= self._byte_limit:
            return
        limit = f"The memory limit of {self._byte_limit / _MB:.0f} MB was reached."
        if self.megabytes is None:
            raise LimitReached(
                limit, "That is most of what is free: try another solver or a smaller problem."
            )
        raise LimitReached(limit, "Raise the limit, or try another solver or a smaller problem.")

    def note_child(self, size: int) -> None:
        """Count a child process of `size` resident bytes against the limit; 0 once it has ended."""
        self._child = size
        self._bytes_used()

    def check(self) -> None:
        """Raise LimitReached if the run must stop. Most calls only read the clock."""
        if self.interrupted:
            raise Interrupted(CTRL_C)
        now = time.monotonic()
        if self.seconds is not None and now - self.started >= self.seconds:
            raise LimitReached(
                f"The time limit of {self.seconds:g} s was reached.",
                "Raise the limit, or try another solver.",
            )
        if now >= self._next_reading:
            self.reserve(0)
            self._next_reading = now + _READING_INTERVAL
            self._offer_progress(now)

    def report(self, **progress: object) -> None:
        """Offer live figures, such as `expanded=...`, to whoever watches the run."""
        self._progress = progress
        self._offer_progress(time.monotonic())

    def _offer_progress(self, now: float) -> None:
        if self.on_progress and now >= self._next_progress:
            self._next_progress = now + _PROGRESS_INTERVAL
            self.on_progress(self._progress)

    def _bytes_used(self) -> int:
        used: int = self._process.memory_info().rss + self._child
        self._peak = max(self._peak, used)
        return used

    @cached_property
    def _byte_limit(self) -> int:
        if self.megabytes is not None:
            return int(self.megabytes * _MB)
        free = min([psutil.virtual_memory().available, *free_in_cgroups()])
        return self._bytes_used() + int(_SAFE_SHARE * free)


# Where each version of cgroups is mounted, its files of limit and use, and its name for cache it can drop.
_CGROUP_FILES = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        "total_inactive_file",
    ),
}


def free_in_cgroups(root: Path = Path("/")) -> Iterator[int]:
    """The bytes free under each container limit on this process. psutil sees only the whole machine."""
    for line in _system_file(root / "proc/self/cgroup").splitlines():
        _, controller, group = line.split(":", 2)
        if controller not in _CGROUP_FILES:
            continue
        mount, limit_file, use_file, cache_key = _CGROUP_FILES[controller]
        own = Path(group.lstrip("/"))
        for folder in (root / mount / ancestor for ancestor in (own, *own.parents)):
            limit, used = _system_file(folder / limit_file), _system_file(folder / use_file)
            if limit.isdigit() and used.isdigit():
                words = _system_file(folder / "memory.stat").split()
                cache = int(words[words.index(cache_key) + 1]) if cache_key in words else 0
                yield max(0, int(limit) - int(used) + cache)


def _system_file(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
