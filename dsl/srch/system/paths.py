"""The seam through which tests send a small model down a path that only a large one would take.

Code names each such path where it compares against a threshold: `threshold(500_000, split=0)` is 500,000
unless a test is `forcing("split")`. No path may change what is true of a model.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

PATHS = {
    "python": "Nothing is compiled.",
    "native": "Every search runs as machine code from its first step.",
    "derived": "`auto` soon leaves its first search for a derived heuristic or another solver.",
    "reduced": "`auto` uses symmetry and stubborn sets from its second step on.",
    "split": "A search is shared among its workers at once.",
    "large": "Grounding, code generation and lowering use their methods for large models.",
    "forgetful": "Searches remember little, as they do once their tables are full.",
    "stepwise": "A search pauses after every step, as it might on a very slow machine.",
    "impatient": "Proofs, traces and local search are cut short early.",
}

_VARIABLE = "SRCH_PATHS"  # the environment carries the choice to threads and to worker processes


def threshold(usual: T, **forced: T) -> T:
    """The usual value, or the one given for a path that is being forced."""
    if chosen := os.environ.get(_VARIABLE):
        return next((value for path, value in forced.items() if path in chosen.split()), usual)
    return usual


@contextmanager
def forcing(*paths: str) -> Iterator[None]:
    """Take these paths too, within the block."""
    if unknown := set(paths) - set(PATHS):
        raise ValueError(f"There is no path {unknown}.")
    before = os.environ.get(_VARIABLE, "")
    os.environ[_VARIABLE] = " ".join([before, *paths])
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before
