"""A state graph or a search tree as boxes and arrows, which `notations` writes out."""

from dataclasses import dataclass, field
from functools import singledispatch
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from srch.problem.names import NodeNames, StateNames, VariableNames
from srch.problem.problem import PlanningProblem
from srch.problem.trace import (
    Choice,
    ConstraintTrace,
    Expansion,
    Fate,
    GameTrace,
    Goal,
    IterationStart,
    Node,
    Order,
    Root,
    SearchTrace,
    Solution,
    Trace,
    Visited,
)
from srch.problem.values import written
from srch.results.result import Result

if TYPE_CHECKING:
    from srch.search.census import GraphExcerpt

# Mermaid refuses more than 500 arrows, and no one could read that many.
MOST_BOXES = 150
MOST_ARROWS = 400


class Box(NamedTuple):
    lines: list[str]
    initial: bool = False
    goal: bool = False
    on_plan: bool = False
    faded: bool = False  # the search dropped it


class Arrow(NamedTuple):
    tail: int
    head: int
    label: str
    on_plan: bool = False
    faded: bool = False


@dataclass
class Diagram:
    is_tree: bool
    notes: list[str]
    boxes: dict[int, Box] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)


def _step_label(problem: PlanningProblem, step: str, cost: int, weighted: bool) -> str:
    return f"{step}: {written(problem.amount(cost))}" if weighted else step


def state_diagram(graph: "GraphExcerpt", total: int, complete: bool) -> Diagram:
    """`total` is the number of reachable states, or a lower bound if the count is not `complete`."""
    problem = graph.problem
    names = StateNames(problem, graph.states)
    diagram = Diagram(False, [names.legend] if names.legend else [])
    visited = {graph.plan_start} | {graph.steps[at].head for at in graph.plan}
    for at, state in enumerate(graph.states):
        diagram.boxes[at] = Box([names[state]], at in graph.initial, at in graph.goals, at in visited)
    weighted = any(step.cost != 10**problem.digits for step in graph.steps)
    # The plan's arrows are kept first, then those that first reach each state.
    firsts = set({step.head: at for at, step in reversed(list(enumerate(graph.steps)))}.values())
    ranked = sorted(range(len(graph.steps)), key=lambda at: (at not in graph.plan, at not in firsts))
    for at in sorted(ranked[:MOST_ARROWS]):
        tail, head, operator, cost = graph.steps[at]
        label = _step_label(problem, problem.operators[operator].label, cost, weighted)
        diagram.arrows.append(Arrow(tail, head, label, at in graph.plan))
    if len(graph.states) < total or not complete:
        diagram.notes.append(
            f"Only {len(graph.states):,} of {'' if complete else 'at least '}{total:,} states are drawn."
        )
    if len(ranked) > MOST_ARROWS:
        diagram.notes.append(f"Only {MOST_ARROWS} of the {len(ranked):,} steps between them are drawn.")
    return diagram


def tree_diagram(result: Result) -> Diagram:
    trace = result.trace
    if trace is None:
        return Diagram(True, [result.reason or "Nothing was searched."])
    diagram = trace_tree(trace, result)
    diagram.notes += [trace.note] if trace.note else []
    diagram.notes += ["The trace was cut, and the run went on unrecorded."] if trace.cut else []
    return diagram


@singledispatch
def trace_tree(trace: Trace, result: Result) -> Diagram:
    raise NotImplementedError


@trace_tree.register
def _search_tree(trace: SearchTrace, result: Result) -> Diagram:
    """The tree of the last iteration. If it is too large, the plan and the earliest nodes are kept."""
    names, problem = NodeNames(trace), trace.problem
    nodes: list[Node] = []
    turns: dict[int, int] = {}
    for event in trace.events:
        if isinstance(event, Expansion | Goal):
            turns[event.node.number] = len(turns) + 1
        if isinstance(event, IterationStart):
            nodes = list(event.roots)
        elif isinstance(event, Expansion):
            nodes += event.children
    goal = next((event for event in trace.events if isinstance(event, Goal)), None)
    ends = [end for end in goal or () if end]
    plan = [node for end in ends for node in trace.path(end)] if goal else _plan_begun(nodes, result)
    on_plan = {node.number for node in plan[:MOST_BOXES]}
    drawn = nodes if len(nodes) <= MOST_BOXES else [node for node in nodes if node.waits]
    kept = sorted(drawn, key=lambda node: node.number not in on_plan)[:MOST_BOXES]
    diagram = Diagram(True, [f"Search tree of {trace.algorithm}; #n is the order of expansion."])
    diagram.notes += [names.legend] if names.legend else []
    weighted = any(node.g != node.depth * 10**problem.digits for node in kept)
    for node in sorted(kept):
        node, marked = trace.nodes[node.number], node.number in on_plan
        turn = f"#{turns[node.number]} " if node.number in turns else ""
        lines = [turn + names[node], _figures(trace, node, weighted), "" if node.waits else node.fate.value]
        is_goal = node.parent is None if node.backward else node in ends and not (goal and goal.meets)
        is_initial = node.parent is None and not node.backward
        diagram.boxes[node.number] = Box([*filter(None, lines)], is_initial, is_goal, marked, not node.waits)
        if node.parent is not None:
            label = _step_label(
                problem, names.step(node) or "", node.g - trace.nodes[node.parent].g, weighted
            )
            tail, head = (node.number, node.parent) if node.backward else (node.parent, node.number)
            diagram.arrows.append(Arrow(tail, head, label, marked, not node.waits))
    meeting = [end.number for end in ends if end.number in diagram.boxes]
    diagram.arrows += [Arrow(tail, head, "same state", True) for tail, head in pairwise(meeting)]
    if len(kept) < len(nodes):
        diagram.notes.append(f"Only {len(kept):,} of the {len(nodes):,} nodes recorded are drawn.")
    return diagram


@trace_tree.register
def _game_tree(trace: GameTrace, result: Result) -> Diagram:
    from srch.results.game_trees import described

    top = trace.shortened(MOST_BOXES)
    diagram = Diagram(True, [f"Game tree of {trace.algorithm}."])
    for node in described(top, result.game.line.labels if result.game else []):
        is_pruned = node.fate is Visited.PRUNED
        lines = [f"{node.side} {node.value_text}".strip(), node.window_text(node.last_window)]
        diagram.boxes[node.number] = Box(
            [*filter(None, lines)], node.parent is None, node.fate is Visited.END, node.is_on_line, is_pruned
        )
        if node.parent is not None:
            diagram.arrows.append(Arrow(node.parent, node.number, node.label, node.is_on_line, is_pruned))
    if top is not trace:
        diagram.notes.append(
            f"Only {len(top.events):,} of the {len(trace.events):,} nodes recorded are drawn."
        )
    return diagram


def _plan_begun(nodes: list[Node], result: Result) -> list[Node]:
    """The start of the plan, in a tree that was cut before its goal."""
    if result.plan is None:
        return []
    by_parent = {(node.parent, node.state): node for node in nodes if node.waits and not node.backward}
    path = [by_parent.get((None, tuple(result.plan.initial.codes)))]
    for step in result.plan:
        if path[-1] is None:
            break
        path.append(by_parent.get((path[-1].number, tuple(step.state.codes))))
    return [node for node in path if node]


def _figures(trace: SearchTrace, node: Node, weighted: bool) -> str:
    shown = ["g"] * (weighted or trace.order is not Order.DEPTH)
    if node.fate is not Fate.DEAD_END:
        shown += ["h"] * trace.informed + ["f"] * (trace.order is Order.F)
    return " ".join(f"{name}={written(trace.problem.amount(getattr(node, name)))}" for name in shown)


@trace_tree.register
def _choice_tree(trace: ConstraintTrace, result: Result) -> Diagram:
    """A box for each choice. The way to the last solution is marked, and is always drawn."""
    names = VariableNames(trace.problem)
    boxes: list[Box] = []
    parents: list[int | None] = []
    path: list[int] = []
    answer: list[int] = []
    for event, _ in trace.replay():
        if isinstance(event, Root | Choice):
            is_root = isinstance(event, Root)
            del path[0 if isinstance(event, Root) else event.depth :]
            text = "start" if isinstance(event, Root) else names.chosen(event)
            _, failed, wiped_out = event.pruning
            failure = ["fails" if wiped_out is None else f"wipes out {names[wiped_out]}"] * failed
            parents.append(path[-1] if path else None)
            path.append(len(boxes))
            boxes.append(Box([text, *failure], is_root, faded=failed))
        elif isinstance(event, Solution) and path:
            cost = "" if event.cost is None else f", cost {written(trace.problem.amount(event.cost))}"
            boxes[path[-1]] = boxes[path[-1]]._replace(
                lines=[*boxes[path[-1]].lines, f"solution{cost}"], goal=True
            )
            answer = list(path)
    diagram = Diagram(True, [f"Choices of {trace.algorithm}."])
    for at in sorted(sorted(range(len(boxes)), key=lambda at: at not in answer)[:MOST_BOXES]):
        diagram.boxes[at] = boxes[at]._replace(on_plan=at in answer)
        if (parent := parents[at]) is not None:
            diagram.arrows.append(Arrow(parent, at, "", at in answer, boxes[at].faded))
    if len(boxes) > MOST_BOXES:
        diagram.notes.append(f"Only {MOST_BOXES} of the {len(boxes):,} choices recorded are drawn.")
    return diagram
