"""Why a problem has no answer, in the Problem's own integers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from srch.errors import Span
from srch.problem.problem import Condition, RawPlan, RawState


class Idle(NamedTuple):
    """An `operator` statement that applied in no state seen, and the last of its checks that was reached."""

    name: str
    span: Span
    stopper: Condition | None
    is_domain: bool = False  # the stopper is the check that an effect stays in its domain
    is_constant: bool = False  # no arguments pass it, whatever the state


class Blockage(NamedTuple):
    """A constraint line or a domain that refused steps whose preconditions held."""

    condition: Condition
    is_domain: bool
    steps: int


class RawRepair(NamedTuple):
    """An assignment that meets all the constraints but a few."""

    solution: RawState
    dropped: list[Condition]
    is_smallest: bool  # it is proved that fewer will not do


@dataclass
class Reasons:
    """It is filled in step by step and is true after each, so a limit may end the work anywhere."""

    proof: str | None = None  # an argument in words: about the whole model, or about the conflict
    # Instances that no assignment meets together; in a planning model, no candidate for an initial state.
    conflict: list[Condition] | None = None
    is_minimal: bool = False  # without any one of them, the rest can be met
    is_total: bool = False  # `proof` adds up the conflict's cases, so it names them all on purpose
    repair: RawRepair | None = None

    states: int | None = None  # the reachable states seen
    saw_all: bool = False
    never_met: list[Condition] = field(default_factory=list)  # goals, each alone
    never_together: list[Condition] = field(default_factory=list)  # a minimal set of the other goals
    nearest: RawPlan | None = None
    missed: list[Condition] = field(default_factory=list)  # the goals that the nearest state fails
    idle: list[Idle] = field(default_factory=list)
    blocks: list[Blockage] = field(default_factory=list)
    examined: int = 0  # the number of states, nearest first, in which `blocks` were counted

    stopped: str | None = None  # what ended the work early
