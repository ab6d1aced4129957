"""The state in which a planning model starts, from values that someone gave."""

from dataclasses import replace
from itertools import islice

from srch.data.parameters import plain_values
from srch.errors import InternalError, ModelError, UsageError
from srch.ground.inspection import Reason
from srch.ground.symbolic import brief
from srch.problem.initial import initial_states
from srch.problem.problem import RawState
from srch.problem.values import written
from srch.results.answers import is_state_of
from srch.stepping.cells import Cells
from srch.stepping.notation import Pairs
from srch.stepping.space import StateSpace
from srch.syntax import tree
from srch.system.budget import Budget


def any_start(space: StateSpace, start: object) -> RawState:
    """The start of `solve(start=...)`, which must meet the domains and constraints but not `initially`."""
    codes = tuple(start.codes) if is_state_of(start, space.problem) else _encoded(space, start)
    if not space.stepper.evaluator.allows(codes):
        reason = space.inspector.unmet(tree.Constraint, codes)[0]
        fault = f" {reason.cause}" if reason.kind == "fault" else ""
        raise UsageError(f"The start breaks a constraint.{fault}", reason.advice, reason.span)
    return codes


def _encoded(space: StateSpace, start: object) -> RawState:
    space.dialect.check_any_start()
    cells, variables = Cells(space.variables), space.problem.variables
    for name, value in plain_values("start", start).items():
        given = Pairs(value.items()) if isinstance(value, dict) else value
        cells.set_whole(space.variables.named(name), given)
    # A variable that is left out cannot keep its first value, which may have been computed from others.
    for reason in (*cells.outside.values(), *cells.missing(variables)):
        raise UsageError(reason.cause, "A start gives each variable a value of its domain.", reason.span)
    return tuple(cells.codes[var] for var in variables)


def start_of(space: StateSpace, cells: Cells, budget: Budget) -> RawState | list[Reason]:
    """The initial state that has the values given, or why there is none."""
    problem, variables = space.problem, cells.variables
    reasons = list(cells.outside.values())
    firsts = [first or 0 for first in problem.first]
    typed = [cells.codes.get(var, 0) for var in problem.variables]
    differing = (cell for cell, code in cells.codes.items() if problem.first[cell.index] not in (None, code))
    for entry, cell in {variables.entry_of(cell): cell for cell in differing}.items():
        right, wrong = (written(variables.value(entry, each)) for each in (firsts, typed))
        cause = f"`{entry.name}` starts as {right}, not {wrong}."
        reasons.append(Reason("initially", cause, variables.owners[cell].span))
    if reasons:
        return reasons
    given = [cells.codes.get(var, problem.first[var.index]) for var in problem.variables]
    codes = tuple(code for code in given if code is not None)
    try:
        if len(codes) < len(given):
            return _completion(space, cells, given, budget)
        if space.stepper.evaluator.is_initial(codes):
            return codes
    except ModelError as fault:
        return [Reason.of_fault(fault)]
    unmet = space.inspector.unmet
    return at_least_one(unmet(tree.Initially, codes) or unmet(tree.Constraint, codes))


def _completion(
    space: StateSpace, cells: Cells, given: list[int | None], budget: Budget
) -> RawState | list[Reason]:
    problem = replace(space.problem, first=tuple(given))
    starts = list(islice(initial_states(problem, budget.check), 2))
    if len(starts) < 2:
        return starts[0] if starts else [Reason("initially", "No initial state fits.")]
    example = ", ".join(f"{each.name} = {brief(each.value(starts[0]))}" for each in problem.chosen[:5])
    raise UsageError(
        "The model has several starts, and it is not said which to take.",
        f"Begin with a line such as `initial {example}`.",
    )


def at_least_one(reasons: list[Reason]) -> list[Reason]:
    """The inspector's reasons for something that the evaluator has refused."""
    if not reasons:
        raise InternalError("The answer is invalid, but no line of the model rules it out.")
    return reasons
