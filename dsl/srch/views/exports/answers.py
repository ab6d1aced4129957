"""Answers as CSV: a row for each step of a plan, each cell of a solution, or each start."""

from collections.abc import Iterator, Sequence
from functools import singledispatch

from srch.problem.problem import Problem
from srch.problem.values import Value, as_text, written
from srch.results.answers import Plan, State
from srch.results.result import Result
from srch.stepping.notation import is_word
from srch.views.exports.spreadsheets import csv_line
from srch.views.text.states import on_one_line

_STEP_TITLES = ["step", "operator", "arguments", "cost", "total"]
_CELL_TITLES = ["variable", "index", "value"]


def csv_lines(problem: Problem | None, result: Result, numbered: bool) -> Iterator[str]:
    """With no answer, only the header."""
    if result.starts is not None:
        yield csv_line(["start", "initial", "status", "cost"])
        for number, (initial, status, cost) in enumerate(result.starts, 1):
            yield csv_line([number, on_one_line(initial, initial.problem.named), status, cost])
        return
    yield header(problem, numbered)
    answers = result.listed if numbered or result.answer is None else [result.answer]
    for number, answer in enumerate(answers, 1):
        yield from answer_lines(answer, number if numbered else None)


def header(problem: Problem | None, numbered: bool) -> str:
    """If a limit kept the model from loading, its kind is not known."""
    titles = _CELL_TITLES
    if problem and problem.has_states:
        titles = _STEP_TITLES + ["initial"] * bool(problem.chosen)
    return csv_line(["answer"] * numbered + titles)


def answer_lines(answer: Plan | State, number: int | None) -> list[str]:
    return [csv_line(row if number is None else [number, *row]) for row in answer_rows(answer)]


@singledispatch
def answer_rows(answer: Plan | State) -> Iterator[Sequence[object]]:
    raise NotImplementedError


@answer_rows.register
def _steps(plan: Plan) -> Iterator[list[object]]:
    initial = [on_one_line(plan.initial, plan.chosen)] if plan.chosen else []
    problem, units = plan.initial.problem, 0
    for number, step in enumerate(plan, 1):
        numerator, denominator = step.cost.as_integer_ratio()
        units += numerator * 10**problem.digits // denominator
        yield [number, step.name, _arguments(step.arguments), step.cost, problem.amount(units), *initial]
    if not plan:  # it is still an answer
        yield [0, None, None, 0, 0, *initial]


def _arguments(values: Sequence[Value]) -> str:
    """A lone string is the whole cell."""
    if len(values) == 1 and isinstance(values[0], str):
        return values[0]
    return ", ".join(map(_argument, values))


def _argument(value: Value) -> str:
    """A string has quotes only if it could not be read back without them."""
    match value:
        case tuple():
            return f"({', '.join(map(_argument, value))}{',' * (len(value) == 1)})"
        case list():
            return f"[{', '.join(map(_argument, value))}]"
        case set() | frozenset():
            return "{" + ", ".join(sorted(map(_argument, value))) + "}"
        case dict():
            return (
                "{" + ", ".join(f"{_argument(key)}: {_argument(item)}" for key, item in value.items()) + "}"
            )
    return value if isinstance(value, str) and is_word(value) else written(value)


@answer_rows.register
def _cells(solution: State) -> Iterator[Sequence[object]]:
    for name, value in solution.problem.decode(solution.codes).items():
        if isinstance(value, dict):
            yield from ([name, as_text(key), as_text(item)] for key, item in value.items())
        else:
            yield [name, None, as_text(value)]
