"""When `auto` turns to PyVRP or to SCIP, for how long, and what it hands on from them to CP-SAT."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, cast

import psutil

from srch.errors import LimitReached, Refused, Stop
from srch.problem import expr as ir
from srch.problem.expr import conjuncts, postorder, variables_of
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.routes import Routes
from srch.problem.globals.tours import Tour
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import Condition, ConstraintProblem, RawState
from srch.system.budget import Budget
from srch.system.paths import threshold

_TRIAL_SECONDS = 5  # of processor time, after which a specialist goes on only while it does well
_TRIAL_SHARE = 0.3  # of the time left, if that is less
_TIGHT = 0.05  # where the bound is within this fraction of the cost, a linear relaxation is a good guide
_LONGEST_PLAIN_TOUR = 80  # for a shorter one with no loads or times, CP-SAT's cuts soon give a proof
_DENSE = 0.1  # of all arcs; with fewer, the hard part is to find any tour, which PyVRP is not made for
_FEW_PRICES = 8  # CP-SAT's reasoning on cores suits a sum with no more different weights


class Advice(NamedTuple):
    solver: str
    outcome: Outcome
    problem: ConstraintProblem  # with what the specialist has deduced
    hint: Sequence[int | None] | None

    @property
    def is_final(self) -> bool:
        """Whether it has settled the problem, or met a limit of the whole run."""
        outcome = self.outcome
        is_open = outcome.status is Status.UNKNOWN or outcome.cost != outcome.bound
        return not is_open or outcome.stop not in (None, Stop.REFUSAL, Stop.CRASH)


def consult(
    problem: ConstraintProblem, options: Options, budget: Budget, watch: Callable[[str, Outcome], None]
) -> Advice | None:
    """Run the specialist that suits the problem, if any does. `watch` also takes the solver's name."""
    conditions = conjuncts(each.expr for each in problem.constraints)
    tours = [each for each in conditions if isinstance(each, Tour | Routes)]
    trial = _Trial(budget, lambda outcome: watch("pyvrp" if tours else "mip", outcome))
    options = options._replace(watch=trial.watch)
    # The next solver will meet the same limit, unless it was only a refusal.
    with suppress(LimitReached), budget.also_checking(trial.check):
        if not tours:
            return _mip(problem, options, budget, trial)
        if problem.objective or len(variables_of(tours)) < len(problem.variables):
            return _route(problem, options, budget, trial)
    return None


class _Trial:
    """Ends a specialist's run that is not going well. Its clock is the library's own processor time."""

    def __init__(self, budget: Budget, watch: Callable[[Outcome], None]) -> None:
        self._budget, self._watch = budget, watch
        left = budget.seconds_left
        self._seconds = _TRIAL_SECONDS if left is None else min(_TRIAL_SECONDS, _TRIAL_SHARE * left)
        self._next_look = budget.elapsed + self._seconds
        self._figures: tuple[int | None, int | None] = None, None
        self._progressed_at = 0.0
        self.goes_well: Callable[[], bool] = lambda: True

    def watch(self, outcome: Outcome) -> None:
        if (outcome.cost, outcome.bound) != self._figures:
            self._figures, self._progressed_at = (outcome.cost, outcome.bound), self._used()
        self._watch(outcome)

    def check(self) -> None:
        if self._budget.elapsed > self._next_look:
            if self._used() > self._seconds and not self.goes_well():
                raise Refused("Another solver may do better.")
            self._next_look = self._budget.elapsed + self._seconds / 10

    def has_progressed(self) -> bool:
        """Whether the cost or the bound has improved in the second half of the run so far."""
        return 2 * self._progressed_at > self._used()

    def is_tight(self) -> bool:
        cost, bound = self._figures
        return cost is not None and bound is not None and abs(cost - bound) <= _TIGHT * abs(cost)

    def _used(self) -> float:
        with suppress(psutil.Error, IndexError):
            return float(sum(psutil.Process(self._budget.children[-1]).cpu_times()[:2]))
        return 0.0


def _route(problem: ConstraintProblem, options: Options, budget: Budget, trial: _Trial) -> Advice | None:
    from srch.constraints import routing

    if not (fleet := routing.recognized(problem, budget)):
        return None
    if reason := fleet.overload():
        return Advice("auto", Outcome(is_exhaustive=True, reason=reason), problem, None)
    size = len(fleet.stops)
    is_long = size >= threshold(_LONGEST_PLAIN_TOUR, derived=0)
    if fleet.is_plain and not (problem.objective and is_long and len(fleet.inner_arcs) >= _DENSE * size**2):
        return None
    run = routing.Routing(problem, fleet, options, budget)
    trial.goes_well = lambda: bool(run.outcome.answers) and (not run.is_rejected or trial.has_progressed())
    outcome = run.solve()
    implied = Condition(fleet.implied(), problem.constraints[0].span)
    return Advice("pyvrp", outcome, replace(problem, constraints=(*problem.constraints, implied)), run.hint())


def _mip(problem: ConstraintProblem, options: Options, budget: Budget, trial: _Trial) -> Advice | None:
    """A linear relaxation pays where the objective sums many prices or amounts, and little is logic."""
    goal, few = problem.objective, threshold(_FEW_PRICES, derived=0)
    if not (goal and isinstance(goal.expr, ir.Sum)):
        return None
    if all(term.is_condition for term in goal.expr.args) and len(set(goal.expr.weights)) <= few:
        return None
    for node in postorder([goal.expr, *(each.expr for each in problem.constraints)]):
        if isinstance(node, ir.Global) and not isinstance(node, AllDifferent):
            return None

    from srch.constraints.mip import Mip

    run = Mip(problem, options, budget)
    if not run.prepare() or run.program.disjunctions:
        return None
    costs, bounds = run.program.costs, run.program.bounds
    amounts = sum(bounds[variable][1] - bounds[variable][0] > few for variable, _ in costs)
    if max(amounts, len({weight for _, weight in costs})) <= few:
        return None
    trial.goes_well = lambda: trial.is_tight() and trial.has_progressed()
    answers = run.solve().answers
    return Advice("mip", run.outcome, problem, cast(RawState, answers[0]) if answers else options.hint)
