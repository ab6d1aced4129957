"""A result as the page's data: its heading, and a view each of the answer, the search and the model."""

from functools import singledispatch
from typing import TYPE_CHECKING, cast

from srch.errors import Source, counted
from srch.problem.outcome import Status
from srch.problem.problem import ConstraintProblem, GivenParameter, Problem, RawState
from srch.problem.trace import ConstraintTrace, GameTrace, SearchTrace, Trace
from srch.problem.values import ValueSet, written
from srch.results.answers import Plan, State
from srch.results.result import Result
from srch.views.page.answers import plan_film, solutions_film
from srch.views.page.domains import domains_film
from srch.views.page.film import Data, file_name, text_of
from srch.views.page.graphs import graph_film
from srch.views.page.progress import progress_view
from srch.views.page.searches import search_film
from srch.views.terminal import Terminal, printable
from srch.views.text.explanations import explanation_lines
from srch.views.text.games import move_lines
from srch.views.text.results import caveats, summary
from srch.views.text.starts import start_lines

if TYPE_CHECKING:
    from srch.search.census import Exploration, GraphExcerpt

_LONGEST_ROUTE = 200_000
_LONGEST_SETTING = 90  # characters; a sudoku on one line fits


def result_data(result: Result, room: int) -> Data:
    answer = result.game.line if result.game else result.answer
    problem = answer.problem if answer is not None else _traced_problem(result.trace)
    source, repair = source_of(problem), result.explanation and result.explanation.repair
    views = [
        answer is not None and answer_view(answer, result, room),
        result.explanation
        and lines_view("Why", explanation_lines(result.explanation, Terminal(), said=result.reason), room),
        repair and repaired_view(repair.solution, room),
        result.game
        and result.game.moves
        and lines_view("First moves", [f" {line}" for line in move_lines(result.game, Terminal())], room),
        result.starts and lines_view("Starts", start_lines(result, Terminal()), room),
        result.trace and trace_view(result.trace, result, room),
        progress_view(result.history or (), result.stats.get("seconds", 0)),
        source and source_view(source, problem, room),
    ]
    remarks = caveats(result)
    if result.plans and len(result.plans) > 1:
        remarks.append("The page shows the first plan.")
    return {
        "title": file_name(source.name) if source else "Result",
        "given": given(problem),
        "status": result.status,
        "summary": summary(result),
        "remarks": [printable(remark[:2000]) for remark in remarks],
        "facts": [("solver", result.solver), *facts(result.stats)],
        "views": [view for view in views if view],
    }


def exploration_data(found: "Exploration", graph: "GraphExcerpt", room: int) -> Data:
    source = source_of(graph.problem)
    no_goal = "No goal is reachable." if found.complete else "No goal was met."
    counts = {name: getattr(found, name) for name in ("goals", "dead_ends", "transitions", "depth")}
    views = [
        graph.initial and graph_film(graph, found.states),
        source and source_view(source, graph.problem, room),
    ]
    return {
        "title": file_name(source.name) if source else "States",
        "given": given(graph.problem),
        "status": "explored" if found.complete else Status.UNKNOWN,
        "summary": ("" if found.complete else "at least ") + counted(found.states, "reachable state"),
        "remarks": [remark for remark in (found.reason, not found.goals and no_goal) if remark],
        "facts": facts(counts),
        "views": [view for view in views if view],
    }


def facts(stats: dict[str, float]) -> list[tuple[str, str]]:
    units = {"seconds": ("time", "{:.2f} s"), "peak_mb": ("memory", "{:,} MB")}
    forms = {name: units.get(name, (name.replace("_", " "), "{:,}")) for name in stats}
    return [
        (forms[name][0], forms[name][1].format(value))
        for name, value in stats.items()
        if value or name in units
    ]


def source_of(problem: Problem | None) -> Source | None:
    return problem.declarations[0].span.source if problem and problem.declarations else None


def repaired_view(solution: State, room: int) -> Data:
    return solutions_film(cast(ConstraintProblem, solution.problem), [solution], room) | {
        "title": "With the repair"
    }


def _traced_problem(trace: Trace | None) -> Problem | None:
    """The model's own problem, and not one that a bridge made of it."""
    if isinstance(trace, SearchTrace) and trace.assigns:
        return trace.assigns.problem
    return trace.problem if trace else None


def given(problem: Problem | None) -> list[str]:
    return [_setting(each) for each in problem.given] if problem else []


def _setting(parameter: GivenParameter) -> str:
    """Data is only counted, as it may be large, and not meant for those who get the page."""
    name, _, value = parameter
    if isinstance(value, str) and ("\n" in value.strip() or len(value) > _LONGEST_SETTING):
        return f"{name} = a text of {counted(len(value.strip().splitlines()), 'line')}"
    if isinstance(value, list | dict | ValueSet):
        size = value.size if isinstance(value, ValueSet) else len(value)
        if size > _LONGEST_SETTING or len(written(value)) > _LONGEST_SETTING:
            return f"{name} = {counted(size, 'item')}"
    return text_of(f"{name} = {written(value)}")


def source_view(source: Source, problem: Problem | None, room: int) -> Data:
    lines = [printable(line.expandtabs()) for line in source.text.rstrip().split("\n")]
    settings = {
        each.span.line: _setting(each)
        for each in (problem.given if problem else ())
        if each.span.source is source
    }
    return lines_view("Model", lines, room) | {"numbered": True, "settings": settings}


def lines_view(title: str, lines: list[str], room: int) -> Data:
    text = "\n".join(lines).rstrip("\n")
    kept = text if len(text) <= room else f"{text[:room]}\n… the rest is left out to keep the page small"
    return {"kind": "lines", "title": text_of(title), "lines": kept.split("\n")}


@singledispatch
def answer_view(answer: Plan | State, result: Result, room: int) -> Data:
    raise NotImplementedError


@answer_view.register
def _plan_view(plan: Plan, result: Result, room: int) -> Data:
    return plan_film(plan.problem, plan, room, result.game.movers if result.game else ())


@answer_view.register
def _solutions_view(first: State, result: Result, room: int) -> Data:
    return solutions_film(cast(ConstraintProblem, first.problem), result.solutions or [first], room)


@singledispatch
def trace_view(trace: Trace, result: Result, room: int) -> Data | None:
    raise NotImplementedError


@trace_view.register
def _choices_view(trace: ConstraintTrace, result: Result, room: int) -> Data | None:
    return domains_film(trace, room)


@trace_view.register
def _game_view(trace: GameTrace, result: Result, room: int) -> Data | None:
    from srch.views.page.game_trees import game_tree

    return game_tree(trace, result, room)


@trace_view.register
def _search_view(trace: SearchTrace, result: Result, room: int) -> Data | None:
    plan = result.plan
    states: list[RawState] = []
    if plan is not None and len(trace.problem.variables) == 1 and len(plan) <= _LONGEST_ROUTE:
        states = [tuple(plan.initial.codes), *(tuple(step.state.codes) for step in plan)]
    return search_film(trace, states, room)
