"""A plan in two columns: the numbered steps, then a bar, then the state that each step leads to.

What stands left of the bar is the whole plan, so a program can read it back.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srch.problem.values import written
from srch.results.answers import Plan, Step
from srch.views.terminal import Terminal, left, left_out, printable, width
from srch.views.text.states import STOPPED, Changes, fitted, on_one_line, shown, variables

_LONGEST_ON_TERMINAL = 60  # steps
_KEPT_AT_EACH_END = 15
# The most characters that the pictures of all steps may take; past it, only the first and last are drawn,
# and only the first if one alone takes more.
_PICTURES_ON_TERMINAL = 10_000
_PICTURES_IN_PIPE = 100_000
_WIDEST_ALIGNED = 48


class _PlanRow(NamedTuple):
    head: str
    picture: list[str]
    cost: str = ""  # only a step has one
    mover: str = ""


def plan_lines(plan: Plan, terminal: Terminal, movers: Sequence[str] = ()) -> list[str]:
    """In a game, `movers` says who takes each step."""
    rows = list(_rows(plan, terminal, movers))
    lines = [f"initial {on_one_line(plan.initial, plan.chosen)}"] if plan.chosen else []
    return lines + list(_laid_out(rows, terminal))


def _rows(plan: Plan, terminal: Terminal, movers: Sequence[str]) -> Iterator[_PlanRow]:
    abridged = terminal.columns is not None and len(plan) > _LONGEST_ON_TERMINAL
    hidden = range(_KEPT_AT_EACH_END + 1, len(plan) - _KEPT_AT_EACH_END + 1) if abridged else range(0)
    first = shown(plan.initial) if terminal.pictures else []
    room = _PICTURES_ON_TERMINAL if terminal.columns else _PICTURES_IN_PIPE
    size = sum(len(line) + 1 for line in first)
    is_drawn = bool(first) and first is not STOPPED
    draws_steps = is_drawn and size * (len(plan) - len(hidden)) <= room
    changes, before = Changes(plan.initial.problem), plan.initial
    digits = len(str(len(plan)))

    def picture(step: Step) -> list[str]:
        nonlocal draws_steps
        drawn = shown(step.state) if draws_steps else None
        draws_steps = draws_steps and drawn is not STOPPED
        return [changes.between(before.codes, step.state.codes)] if drawn is None else drawn

    yield _PlanRow("start", first or _start(plan))
    for number, step in enumerate(plan, 1):
        if number not in hidden:
            yield _PlanRow(
                f"{number:{digits}}. {printable(step.label)}",
                picture(step),
                f"+{written(step.cost)}",
                movers[number - 1] if movers else "",
            )
        elif number == hidden.start:
            yield _PlanRow("...", [left_out(len(hidden), "step")])
        before = step.state
    if is_drawn and not draws_steps and size <= room and fitted(first, terminal) is first:
        yield _PlanRow("end", shown(plan.final))


def _start(plan: Plan) -> list[str]:
    """The first state of a model with no `show`: on one line, if that is short."""
    lines = variables(plan.initial)
    fits = len(lines) == len(plan.initial) and sum(map(len, lines)) <= 60
    return [", ".join(lines)] if fits else lines


def _laid_out(rows: list[_PlanRow], terminal: Terminal) -> Iterator[str]:
    heads = min(max(width(row.head) for row in rows), _WIDEST_ALIGNED)
    priced = any(row.cost not in ("", "+1") for row in rows)
    costs = max(len(row.cost) for row in rows) + 1 if priced else 0
    movers = max(len(row.mover) + 1 if row.mover else 0 for row in rows)
    bar = terminal.paint("|", "dim")
    blank = f"{' ' * (heads + costs + movers)} {bar}"
    tall = False
    for head, picture, cost, mover in rows:
        top, *rest = fitted(picture, terminal, heads + costs + movers + 3) or [""]
        if tall or (rest and head != "start"):
            yield blank
        tall = bool(rest)
        name = terminal.paint(left(head, heads), "bold" if cost else "dim")
        price = terminal.paint(cost.rjust(costs), "cyan") if priced else ""
        who = terminal.paint(f" {mover}".ljust(movers), "dim") if movers else ""
        yield f"{name}{price}{who} {bar} {top}".rstrip()
        yield from (f"{blank} {line}".rstrip() for line in rest)
