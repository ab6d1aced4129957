"""A result or an exploration for a person. The verdict comes last, so that it never scrolls away."""

from collections.abc import Mapping
from decimal import Decimal
from functools import singledispatch
from typing import TYPE_CHECKING

from srch.errors import counted
from srch.problem.outcome import Status
from srch.problem.values import written
from srch.results.answers import Amount, Plan, State
from srch.results.result import Result
from srch.views.terminal import Terminal, left_out, printable
from srch.views.text.plans import plan_lines
from srch.views.text.starts import start_lines
from srch.views.text.states import STOPPED, fitted, shown, variables

if TYPE_CHECKING:
    from srch.search.census import Exploration

_MOST_ON_TERMINAL = 20  # answers
STATUS_STYLES = {
    Status.OPTIMAL: "bold green",
    Status.SOLVED: "bold green",
    Status.UNSOLVABLE: "bold red",
    Status.UNKNOWN: "bold yellow",
}


def result_lines(result: Result, terminal: Terminal) -> list[str]:
    lines = start_lines(result, terminal) + _answers(result, terminal)
    if result.trace:
        from srch.views.text.traces import trace_lines

        lines[:0] = trace_lines(result.trace, terminal)
    lines.append(f"{terminal.paint(result.status + ':', STATUS_STYLES[result.status])} {summary(result)}")
    lines += map(printable, caveats(result))
    if result.explanation:
        from srch.views.text.explanations import explanation_lines

        lines += explanation_lines(result.explanation, terminal, said=result.reason)
    if result.note:
        lines.append(result.note)
    method = f"{result.solver} with {result.heuristic}" if result.heuristic else result.solver
    lines.append(terminal.paint(f"{method}: {figures(result.stats)}", "dim"))
    return lines


def _answers(result: Result, terminal: Terminal) -> list[str]:
    if result.game:
        from srch.views.text.games import game_lines

        return game_lines(result, result.game, terminal)
    best, listed = result.answer, result.listed
    if not listed:
        return [] if best is None or result.count is not None else [*answer_text(best, terminal), ""]
    lines = [
        line for number, answer in enumerate(listed, 1) for line in listed_lines(number, answer, terminal)
    ]
    return lines + unlisted_lines(len(listed), listed[0], terminal)


def listed_lines(number: int, answer: Plan | State, terminal: Terminal) -> list[str]:
    """One answer of a list; nothing once a terminal has had enough."""
    if terminal.columns and number > _MOST_ON_TERMINAL:
        return []
    return [
        terminal.paint(f"{answer.problem.answer_name} {number}", "bold underline"),
        *answer_text(answer, terminal),
        "",
    ]


def unlisted_lines(count: int, like: Plan | State, terminal: Terminal) -> list[str]:
    if not terminal.columns or count <= _MOST_ON_TERMINAL:
        return []
    return [f"... {left_out(count - _MOST_ON_TERMINAL, like.problem.answer_name)}", ""]


@singledispatch
def answer_text(answer: Plan | State, terminal: Terminal) -> list[str]:
    raise NotImplementedError


answer_text.register(Plan, plan_lines)


@answer_text.register
def _solution_lines(answer: State, terminal: Terminal) -> list[str]:
    lines = shown(answer, terminal.columns) if terminal.pictures else []
    if not lines or lines is STOPPED:
        lines = lines + variables(answer, terminal.columns)
    return fitted(lines, terminal) + soft_lines(answer, terminal)


def soft_lines(answer: State | None, terminal: Terminal) -> list[str]:
    """A blank line and then the broken cases, if the model has soft constraints."""
    if answer is None or not answer.problem.soft:
        return []
    from srch.views.text.broken import broken_lines

    return broken_lines(answer, terminal)


def summary(result: Result) -> str:
    if result.game:
        from srch.views.text.games import game_summary

        return game_summary(result, result.game)
    if result.status is Status.UNSOLVABLE:
        return "there is no answer"
    parts = []
    if result.count is not None:
        parts.append(
            ("at least " if result.status is Status.UNKNOWN else "") + counted(result.count, "solution")
        )
    if result.cost is not None:
        parts.append(f"cost {written(result.cost)}")
    if result.plan is not None and result.count is None:
        parts.append(steps_and_total(len(result.plan), result.total))
    if not parts:
        parts.append("no answer found" if result.status is Status.UNKNOWN else "every constraint holds")
    if result.bound is not None and result.status is not Status.OPTIMAL:
        claim = "the worst start costs at least" if result.all_starts is False else "none can be better than"
        parts.append(f"{claim} {written(result.bound)}")
    return ", ".join(parts)


def steps_and_total(steps: int, total: Amount | None) -> str:
    """A plan's length. Beside an objective, what the steps cost is said too, unless each costs 1."""
    return counted(steps, "step") + ("" if total in (None, steps) else f" costing {written(total)}")


def caveats(result: Result) -> list[str]:
    """What an unproved optimum rests on, why the solver stopped short or found none, and what it left out."""
    promise = result.optimal_if and f"It is optimal if {result.optimal_if.rstrip('.')}."
    return [text for text in (promise, result.reason, *(result.reductions or ())) if text]


def figures(stats: Mapping[str, object]) -> str:
    """Work counts, time and memory on one line."""

    def figure(name: str, value: object) -> str:
        if name == "seconds":
            return f"{value:.2f} s"
        text = (
            f"{value:,}"
            if isinstance(value, int | Decimal)
            else printable(written(value) if isinstance(value, list) else str(value))
        )
        return f"{text} MB" if name == "peak_mb" else f"{name.replace('_', ' ')} {text}"

    return ", ".join(figure(name, value) for name, value in stats.items() if value is not None)


def exploration_lines(found: "Exploration", stats: Mapping[str, float], terminal: Terminal) -> list[str]:
    rows = {
        "reachable states": found.states,
        "initial states": found.initial,
        "goal states": found.goals,
        "dead ends": found.dead_ends,
        "transitions": found.transitions,
        "most from one state": found.max_branching,
        "depth": found.depth,
    }
    digits = max(len(f"{value:,}") for value in rows.values())
    lines = [f"{name:<20} {value:{digits},}" for name, value in rows.items()]
    layers = [f"{size:,}" for size in found.layers]
    if len(layers) > 12:
        layers[8:-3] = ["..."]
    lines.append(f"{'states by depth':<20} {' '.join(layers)}")
    if not found.complete:
        unknown = terminal.paint("unknown:", STATUS_STYLES[Status.UNKNOWN])
        lines += ["", f"{unknown} these figures cover only the states visited", printable(found.reason or "")]
    return [*lines, terminal.paint(figures(stats), "dim")]
