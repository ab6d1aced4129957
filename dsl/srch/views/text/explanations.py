"""Why there is no answer, in a few lines. JSON has every item that is folded away here."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from srch.analysis.wording import listed
from srch.errors import ModelError, Span, counted
from srch.problem.values import written
from srch.results.answers import Amount, State
from srch.results.explanation import Explanation, LineInstance, Repair, quoted
from srch.views.terminal import Terminal, printable
from srch.views.text.states import fitted, on_one_line, shown, variables

_MOST_LINES = 8  # of one list
_MOST_VALUES = 80  # characters of loop values on a line
_MOST_STEPS = 8
_TALLEST_PICTURE = 40
_LARGEST_PICTURE = 5000  # characters


def explanation_lines(why: Explanation, terminal: Terminal, said: str | None = None) -> list[str]:
    """`said` is the solver's own reason, which is not repeated."""
    proof = [why.proof] if why.proof and why.proof != said else []
    lines = [*_conflict(why), *proof, *_goals(why), *_refusals(why)]
    lines = [*map(printable, lines), *_nearest(why, terminal), *map(printable, _steps(why))]
    if why.repair:
        lines += _repair(why.repair, terminal)
    if why.stopped:
        lines.append(printable(f"The explanation is incomplete. {why.stopped}"))
    return lines


def _quoted(clause: LineInstance) -> str:
    return f"{clause.span.place()}{clause.name and ', '}{clause.name}: {quoted(clause.span)}"


def _few(lines: list[str]) -> list[str]:
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 1], f"... and {len(lines) - _MOST_LINES + 1:,} more"]
    return [f"  {line}" for line in lines]


def _folded(clauses: Sequence[LineInstance]) -> list[str]:
    """One line for each line of the model, with the loop values of its instances."""
    lines = []
    for _, group in groupby(clauses, lambda clause: clause.span):
        first, *others = group
        values, text = [each.written_values for each in (first, *others) if each.written_values], ""
        if len("; ".join(values)) > _MOST_VALUES and len(values) > _MOST_LINES:
            lines.append(f"{_quoted(first)}  {_in_common([first, *others])}")
            continue
        for at, value in enumerate(values):
            if at and len(text) + len(value) > _MOST_VALUES:
                text += f"; and {len(values) - at:,} more"
                break
            text += f"{'; ' if at else '  for '}{value[:_MOST_VALUES]}{'...' * (len(value) > _MOST_VALUES)}"
        lines.append(_quoted(first) + text)
    return _few(lines)


def _in_common(clauses: Sequence[LineInstance]) -> str:
    """Many instances of a line, by the loops that have one value in all of them."""
    same = [
        f"{name} = {value}"
        for name, value in clauses[0].written.items()
        if all(each.written[name] == value for each in clauses)
    ]
    return f"in {len(clauses):,} cases{', all with ' * bool(same)}{', '.join(same)[:_MOST_VALUES]}"


def _conflict(why: Explanation) -> Iterator[str]:
    conflict = why.conflict
    if not conflict:
        return
    if why.states == 0:
        rule = "This rules" if len(conflict) == 1 else f"Together, these {len(conflict):,} conditions rule"
        yield f"There is no initial state. {rule} out every candidate:"
    elif len(conflict) == 1:
        yield "This cannot be met, even alone:"
    else:
        ending = ", though any smaller set of them can" if why.minimal else ""
        yield f"These {len(conflict):,} constraints cannot hold together{ending}:"
    yield from _folded(conflict)
    if why.domains:
        names = listed([f"`{span.excerpt}` ({span.place()})" for span in why.domains])
        yield f"  given the {'domains and first values' if why.states == 0 else 'domains'} of {names}"
    yield from _ranges(conflict)
    if not why.minimal and not why.is_total:
        yield "The budget for explaining ran out, so some of these may not be needed."


def _ranges(conflict: Sequence[LineInstance]) -> Iterator[str]:
    """What the sides can be, of a comparison that the domains alone make false in several cases or in one."""
    ends: dict[Span, list[Amount]] = {}
    for span, lo, hi in chain.from_iterable(clause.bounds for clause in conflict):
        ends.setdefault(span, []).extend((lo, hi))
    ranges = [
        f"`{span.excerpt}` is at least {written(min(own))} and at most {written(max(own))}"
        for span, own in ends.items()
    ]
    if ranges:
        yield f"{'Here ' * (len(conflict) > 1)}{', while '.join(ranges[:2])}."


def _repair(repair: Repair, terminal: Terminal) -> list[str]:
    dropped, moves = repair.dropped, repair.moves
    how = f"drop {'this case' if len(dropped) == 1 else f'these {len(dropped):,} cases'}"
    if None not in moves:
        how += f", or move {'its bound' if len(dropped) == 1 else 'their bounds'}"
    cases = [
        f"{_quoted(clause)}{clause.written_values and '  for '}{clause.written_values[:_MOST_VALUES]}"
        + (f"  (by {written(move)})" if move else "")
        for clause, move in zip(dropped, moves, strict=True)
    ]
    lines = [f"The smallest repair {'' if repair.smallest else 'that was found '}is to {how}:", *_few(cases)]
    lines = [*map(printable, lines), "There is then this answer:", *_picture(repair.solution, terminal)]
    if name := next((clause.name for clause in dropped if clause.name), None):
        lines.append(printable(f"With `--relax {name}`, srch breaks that rule as little as it can."))
    return lines


def _goals(why: Explanation) -> Iterator[str]:
    if not why.states:
        return
    if not why.all_states:
        none = f"More states may be reachable than were seen. Of the {why.states:,} seen, none meets"
    elif why.states == 1:
        none = "The only reachable state does not meet"
    else:
        none = f"None of the {why.states:,} reachable states meets"
    if why.never_met:
        yield f"{none} {'this goal' if len(why.never_met) == 1 else 'any of these goals'}:"
        yield from _folded(why.never_met)
    if why.never_together:
        yield f"{'Nor does any meet' if why.never_met else none} these goals together:"
        yield from _folded(why.never_together)


def _nearest(why: Explanation, terminal: Terminal) -> list[str]:
    plan = why.nearest
    if plan is None:
        return []
    among = "" if why.all_states else f" of the {why.states:,} seen (more may be reachable)"
    labels = plan.labels
    if len(labels) > _MOST_STEPS:
        labels = [*labels[: _MOST_STEPS // 2], "...", *labels[-2:]]
    way = f"comes after {counted(len(plan), 'step')}: {', '.join(labels)}" if labels else "is the start:"
    lines = [f"The nearest state{among} {way}"]
    if plan.chosen:
        lines.append(f"  from {on_one_line(plan.initial, plan.chosen)}")
    lines = [*map(printable, lines), *_picture(plan.final, terminal)]
    if why.missed not in (why.never_met, why.never_together):
        lines += ["It fails:", *map(printable, _folded(why.missed))]
    return lines


def _picture(state: State, terminal: Terminal) -> list[str]:
    try:
        picture = shown(state)
    except ModelError:  # a `show` written for answers may fail in other states
        picture = []
    picture = picture or variables(state)
    if len(picture) > _TALLEST_PICTURE:
        picture = variables(state)
    if len(picture) > _TALLEST_PICTURE or sum(map(len, picture)) > _LARGEST_PICTURE:
        picture = ["(too large to draw here; --json has it)"]
    return [f"  {line}".rstrip() for line in fitted(picture, terminal, 2)]


def _check(clause: LineInstance, is_domain: bool) -> str:
    if is_domain:
        return f"{clause.span.place()}, the domain of {clause.name}: {quoted(clause.span)}"
    return _quoted(clause)


def _steps(why: Explanation) -> Iterator[str]:
    if why.unused:
        yield "Operators that never apply:"
        lines = []
        for name, span, by, by_domain, is_constant in why.unused:
            how = "removed before the search by" if is_constant else "stopped by"
            bare = f"({span.place()}){' has no possible arguments' * is_constant}"
            lines.append(f"{name}, {how} {_check(by, by_domain)}" if by else f"{name} {bare}")
        yield from _few(lines)
    if why.nearest is not None and not why.examined:
        yield "The operators are too many, or too large, to count the steps that were refused."


def _refusals(why: Explanation) -> Iterator[str]:
    """The model's own rules come first. That a step may not leave a domain is seldom what matters."""
    if not why.blocked:
        return
    where = "" if why.examined == why.states else f", in the first {counted(why.examined, 'state')}"
    yield f"What stops the steps whose preconditions hold{where}:"
    lines = []
    for clause, is_domain, steps in sorted(why.blocked, key=lambda each: each[1]):
        name, span = clause.name or "a constraint", clause.span
        harm = f"take {name} out of its domain" if is_domain else f"break {name}"
        lines.append(f"{counted(steps, 'step')} would {harm}, at {span.place()}: {quoted(span)}")
    yield from _few(lines)
