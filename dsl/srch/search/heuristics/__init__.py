"""The one table of derived heuristics. `heuristic.py` has the interface of every heuristic."""

from collections.abc import Iterable
from typing import NamedTuple

from srch.errors import UsageError, did_you_mean


class Derived(NamedTuple):
    summary: str
    method: str  # of `derivation.Derivation`, which makes it


HEURISTICS = {
    "auto": Derived("whichever of these suits the model", "best"),
    "patterns": Derived("pattern databases, which grow as the search goes on", "patterns"),
    "hmax": Derived("the dearest fact that the goal needs, if steps undid nothing", "hmax"),
    "lmcut": Derived("the landmark-cut heuristic", "lmcut"),
    "ff": Derived("the length of a plan if steps undid nothing; it may overestimate", "ff"),
}
BUILT_IN = ("none", *HEURISTICS)  # the names that `--heuristic` takes on any model


def check_heuristic(name: str | None, declared: Iterable[str]) -> None:
    known = [*declared, *BUILT_IN]
    if name is not None and name not in known:
        advice = did_you_mean(name, known) or f"Choose from: {', '.join(known)}."
        raise UsageError(f"The model has no heuristic or guide called `{name}`.", advice)
