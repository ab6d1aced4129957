"""What the CP-SAT adapter sends to its child process."""

from typing import NamedTuple

from srch.constraints.updates import SearchMode

STOP = "stop"  # ends the search for the last Request, whose final update then follows


class Request(NamedTuple):
    model: str  # in CP-SAT's text format, like the parameters
    parameters: str
    mode: SearchMode
