"""Work spread over a Dask cluster. Dask is imported only once a cluster is asked for.

    joined ─▶ Cluster ─ pool ─▶ tasks ─ Dask ─▶ worker.perform

`local` starts a cluster on this machine, `connection` talks to any, and `worker` runs on the far side.
Nothing here knows a solver: they hand over functions and plain data, as they do to threads.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypeAlias

from srch.errors import UsageError
from srch.system.budget import Budget
from srch.system.extras import require

if TYPE_CHECKING:
    from distributed import Client

    from srch.cluster.connection import Cluster

Address: TypeAlias = "str | Client | Cluster"

MOST_LOCAL_WORKERS = 256
_FORMS = "Give tcp://HOST:PORT or tls://HOST:PORT for a running scheduler, or local:N to start N workers."


@contextmanager
def joined(address: Address, budget: Budget) -> Iterator["Cluster"]:
    """A cluster whose workers all have this version of srch. What is opened here is closed here."""
    workers = _local_workers(address) if isinstance(address, str) else None
    distributed = require("distributed", "cluster", "A cluster")
    from srch.cluster.connection import Cluster, connected

    if isinstance(address, Cluster):
        yield address
        return
    with ExitStack() as stack:
        if workers:
            from srch.cluster.local import started

            client = stack.enter_context(connected(*stack.enter_context(started(workers, budget)), budget))
        elif isinstance(address, str):
            client = stack.enter_context(connected(address, None, budget))
        elif isinstance(address, distributed.Client) and address.status == "running":
            client = address
        else:
            raise UsageError("`cluster` is neither an address nor a running Dask client.", _FORMS)
        cluster = Cluster(client)
        cluster.check_workers(budget)
        yield cluster


def _local_workers(address: str) -> int | None:
    """The N of `local:N`, or None for a scheduler's address."""
    if local := re.fullmatch(r"local:(.*)", address):
        if re.fullmatch("[0-9]{1,4}", local[1]) and 1 <= int(local[1]) <= MOST_LOCAL_WORKERS:
            return int(local[1])
        raise UsageError(f"Cannot start `{address}`.", f"Ask for 1 to {MOST_LOCAL_WORKERS} workers.")
    remote = re.fullmatch(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:.%]+\]):([0-9]{1,5})/?", address)
    if not remote or not 0 < int(remote[1]) < 1 << 16:
        raise UsageError(f"`{address}` is not the address of a cluster.", _FORMS)
    return None
