"""A game tree as an indented table, in the order of the search."""

from srch.problem.names import StateNames
from srch.problem.trace import GameTrace, Visited
from srch.results.game_trees import described
from srch.views.terminal import Terminal, left, printable, width

_DEEPEST_INDENTED = 16
_REMARKS = {Visited.CLOSED: " ...", Visited.REPEAT: " (again)"}


def tree_table(trace: GameTrace, columns: int, terminal: Terminal) -> tuple[list[str | None], list[str]]:
    if not (nodes := described(trace)):
        return [], []
    names = StateNames(trace.problem, [tuple(node.state.codes) for node in nodes])
    rows = [
        (
            "  " * min(node.depth, _DEEPEST_INDENTED) + printable(node.label) + _REMARKS.get(node.fate, ""),
            node.side,
            node.value_text,
            node.window_text(node.window),
            node.window_text(node.last_window),
            printable(names[tuple(node.state.codes)]),
        )
        for node in nodes
    ]
    rows.insert(0, ("move", "side", "value", "on entry", "on leaving", "state"))
    kept = [at for at in range(len(rows[0])) if any(row[at] for row in rows[1:])]
    widths = {at: max(width(row[at]) for row in rows) + 2 for at in kept}
    if sum(widths.values()) > columns + 2:
        kept.pop()  # the moves say which state it is
    lines = ["".join(left(row[at], widths[at]) for at in kept).rstrip() for row in rows]
    styled = (
        terminal.paint(line, "dim") if node.fate is Visited.PRUNED else line
        for node, line in zip(nodes, lines[1:], strict=True)
    )
    means = " Each value is the mean of n playouts." if nodes[0].visits is not None else ""
    intro = [f"Trace of {trace.algorithm}: the game tree, with each move below the one before it.{means}"]
    return [*intro, names.legend if 5 in kept else None], [terminal.paint(lines[0], "bold"), *styled]
