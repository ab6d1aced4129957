"""The table of `--each-start`."""

from collections import Counter

from srch.errors import counted
from srch.problem.values import written
from srch.results.result import Result, Start
from srch.views.terminal import Terminal, left, left_out, width
from srch.views.text.states import on_one_line

_MOST_ON_TERMINAL = 20  # rows
_WIDEST_ALIGNED = 60


def start_lines(result: Result, terminal: Terminal) -> list[str]:
    starts = result.starts or []
    if not starts:
        return []
    chosen = starts[0].initial.problem.chosen

    def name(start: Start) -> str:
        return on_one_line(start.initial, chosen) or "the only start"

    kept = starts[:_MOST_ON_TERMINAL] if terminal.columns else starts
    rows = [(name(each), each.status, "" if each.cost is None else written(each.cost)) for each in kept]
    size = min(max(width(row[0]) for row in [("start",), *rows]), _WIDEST_ALIGNED)
    head, *lines = [
        f"{left(text, size)}  {status:<10}  {cost:>4}".rstrip()
        for text, status, cost in [("start", "status", "cost"), *rows]
    ]
    if len(kept) < len(starts):
        lines.append(f"... {left_out(len(starts) - len(kept), 'start')}")
    counts = ", ".join(f"{n:,} {status}" for status, n in Counter(each.status for each in starts).items())
    lines.append(f"{counted(len(starts), 'start')}{'' if result.all_starts else ' so far'}: {counts}")
    if result.worst:
        lines.append(f"{terminal.paint('worst:', 'bold')} {name(result.worst)}")
    return [terminal.paint(head, "bold"), *lines, ""]
