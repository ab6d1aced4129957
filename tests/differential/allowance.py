"""Limits in units of work, so that a run that ends in time on an idle machine does so on a busy one."""

import time
from contextlib import suppress

import psutil

from srch.errors import LimitReached
from srch.system.budget import Budget

CHECKS = 10_000  # looks at the budget
WORK = 10_000  # in all, of these statistics:
_COUNTED = "expanded", "assignments", "revisions", "moves"
CPU_SECONDS = 2  # only for work that neither counts nor looks at the budget often
_WATCHING_SECONDS = 0.04
_CHILD_SECONDS = 0.25  # of CPU
_STARTING_SECONDS = 1.5  # of CPU, for a new child of CP-SAT
_WAITING_SECONDS = 60


class Allowance(Budget):
    """Ends a run after so many looks at it, or so much work as the solver reports."""

    def __init__(self, checks=CHECKS, work=WORK, cpu_seconds=CPU_SECONDS):
        super().__init__(_WAITING_SECONDS)
        self.checks, self.work = checks, work
        self.child_until, self.child_not_before = None, self.started + _CHILD_SECONDS
        self.until = time.process_time() + cpu_seconds
        self.not_before = self.started + cpu_seconds  # the CPU's clock is slow to read

    def check(self):
        self.checks -= 1
        if time.monotonic() > self.not_before:
            left = self.until - time.process_time()
            self.not_before = time.monotonic() + left
            self.checks = self.checks if left > 0 else -1
        for pid in self.children:
            self.watch(pid)
        if self.checks < 0:
            raise LimitReached("The allowance is spent.")
        super().check()

    def report(self, **figures):
        if sum(figures.get(name, 0) for name in _COUNTED) > self.work:
            self.checks = -1

    def watch(self, pid):
        """A child gets a little more CPU time than it has used by the time that it first seems slow."""
        if time.monotonic() > self.child_not_before:
            self.child_not_before = time.monotonic() + _WATCHING_SECONDS
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                used, loads_slowly = sum(process.cpu_times()[:2]), "cpsat" in " ".join(process.cmdline())
                self.child_until = self.child_until or max(
                    used + _CHILD_SECONDS, loads_slowly * _STARTING_SECONDS
                )
                self.checks = self.checks if used < self.child_until else -1

    def extend_for_output(self):
        super().extend_for_output()
        self.checks, self.until = CHECKS, time.process_time() + CPU_SECONDS

    def bytes_used(self):
        return 0  # reading it takes as long as solving some models

    byte_limit = 1 << 30
