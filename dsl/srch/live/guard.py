"""Lets in only requests from the page that was opened at the printed address.

The token keeps out other users of the machine. The checks of Host and Origin keep out other sites in the same
browser, also where a site has pointed a name of its own at this machine.
"""

from secrets import compare_digest

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app = app
        self.token = token.encode()
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(HTTPConnection(scope))
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host")
        if host not in self.hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This server answers only its own page."
        if not compare_digest(request.query_params.get("token", "").encode(), self.token):
            return "Open the address that `srch serve` printed, with its token."
        return None
