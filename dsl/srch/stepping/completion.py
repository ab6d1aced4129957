"""A solution that keeps the values that someone has given."""

from collections.abc import Mapping
from dataclasses import replace

from srch.bridges import derived
from srch.errors import LimitReached
from srch.ground.inspection import Reason
from srch.problem import build
from srch.problem.expr import Var
from srch.problem.outcome import Options, Status
from srch.problem.problem import ConstraintProblem, RawState
from srch.results.result import Result
from srch.solvers import AUTO
from srch.solving.run import result_of
from srch.system.budget import Budget


def best_completion(problem: ConstraintProblem, codes: Mapping[Var, int], budget: Budget) -> Result:
    kept = derived(*(build.between(var, code, code) for var, code in codes.items()))
    return result_of(replace(problem, constraints=problem.constraints + kept), AUTO, Options(), budget)


def with_helpers(problem: ConstraintProblem, codes: Mapping[Var, int], budget: Budget) -> RawState | Reason:
    """Given all the other variables, the best values of the helpers that have none; or that none fit."""
    if len(codes) == len(problem.variables):
        return tuple(codes[var] for var in problem.variables)
    result = best_completion(problem, codes, budget)
    if result.solution is not None:
        return tuple(result.solution.codes)
    if result.status is not Status.UNSOLVABLE:
        raise LimitReached(f"No values of the helpers were found. {result.reason or ''}".rstrip())
    unset = [each for each in problem.named if not codes.keys() >= set(each.cells)]
    names = ", ".join(f"`{each.name}`" for each in unset)
    return Reason("constraint", f"No values of {names} meet the constraints.", unset[0].span)
