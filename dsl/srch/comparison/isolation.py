"""One job in a process of its own, so that its time, its memory and its crashes are its alone."""

import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path

import psutil

from srch.api.loading import load
from srch.batch.guard import MB, Guard
from srch.comparison.jobs import Job, Run
from srch.errors import LimitReached, Stop, UsageError, as_srch_error
from srch.results.result import usage
from srch.system.budget import Budget, Progress
from srch.system.child import Channel, Child, ChildFailed


def run_isolated(job: Job, whole: Budget) -> Run:
    """Raises LimitReached only if `whole`, the budget of the comparison, ends."""
    whole.check()
    guard = Guard(job, whole)
    try:
        with Child(f"{__name__}:serve", guard) as child:
            _send(child, job)
            while not isinstance(message := child.receive(), Run):
                guard.progress = message
    except (LimitReached, ChildFailed) as stop:
        whole.check()
        run = Run.unknown(job, guard.explain(stop), guard.usage(), getattr(stop, "stop", Stop.CRASH))
        return run._replace(crashed=isinstance(stop, ChildFailed))
    return message


def _send(child: Child, job: Job) -> None:
    try:
        child.send(job)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        advice = "Give numbers, strings, and lists, tuples, sets or dicts of them."
        raise UsageError(f"A parameter cannot be sent to a solver's process: {error}.", advice) from None


def serve(channel: Channel) -> None:
    """The child's main program."""
    run = perform(channel.receive(), lambda progress: channel.send(dict(progress)))
    if run.stats:
        run.exact_report["stats"]["peak_mb"] = max(run.stats["peak_mb"], round(_peak_bytes() / MB))
    channel.send(run)


def perform(job: Job, on_progress: Callable[[Progress], None] | None = None) -> Run:
    """Do a job in this process. Whatever goes wrong is part of the run."""
    budget = Budget(job.seconds, job.megabytes, on_progress)
    model = None
    try:
        model = load([job.source, *job.domain], {**job.fixed, **job.point}, budget=budget)
        result = model.solve(job.variant, find=job.find, budget=budget, **job.settings)
        return Run(job, result.as_dict(exact=True), model.maximizes, guarantee=result.guarantee)
    except Exception as failure:
        error = as_srch_error(failure)
        if isinstance(error, LimitReached):
            return Run.unknown(job, error.message, usage(budget), error.stop)
        return Run.failed(job, error, loaded=model is not None)


def _peak_bytes() -> int:
    """The kernel's high-water mark of this process, plus that of its largest child, which has ended."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage

    own, child = getrusage(RUSAGE_SELF).ru_maxrss, getrusage(RUSAGE_CHILDREN).ru_maxrss
    if sys.platform == "darwin":
        return own + child
    # Linux starts a process's ru_maxrss at its parent's. So this process reads its own mark elsewhere, and
    # a child's counts only where it is higher; a smaller child is covered by the budget's samples.
    mark = re.search(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
    own = int(mark[1]) if mark else own
    return 1024 * (own + child if child > own else own)
