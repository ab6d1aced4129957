"""The routes of the live page, and the server that runs them."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from secrets import token_urlsafe
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from srch.errors import SrchError, UsageError
from srch.live.guard import LOOPBACK, Guard
from srch.live.index import index_page
from srch.live.jobs import Job, Message, Workers
from srch.live.opened_file import ChangedElsewhere, OpenedFile

_PAGES_KEPT = 12
_MOST_JOBS = 8
_HEARTBEAT = 0.5  # seconds; only a write shows that the page has gone
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def serve(
    file: OpenedFile | None, port: int, megabytes: float | None, on_ready: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C. `on_ready` is given the address. Port 0 is any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UsageError(
            f"Cannot listen on port {port}: {error.strerror}.", "Choose another, or leave out `--port`."
        ) from None
    token, port = token_urlsafe(24), listener.getsockname()[1]
    site = _Site(file, megabytes)
    application = Starlette(
        routes=site.routes(),
        middleware=[Middleware(Guard, token=token, port=port)],
        exception_handlers={SrchError: _refusal},
    )
    config = uvicorn.Config(
        application,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_level="critical",
        timeout_graceful_shutdown=0,
    )
    on_ready(f"http://{LOOPBACK}:{port}/?token={token}")
    uvicorn.Server(config).run([listener])


class _Site:
    def __init__(self, file: OpenedFile | None, megabytes: float | None) -> None:
        self.file = file
        self.megabytes = megabytes
        self.workers = Workers()
        self.jobs: dict[str, Job] = {}
        self.pages: dict[str, str] = {}  # the newest last

    def routes(self) -> list[Route]:
        routes = [
            Route("/", self.index),
            Route("/jobs", self.start, methods=["POST"]),
            Route("/jobs/{name}/stop", self.stop, methods=["POST"]),
            Route("/pages/{name}", self.page),
        ]
        return routes + [Route("/file", self.read), Route("/file", self.save, methods=["PUT"])] * bool(
            self.file
        )

    async def index(self, _: Request) -> Response:
        return _html(index_page(self.file.name if self.file else None), {"X-Frame-Options": "DENY"})

    def read(self, _: Request) -> Response:
        assert self.file
        return _json(self.file.read()._asdict())

    async def save(self, request: Request) -> Response:
        assert self.file
        body = await _body(request, "text", "version")
        saved = await run_in_threadpool(self.file.save, body["text"], body["version"])
        return _json(saved._asdict())

    async def start(self, request: Request) -> Response:
        """The reply has one JSON object on each line, as the job goes. Closing it ends the job."""
        order = await _body(request, "task", "name", "text")
        if len(self.jobs) >= _MOST_JOBS:
            raise UsageError("Too many runs are under way.", "Stop one in another tab.")
        lines = self._messages(order | {"megabytes": self.megabytes})
        return StreamingResponse(lines, media_type="application/x-ndjson", headers=_HEADERS)

    async def _messages(self, order: Message) -> AsyncIterator[str]:
        loop, inbox = asyncio.get_running_loop(), asyncio.Queue[Message | None]()

        def send(message: Message | None) -> None:
            with suppress(RuntimeError):  # the server has shut down
                loop.call_soon_threadsafe(inbox.put_nowait, message)

        name = token_urlsafe(8)
        job = self.jobs[name] = Job(order, send)
        self.workers.start(job)
        try:
            message: Message | None = {"job": name}
            while message is not None:
                if "page" in message:
                    message["page"] = self._keep(message["page"])
                yield json.dumps(message) + "\n"
                try:
                    message = await asyncio.wait_for(inbox.get(), _HEARTBEAT)
                except TimeoutError:
                    message = {}
        finally:
            job.is_abandoned = True
            del self.jobs[name]

    async def stop(self, request: Request) -> Response:
        if job := self.jobs.get(request.path_params["name"]):
            job.is_stopped = True
        return _json({})

    def _keep(self, page: str) -> str:
        """Give the name under which a frame can fetch it."""
        self.pages = dict([*self.pages.items()][1 - _PAGES_KEPT :])
        self.pages[name := token_urlsafe(8)] = page
        return name

    async def page(self, request: Request) -> Response:
        if (page := self.pages.get(request.path_params["name"])) is None:
            return PlainTextResponse("This page is no longer kept. Run the model again.", 404, _HEADERS)
        return _html(page, {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'"})


async def _body(request: Request, *texts: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        body = await request.json()
        if isinstance(body, dict) and all(isinstance(body.get(name), str) for name in texts):
            return body
    raise UsageError(f"The request must be a JSON object with the strings {', '.join(texts)}.")


def _html(text: str, headers: dict[str, str]) -> Response:
    return Response(
        text.encode(errors="backslashreplace"), headers=_HEADERS | headers, media_type="text/html"
    )


def _json(document: object, status: int = 200) -> Response:
    return Response(json.dumps(document), status, _HEADERS, JSONResponse.media_type)


def _refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, SrchError)
    return _json({"error": error.message}, 409 if isinstance(error, ChangedElsewhere) else 400)
