"""Seeded local search: min-conflicts, simulated annealing and a genetic algorithm.

`structure` finds what moves can keep whole, `graph` lays the expressions out in tables, and `assignment`
keeps their values up to date as `moves` change the variables. All that runs for each move is restricted
Python. `distinct`, `tours`, `schedule` and `automata` each hold what it knows of one global condition.
"""

from collections.abc import Callable, Sequence

from srch.constraints.local.search import LocalSearch
from srch.constraints.local.structure import Structure, structure_of
from srch.constraints.lowering import fix_unread, narrowed
from srch.errors import LimitReached
from srch.native.pace import PAUSED, Pacer
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import Program
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem
from srch.system.budget import Budget
from srch.system.paths import threshold

_COMPILING = 0.3  # seconds, roughly; the code is the same for every model
_MOST_IN_PYTHON = 10_000  # steps to evaluate a model; with more, one turn in Python could overrun a limit

# How many moves may pass without a better assignment.
_PATIENCE = 400_000
_PATIENCE_A_VARIABLE = 8_000
_PATIENCE_AN_ASSIGNMENT = 40  # where there are so few that each will have been met many times
_RESCHEDULING = 8  # a move that may change every start time counts as this many

_NO_PROOF = "Local search cannot prove that there is none."


def solve(method: type[LocalSearch], problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    outcome = Outcome(stats={"moves": 0})
    try:
        structure = structure_of(
            fix_unread(narrowed(problem, budget.check), options.hint)[0], budget.check, options.hint or ()
        )
        if build.FALSE in structure.system.conditions:
            raise LimitReached("No solution was found.", _NO_PROOF)
        decode = Program([*structure.system.outputs, structure.system.objective], structure.variables)

        def record(values: Sequence[int]) -> None:
            *answer, cost = decode(values)
            outcome.answers = [tuple(answer)]
            outcome.cost = problem.sign * cost if problem.objective else None

        if structure.variables:
            search = method(structure, options.seed, budget.check)
            until_deadline = budget.seconds is not None and not options.shares_time
            search.patience = _patience(structure, search, until_deadline)
            _run(search, record, outcome, options, budget)
        else:
            record([])
    except LimitReached as stop:
        outcome.stopped_by(stop)
    return outcome


def _run(
    search: LocalSearch,
    record: Callable[[Sequence[int]], None],
    outcome: Outcome,
    options: Options,
    budget: Budget,
) -> None:
    """Search in slices, and after each bring the outcome up to date."""
    pacer = Pacer(search.step, budget, _COMPILING, keep=True, is_slow=search.current.work > _MOST_IN_PYTHON)
    recorded_cost = None
    while True:
        outcome.stats = search.stats()
        if not search.least_violation and search.least_cost != recorded_cost:
            record(search.best)
            recorded_cost = search.least_cost
        options.watch(outcome)
        if search.is_over():
            break
        if pacer.slice() != PAUSED and not search.is_over():
            search.next_phase()
    if not outcome.answers:
        raise LimitReached(f"No solution was found in {search.tried:,} moves.", _NO_PROOF)


def _patience(structure: Structure, search: LocalSearch, until_deadline: bool) -> int:
    size = len(structure.variables)
    usual = threshold(_PATIENCE + _PATIENCE_A_VARIABLE * size, impatient=20 + 2 * size)
    ample = _PATIENCE_AN_ASSIGNMENT * (structure.assignments(most=usual) + size)
    if ample < usual:
        return ample
    if until_deadline:
        return INT_MAX
    return usual // _RESCHEDULING if search.moves.schedule else usual
