"""The report of `srch check`. The verdict comes last."""

from collections.abc import Iterator

from srch.diagnosis.checking.findings import Soundness
from srch.diagnosis.checking.size import Size
from srch.errors import counted
from srch.problem.values import written
from srch.results.answers import Plan
from srch.results.report import Counterexample, HeuristicReport, Report, approximately
from srch.views.terminal import Terminal, left, printable, width
from srch.views.text.errors import error_lines
from srch.views.text.results import figures
from srch.views.text.states import fitted, on_one_line, shown, variables

_STYLES = {
    Soundness.CONSISTENT: "green",
    Soundness.ADMISSIBLE: "green",
    Soundness.FAULTY: "bold red",
    Soundness.UNDECIDED: "yellow",
}
_LONGEST_PATH_ON_TERMINAL = 24  # steps
_TALLEST_PICTURE = 40  # lines
_LONGEST_WRITTEN_OUT = 10**20


def report_lines(report: Report, terminal: Terminal) -> list[str]:
    title = "states by counting" if report.has_states else "assignments by counting"
    blocks = [[*_size(title, report.size), *_reachable(report)]]
    blocks += [list(_heuristic(each, report, terminal)) for each in report.heuristics]
    blocks += [
        [
            printable(f"guide {name}: it claims nothing, so there is nothing to prove")
            for name in report.guides
        ]
    ]
    warning = terminal.paint("warning:", "bold yellow")
    blocks.append(
        [
            f"{printable(repr(span))}: {warning} The operator `{printable(name)}` can never apply."
            for name, span in report.never_apply
        ]
    )
    if report.unsolvable:
        blocks.append([f"{warning} There is no plan. {printable(report.unsolvable)}"])
    for error, path in report.warnings:
        said = f"{printable(repr(error.span))}: {warning} {printable(error.message)}"
        blocks.append([said, *([] if path is None else _way(path, terminal))])
    for error, path in report.faults:
        blocks.append([*error_lines(error, terminal), *([] if path is None else _way(path, terminal))])
    lines = [line for block in blocks if block for line in (*block, "")]
    return [*lines, *_verdict(report, terminal), terminal.paint(figures(report.stats), "dim")]


def _number(value: int) -> str:
    return f"{value:,}" if value < _LONGEST_WRITTEN_OUT else f"about {approximately(value)}"


def _size(title: str, size: Size, qualifier: str = "") -> Iterator[str]:
    yield f"{title}: {qualifier}{_number(size.value)}"
    names = [printable(factor.variables.replace("`", "")) for factor in size.factors]
    for at, (name, (_, formula, value)) in enumerate(zip(names, size.factors, strict=True)):
        figure = _number(value) if formula.isdigit() else f"{formula} = {_number(value)}"
        yield f"  {'x' if at else ' '} {left(name, max(map(width, names)))}  {figure}"


def _reachable(report: Report) -> Iterator[str]:
    if report.size_by_invariants:
        yield from _size("states by invariants", report.size_by_invariants, "at most ")
    if report.complete:
        yield f"reachable states: {report.visited:,}"
    elif report.visited:
        yield f"reachable states: at least {report.visited:,}; the rest were not listed"


def _heuristic(heuristic: HeuristicReport, report: Report, terminal: Terminal) -> Iterator[str]:
    name, verdict, found = heuristic
    head = f"heuristic {printable(name)}: "
    word = terminal.paint(verdict, _STYLES[verdict])
    if found:
        yield f"{head}{word}, since it overestimates"
        yield from (f"  {line}" for line in _counterexample(found, terminal))
    elif verdict is Soundness.CONSISTENT:
        yield f"{head}proved {word}, so it never overestimates"
    elif verdict is Soundness.ADMISSIBLE:
        yield f"{head}{word} on every reachable state"
    elif report.complete and not report.reason:
        yield f"{head}{word}, since it meets a fault"
    else:
        yield f"{head}{word}; no proof was found, and no state in which it overestimates"


def _counterexample(found: Counterexample, terminal: Terminal) -> Iterator[str]:
    truth = f"the true remaining cost is {'' if found.exact else 'at most '}{written(found.remaining)}"
    yield f"In this state it gives {written(found.estimate)}, but {truth}:"
    picture = shown(found.state)
    picture = picture if 0 < len(picture) <= _TALLEST_PICTURE else variables(found.state)
    yield from (f"  {line}" for line in fitted(picture, terminal, 4))
    yield from _way(found.path, terminal)


def _way(path: Plan, terminal: Terminal) -> Iterator[str]:
    labels, kept = list(path.labels), _LONGEST_PATH_ON_TERMINAL // 2
    if terminal.columns and len(labels) > _LONGEST_PATH_ON_TERMINAL:
        labels[kept:-kept] = ["..."]
    if not labels:
        yield f"That is {'an' if path.chosen else 'the'} initial state."
        return
    start = f" from {on_one_line(path.initial, path.chosen)}" if path.chosen else ""
    yield f"It is reached in {counted(len(path), 'step')}{start}: {printable(', '.join(labels))}"


def _verdict(report: Report, terminal: Terminal) -> Iterator[str]:
    faulty = sum(each.verdict is Soundness.FAULTY for each in report.heuristics)
    if report.status == "failed":
        parts = [(faulty, "faulty heuristic"), (len(report.faults), "reachable fault")]
        summary = ", ".join(counted(*part) for part in parts if part[0])
        yield f"{terminal.paint('failed:', 'bold red')} {summary}"
    elif report.reason:
        yield f"{terminal.paint('unknown:', 'bold yellow')} the check was cut short"
    else:
        found = "no fault can be reached" if report.complete else "no fault in the states listed"
        yield f"{terminal.paint('ok:', 'bold green')} {found if report.has_states else 'no errors'}"
    if report.reason:
        yield printable(report.reason)
