"""Seeded local search: min-conflicts, simulated annealing and a genetic algorithm.

`structure` finds what moves can keep whole, `graph` lays the expressions out in tables, and `network` keeps
their values up to date as `moves` change the variables. All that runs for each move is restricted Python.
"""

from srch.budget import Budget
from srch.constraints.local.anneal import Annealing
from srch.constraints.local.genetic import Genetic
from srch.constraints.local.min_conflicts import MinConflicts
from srch.constraints.local.searcher import Searcher
from srch.constraints.local.structure import Structure, structure_of
from srch.constraints.lowering import fix_unread, narrowed
from srch.errors import LimitReached
from srch.native.pace import PAUSED, Pacer
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import ConstraintProblem

SEARCHERS: dict[str, type[Searcher]] = {
    "min-conflicts": MinConflicts,
    "anneal": Annealing,
    "genetic": Genetic,
}

_COMPILING = 0.3  # seconds, roughly; the code is the same for every model
_MOST_IN_PYTHON = 10_000  # work; beyond it, a single turn could keep the budget waiting

# How many moves may pass without a better assignment.
_PATIENCE = 400_000
_PATIENCE_A_VARIABLE = 8_000
_PATIENCE_AN_ASSIGNMENT = 40  # where there are so few that each will have been met many times
_RESCHEDULING = 8  # a move that may change every start time counts as this many

_NO_PROOF = "Local search cannot prove that there is none."


def solve(problem: ConstraintProblem, algorithm: str, options: Options, budget: Budget) -> Outcome:
    if options.counting:
        return Outcome(Status.UNKNOWN, reason=f"`{algorithm}` is a local search, which cannot count or list.")
    outcome = Outcome(Status.UNKNOWN, stats={"moves": 0})
    try:
        structure = structure_of(fix_unread(narrowed(problem, budget.check))[0], budget.check)
        if build.FALSE in structure.system.conditions:
            outcome.reason = f"No solution was found. {_NO_PROOF}"
        elif structure.variables:
            searcher = SEARCHERS[algorithm](structure, options.seed, budget.check)
            until_deadline = budget.seconds is not None and not options.shares_time
            searcher.patience = _patience(structure, searcher, until_deadline)
            _search(problem, structure, searcher, budget, outcome)
        else:
            _record(problem, structure, [], outcome)
    except LimitReached as stop:
        outcome.reason = stop.message
    return outcome


def _search(
    problem: ConstraintProblem, structure: Structure, searcher: Searcher, budget: Budget, outcome: Outcome
) -> None:
    pacer = Pacer(searcher.step, budget, _COMPILING, keep=True, hasty=searcher.network.work > _MOST_IN_PYTHON)
    try:
        while not searcher.is_over():
            if pacer.slice() != PAUSED and not searcher.is_over():
                searcher.next_phase()
            if searcher.least_violation or not problem.objective:
                budget.report(**searcher.stats())
            else:
                budget.report(best=problem.amount(problem.sign * searcher.least_cost), **searcher.stats())
    finally:
        outcome.stats = searcher.stats()
        if not searcher.least_violation:
            _record(problem, structure, searcher.best.tolist(), outcome)
    if not outcome.answers:
        outcome.reason = f"No solution was found in {searcher.tried:,} moves. {_NO_PROOF}"


def _patience(structure: Structure, searcher: Searcher, until_deadline: bool) -> int:
    usual = _PATIENCE + _PATIENCE_A_VARIABLE * len(structure.variables)
    ample = _PATIENCE_AN_ASSIGNMENT * (structure.assignments(most=usual) + len(structure.variables))
    if ample < usual:
        return ample
    if until_deadline:
        return INT_MAX
    return usual // _RESCHEDULING if searcher.moves.schedule else usual


def _record(problem: ConstraintProblem, structure: Structure, values: list[int], outcome: Outcome) -> None:
    known = structure.system._replace(conditions=[]).replacing(
        {var: build.const(value) for var, value in zip(structure.variables, values, strict=True)}
    )
    outcome.status = Status.SOLVED
    outcome.answers = [tuple(output.lo for output in known.outputs)]
    if problem.objective:
        outcome.cost = problem.sign * known.objective.lo
