"""What `explore` tells of a state space, as plain data."""

from typing import NamedTuple

from srch.problem.problem import PlanningProblem, RawState


class Exploration(NamedTuple):
    """The reachable states. If it is not `complete`, `reason` says why, and the figures are lower bounds."""

    states: int
    initial: int
    goals: int
    transitions: int
    depth: int  # the most steps that any state needs
    dead_ends: int  # states that are no goal and have no successor
    max_branching: int
    layers: list[int]  # the number of states at each depth
    complete: bool
    reason: str | None


class Transition(NamedTuple):
    tail: int  # a state's place in `GraphExcerpt.states`
    head: int
    operator: int
    cost: int


class GraphExcerpt(NamedTuple):
    """Some reachable states, and every step between them."""

    problem: PlanningProblem
    states: list[RawState]
    initial: set[int]
    goals: set[int]
    steps: list[Transition]
    plan_start: int | None
    plan: set[int]  # places in `steps`
