"""Seeded local search: min-conflicts, simulated annealing and a genetic algorithm.

`structure` finds what moves can keep whole, `graph` lays the expressions out in tables, and `network` keeps
their values up to date as `moves` change the variables. All that runs for each move is restricted Python.
"""

import time

from srch.constraints.local.searcher import Searcher
from srch.constraints.local.structure import Structure, structure_of
from srch.constraints.lowering import fix_unread, narrowed
from srch.errors import LimitReached
from srch.native.pace import PAUSED, Pacer
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem
from srch.system.budget import Budget
from srch.system.paths import threshold

_COMPILING = 0.3  # seconds, roughly; the code is the same for every model
_MOST_IN_PYTHON = 10_000  # work; beyond it, a single turn could keep the budget waiting

# How many moves may pass without a better assignment.
_PATIENCE = 400_000
_PATIENCE_A_VARIABLE = 8_000
_PATIENCE_AN_ASSIGNMENT = 40  # where there are so few that each will have been met many times
_RESCHEDULING = 8  # a move that may change every start time counts as this many

_RECORDING_SHARE = 20  # decoding the best assignment so far may take one part in so many of the time

_NO_PROOF = "Local search cannot prove that there is none."


def solve(method: type[Searcher], problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    outcome = Outcome(stats={"moves": 0})
    try:
        structure = structure_of(fix_unread(narrowed(problem, budget.check))[0], budget.check)
        if build.FALSE in structure.system.conditions:
            raise LimitReached("No solution was found.", _NO_PROOF)
        if structure.variables:
            searcher = method(structure, options.seed, budget.check)
            until_deadline = budget.seconds is not None and not options.shares_time
            searcher.patience = _patience(structure, searcher, until_deadline)
            _search(problem, structure, searcher, options, budget, outcome)
        else:
            _record(problem, structure, [], outcome)
    except LimitReached as stop:
        outcome.stopped_by(stop)
    return outcome


def _search(
    problem: ConstraintProblem,
    structure: Structure,
    searcher: Searcher,
    options: Options,
    budget: Budget,
    outcome: Outcome,
) -> None:
    pacer = Pacer(
        searcher.step, budget, _COMPILING, keep=True, is_slow=searcher.network.work > _MOST_IN_PYTHON
    )
    next_record = 0.0
    try:
        while not searcher.is_over():
            if pacer.slice() != PAUSED and not searcher.is_over():
                searcher.next_phase()
            outcome.stats = searcher.stats()
            is_better = not searcher.least_violation and outcome.cost != problem.sign * searcher.least_cost
            if is_better and time.monotonic() >= next_record:
                started = time.monotonic()
                _record(problem, structure, searcher.best.tolist(), outcome)
                next_record = started + _RECORDING_SHARE * (time.monotonic() - started)
            options.watch(outcome)
    finally:
        outcome.stats = searcher.stats()
        if not searcher.least_violation:
            _record(problem, structure, searcher.best.tolist(), outcome)
    if not outcome.answers:
        raise LimitReached(f"No solution was found in {searcher.tried:,} moves.", _NO_PROOF)


def _patience(structure: Structure, searcher: Searcher, until_deadline: bool) -> int:
    usual = threshold(_PATIENCE, impatient=20) + threshold(_PATIENCE_A_VARIABLE, impatient=2) * len(
        structure.variables
    )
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
    outcome.answers = [tuple(output.lo for output in known.outputs)]
    if problem.objective:
        outcome.cost = problem.sign * known.objective.lo
