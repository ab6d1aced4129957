"""A linear program, solved by GLOP in a child process. The answer is in floats, so it proves nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from srch.system.budget import Budget
from srch.system.channel import Channel
from srch.system.child import borrowed

_MOST_SECONDS = 3  # as GLOP estimates them from its work, so that runs repeat


class LinearProgram(NamedTuple):
    ranges: Sequence[tuple[float, float]]  # of each variable
    gains: Sequence[float]  # for each variable, in the sum to maximize
    rows: Sequence[dict[int, float]]  # the weights, by variable, of each sum that must not be above 0


def maximize(program: LinearProgram, budget: Budget) -> list[float] | None:
    """The variables' best values, or None if GLOP finds none."""
    with borrowed(f"{__name__}:serve", budget) as child:
        child.send(program)
        values: list[float] | None = child.receive()
    return values


def serve(channel: Channel) -> None:
    from ortools.linear_solver.pywraplp import Solver  # type: ignore[import-untyped]

    while True:
        program: LinearProgram = channel.receive()
        solver = Solver.CreateSolver("GLOP")
        solver.SetSolverSpecificParametersAsString(f"max_deterministic_time:{_MOST_SECONDS}")
        variables = [solver.NumVar(lo, hi, "") for lo, hi in program.ranges]
        for row in program.rows:
            constraint = solver.Constraint(-solver.infinity(), 0)
            for at, weight in row.items():
                constraint.SetCoefficient(variables[at], weight)
        objective = solver.Objective()
        for variable, gain in zip(variables, program.gains, strict=True):
            objective.SetCoefficient(variable, gain)
        objective.SetMaximization()
        is_solved = solver.Solve() == Solver.OPTIMAL
        channel.send([variable.solution_value() for variable in variables] if is_solved else None)
