"""What the CP-SAT adapter and its child process say to each other."""

from typing import NamedTuple


class Request(NamedTuple):
    model: str  # in CP-SAT's text format, like the parameters
    parameters: str
    wanted: str  # which solutions to send: "latest", "first" or "all"


class News(NamedTuple):
    """Where a search stands. The last news of a request has a status."""

    solutions: list[list[int]]  # not sent before
    found: int
    bound: float | None
    branches: int
    conflicts: int
    status: str | None = None
    complaint: str = ""  # why the model is invalid
