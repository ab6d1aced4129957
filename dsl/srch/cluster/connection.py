"""The client's side of a cluster. Every wait is on Dask's own thread, so that a budget can end it."""

import asyncio
import logging
import pickle
import threading
import time
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from importlib import metadata
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from distributed import Client, KilledWorker, Security

from srch.cluster import worker
from srch.cluster.worker import SAME_VERSION, TaskResult, WorkerSetup
from srch.errors import Crashed, SrchError, UsageError
from srch.system.budget import Budget
from srch.system.paths import threshold
from srch.system.pool import Pool, Result, Task, Worker
from srch.system.worker import pickled

T = TypeVar("T")

_OWN_THREAD = "srch cluster"
_CONNECTING = 3.0  # seconds
_CLOSING = 0.3  # seconds
_WAIT = 0.02  # seconds between looks at the budget
_PULSE = 1.0  # seconds between counts of the workers
PATIENCE = 20.0  # seconds without any, which is time enough for Dask to restart one


@contextmanager
def connected(address: str, security: Security | None, budget: Budget) -> Iterator[Client]:
    """With no `security`, Dask's own configuration gives the keys for TLS."""

    def connect() -> Any:
        patience = threshold(_CONNECTING, impatient=0.2)
        client: Any = Client(address, timeout=patience, security=security, set_as_default=False)  # type: ignore[no-untyped-call]
        for topic in "print", "warn":  # or it would show what anyone's tasks print
            client.unsubscribe_topic(topic)
        client.loop.add_callback(_silence_thread)
        return client

    connecting = _aside(connect)
    try:
        yield _connection(connecting, address, budget)
    finally:
        wait([_aside(lambda: connecting.result().close())], _CLOSING)


def _silence_thread() -> None:
    """What Dask logs for this client comes back as an error. What it logs for others is left alone."""
    threading.current_thread().name = _OWN_THREAD
    for handler in logging.getLogger("distributed").handlers:
        handler.addFilter(_is_of_others)


def _is_of_others(record: logging.LogRecord) -> bool:
    return record.threadName != _OWN_THREAD


def _connection(connecting: Future[T], address: str, budget: Budget) -> T:
    try:
        return _awaited(connecting, budget)
    except SrchError:
        raise
    except Exception as error:
        advice = "Check that `dask scheduler` runs there and, for tls://, that Dask is given its keys."
        raise UsageError(f"Cannot reach a scheduler at `{address}`: {error}.", advice) from None


def _aside(call: Callable[[], T]) -> Future[T]:
    """Make a call that cannot be interrupted, on a thread that need not be waited for."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _awaited(future: Future[T], budget: Budget) -> T:
    while not wait([future], _WAIT).done:
        budget.check()
    return future.result()


class _Call(NamedTuple):
    """Unpickling it does the task. So the scheduler sees only bytes, and needs no srch."""

    order: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return worker.perform, (worker.version(), self.order)


class Cluster:
    def __init__(self, client: Client) -> None:
        self.client: Any = client
        self.threads = 0  # of all the workers
        self.observer: Callable[[Any, TaskResult], None] | None = None  # is told of each task that ends
        self._census: Future[None] | None = None
        self._asked = self._heard = time.monotonic()

    def check_workers(self, budget: Budget) -> None:
        async def versions() -> dict[str, object]:
            await self._count()
            found: dict[str, object] = await self.client.run(metadata.version, "srch", on_error="return")
            return found

        try:
            found = _awaited(self._start(versions()), budget)
        except OSError as error:
            raise UsageError(f"The scheduler does not answer: {error}.") from None
        if not self.threads:
            raise UsageError("The cluster has no workers.", "Start some with `dask worker ADDRESS`.")
        for address, version in found.items():
            # One that cannot be reached has just died, and will get no task.
            if version != worker.version() and not isinstance(version, OSError):
                has = f"srch {version}, not {worker.version()}" if isinstance(version, str) else "no srch"
                raise UsageError(f"The worker {address} has {has}.", SAME_VERSION)

    def check_pulse(self) -> None:
        """Dask waits for ever for workers that have all gone. Raise LimitReached instead."""
        now = time.monotonic()
        if now - self._asked > PATIENCE:  # nobody has been listening
            self._heard = now
        if now - self._asked >= _PULSE:
            self._asked = now
            if not self._census or self._census.done():
                self._census = self._start(self._count())
        if now - self._heard > PATIENCE:
            raise Crashed(f"The cluster has had no workers, or no scheduler, for {PATIENCE:g} s.")

    async def _count(self) -> None:
        if threads := sum((await self.client.nthreads()).values()):
            self.threads, self._heard = threads, time.monotonic()

    def _start(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(coroutine, self.client.loop.asyncio_loop)

    def submit(self, order: bytes, then: Callable[[TaskResult], T]) -> Future[T]:
        """Dask runs a task again if its worker dies, and the future still ends once."""

        async def run() -> T:
            with self._failures():
                remote = self.client.submit(
                    pickle.loads, pickle.dumps(_Call(order)), key=f"srch-{uuid4().hex}"
                )
                # Dask's client fetches results by one shared request. Cancelling a wait for it would
                # cancel it for every other task, and for later ones too, so the wait is shielded.
                fetch = asyncio.ensure_future(remote)
                fetch.add_done_callback(lambda _: fetch.cancelled() or fetch.exception())  # marks it as seen
                try:
                    data = await asyncio.shield(fetch)
                finally:
                    remote.release()  # which cancels it, if it has not ended
            return then(pickle.loads(data))

        return self._start(run())

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except ImportError:
            raise UsageError("A worker that joined the cluster has no srch.", SAME_VERSION) from None
        except KilledWorker:
            raise Crashed("Several workers died on the same task.", "They may lack memory.") from None
        except Exception as error:
            raise Crashed(f"The cluster was lost: {str(error).partition(chr(10))[0]}") from None

    def pool(self, budget: Budget) -> Pool[Budget]:
        """For tasks that bring all that they need. Their worker is a budget, which cancelling ends."""
        return _Pool(self, budget, worker.no_worker, lambda _: None)


class Spread:
    """A cluster at work on one problem, which its workers ground from the model's text."""

    def __init__(
        self, cluster: Cluster, problem: object, ground: Callable[[Budget], object], budget: Budget
    ) -> None:
        self.problem = problem
        self.workers: set[str] = set()  # that did some of the work
        self.subproblems = 0
        self.was_asked = False
        self._cluster, self._ground, self._budget = cluster, ground, budget

    def pool(
        self, make_worker: Callable[[Any, Budget], tuple[Worker, str]], fingerprint: str
    ) -> Pool[Worker]:
        self.was_asked = True
        checked = partial(worker.make_checked_worker, self._ground, make_worker, fingerprint)
        return _Pool(self._cluster, self._budget, checked, self._note)

    def _note(self, task_result: TaskResult) -> None:
        self.workers.add(task_result.worker)
        self.subproblems += 1


class _Pool(Pool[Worker]):
    def __init__(
        self,
        cluster: Cluster,
        budget: Budget,
        make_worker: Callable[[Budget], object],
        note: Callable[[TaskResult], None],
    ) -> None:
        super().__init__(budget)
        self.task_seconds = threshold(0.4, split=0.002)
        self._cluster, self._note = cluster, note
        self._setup = WorkerSetup(uuid4().hex, pickled(make_worker), budget.megabytes)

    @property
    def size(self) -> int:
        return self._cluster.threads

    def check(self) -> None:
        super().check()
        self._cluster.check_pulse()

    def submit(self, work: Callable[[Worker, Task], Result], task: Task) -> Future[Result]:
        def unpack(task_result: TaskResult) -> Result:
            if task_result.error:
                raise task_result.error
            self._note(task_result)
            if self._cluster.observer:
                self._cluster.observer(task, task_result)
            result: Result = task_result.result
            return result

        return self._cluster.submit(pickled((self._setup, work, task)), unpack)

    def stop(self, unfinished: Iterable[Future[Any]]) -> None:
        for future in unfinished:
            with suppress(RuntimeError):  # the client's loop has closed
                future.cancel()
