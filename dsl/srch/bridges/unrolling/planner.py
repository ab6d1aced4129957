"""The loop over horizons, and what each answer of the solver proves."""

from functools import cached_property
from itertools import combinations

from srch.bridges.unrolling import system
from srch.bridges.unrolling.closure import Closure
from srch.bridges.unrolling.frames import UnrolledPath, Unroller, returns
from srch.bridges.unrolling.oracle import Oracle
from srch.bridges.unrolling.relaxation import ReachableValues
from srch.errors import HorizonReached, InternalError, LimitReached
from srch.problem import build
from srch.problem.evaluator import Evaluator, endless_plans
from srch.problem.outcome import Answer, Outcome, Question
from srch.problem.problem import PlanningProblem, RawPlan, RawState

DEFAULT_HORIZON = 200
# Paths with loops up to this long are ruled out, to save work. A solver that learns clauses gains little.
_LOOP, _LOOP_IF_LEARNING = 8, 2


class Planner:
    """Keeps `outcome` true at every moment, since the budget may end the run at any."""

    def __init__(
        self, problem: PlanningProblem, oracle: Oracle, outcome: Outcome, complete: bool, learns: bool
    ) -> None:
        self.oracle = oracle
        self.outcome = outcome
        self.complete = complete
        self.learns = learns
        self.loop = _LOOP_IF_LEARNING if learns else _LOOP
        self.evaluator = Evaluator(problem)
        self.counting = oracle.options.counting
        self.cap = DEFAULT_HORIZON if oracle.options.horizon is None else oracle.options.horizon
        self.system = system.to_goals(problem, oracle.budget.check)
        self.cheapest_step = min((move.cost.lo for move in self.system.moves), default=0)
        self.plans = self._unroller(self.system)
        self.faults = self._unroller(system.to_faults(self.system))
        # The fewest steps to a goal, and to a fault, still to be examined; None if no path gets there.
        self.to_goal = self.plans.relaxation.earliest(self.cap)
        self.to_fault = self.faults.relaxation.earliest(self.cap)
        self.shortest = 0  # no plan has fewer steps

    def _unroller(self, paths: system.TransitionSystem) -> Unroller:
        return Unroller(ReachableValues(paths, self.oracle.budget.check))

    @cached_property
    def closure(self) -> Closure:
        return Closure(self.plans, self.oracle, seeks_faults=self.to_fault is not None)

    def run(self) -> None:
        self._seek_fault(self._unroller(system.to_faulty_starts(self.system)), 0, 0)
        if self.complete and self.to_goal is not None:
            self.outcome.bound = self.cheapest_step * self.to_goal
        horizon = min(self.cap, self.to_goal if self.to_goal is not None else self.to_fault or 0)
        while True:
            self.outcome.stats["horizon"] = horizon
            self.oracle.options.watch(self.outcome)
            self._examine(horizon)
            if self.outcome.answers and not self.complete:
                return
            if self.complete and self._is_settled(horizon):
                return
            if horizon == self.cap or (self.to_goal is None and self.to_fault is None):
                self._give_up(horizon)
                return
            horizon = self._next(horizon)

    def _next(self, horizon: int) -> int:
        """Backtracking pays exponentially for each step too many; other solvers pay more for each call."""
        stride = horizon // 16 if self.complete and not self.learns else horizon // 3
        horizon = min(self.cap, horizon + max(1, stride))
        return horizon if self.outcome.cost is None else min(horizon, self._longest(self._worth_having))

    def _give_up(self, horizon: int) -> None:
        if self.to_goal is None and self.complete:
            self.outcome.is_exhaustive = True
        elif self.complete:
            raise HorizonReached(f"The horizon of {horizon} steps was reached.", "Raise it, or use a search.")
        else:
            raise LimitReached("No plan was found, and local search cannot prove that there is none.")

    # One horizon

    def _examine(self, horizon: int) -> None:
        if self.to_fault is not None and self.to_fault <= horizon:
            self._seek_fault(self.faults, self.to_fault, horizon)
            self.to_fault = horizon + 1
        if self.to_goal is not None and self.to_goal <= horizon:
            self._seek_plan(self.to_goal, horizon)

    def _seek_fault(self, faults: Unroller, fewest: int, most: int) -> None:
        """Have the reference evaluator raise a fault that lies `fewest..most` steps away, if one does."""
        path = faults.path(fewest, most, faults.system.target, self.loop)
        reply = self.oracle.ask(path)
        if path and reply.solutions:
            plan = next(path.plans(reply.solutions))
            self.evaluator.is_initial(plan.initial)
            last = self._states(plan)[-1]
            self.evaluator.is_goal(last)
            list(self.evaluator.successors(last))
            raise InternalError("The unrolling met a fault that the reference evaluator does not.")
        self.oracle.budget.check()
        if self.complete:
            reply.settled()

    def _seek_plan(self, fewest: int, most: int) -> None:
        """Find the cheapest plan of `fewest..most` steps, if it beats the one in hand."""
        outcome = self.outcome
        path = self.plans.path(fewest, most, self.system.target, self.loop)
        if outcome.cost is None:
            self.shortest = fewest
        elif path:
            path.limit_cost(outcome.cost - 1)
        reply = self.oracle.ask(path, cheapest=True)
        if path and reply.solutions:
            plan = next(path.plans(reply.solutions))
            outcome.answers, outcome.cost = [plan], self.evaluator.replay(plan)[1]
            outcome.count = 1 if self.counting else None
        if self.complete:
            reply.settled()
            self.to_goal = most + 1
            beyond = self.cheapest_step * self.to_goal
            outcome.bound = beyond if outcome.cost is None else min(beyond, outcome.cost)
        elif not reply.solutions:
            self.oracle.budget.check()

    # Proofs

    @property
    def _worth_having(self) -> int:
        """The most that a plan not yet seen may cost, if it is to change the answer."""
        assert self.outcome.cost is not None
        return self.outcome.cost if self.counting else self.outcome.cost - 1

    def _longest(self, cost: int) -> int:
        """The most steps, up to the cap, of a plan that costs no more."""
        return min(self.cap, cost // self.cheapest_step) if self.cheapest_step else self.cap

    def _is_settled(self, horizon: int) -> bool:
        outcome = self.outcome
        if outcome.cost is None:
            if not self._has_no_plan(horizon):
                return False
            outcome.is_exhaustive = True
            return True
        if self.cheapest_step * (horizon + 1) <= self._worth_having and self._goes_on(
            horizon, self._worth_having
        ):
            return False
        outcome.bound = outcome.cost
        if self.counting:
            self._count(horizon, outcome.cost)
            outcome.is_exhaustive = True
        return True

    def _has_no_plan(self, horizon: int) -> bool:
        if self.to_goal is None and self.to_fault is None:
            return True
        # The closure runs ahead, since a layer costs far less than a horizon.
        if self.closure.closes(horizon, min(self.cap + 1, 2 * horizon + 2)):
            return True
        return self.closure.is_too_large(horizon) and not self._goes_on(horizon, None)

    def _goes_on(self, horizon: int, cost: int | None) -> bool:
        """Whether a longer plan, of at most this cost and with no loop, could begin with `horizon` steps."""
        # With no limit on cost a long path nearly always exists, so only short loops are ruled out.
        path = self.plans.path(horizon, horizon, self.system.live, self.loop if cost is None else horizon)
        if path and cost is not None:
            path.limit_cost(cost - self.cheapest_step)
        return bool(self.oracle.ask(path).settled().solutions)

    # Counting

    def _count(self, horizon: int, cost: int) -> None:
        """No cheapest plan without a loop is longer than `horizon`."""
        if not self.cheapest_step:
            self._refuse_free_cycles(2 * horizon, cost)
        outcome, question = self.outcome, self.oracle.options.question
        path = self._cheapest(min(horizon, self._longest(cost)), cost, self.loop)
        sink = self.oracle.options.sink

        def hand_on(solution: Answer) -> None:
            assert sink and not isinstance(solution, RawPlan)
            sink(next(path.plans([solution])))

        reply = self.oracle.ask(path, question, sink=hand_on if sink else None)
        if reply.solutions and question is Question.ALL:
            outcome.answers = [*sorted(path.plans(reply.solutions))]
        outcome.count = max(1, reply.count)
        if not reply.settled().count:
            raise InternalError("The solver did not find its own plan again.")

    def _cheapest(self, most: int, cost: int, loop: int) -> UnrolledPath:
        path = self.plans.path(self.shortest, most, self.system.target, loop)
        assert path is not None  # the plan in hand is one
        path.limit_cost(cost)
        return path

    def _refuse_free_cycles(self, most: int, cost: int) -> None:
        """Raise if a cheapest plan has a loop. If any has, then one of at most `most` steps has too."""
        path = self._cheapest(most, cost, loop=0)
        path.conditions.append(build.any_of(returns(*pair) for pair in combinations(path.frames, 2)))
        for plan in path.plans(self.oracle.ask(path).settled().solutions):
            states = self._states(plan)
            closing = next(at for at in range(len(plan.steps)) if states[at + 1] in states[: at + 1])
            raise endless_plans(self.system.problem.operators[plan.steps[closing]])

    def _states(self, plan: RawPlan) -> list[RawState]:
        return [plan.initial, *(state for state, _ in self.evaluator.walk(plan))]
