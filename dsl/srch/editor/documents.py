"""The open documents, each checked a moment after its last change."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property, partial

from srch.data.files import normalised
from srch.editor.checking import Diagnostic, Facts, check
from srch.editor.index import Index
from srch.editor.positions import Positions
from srch.system.budget import Budget

_PAUSE_SECONDS = 0.25  # a check starts once the typing has paused for this long
_HOVER_SECONDS = 2.0  # a hover waits this long for the names' values, and then does without


class Document:
    """One version of a text. What is known about it is dropped when the next version comes."""

    def __init__(self, uri: str, version: int, text: str, encoding: str) -> None:
        self.uri = uri
        self.version = version
        self.text = text[:1] * text.startswith("\ufeff") + normalised(text)  # a byte order mark is kept
        self.positions = Positions(self.text, encoding)
        self._facts: Facts = {}
        self._settled = asyncio.Event()

    @cached_property
    def index(self) -> "asyncio.Task[Index]":
        """Built in a thread, so that a long text does not keep the server from reading its input."""
        return asyncio.create_task(asyncio.to_thread(Index, self.text))

    def settle(self, facts: Facts) -> None:
        if not self._settled.is_set():
            self._facts = facts
            self._settled.set()

    async def facts(self) -> Facts:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), _HOVER_SECONDS)
        return self._facts


class Documents:
    def __init__(
        self, budget: Callable[[], Budget], publish: Callable[[Document, list[Diagnostic]], None]
    ) -> None:
        self._budget = budget
        self._publish = publish
        self._open: dict[str, tuple[Document, asyncio.Task[None]]] = {}
        self._worker = ThreadPoolExecutor(1)  # checks take turns, so the memory limit covers them all

    def get(self, uri: str) -> Document | None:
        return self._open[uri][0] if uri in self._open else None

    def put(self, document: Document) -> None:
        self.drop(document.uri)
        self._open[document.uri] = document, asyncio.create_task(self._check(document))

    def drop(self, uri: str) -> None:
        if uri in self._open:
            document, task = self._open.pop(uri)
            task.cancel()
            document.settle({})

    def close(self) -> None:
        self._worker.shutdown()

    async def _check(self, document: Document) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        loop, budget = asyncio.get_running_loop(), self._budget()

        def on_facts(facts: Facts) -> None:
            with suppress(RuntimeError):  # the server is exiting
                loop.call_soon_threadsafe(document.settle, facts)

        try:
            job = partial(copy_context().run, check, document.text, budget, on_facts)
            self._publish(document, await loop.run_in_executor(self._worker, job))
        finally:
            budget.interrupted = True  # stops the check if a newer version has cancelled it
            document.settle({})
