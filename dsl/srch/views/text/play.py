"""What `srch play` shows: where the player is, what can be done there, and hints."""

from collections.abc import Sequence

from srch.errors import counted
from srch.problem.outcome import Status
from srch.problem.values import as_text, written
from srch.results.answers import State, Step
from srch.results.result import Result
from srch.stepping.playing import STARTS_LISTED, PartialAssignment, PartialPlan
from srch.views.terminal import Terminal, left, printable, width
from srch.views.text.states import board, on_one_line, picture

STEPS_LISTED = 24


def walk_lines(walk: PartialPlan, terminal: Terminal) -> list[str]:
    where = f"after {counted(len(walk.steps), 'step')}, cost {written(walk.cost)}" if walk.steps else "start"
    return ["", terminal.paint(where, "bold"), *picture(walk.state, terminal), ""]


def choice_lines(steps: Sequence[Step], terminal: Terminal, most: int | None = STEPS_LISTED) -> list[str]:
    """Numbered down the columns, as many as fit."""
    if not steps:
        return ["No step applies here. `undo` or `restart` goes back."]
    kept, priced = steps[:most], any(step.cost != 1 for step in steps)
    digits = len(str(len(kept)))
    entries = [
        f"{number:{digits}}. {printable(step.label)}" + (f" +{written(step.cost)}" if priced else "")
        for number, step in enumerate(kept, 1)
    ]
    size = max(map(width, entries)) + 3
    across = max(1, ((terminal.columns or 0) - 2) // size) if len(entries) > 6 else 1
    rows = -(-len(entries) // across)
    lines = [
        f"  {''.join(left(entry, size) for entry in entries[row::rows])}".rstrip() for row in range(rows)
    ]
    if len(kept) < len(steps):
        lines.append(f"  ... and {len(steps) - len(kept):,} more; `steps` lists them all")
    return lines


def start_lines(walk: PartialPlan) -> list[str]:
    lines = [
        f"{number:3}. {on_one_line(state, walk.chosen or state.problem.named)}"
        for number, state in enumerate(walk.starts[:STARTS_LISTED], 1)
    ]
    more = ["  ... and more"] * (len(walk.starts) > STARTS_LISTED)
    return ["The starts are these; choose with `start NUMBER` or `start NAME = VALUE, ...`.", *lines, *more]


def history_lines(walk: PartialPlan) -> list[str]:
    """The plan so far, as `srch validate` reads it."""
    initial = [f"initial {on_one_line(walk.initial, walk.chosen)}"] if walk.chosen else []
    return initial + [f"{number}. {printable(step.label)}" for number, step in enumerate(walk.steps, 1)]


def step_hint(result: Result) -> str:
    if result.plan is None:
        return _no_hint(result, "No plan leads from here to a goal.")
    if not result.plan:
        return "This is a goal already" + ("." if result.total is None else ", and no better one was found.")
    best = "cheapest" if result.total is None else "best"
    way = f"{counted(len(result.plan), 'step')}, cost {written(result.cost)}"
    plan = f"A {best} plan from here ({way})"
    plan = plan if result.status is Status.OPTIMAL else f"A plan from here ({way}; not proved {best})"
    return printable(f"{plan} begins with {next(iter(result.plan)).label}.")


def value_hint(assignment: PartialAssignment, result: Result) -> str:
    if result.solution is None:
        return _no_hint(result, "No solution keeps the values set so far.")
    if not assignment.unset:
        return "This is a solution already."
    entry = assignment.unset[0]
    name, value = entry.name, written(assignment.variables.value(entry, result.solution.codes))
    best = "A best" if result.status is Status.OPTIMAL else "A"
    cost = "" if result.cost is None else f", of cost {written(result.cost)},"
    return printable(f"{best} solution that keeps these values{cost} has {name} = {value}.")


def _no_hint(result: Result, proved: str) -> str:
    if result.status is Status.UNSOLVABLE:
        return f"{proved} `undo` or `restart` goes back."
    return printable(f"No hint was found. {result.reason or ''}".rstrip())


def assignment_lines(assignment: PartialAssignment, state: State, terminal: Terminal) -> list[str]:
    """`show` needs every value, so until then the variables are drawn, with `_` for those not set."""
    unset = set(assignment.unset)
    given = len(set(map(assignment.variables.entry_of, assignment.codes)))
    count = f"{given:,} of {counted(given + len(unset), 'value')} set"
    head = ["", terminal.paint(count, "bold")]
    if not assignment.unset:
        return [*head, *picture(state, terminal), ""]
    lines = []
    for each in assignment.problem.shown:
        name, keys = each.name, each.keys
        texts = [
            "_" if entry in unset else as_text(each.value_at(at, state.codes))
            for at, entry in enumerate(each.entries)
        ]
        if keys is None:
            lines.append(f"{name} = {texts[0]}")
        elif rows := board(dict(zip(keys, texts, strict=True))):
            lines += [f"{name} =", *(f"  {row}" for row in rows)]
        else:
            pairs = (f"{written(key)}: {text}" for key, text in zip(keys, texts, strict=True))
            lines.append(f"{name} = {{{', '.join(pairs)}}}")
    return [*head, *(f"  {printable(line)}" for line in lines), ""]


def binding_lines(assignment: PartialAssignment) -> list[str]:
    """The values set so far, as `srch validate` reads them."""
    return [printable(" = ".join(each)) for each in assignment.bindings(assignment.codes)]
