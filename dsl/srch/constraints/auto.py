"""`auto` for constraint models: `ac3` for as long as that promises to pay, then CP-SAT.

`ac3` starts at once and enumerates far faster. CP-SAT learns from dead ends and bounds costs far better.
Between the two comes a specialist, if one suits the model, and CP-SAT starts from its answer.
Effort is counted in `ac3`'s units of work, not in seconds, so the choice is the same on every run.
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.run import BacktrackingRun
from srch.problem import build
from srch.problem.globals.tours import Tour
from srch.problem.outcome import Answer, Options, Outcome, Question, Status
from srch.problem.problem import Condition, ConstraintProblem, Objective
from srch.system.budget import Budget
from srch.system.paths import threshold

_EFFORT = 30_000_000  # about what it costs to start CP-SAT
_EFFORT_PER_VARIABLE = 200_000  # so that a large model can be assigned once through
_EFFORT_PER_SOLUTION = 1_000_000  # while solutions come this often, CP-SAT would count no faster
_COUNTING_PROOF_EFFORT = 100  # for each variable, in the units of `Effort`: about 25 arcs of a tour
_SECONDS_BEFORE_TOTALS = 1  # about what the argument costs on a large model; it changes no verdict
_MOST_REMEMBERED = 10_000  # once a sink has had more solutions than this, the solver is not changed
_MOST_BITS = 60  # branch and bound stands a chance on a model with at most this many bits of choice
_BITS_OF_A_RANGE = 5  # the most that one variable counts for, since bounds narrow a wide one quickly


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    """The schedule. Each step may settle the question."""
    if options.remote_for(problem) and _splits_well(problem, options):
        return _finished(_ac3(problem, options, budget))
    if problem.objective and options.counting:
        return _count_optima(problem, problem.objective, options, budget)

    # 1. A counting argument, which refutes some tours that no search would finish.
    if _has_tour(problem) and not options.trace and (obstacle := _tour_obstacle(problem, budget)):
        return Outcome(count=0 if options.counting else None, is_exhaustive=True, reason=obstacle)

    # 2. `ac3`, for a limited effort, unless there is a large model to optimize.
    sink, joined = _WithoutRepeats(options.sink) if options.sink else None, _BestOfAll(problem, options.watch)
    ac3 = _ac3(problem, options._replace(sink=sink, watch=partial(joined.watch, "ac3")), budget)
    if (not problem.objective or _is_small(problem)) and _settles(ac3):
        return ac3.outcome
    joined.with_latest("ac3", ac3.outcome)

    # 3. PyVRP for routing, or SCIP for a linear model.
    stronger, hint = problem, options.hint
    if not options.counting:
        from srch.constraints.specialists import consult

        if advice := consult(problem, options, budget, joined.watch):
            outcome = joined.with_latest(advice.solver, advice.outcome)
            if advice.is_final:
                return outcome
            stronger, hint = advice.problem, advice.hint

    # 4. CP-SAT, and an argument from totals if that is slow to find any solution.
    watch = _TotalsIfSlow(problem, budget, partial(joined.watch, "cpsat"))
    try:
        cpsat = _cpsat(stronger, options._replace(hint=hint, watch=watch), sink, budget)
    except _Refuted as refutation:
        return Outcome(count=0 if options.counting else None, is_exhaustive=True, reason=str(refutation))
    if (outcome := joined.with_latest("cpsat", cpsat)).stop is None:
        return outcome

    # 5. `ac3` again, since CP-SAT may have given up for a reason of its own, such as wide numbers.
    return joined.with_latest("ac3", _finished(ac3))


def _ac3(problem: ConstraintProblem, options: Options, budget: Budget) -> BacktrackingRun:
    run = BacktrackingRun(Inference.ARC_CONSISTENCY, problem, options, budget)
    run.outcome.solver = "ac3"
    return run


def _finished(run: BacktrackingRun) -> Outcome:
    run.advance()
    return run.outcome


def _settles(run: BacktrackingRun) -> bool:
    """Run for a first effort, and double it while solutions come often. Says whether the run is over."""
    effort = threshold(_EFFORT + _EFFORT_PER_VARIABLE * len(run.problem.variables), derived=1000)
    while not run.advance(effort):
        is_committed = run.options.sink and run.found > _MOST_REMEMBERED
        if run.found * _EFFORT_PER_SOLUTION < effort and not is_committed:
            return False
        effort = sys.maxsize if run.may_share else 2 * effort
    return True


class _Refuted(Exception):
    pass


class _TotalsIfSlow:
    """A watch. A solver that learns clauses may never see that 32 shifts do not fit into 31."""

    def __init__(self, problem: ConstraintProblem, budget: Budget, watch: Callable[[Outcome], None]) -> None:
        self.problem, self.budget, self.watch = problem, budget, watch
        self.due: float | None = None  # counted from the first report, when the lowering is over

    def __call__(self, outcome: Outcome) -> None:
        self.watch(outcome)
        self.due = self.due or self.budget.elapsed + threshold(_SECONDS_BEFORE_TOTALS, derived=0)
        if not outcome.answers and not outcome.count and self.budget.elapsed >= self.due:
            from srch.constraints.totals import find_total

            self.due = math.inf
            if total := find_total(self.problem.constraints, self.budget):
                raise _Refuted(total.words)


class _WithoutRepeats:
    """A sink that skips the answers that an earlier solver has already given it."""

    def __init__(self, sink: Callable[[Answer], None]) -> None:
        self.sink = sink
        self.most = _MOST_REMEMBERED
        self.seen: set[Answer] = set()

    def __call__(self, answer: Answer) -> None:
        if answer not in self.seen:
            if len(self.seen) < self.most:
                self.seen.add(answer)
            self.sink(answer)


def _cpsat(
    problem: ConstraintProblem, options: Options, sink: _WithoutRepeats | None, budget: Budget
) -> Outcome:
    from srch.constraints import cpsat

    if sink:
        sink.most = sys.maxsize  # `ac3` may resume afterwards, and must repeat none of these
    return cpsat.solve(problem, options._replace(sink=sink), budget)


class _BestOfAll:
    """Joins the solvers' outcomes, so that a change of solver takes back no answer, bound or count."""

    def __init__(self, problem: ConstraintProblem, watch: Callable[[Outcome], None]) -> None:
        self.sign = problem.sign
        self._watch = watch
        self._latest: dict[str, Outcome] = {}

    def watch(self, solver: str, outcome: Outcome) -> None:
        self._watch(self.with_latest(solver, outcome))

    def with_latest(self, solver: str, outcome: Outcome) -> Outcome:
        """The better answer, the tighter bound and all the counts. Only this solver says why it stopped."""
        self._latest[solver] = outcome
        if len(self._latest) == 1:
            return outcome
        name, best = max(reversed(self._latest.items()), key=lambda each: self._merit(each[1]))
        bounds = [self.sign * each.bound for each in self._latest.values() if each.bound is not None]
        has_bound = bounds and best.status is not Status.UNSOLVABLE
        return replace(
            best,
            solver=name,
            bound=self.sign * max(bounds) if has_bound else None,
            stats=_summed(each.stats for each in self._latest.values()),
            stop=outcome.stop,
            reason=outcome.reason,
        )

    def _merit(self, outcome: Outcome) -> tuple[bool, int, int, bool]:
        gain = -self.sign * (outcome.cost or 0)
        return bool(outcome.answers), gain, outcome.count or 0, outcome.stop is None


def _summed(stats: Iterable[dict[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for each in stats:
        total.update(each)
    return dict(total)


def _is_small(problem: ConstraintProblem) -> bool:
    return sum(min(math.log2(var.domain.size), _BITS_OF_A_RANGE) for var in problem.variables) <= _MOST_BITS


def _splits_well(problem: ConstraintProblem, options: Options) -> bool:
    """Whether `ac3` on a cluster should beat CP-SAT: in a count, or in optimizing a small model."""
    if _has_tour(problem) and not _is_small(problem):
        return False  # the counting argument may settle it at once
    return _is_small(problem) if problem.objective else options.counting


def _has_tour(problem: ConstraintProblem) -> bool:
    return any(isinstance(each.expr, Tour) for each in problem.constraints)


def _tour_obstacle(problem: ConstraintProblem, budget: Budget) -> str | None:
    from srch.analysis.effort import Effort
    from srch.analysis.obstacles import find_obstacle

    effort = Effort(_COUNTING_PROOF_EFFORT * len(problem.variables), budget.check)
    return find_obstacle(problem, [each.expr for each in problem.constraints], effort, (Tour,))


def _count_optima(problem: ConstraintProblem, goal: Objective, options: Options, budget: Budget) -> Outcome:
    """Find the optimum, then count the solutions at that cost. Each part may suit a different solver."""

    def watch_best(best: Outcome) -> None:
        options.watch(replace(best, count=0))

    best = solve(problem, options._replace(question=Question.ONE, sink=None, watch=watch_best), budget)
    if best.status is not Status.OPTIMAL or best.cost is None:
        return replace(best, count=0)
    optimal = Condition(build.between(goal.expr, best.cost, best.cost), goal.span)

    def as_optima(tied: Outcome) -> Outcome:
        answers, stats = tied.answers or best.answers, _summed([best.stats, tied.stats])
        return replace(tied, answers=answers, cost=best.cost, bound=best.cost, stats=stats)

    level = replace(problem, constraints=(*problem.constraints, optimal), objective=None)
    return as_optima(
        solve(level, options._replace(watch=lambda tied: options.watch(as_optima(tied))), budget)
    )
