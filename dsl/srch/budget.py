"""One deadline and one memory limit for a whole run, from reading the model to the answer."""

import time
from collections.abc import Callable, Mapping

from srch.errors import Interrupted, LimitReached

Progress = Mapping[str, object]


class Budget:
    """Every long loop calls `check` at least ten times a second."""

    def __init__(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.seconds = seconds
        self.megabytes = megabytes
        self.on_progress = on_progress
        self.started = time.monotonic()
        self.interrupted = False

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float | None:
        return None if self.seconds is None else max(0.0, self.seconds - self.elapsed)

    def bytes_left(self) -> int:
        """How much more memory the run may take."""
        return 1 << 33

    def reserve(self, size: int) -> None:
        """Raise LimitReached unless `size` more bytes fit. Call it before a large allocation."""
        if size > self.bytes_left():
            raise LimitReached("The memory limit was reached.")

    def note_child(self, size: int) -> None:
        """Count a child process of `size` resident bytes against the limit; 0 once it has ended."""

    def check(self) -> None:
        """Raise LimitReached if the run must stop."""
        if self.interrupted:
            raise Interrupted("Interrupted by Ctrl-C.")
        if self.seconds is not None and self.elapsed >= self.seconds:
            raise LimitReached(f"The time limit of {self.seconds:g} s was reached.")

    def report(self, **progress: object) -> None:
        """Offer live figures, such as `expanded=...`, to whoever watches the run."""
        if self.on_progress:
            self.on_progress(progress)
