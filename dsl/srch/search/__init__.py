"""State-space search. Importing this package is cheap: the searchers load when they are called.

Each layer uses only those below it:

    algorithms, exploration   the entry points
    strategies/               algorithms of several phases or searches, `auto` among them
    attempt                   turns what searches find into an outcome, and decides what is proved
    subtrees                  shares iterative deepening among workers
    driver                    runs one kernel within the budget
    recording/                traces kernels from outside
    relaxation/, kernels/     the searchers, in the subset of `srch.native`
    model/                    the code generated for one problem
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from srch.budget import Budget
    from srch.problem.outcome import Options, Outcome
    from srch.problem.problem import PlanningProblem, State

ALGORITHMS = (
    "auto",
    "bfs",
    "dfs",
    "ids",
    "ucs",
    "astar",
    "idastar",
    "greedy",
    "bidirectional",
    "nayfeth",
    "reflex",
)
NO_TREE_SEARCH = ("bidirectional", "nayfeth", "reflex")  # they rest on knowing a state again
RELAXATIONS = ("hmax", "lmcut", "ff")  # heuristics that any model may name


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
    tail: int  # a state's place in `StateGraph.states`
    head: int
    operator: int
    cost: int


class StateGraph(NamedTuple):
    """Some reachable states, and every step between them."""

    problem: PlanningProblem
    states: list[State]
    initial: set[int]
    goals: set[int]
    steps: list[Transition]
    plan_start: int | None
    plan: set[int]  # places in `steps`


def solve(problem: PlanningProblem, algorithm: str, options: Options, budget: Budget) -> Outcome:
    """Answer with one of ALGORITHMS. When the budget runs out, the outcome holds the best found so far."""
    from srch.search.algorithms import run

    return run(problem, algorithm, options, budget)


def explore(problem: PlanningProblem, budget: Budget) -> Exploration:
    from srch.search.exploration import take_census

    return take_census(problem, budget)
