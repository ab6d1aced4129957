"""One question to CP-SAT, under assumptions and within a repeatable effort, as explanations ask them."""

from collections.abc import Sequence
from typing import NamedTuple

from srch.constraints.cpsat.format import model_text, objective_text
from srch.constraints.cpsat.forms import FORMS
from srch.constraints.cpsat.limits import TooWide, proofs_hold
from srch.constraints.cpsat.request import Request
from srch.constraints.cpsat.tuning import parameters_text
from srch.constraints.flat import FlatModel
from srch.constraints.lowering import lower
from srch.constraints.updates import SearchMode, Update
from srch.problem.expr import Var
from srch.problem.outcome import Options, Status
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget
from srch.system.child import borrowed


class Reply(NamedTuple):
    status: Status
    solution: RawState | None = None
    core: Sequence[Var] = ()  # if it is unsolvable, some of the assumptions that suffice to make it so


def query(problem: ConstraintProblem, assumed: Sequence[Var], effort: float, budget: Budget) -> Reply:
    """`assumed` are 0..1 variables to be taken as 1. `effort` is in CP-SAT's deterministic seconds."""
    with borrowed("srch.constraints.cpsat.child:serve", budget) as child:
        model = lower(problem, FORMS, budget.check, listing=True)
        literals = {}
        for var in assumed:
            terms, offset = model.outputs[var.index]
            if terms:
                literals[~terms[0][0] if offset else terms[0][0]] = var
            elif not offset:
                return Reply(Status.UNSOLVABLE, core=[var])
        try:
            child.send(_request(model, list(literals), effort, budget))
        except TooWide:
            return Reply(Status.UNKNOWN)
        update: Update = child.receive()
        while not update.finished:
            update = child.receive()
    is_proved = not update.failure and proofs_hold(model)
    if update.solutions:
        status = Status.OPTIMAL if is_proved and problem.objective else Status.SOLVED
        return Reply(status, model.decode(update.solutions[-1]))
    if not is_proved:
        return Reply(Status.UNKNOWN)
    return Reply(Status.UNSOLVABLE, core=[literals[each] for each in update.core])


def _request(model: FlatModel, assumed: list[int], effort: float, budget: Budget) -> Request:
    text = f"{model_text(model, budget.check)}\nassumptions:{assumed}\n"
    parameters = parameters_text(model, Options(threads=1), enumerating=False)
    if model.objective:
        text += objective_text(model.objective)
        # Local search takes turns with the complete one, since a good solution matters more than a proof.
        parameters += ' interleave_search:true subsolvers:"quick_restart_no_lp"'
    return Request(text, f"{parameters} max_deterministic_time:{effort}", SearchMode.BEST)
