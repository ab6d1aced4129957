"""A scheduler and its workers on the loopback address, as children that never outlive this process.

They speak TLS with a key made for the occasion, since whoever may talk to Dask may run code as its user.
"""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
from distributed import Scheduler, Security, Worker

from srch.system.budget import Budget
from srch.system.channel import Channel
from srch.system.extras import require
from srch.system.worker import WorkerProcess

_LOOPBACK = "127.0.0.1"
_SETTINGS = {
    # Dask always opens a port for its web pages. With no routes, it serves none.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}


@contextmanager
def started(workers: int, budget: Budget) -> Iterator[tuple[str, Security]]:
    """The scheduler's address, and the key to it."""
    require("cryptography", "cluster", "A local cluster")
    # These children are not counted against the budget: each worker has the memory limit to itself.
    with ExitStack() as stack:
        scheduler, *others = (
            stack.enter_context(WorkerProcess(f"{__name__}:serve", budget)) for _ in range(1 + workers)
        )
        security = Security.temporary()  # type: ignore[no-untyped-call]
        scheduler.send((security, None))
        address = scheduler.receive()
        for worker in others:
            worker.send((security, address))
        for worker in others:
            worker.receive()
        yield address, security


def serve(channel: Channel) -> None:
    """A child's main program: the scheduler, or a worker if it is told of one."""
    security, scheduler = channel.receive()
    place = {"host": _LOOPBACK, "port": 0, "protocol": "tls", "security": security}
    place |= {"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}

    async def run() -> None:
        node: Any = (
            Worker(scheduler, nthreads=1, memory_limit=0, **place) if scheduler else Scheduler(**place)
        )
        async with node:
            channel.send(node.address)
            await node.finished()

    with dask.config.set(_SETTINGS):
        asyncio.run(run())
