"""`auto` for a plan's objective: passes of branch and bound, with derived ceilings and dominance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from srch.analysis.rewards.ceilings import ceilings, convert, is_worth_thoroughness, merit
from srch.analysis.rewards.dominance import Dominance, dominance_in
from srch.errors import LimitReached, ModelError
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Evaluator
from srch.problem.expr import Expr, Var
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import Estimate, PlanningProblem, RawPlan, beats
from srch.search.compiled.problem import CompiledProblem, StateFunction
from srch.search.driver import Driver
from srch.search.heuristics import Claim, declared_estimate
from srch.search.heuristics.heuristic import Blind, Formula
from srch.search.records.nodes import NONE
from srch.search.searchers.branch_and_bound import BranchAndBound, Rank
from srch.system.budget import Budget
from srch.system.paths import threshold

Solve = Callable[[PlanningProblem, Options, Budget], Outcome]

NAME = "branch and bound"  # the solver that its results name
_NO_TRACE = "Its passes are not traced. Name a solver, as in `-s ucs`, to see the search for the best plan."

_WIDENING = 8  # from one pass to the next
_DEEPEST = 1000  # a pass ends after so many times its width in expansions, so that none wanders for ever
_SMALL = 20_000  # expansions, which take less time than it does to set up another search
_LOST_AFTER = (
    1_000_000  # expansions with no plan; then the goal is the hard part, and gets a search of its own
)


def optimize(auto: Solve, problem: PlanningProblem, options: Options, budget: Budget) -> Outcome | None:
    """`auto` is asked for a first plan if the goal is hard to reach.

    None if a path was dropped for a cost beyond 64 bits, since that may lead to a better value.
    """
    run = _Passes(problem, auto, options, budget)
    try:
        uncapped: set[Var] = set()
        while misleading := run.search(dominance_in(problem, uncapped, budget.check)):
            uncapped |= misleading
    except LimitReached as limit:
        return run.outcome.stopped_by(limit)
    return None if run.has_overflowed else run.outcome


class _Passes:
    """`outcome` is true at every moment, so a limit may end the run anywhere."""

    def __init__(self, problem: PlanningProblem, auto: Solve, options: Options, budget: Budget) -> None:
        self.problem, self.auto, self.options, self.budget = problem, auto, options, budget
        self.evaluator = Evaluator(problem)
        self.outcome = Outcome(NAME, stats={"expanded": 0, "generated": 0})
        if options.trace:
            from srch.problem.trace import SearchTrace

            self.outcome.trace = SearchTrace(problem, NAME, note=_NO_TRACE)
        self.has_overflowed = self._sought_goal = False
        self._counted = dict(self.outcome.stats)  # of the searcher's work, what the outcome has
        self._shown = NONE, 0  # the goal node and total that were last looked at
        # The best plan at the end of a pass. Those seen in between depend on the clock, and steer nothing.
        self._settled: tuple[RawPlan, int] | None = None
        if options.incumbent:
            answer, cost = options.incumbent
            assert isinstance(answer, RawPlan) and cost is not None
            self._settle(answer, cost)

    def search(self, dominance: Dominance) -> set[Var]:
        """Search to the end, or else give the variables whose relaxed domains have misled it."""
        derived = cache(partial(ceilings, dominance.relaxed, self.budget.check))
        in_use = None
        for width, trusts_ceiling in self._schedule():
            if (latest := derived(is_worth_thoroughness(self.outcome.stats["expanded"]))) != in_use:
                searcher, in_use = self._searcher(dominance, latest), latest
                driver = Driver(searcher, partial(self._show, searcher), has_begun=True)
                self._counted = dict.fromkeys(self._counted, 0)
            self._seed(searcher)
            searcher.prepare_pass(
                width, min(width * threshold(_DEEPEST, impatient=2), INT_MAX), trusts_ceiling
            )
            self._shown = NONE, 0
            try:
                searcher.begin()
                searcher.problem.raise_fault()
                driver.resume()
            except ModelError:
                if dominance.capped:  # only the relaxed problem may reach this fault
                    return dominance.capped
                raise
            finally:
                self._count(searcher)
            if searcher.goal != NONE:
                plan = searcher.plan()
                if (cost := self._cost_of(plan)) is None:
                    return self._past_their_domains(plan, dominance)
                self._settle(plan, cost)
            self.has_overflowed = searcher.overflowed
            if self.has_overflowed or self._conclude(searcher) or self._has_no_plan() or self._leaves_total():
                break
        return set()

    def _schedule(self) -> Iterator[tuple[int, bool]]:
        """The width and order of each pass. Narrow ones try both orders; the last to improve goes on."""
        width, favourite = 1, False
        while True:
            for order in (False, True) if width <= _WIDENING else (favourite,):
                before = self._settled
                yield width, order
                if self._settled is not before:
                    favourite = order
                elif width > _WIDENING:
                    favourite = not order
            width *= _WIDENING

    def _searcher(self, dominance: Dominance, derived: Sequence[Expr]) -> BranchAndBound:
        problem = dominance.relaxed
        compiled, ranks = CompiledProblem(problem, self.budget), None

        def function(expr: Expr) -> StateFunction:
            return compiled.estimator(Estimate("", True, expr, (), problem.ranks[0].span))

        for rank, ceiling in reversed([*zip(problem.ranks, derived, strict=True)]):
            ranks = Rank(function(merit(rank)), function(ceiling), merit(rank).lo, ranks)
        assert ranks
        guide = declared_estimate(problem.estimates, None, Claim.NOTHING)
        return BranchAndBound(compiled, Formula(compiled, guide) if guide else Blind(), ranks, dominance.ways)

    def _seed(self, searcher: BranchAndBound) -> None:
        if self._settled:
            *values, searcher.total = self.problem.unpacked(self._settled[1])
            searcher.ranks.set_best([*map(convert, self.problem.ranks, values)])
            searcher.has_plan = 1

    # Plans

    def _cost_of(self, plan: RawPlan) -> int | None:
        """None if only the relaxed problem has this plan."""
        state, total = plan.initial, 0
        for operator in plan.steps:
            if (step := self.evaluator.step(state, operator)) is None:
                return None
            state, total = step[0], total + step[1]
        return self.evaluator.cost(state, total)

    def _past_their_domains(self, plan: RawPlan, dominance: Dominance) -> set[Var]:
        """The capped variables that the first invalid step takes to the end of their domains."""
        state = plan.initial
        for operator, (after, _) in zip(plan.steps, Evaluator(dominance.relaxed).walk(plan), strict=True):
            if self.evaluator.step(state, operator) is None:
                written = self.problem.operators[operator].next_values()
                return {
                    var for var in dominance.capped if var in written and after[var.index] in (var.lo, var.hi)
                }
            state = after
        return dominance.capped

    def _offer(self, plan: RawPlan, cost: int) -> None:
        outcome = self.outcome
        if outcome.cost is None or not beats(outcome.cost, cost, self.problem.sign):
            outcome.answers, outcome.cost = [plan], cost

    def _settle(self, plan: RawPlan, cost: int) -> None:
        if not self._settled or beats(cost, self._settled[1], self.problem.sign):
            self._settled = plan, cost
            self._offer(plan, cost)

    def _show(self, searcher: BranchAndBound) -> None:
        """Between slices of a pass."""
        self._count(searcher)
        if searcher.goal != NONE and self._shown != (searcher.goal, searcher.total):
            self._shown, plan = (searcher.goal, searcher.total), searcher.plan()
            if (cost := self._cost_of(plan)) is not None:
                self._offer(plan, cost)
        self.options.watch(self.outcome)

    def _count(self, searcher: BranchAndBound) -> None:
        for name, earlier in self._counted.items():
            self._counted[name] = searcher.stats()[name]
            self.outcome.stats[name] += self._counted[name] - earlier

    # Proofs

    def _conclude(self, searcher: BranchAndBound) -> bool:
        """Record what a pass proves: only a node that it left out can lead to a better plan."""
        problem, outcome = self.problem, self.outcome
        is_proved = not searcher.has_cut or (searcher.has_plan and searcher.highest_cut < searcher.ranks.best)
        if is_proved:
            outcome.bound, outcome.is_exhaustive = outcome.cost, outcome.cost is None
        else:
            bound = problem.packed([convert(problem.ranks[0], searcher.highest_cut)])
            if outcome.bound is None or beats(outcome.bound, bound, problem.sign):
                outcome.bound = bound
        self.options.watch(outcome)
        return bool(is_proved)

    def _leaves_total(self) -> bool:
        """Once the value is proved, the cheapest way to it is an ordinary problem, which `auto` suits."""
        cost, bound = self.outcome.cost, self.outcome.bound
        if cost is None or bound is None or self.outcome.stats["expanded"] < threshold(_SMALL, derived=0):
            return False
        return self.problem.unpacked(cost)[:-1] == self.problem.unpacked(bound)[:-1]

    def _has_no_plan(self) -> bool:
        """If the passes are lost, let `auto` look for any plan. Return whether there is none."""
        outcome, earlier = self.outcome, dict(self.outcome.stats)
        if self._settled or self._sought_goal or earlier["expanded"] < threshold(_LOST_AFTER, derived=3):
            return False
        self._sought_goal = True

        def watch(part: Outcome) -> None:
            outcome.carry_over(replace(part, solver=NAME, heuristic=None), earlier)
            self.options.watch(outcome)

        options = self.options._replace(watch=watch, first=True, trace=False)
        watch(found := self.auto(replace(self.problem, objective=None), options, self.budget))
        for plan in found.answers:
            assert isinstance(plan, RawPlan)
            self._settle(plan, self.evaluator.cost(*self.evaluator.replay(plan)))
        if found.is_exhaustive:
            outcome.is_exhaustive, outcome.reason, outcome.bound = True, found.reason, None
        return found.is_exhaustive
