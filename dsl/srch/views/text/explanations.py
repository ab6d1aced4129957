"""Why there is no answer, in a few lines. JSON has every item that is folded away here."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from srch.analysis.wording import listed
from srch.errors import ModelError, counted
from srch.results.answers import Plan
from srch.results.explanation import Explanation, LineInstance, quoted
from srch.views.terminal import Terminal, printable
from srch.views.text.states import fitted, on_one_line, shown, variables

_MOST_LINES = 8  # of one list
_MOST_VALUES = 80  # characters of loop values on a line
_MOST_STEPS = 8
_TALLEST_PICTURE = 24


def explanation_lines(why: Explanation, terminal: Terminal, said: str | None = None) -> list[str]:
    """`said` is the solver's own reason, which is not repeated."""
    proof = [why.proof] if why.proof and why.proof != said else []
    lines = [*_conflict(why), *proof, *_goals(why)]
    lines = [*map(printable, lines), *_nearest(why, terminal), *map(printable, _steps(why))]
    if why.stopped:
        lines.append(printable(f"The explanation is incomplete. {why.stopped}"))
    return lines


def _quoted(clause: LineInstance) -> str:
    return f"line {clause.span.line}{clause.name and ', '}{clause.name}: {quoted(clause.span)}"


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
        for at, value in enumerate(values):
            if at and len(text) + len(value) > _MOST_VALUES:
                text += f"; and {len(values) - at:,} more"
                break
            text += f"{'; ' if at else '  for '}{value[:_MOST_VALUES]}{'...' * (len(value) > _MOST_VALUES)}"
        lines.append(_quoted(first) + text)
    return _few(lines)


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
        names = listed([f"`{span.excerpt}` (line {span.line})" for span in why.domains])
        yield f"  given the {'domains and first values' if why.states == 0 else 'domains'} of {names}"
    for span, lo, hi in conflict[0].bounds:
        yield f"`{span.excerpt}` {f'is always {lo}' if lo == hi else f'is at least {lo} and at most {hi}'}."
    if not why.minimal:
        yield "The budget for explaining ran out, so some of these may not be needed."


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
    lines = [*map(printable, lines), *(f"  {line}".rstrip() for line in _picture(plan, terminal))]
    if why.missed not in (why.never_met, why.never_together):
        lines += ["It fails:", *map(printable, _folded(why.missed))]
    return lines


def _picture(plan: Plan, terminal: Terminal) -> list[str]:
    try:
        picture = shown(plan.final)
    except ModelError:  # a `show` written for the states of a plan may fail in others
        picture = []
    picture = picture or variables(plan.final)
    if len(picture) > _TALLEST_PICTURE:
        plain = variables(plan.final)
        is_short = len(plain) <= _MOST_LINES and sum(map(len, plain)) <= 400
        return plain if is_short else ["(too large to draw here; --json has it)"]
    return fitted(picture, terminal, 2)


def _check(clause: LineInstance, is_domain: bool) -> str:
    if is_domain:
        return f"line {clause.span.line}, the domain of {clause.name}: {quoted(clause.span)}"
    return _quoted(clause)


def _steps(why: Explanation) -> Iterator[str]:
    if why.unused:
        yield "Operators that never apply:"
        lines = []
        for name, span, by, by_domain, is_constant in why.unused:
            how = "removed before the search by" if is_constant else "stopped by"
            bare = f"(line {span.line}){' has no possible arguments' * is_constant}"
            lines.append(f"{name}, {how} {_check(by, by_domain)}" if by else f"{name} {bare}")
        yield from _few(lines)
    if why.nearest is not None and not why.examined:
        yield "The operators are too many, or too large, to count the steps that were refused."
    if why.blocked:
        where = "" if why.examined == why.states else f", in the first {counted(why.examined, 'state')}"
        yield f"Steps refused although their preconditions held{where}:"
        digits = len(f"{why.blocked[0].steps:,}")
        yield from _few([f"{n:{digits},} by {_check(clause, domain)}" for clause, domain, n in why.blocked])
