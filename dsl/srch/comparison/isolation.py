"""One job in a worker process of its own, so that its time, its memory and its crashes are its alone."""

from srch.api.loading import load
from srch.batch.interim import Reporter
from srch.comparison.jobs import Run, RunJob
from srch.errors import LimitReached, as_srch_error
from srch.results.result import Result, usage
from srch.solvers.settings import request
from srch.system.budget import Budget
from srch.system.channel import Channel
from srch.system.worker import WorkerProcess, fault_in


def run_isolated(job: RunJob, overall_budget: Budget) -> Run:
    """If `overall_budget` ends, this gives the run so far. Before the model has loaded, it raises."""
    overall_budget.check()
    with WorkerProcess(f"{__name__}:serve", overall_budget, may_fork=True) as worker:
        worker.send((job, worker.parent_bytes))
        try:
            while not isinstance(message := worker.receive(), Run):
                overall_budget.report(solver=job.variant, **{**worker.usage(), **message})
        except LimitReached as limit:
            if not (fields := worker.take_interim()):
                overall_budget.check()
            so_far = Run(job, *fields) if fields else Run.unknown(job)
            return so_far.stopped_by(limit, worker.usage())._replace(error=fault_in(limit))
    return message


def serve(channel: Channel) -> None:
    """The worker's main program. It sends live figures, and then the run."""
    job, parent_bytes = channel.receive()
    channel.send(perform(job, channel, parent_bytes))


def perform(job: RunJob, channel: Channel | None = None, parent_bytes: int = 0) -> Run:
    """Do a job in this process. Whatever goes wrong is part of the run."""
    budget = Budget(job.seconds, job.megabytes, overhead=-parent_bytes)
    if channel:
        budget.on_progress = channel.send
        channel.hold_to(budget)
    model, so_far = None, Run.unknown(job)

    def run_of(result: Result) -> Run:
        maximize = model is not None and model.maximizes
        return Run(job, result.as_dict(exact=True), maximize, guarantee=result.guarantee or so_far.guarantee)

    def note(result: Result) -> None:
        nonlocal so_far
        so_far = run_of(result)
        if channel:
            channel.send_interim(so_far[1:])  # the parent has the job, which may be large

    try:
        model = load([job.source, *job.domain], {**job.fixed, **job.point}, budget=budget)
        watch = Reporter(model.problem, *request(job.variant, job.find, job.settings), budget, note)
        return run_of(model.solve(job.variant, find=job.find, watch=watch, budget=budget, **job.settings))
    except Exception as failure:
        error = as_srch_error(failure)
        if isinstance(error, LimitReached):
            return so_far.stopped_by(error, usage(budget))
        return Run.failed(job, error, loaded=model is not None)
