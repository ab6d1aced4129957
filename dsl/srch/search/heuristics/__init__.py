"""The one table of derived heuristics. `heuristic.py` has the interface of every heuristic."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from srch.errors import UsageError, did_you_mean
from srch.problem.problem import Estimate


class Claim(Enum):
    ADMISSIBLE = "admissible"  # it never overestimates
    DECLARED = "declared"  # its author says that it is admissible, which a proof may confirm
    NOTHING = "nothing"  # it only orders the search


class Derived(NamedTuple):
    summary: str
    claim: Claim
    code: str  # as `module:name` in this package; it makes the Heuristic from a `Derivation`


HEURISTICS = {
    "patterns": Derived("pattern databases", Claim.ADMISSIBLE, "patterns:pattern_databases"),
    "scp": Derived("many small abstractions", Claim.ADMISSIBLE, "abstractions.online:cost_partitioning"),
    "hmax": Derived("the dearest fact that the goal needs", Claim.ADMISSIBLE, "relaxation.hmax:HMax"),
    "lmcut": Derived("landmark cuts", Claim.ADMISSIBLE, "relaxation.inheritance:InheritedLandmarks"),
    "ff": Derived("the length of a relaxed plan", Claim.NOTHING, "relaxation.ff:FF"),
    "landmarks": Derived("the landmarks still to pass", Claim.NOTHING, "relaxation.landmarks:LandmarkCount"),
}
BLIND = "none"
BEST = "auto"  # whichever derived heuristic suits the model
BUILT_IN = (BLIND, BEST, *HEURISTICS)  # the names that `--heuristic` takes on any model


def claim_of(estimate: Estimate) -> Claim:
    return Claim.ADMISSIBLE if estimate.is_derived else Claim.NOTHING if estimate.is_guide else Claim.DECLARED


def declared_estimate(estimates: Iterable[Estimate], name: str | None, *claims: Claim) -> Estimate | None:
    """The one that `--heuristic` names, or by default the first that makes one of the claims."""
    if name is None:
        return next((each for each in estimates if claim_of(each) in claims), None)
    return next((each for each in estimates if each.name == name), None)


def check_heuristic(name: str | None, declared: Iterable[str]) -> None:
    known = [*declared, *BUILT_IN]
    if name is not None and name not in known:
        advice = did_you_mean(name, known) or f"Choose from: {', '.join(known)}."
        raise UsageError(f"The model has no heuristic or guide called `{name}`.", advice)
