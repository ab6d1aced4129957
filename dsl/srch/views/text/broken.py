"""The soft constraints that a solution breaks. The lines are comments, so the solution still reads back."""

from itertools import groupby

from srch.errors import counted
from srch.problem.values import written
from srch.results.answers import State
from srch.results.broken import broken_in
from srch.results.explanation import quoted
from srch.views.terminal import Terminal, left_out, printable

_MOST_ON_TERMINAL = 12  # cases of one line


def broken_lines(solution: State, terminal: Terminal) -> list[str]:
    lines = []
    for span, group in groupby(broken_in(solution), lambda case: case.line.span):
        cases = list(group)
        rule = cases[0].name or f"{span.place()}, {quoted(span)}"
        cost = written(sum(case.cost for case in cases))
        lines.append(f"broken: {rule}, in {counted(len(cases), 'case')}, at a cost of {cost}")
        kept = cases[:_MOST_ON_TERMINAL] if terminal.columns else cases
        lines += [f"  {case.line.written_values}: {written(case.cost)}" for case in kept if case.values]
        if len(kept) < len(cases):
            lines.append(f"  ... {left_out(len(cases) - len(kept), 'case')}")
    return ["", *(printable(f"# {line}") for line in lines or ["No soft constraint is broken."])]
