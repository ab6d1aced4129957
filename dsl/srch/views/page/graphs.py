"""A small state space as a graph: the named places that a variable moves among, or what `explore` found."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from srch.errors import ModelError
from srch.problem.names import StateNames
from srch.problem.problem import PlanningProblem, Problem, RawState
from srch.results.answers import State
from srch.system.budget import Budget
from srch.views.page.film import Data, Look, Tape, film, text_of
from srch.views.text.states import STOPPED, shown, variables

if TYPE_CHECKING:
    from srch.search.census import GraphExcerpt

MOST_NODES = 150
MOST_EDGES = 300
_MOST_IN_LABEL = 100  # variables
_LARGEST_LABEL = (6, 34)  # lines and columns

Edge = tuple[int, int, str, bool]  # from, to, its label, and whether it runs both ways


def graph_picture(
    names: Sequence[str], edges: Sequence[Edge], nodes: Tape, lines: Tape, **more: object
) -> Data:
    return {
        "kind": "graph",
        "nodes": names,
        "edges": edges,
        "tape": nodes.data(),
        "edgeTape": lines.data(),
        **more,
    }


def label(problem: Problem, codes: Sequence[int]) -> str | None:
    """A state as the text of a node, if it is small enough for one."""
    state = State(problem, codes)
    if len(problem.variables) == len(problem.declarations) == 1 and problem.declarations[0].keys is None:
        return text_of(problem.declarations[0].value(codes))[: _LARGEST_LABEL[1]]
    for view in (shown, variables) if len(problem.variables) <= _MOST_IN_LABEL else ():
        try:
            lines = view(state)
        except ModelError:
            continue
        if (
            lines is not STOPPED
            and 0 < len(lines) <= _LARGEST_LABEL[0]
            and (widest := max(map(len, lines))) <= _LARGEST_LABEL[1]
        ):
            return "\n".join(line.ljust(widest) for line in lines)
    return None


class StateDiagram:
    """A state graph with one edge for each pair of states that steps join."""

    def __init__(self, graph: "GraphExcerpt") -> None:
        self.problem = problem = graph.problem
        self.numbers = {state: at for at, state in enumerate(graph.states)}
        self.edges: list[Edge] = []
        self._joins: dict[tuple[int, int], int] = {}
        dearest_first = sorted(graph.steps, key=lambda step: (step.tail, -step.cost))
        costs = {(step.tail, step.head): step.cost for step in dearest_first if step.tail != step.head}
        priced = any(problem.amount(cost) != 1 for cost in costs.values())
        for (a, b), cost in costs.items():
            both = costs.get((b, a)) == cost
            if both and (b, a) in self._joins:
                self._joins[a, b] = self._joins[b, a]
            else:
                self._joins[a, b] = len(self.edges)
                self.edges.append((a, b, text_of(problem.amount(cost)) if priced else "", both))

    def picture(self, nodes: Tape, lines: Tape) -> Data:
        names = StateNames(self.problem, self.numbers)
        texts = [label(self.problem, state) or text_of(names[state]) for state in self.numbers]
        return graph_picture(texts, self.edges, nodes, lines)

    def along(self, states: Iterable[RawState]) -> list[int]:
        """The edges of a path."""
        steps = pairwise(self.numbers[state] for state in states)
        return [self._joins[step] for step in steps if step in self._joins]

    def route(self, states: Sequence[RawState], goals: Iterable[int] = ()) -> Data:
        nodes, lines = Tape(), Tape()
        nodes.update((goal, Look("goal")) for goal in goals)
        for at, state in enumerate(states):
            latest = states[max(0, at - 1) : at + 1]
            nodes.set(self.numbers[latest[0]], Look("route"))
            nodes.cut([(self.numbers[state], Look("current"))])
            lines.cut((edge, Look("route")) for edge in self.along(latest))
        return self.picture(nodes, lines)


def places(problem: PlanningProblem, needed: Iterable[RawState]) -> StateDiagram | None:
    """The whole graph of a model whose state is one place, if it is small and has the `needed` states."""
    from srch.search.exploration import excerpt

    if len(problem.variables) != 1:
        return None
    try:
        diagram = StateDiagram(excerpt(problem, None, MOST_NODES + 1, Budget()))
    except ModelError:  # a fault in a state that the search never met
        return None
    small = len(diagram.numbers) <= MOST_NODES and len(diagram.edges) <= MOST_EDGES
    return diagram if small and all(state in diagram.numbers for state in needed) else None


def graph_film(graph: "GraphExcerpt", total: int) -> Data:
    """What `explore` found, with a cheapest plan to step along."""
    problem = graph.problem
    spare = [at for at in range(len(graph.steps)) if at not in graph.plan]
    kept = sorted([*graph.plan, *spare[: 2 * MOST_EDGES]])
    diagram = StateDiagram(graph._replace(steps=[graph.steps[at] for at in kept]))
    onward = {graph.steps[at].tail: graph.steps[at] for at in graph.plan}
    walk = [min(graph.initial) if graph.plan_start is None else graph.plan_start]
    captions = [("0", "start", "")]
    while step := onward.pop(walk[-1], None):
        captions.append((str(len(walk)), text_of(problem.operators[step.operator].label), ""))
        walk.append(step.head)
    notes = []
    if len(graph.states) != total or len(kept) != len(graph.steps):
        notes.append(
            f"To keep the page small, it draws {len(graph.states):,} states and {len(kept):,} steps."
        )
    picture = diagram.route([graph.states[at] for at in walk], graph.goals)
    return film("States", captions, [picture], notes, legend=[("route", "a cheapest plan"), ("goal", "goal")])
