"""A trace as plain data: the `trace` and `traced` of `--json`."""

from collections.abc import Iterator
from functools import singledispatch
from itertools import islice
from typing import Any

from srch.problem.domain import Domain
from srch.problem.names import NodeNames, VariableNames, bound_of
from srch.problem.trace import (
    Backtrack,
    Choice,
    ConstraintTrace,
    Expansion,
    Filling,
    GameTrace,
    Goal,
    IterationStart,
    Node,
    SearchTrace,
    Solution,
    Trace,
)
from srch.results.answers import State, plain
from srch.results.plain_data import without_none
from srch.results.pruning import Reason, reasoned

MOST_LISTED = 100  # of a frontier, a reached set or a set of values, in one step
_SHOWN_A_SECOND = 250_000  # roughly how many values of variables can be printed or drawn
_LEAST_SECONDS = 0.25

_Fields = tuple[list[dict[str, Any]], dict[str, Any]]  # the steps, and what is said of them as a whole


def shown_within(trace: Trace, seconds: float) -> Trace:
    """As much of a trace's start as can be printed or drawn in the time that is left."""
    width = len(trace.problem.variables) + 10  # each step also shows a few figures
    most = max(1, int(_SHOWN_A_SECOND * (_LEAST_SECONDS + seconds)) // width)
    return trace.shortened(most)


def trace_fields(trace: Trace) -> dict[str, Any]:
    traced: dict[str, Any] = {"algorithm": trace.algorithm, "cut": trace.cut}
    if trace.note:
        traced["note"] = trace.note
    steps, remarks = _fields(trace)
    return {"trace": steps, "traced": traced | remarks}


@singledispatch
def _fields(trace: Trace) -> _Fields:
    raise NotImplementedError


@_fields.register
def _constraint_fields(trace: ConstraintTrace) -> _Fields:
    return list(_constraint_steps(trace)), {}


@_fields.register
def _search_fields(trace: SearchTrace) -> _Fields:
    names = NodeNames(trace)
    rounds = [event.states for event in trace.events if isinstance(event, Filling)]
    filling = [[names.states[state] for state in states] for states in rounds]
    return list(_search_steps(trace, names)), {"filling": filling} if filling else {}


@_fields.register
def _game_fields(trace: GameTrace) -> _Fields:
    from srch.results.game_trees import described

    return [node.as_dict() for node in described(trace)], {}


def _search_steps(trace: SearchTrace, names: NodeNames) -> Iterator[dict[str, Any]]:
    amount, has_sides = trace.problem.amount, any(node.backward for node in trace.nodes)
    entries: dict[Node, dict[str, Any]] = {}

    def entry(node: Node) -> dict[str, Any]:
        if node not in entries:
            side = {"side": "backward" if node.backward else "forward"} if has_sides else {}
            figures = {"g": amount(node.g), "h": amount(node.h), "f": amount(node.f), "depth": node.depth}
            entries[node] = {"node": names[node], **figures, **side}
        return entries[node]

    step, iteration = 0, {}
    for event, _, reached, frontier in trace.replay():
        if isinstance(event, IterationStart) and event.bound is not None:
            iteration = {"bound": bound_of(trace, event)}
        if not isinstance(event, Expansion | Goal):
            continue
        step += 1
        children = event.children if isinstance(event, Expansion) else ()
        kept = reached if trace.keeps_reached else {}
        yield {
            "step": step,
            "event": "expand" if isinstance(event, Expansion) else "goal",
            **entry(event.node),
            **iteration,
            "state": State(trace.problem, event.node.state).as_json(),
            "by": names.step(event.node),
            "children": [{**entry(child), "fate": child.fate} for child in children],
            "frontier": [entry(node) for node in frontier[:MOST_LISTED]],
            "frontier_size": len(frontier),
            "reached": [names[node] for node in islice(reversed(kept.values()), MOST_LISTED)][::-1],
            "reached_size": len(kept),
        }


def _constraint_steps(trace: ConstraintTrace) -> Iterator[dict[str, Any]]:
    problem, names = trace.problem, VariableNames(trace.problem)

    def values(variable: int, domain: Domain) -> list[Any]:
        return [plain(names.decode(variable, code)) for code in islice(domain, MOST_LISTED)]

    def name(variable: int | None) -> str | None:
        return None if variable is None else names[variable]

    def described(reason: Reason) -> dict[str, Any]:
        condition = reason.condition
        return without_none(
            rules_out={names[variable]: values(variable, lost) for variable, lost in reason.lost.items()},
            name=condition and (condition.name or None),
            line=condition and condition.span.line,
            because=[names[variable] for variable in reason.causes],
            text=reason.text(names),
        )

    step, reasons = 0, list[Reason]()
    for event, _, _, found, clashes in reasoned(trace):
        reasons += [*found, *clashes]
        if event is None:
            continue
        step += 1
        if isinstance(event, Solution):
            cost = {} if event.cost is None else {"cost": problem.amount(event.cost)}
            yield {
                "step": step,
                "event": "solution",
                "solution": State(problem, event.state).as_json(),
                **cost,
            }
            continue
        if isinstance(event, Backtrack):
            yield {"step": step, "event": "backtrack", "depth": event.depth, "variable": name(event.variable)}
            continue
        head: dict[str, Any] = {"event": "start", "depth": 0}
        if isinstance(event, Choice):
            head = {"event": "assign", "depth": event.depth, "variable": name(event.variable)}
            if event.is_padding:
                head["value"] = None
            elif event.variable is not None and event.values.size == 1:
                head["value"] = values(event.variable, event.values)[0]
            elif event.variable is not None and event.values:
                ends = event.values.lo, event.values.hi
                head |= {
                    "event": "split",
                    "range": [plain(names.decode(event.variable, end)) for end in ends],
                }
        removed, failed, wiped_out = event.pruning
        pruned = {names[variable]: values(variable, domain) for variable, domain in removed.items()}
        tail = {"failed": failed, "wiped_out": name(wiped_out), "reasons": list(map(described, reasons))}
        yield {"step": step, **head, "pruned": pruned, **tail}
        reasons = []
