"""Many independent jobs: one after another here, or as tasks on a cluster."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.cluster import Address

Job = TypeVar("Job")
Result = TypeVar("Result")


def each_done(
    work: Callable[[Job, Budget], Result],
    jobs: Iterator[tuple[int, Job]],
    budget: Budget,
    cluster: "Address | None",
) -> Generator[tuple[int, Result], None, None]:
    """Each numbered job's result, as it arrives. Jobs are drawn late, so they may depend on results."""
    if cluster is None:
        yield from ((at, work(job, budget)) for at, job in jobs)
        return
    from srch.cluster import joined

    with joined(cluster, budget) as workers:
        pool = workers.pool(budget)
        with closing(pool.finished(partial(_do, work), lambda: next(jobs, None))) as finished:
            yield from ((at, future.result()) for (at, _), future in finished)


def _do(work: Callable[[Job, Budget], Result], budget: Budget, numbered: tuple[int, Job]) -> Result:
    return work(numbered[1], budget)
