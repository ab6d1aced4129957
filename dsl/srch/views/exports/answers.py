"""Answers as CSV: a row for each step of a plan, each cell of a solution, or each start."""

from collections.abc import Iterator, Sequence
from functools import singledispatch

from srch.problem.problem import Problem
from srch.problem.values import Value, as_text, written
from srch.results.answers import Plan, State
from srch.results.result import Result
from srch.results.tables import cell_titles, index_columns
from srch.stepping.notation import is_word
from srch.views.exports.spreadsheets import csv_line
from srch.views.text.states import on_one_line

_STEP_TITLES = ["step", "operator", "arguments", "cost", "total"]


def csv_lines(problem: Problem | None, result: Result, numbered: bool) -> Iterator[str]:
    return map(csv_line, result_rows(problem, result, numbered))


def result_rows(problem: Problem | None, result: Result, numbered: bool) -> Iterator[Sequence[object]]:
    """With no answer, only the header."""
    if result.starts is not None:
        yield ["start", "initial", "status", "cost"]
        for number, (initial, status, cost) in enumerate(result.starts, 1):
            yield [number, on_one_line(initial, initial.problem.named), status, cost]
        return
    if numbered and result.game:
        yield ["move", "value", "best"]
        yield from (list(move) for move in result.game.moves or ())
        return
    yield titles(problem, numbered)
    answers = result.listed if numbered or result.answer is None else [result.answer]
    for number, answer in enumerate(answers, 1):
        yield from ([number, *row] if numbered else row for row in answer_rows(answer))


def titles(problem: Problem | None, numbered: bool) -> list[str]:
    """If a limit kept the model from loading, its kind is not known."""
    own = cell_titles(problem) if problem else ["variable", "index", "value"]
    if problem and problem.has_states:
        own = _STEP_TITLES + ["initial"] * bool(problem.chosen)
    return ["answer"] * numbered + own


def answer_lines(answer: Plan | State, number: int) -> list[str]:
    """One answer of a list, after the header if it is the first."""
    header = [titles(answer.problem, numbered=True)] if number == 1 else []
    return [*map(csv_line, header), *(csv_line([number, *row]) for row in answer_rows(answer))]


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
    problem = solution.problem
    columns, every = index_columns(problem), cell_titles(problem)[1:-1]
    for name, value in problem.decode(solution.codes).items():
        own = columns[name]
        for key, item in value.items() if own else [((), value)]:
            parts = dict(zip(own, [key] if len(own) == 1 else key, strict=True))
            yield [name, *(as_text(parts[each]) if each in parts else None for each in every), as_text(item)]
