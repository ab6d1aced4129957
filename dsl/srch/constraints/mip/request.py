"""What the adapter for integer programs sends to its child process."""

from typing import NamedTuple

from srch.constraints.mip.program import Program


class Request(NamedTuple):
    program: Program
    hint: dict[int, int]  # a value for some of the variables
    seed: int
