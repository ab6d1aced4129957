"""The backstop for a job that runs in a process of its own."""

from typing import Protocol

import psutil

from srch.errors import LimitReached
from srch.results.result import usage
from srch.system.budget import Budget, Progress
from srch.system.child import ChildFailed

MB = 1 << 20
# A run keeps to its own limits, so that it can give its best answer. These margins end one that does not.
_GRACE_SECONDS = 5.0
_MEMORY_MARGIN = 1.08


class Limited(Protocol):
    @property
    def variant(self) -> str: ...
    @property
    def seconds(self) -> float | None: ...
    @property
    def megabytes(self) -> float | None: ...


class Guard(Budget):
    """The parent's watch on one job. It passes the job's progress on to the whole."""

    def __init__(self, job: Limited, whole: Budget) -> None:
        self._own_mb = psutil.Process().memory_info().rss / MB
        super().__init__(
            None if job.seconds is None else job.seconds + _GRACE_SECONDS,
            None if job.megabytes is None else self._own_mb + job.megabytes * _MEMORY_MARGIN,
        )
        self._job, self._whole = job, whole
        self.progress: Progress = {}

    def check(self) -> None:
        self._whole.check()
        if self._whole.on_progress:
            self._whole.report(solver=self._job.variant, **{**self.usage(), **self.progress})
        super().check()

    def usage(self) -> dict[str, float]:
        return {**usage(self), "peak_mb": max(0, round(self.peak_mb - self._own_mb))}

    def explain(self, stop: LimitReached | ChildFailed) -> str:
        if isinstance(stop, ChildFailed):
            return stop.message
        return f"The {'time' if self.seconds_left == 0 else 'memory'} limit was overrun, so it was stopped."
