"""What a check finds, in the Problem's own integers."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from srch.diagnosis.checking.size import Size
from srch.errors import ModelError, Span
from srch.problem.problem import RawPlan


class Soundness(StrEnum):
    CONSISTENT = "consistent"  # proved, so it never overestimates
    ADMISSIBLE = "admissible"  # it overestimates in no reachable state
    FAULTY = "faulty"
    UNDECIDED = "undecided"


class Overestimate(NamedTuple):
    path: RawPlan  # to the state
    estimate: int
    remaining: int  # the cost of a plan from that state
    is_exact: bool  # whether that plan is proved cheapest


class ReachedFault(NamedTuple):
    error: ModelError
    path: RawPlan | None  # None if it is met in choosing the initial states


class IdleOperator(NamedTuple):
    """An `operator` statement that applies in no reachable state, whatever its arguments."""

    name: str
    span: Span


@dataclass
class CheckFindings:
    """They are filled in step by step and are true after each, so a limit may end the check anywhere."""

    size: Size
    tighter: Size | None = None  # what the invariants leave of `size`, if that is less
    visited: int | None = None  # reachable states
    complete: bool = False  # whether those are all
    heuristics: dict[str, Soundness] = field(default_factory=dict)
    guides: list[str] = field(default_factory=list)
    overestimates: dict[str, Overestimate] = field(default_factory=dict)
    idle: list[IdleOperator] = field(default_factory=list)
    faults: list[ReachedFault] = field(default_factory=list)
    warnings: list[ReachedFault] = field(default_factory=list)  # of a game that is sound, but may surprise
    unsolvable: str | None = None  # the reason, if it is proved that there is no plan
    reason: str | None = None  # the limit that ended the check
