"""One planning problem solved from many of its initial states, with its code generated once."""

from collections.abc import Iterator, Sequence
from typing import cast

from srch.budget import Budget
from srch.diagnosis.listing import NO_PLAN, ListedGraph, Remaining, Tolerant, scaled
from srch.errors import InternalError, LimitReached
from srch.native import I64, zeros
from srch.problem.families import templates
from srch.problem.initial import starting_at
from srch.problem.outcome import Options, Outcome, Plan, Status
from srch.problem.problem import Estimate, PlanningProblem, State
from srch.search import ALGORITHMS
from srch.search.algorithms import run
from srch.search.attempt import Attempt
from srch.search.kernels.nodes import NONE
from srch.search.model.model import Model
from srch.solvers import Solver

SHARED = "backward ucs"  # the name of the one search that serves all starts

_STATES_FOR_A_START = 1 << 16  # the listing is given up once it outgrows searches from each
_MOST_STATES = 1 << 22
_SHARED_AT = (4, 64)  # the starts, given one by one, at which listing is tried
_TIME_TO_SHARE = 10  # seconds; with less, listing might cost a start its answer


class Planner:
    """Solves from any initial state. After `share`, those starts need no search of their own."""

    def __init__(self, problem: PlanningProblem, solver: Solver, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.solver = solver
        self.options = options
        self.budget = budget
        self._models: dict[Estimate | None, Model] = {}
        self._shared: Remaining | None = None
        self._may_share = solver.name == "auto" and options.heuristic is None
        self._given: list[State] = []
        self._searched: dict[Estimate, Attempt] = {}  # the last search with each estimate

    def share(self, starts: Sequence[State]) -> None:
        """List all that the starts reach and search back from the goals, if that fits and meets no fault."""
        self._shared = None
        if not self._may_share or not starts:
            return
        most = min(_MOST_STATES, _STATES_FOR_A_START << (len(starts) - 1).bit_length())
        self._may_share = False
        try:
            tolerant = Tolerant(self.problem, self.budget)
            graph = ListedGraph(tolerant, scaled(most, tolerant), keeps_steps=True)
            dearest = max((each.cost.hi for each in templates(self.problem.operators)), default=0)
            if graph.fill(starts) and not any(graph.faulty) and dearest * graph.nodes.count < NO_PLAN:
                self._shared, self._may_share = Remaining(graph), True
        except LimitReached:
            return  # single searches may need less memory; if it was time that ran out, they say so

    def solve(self, start: State, with_plan: bool = True) -> Outcome:
        """Without `with_plan`, an outcome that comes from the shared search has only its cost."""
        shared = self._shared
        node = shared.graph.nodes.find(shared.graph.model.pack(start), 0) if shared else NONE
        if shared is None or node == NONE:
            return self._search(starting_at(self.problem, start))
        if shared.cost[node] == NO_PLAN:
            return Outcome(Status.UNSOLVABLE, SHARED)
        outcome = Outcome(Status.OPTIMAL, SHARED, cost=shared.cost[node])
        if with_plan:
            outcome.answers = [Plan(start, _descend(shared, node))]
        return outcome

    def solve_another(self, start: State, solver: Solver, options: Options, budget: Budget) -> Outcome:
        """Solve from any state at all. Once `auto` has had a few, they share one search."""
        self.solver, self.options, self.budget = solver, options, budget
        if solver.name != "auto" or options != Options():
            return self._search(starting_at(self.problem, start))
        left = budget.seconds_left
        if not self._shared and len(self._given) < _SHARED_AT[-1]:
            self._given.append(start)
            if len(self._given) in _SHARED_AT and (left is None or left >= _TIME_TO_SHARE):
                self._may_share = True
                self.share(self._given)
        return self.solve(start)

    def _search(self, problem: PlanningProblem) -> Outcome:
        name = self.solver.name
        if name not in ALGORITHMS:
            return self.solver.solve(problem, self.options, self.budget)
        outcome = run(problem, name, self.options, self.budget, self._model)
        outcome.solver = outcome.solver or name
        return outcome

    def _model(self, attempt: Attempt) -> Model:
        """Code made for the problem with all its starts is right for each one."""
        if attempt.estimate not in self._models:
            self._models[attempt.estimate] = Model(self.problem, self.budget, attempt.estimate)
        if attempt.estimate:
            self._reuse_proof(attempt, attempt.estimate)
        return self._models[attempt.estimate].reused(attempt.problem, self.budget)

    def _reuse_proof(self, attempt: Attempt, estimate: Estimate) -> None:
        """A heuristic's proof rests on one start's invariants, so it serves only starts that meet them."""
        earlier = self._searched.get(estimate)
        if earlier and "informed_unit" in vars(earlier):
            earlier.invariants.budget = self.budget
            if earlier.invariants.hold_in(cast(State, attempt.problem.first)):
                attempt.informed_unit = earlier.informed_unit
                return
        self._searched[estimate] = attempt


def _descend(remaining: Remaining, start: int) -> list[int]:
    """Follow steps that lose no cost, depth first, since free ones may go round in circles."""
    graph = remaining.graph
    model, successors = graph.model, zeros(I64, len(graph.successors))

    def tight(node: int) -> Iterator[tuple[int, int]]:
        end = model.expand(graph.nodes.states, node * model.width, successors, 0)
        for at in range(0, end, model.stride):
            child = graph.nodes.find(successors, at)
            if remaining.cost[child] + successors[at + model.width + 1] == remaining.cost[node]:
                yield child, successors[at + model.width]

    came_from, pending = {start: (start, 0)}, [start]
    while pending:
        node = pending.pop()
        if graph.is_goal[node]:
            steps = []
            while node != start:
                node, operator = came_from[node]
                steps.append(operator)
            return steps[::-1]
        for child, operator in reversed(list(tight(node))):
            if child not in came_from:
                came_from[child] = node, operator
                pending.append(child)
    raise InternalError("The backward search gave a cost to a state that has no plan.")
