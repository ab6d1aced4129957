"""A search's nodes in words: their names and figures, the frontier in order, and why one comes next."""

from collections.abc import Sequence

from srch.problem.names import NodeNames
from srch.problem.trace import (
    Expansion,
    Fate,
    Filling,
    Goal,
    IterationStart,
    Node,
    Order,
    SearchEvent,
    SearchTrace,
)
from srch.views.page.film import Data, Look, Tape, text_of

_LONGEST_NAME = 24  # of a state; half as long if it has many variables, and so is hard to read
_FEW_VARIABLES = 5
_MOST_LISTED = 12  # nodes of a frontier
_TIES = {"first": "the oldest", "last": "the newest", "name": "the first by name"}
_FIGURES = {Order.DEPTH: "depth", Order.G: "g", Order.H: "h", Order.F: "f"}


class NodeWords:
    def __init__(self, trace: SearchTrace) -> None:
        self.trace = trace
        self.names = NodeNames(
            trace,
            _LONGEST_NAME // (1 + (len(trace.problem.variables) > _FEW_VARIABLES and not trace.assigns)),
        )
        self.is_numbered = self.names.states.numbered and not trace.assigns
        self.has_sides = any(node.backward for node in trace.nodes)
        # The figure by which it orders nodes comes first.
        self.headings = [_FIGURES[trace.order]]
        self.headings += [each for each in ("g", "h") if trace.informed and each not in self.headings]

    def name(self, node: Node) -> str:
        """A numbered state says little, so the step that led there follows it."""
        step = self.names.step(node) if self.is_numbered else None
        return text_of(f"{self.names[node]} {step or ''}".rstrip())

    def amount(self, units: int) -> str:
        return text_of(self.trace.problem.amount(units))

    def figures(self, node: Node) -> tuple[str, ...]:
        return tuple(
            str(node.depth) if each == "depth" else self.amount(getattr(node, each)) for each in self.headings
        )

    def spelt(self, node: Node) -> str:
        if self.has_sides:
            return f"{self.amount(node.g)} {'to the goal' if node.backward else 'from the start'}"
        if self.trace.order is Order.F and self.trace.informed and node.f == node.g + node.h:
            return "f {} = {} + {}".format(*self.figures(node))
        return ", ".join(map(" ".join, zip(self.headings, self.figures(node), strict=True)))


def frontier_panel(words: NodeWords, frames: int) -> Data:
    """Its tape has the reason for the next node, then what was dropped, then a row for each node."""
    trace, tape = words.trace, Tape()
    for at, (event, _, _, frontier) in zip(range(frames), trace.replay(), strict=False):
        following = trace.events[at + 1] if at + 1 < len(trace.events) else None
        coming = taken(following)
        sides = (
            [[node for node in frontier if node.backward is side] for side in (False, True)]
            if words.has_sides
            else [frontier]
        )
        listed = [node for side in sides for node in side[: _MOST_LISTED // len(sides)]]
        rows = [
            Look(
                "next"
                if coming and node.number == coming.number
                else "backward"
                if node.backward
                else "frontier",
                "< " * node.backward + words.name(node),
                words.figures(node),
            )
            for node in listed
        ]
        rows += [Look("rest", f"and {len(frontier) - len(listed):,} more")] * (len(listed) < len(frontier))
        rows += [Look()] * (_MOST_LISTED + 1 - len(rows))
        remarks = _next(words, event, following, frontier), _dropped(words, event)
        tape.cut(enumerate([*(Look("remark", remark) for remark in remarks), *rows]))
    return {"kind": "frontier", "rule": _rule(words), "headings": words.headings, "tape": tape.data()}


def taken(event: SearchEvent | None) -> Node | None:
    """The node that an event takes from the frontier."""
    if (
        event is None
        or isinstance(event, IterationStart | Filling)
        or (isinstance(event, Goal) and event.meets)
    ):
        return None
    return event.node


def _rule(words: NodeWords) -> str:
    trace = words.trace
    if trace.rule:
        return f"{trace.rule[0].upper()}{trace.rule[1:]}."
    is_weighted = any(node.f != node.g + node.h for node in trace.nodes)
    figure = {Order.G: "g, the cost so far,", Order.H: "h, the estimate,"}.get(trace.order, "f = g + h")
    if trace.order is Order.F:
        figure = (
            "f, which is g plus a weighted h,"
            if is_weighted
            else figure
            if trace.informed
            else "g, the cost so far,"
        )
    by_estimate = trace.order is Order.F and trace.informed and not trace.ties
    ties = "the lower h, then " * by_estimate + _TIES[trace.ties or "first"]
    return f"The least {figure} goes first. Ties go to {ties}."


def _next(
    words: NodeWords, event: SearchEvent, following: SearchEvent | None, frontier: Sequence[Node]
) -> str:
    if isinstance(event, Goal):
        return "The search ends."
    if isinstance(following, Goal) and following.meets:
        return "Next it stops: no path through the two frontiers can be cheaper than the best one met."
    if (node := taken(following)) is None:
        return "" if frontier or isinstance(event, Filling) else "The frontier is empty."
    trace, name = words.trace, words.name(node)
    figure = f"{words.headings[0]} = {words.figures(node)[0]}"
    if words.has_sides:
        return (
            f"Next is {name}, as {figure} is the least on the {'goal' if node.backward else 'start'}'s side."
        )
    if trace.rule or not frontier or frontier[0].number != node.number:
        return f"Next is {name}."
    if len(frontier) == 1:
        return f"Next is {name}, the only node."
    rival = frontier[1]
    if rival.rank[:1] != node.rank[:1]:
        return f"Next is {name}, as {figure} is the least."
    tie = f"Next is {name}. It ties with {words.name(rival)} on {figure}"
    if rival.rank[1:2] != node.rank[1:2]:
        return f"{tie}, and has the lower h: {words.amount(node.h)} against {words.amount(rival.h)}."
    also = " and on h" * (trace.order is Order.F and trace.informed and not trace.ties)
    return f"{tie}{also}, and is {_TIES[trace.ties or 'first']}."


def _dropped(words: NodeWords, event: SearchEvent) -> str:
    fates: dict[str, list[str]] = {}
    for child in event.children if isinstance(event, Expansion) else ():
        if child.fate is not Fate.NEW:
            fates.setdefault(child.fate, []).append(text_of(words.names[child]))
    return text_of(" ".join(f"{fate.capitalize()}: {', '.join(names)}." for fate, names in fates.items()))
