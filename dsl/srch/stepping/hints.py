"""An earlier answer as the place to start from. The model may have changed, so any of it may not fit."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from srch.data.objects import built_in
from srch.errors import Source, UsageError, counted
from srch.ground.inspection import Reason
from srch.problem.declarations import cells_of
from srch.problem.evaluator import AssignmentJudge
from srch.problem.outcome import Incumbent, Options
from srch.problem.problem import ConstraintProblem, Kind, Problem
from srch.results.answers import Plan, State
from srch.results.plain_data import dumps
from srch.results.result import Result
from srch.stepping.cells import VariableFinder
from srch.stepping.completion import with_helpers
from srch.stepping.validation import Steppable, UnknownStep, judge_plans, written_assignments
from srch.stepping.workbook import read_answer
from srch.system.arguments import check_type
from srch.system.budget import Budget


class Hinted(NamedTuple):
    options: Options
    note: str | None  # what did not fit


def hinted(model: Steppable, hint: object, options: Options, budget: Budget) -> Hinted:
    """The options with a hint's values to try first, and its answer as the incumbent if that is valid."""
    advice = "Give a result, an answer, a dict of values or a file's name."
    check_type("hint", hint, str | os.PathLike | Source | Result | Plan | Mapping, advice)
    if model.problem.kind is Kind.CONSTRAINT:
        return _with_values(model, hint, options, budget)
    if model.problem.kind is not Kind.PLANNING:
        raise UsageError(f"A {model.problem.kind} takes no hint.", "Drop it.")
    try:
        first = judge_plans(model, source := _as_source(hint, model.problem), budget)[0]
    except UnknownStep as error:
        return Hinted(options, f"The hint was not used. {error.cause}")
    if first.plan is None:
        flaw = (
            f"its step {first.step} is not allowed"
            if first.step
            else "it does not lead from a start to a goal"
        )
        return Hinted(options, f"The plan in `{source.name}` was not used: {flaw}.")
    return Hinted(options._replace(incumbent=Incumbent(first.plan, first.packed)), None)


def _as_source(hint: Any, problem: Problem) -> Source:
    if isinstance(hint, str | os.PathLike):
        return read_answer(hint, problem)
    if isinstance(hint, Plan):
        hint = {"initial": hint.initial.as_json() if hint.chosen else {}, "plan": hint.labels}
    elif isinstance(hint, Result):
        hint = hint.as_dict(exact=True)
    elif isinstance(hint, State):
        hint = hint.as_json()
    return hint if isinstance(hint, Source) else Source("the hint", dumps(_with_text_keys(built_in(hint))))


def _with_text_keys(value: Any) -> Any:
    """JSON has no other keys, and they are matched leniently."""
    if isinstance(value, Mapping):
        return {
            key if isinstance(key, str) else _key_text(key): _with_text_keys(each)
            for key, each in value.items()
        }
    return (
        [*map(_with_text_keys, value)] if isinstance(value, list | tuple | set | frozenset | range) else value
    )


def _key_text(key: object) -> str:
    return f"({', '.join(map(_key_text, key))})" if isinstance(key, tuple) else dumps(key)


def _with_values(model: Steppable, hint: object, options: Options, budget: Budget) -> Hinted:
    problem, source = cast(ConstraintProblem, model.problem), _as_source(hint, model.problem)
    answers = written_assignments(model, VariableFinder(problem, skips_misfits=True), source)
    codes = answers[0].cells.codes if answers else {}
    if problem.variables and not codes:
        raise UsageError(
            f"No value in `{source.name}` fits a variable of this model.", "Give one of its answers."
        )
    options = options._replace(hint=[codes.get(var) for var in problem.variables])
    shown = [entry for each in problem.shown for entry in each.entries]  # no answer gives the helpers
    if missing := sum(any(cell not in codes for cell in cells_of(entry)) for entry in shown):
        note = f"The hint had no usable value for {counted(missing, 'variable')} of {len(shown):,}."
        return Hinted(options, note)
    solution, judge = with_helpers(problem, codes, budget), AssignmentJudge(problem)
    if isinstance(solution, Reason) or not judge.allows(solution):
        return Hinted(options, "The hint breaks a constraint, so it only guided the search.")
    incumbent = Incumbent(solution, judge.replay(solution))
    return Hinted(options._replace(hint=solution, incumbent=incumbent), None)
