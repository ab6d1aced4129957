"""A small state space as a graph: the named places that a variable moves among, or what `explore` found."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from srch.errors import ModelError
from srch.problem.names import StateNames
from srch.problem.problem import PlanningProblem, Problem, RawState
from srch.problem.values import Value
from srch.results.answers import State
from srch.system.budget import Budget
from srch.views.page.film import Data, Look, Tape, film, text_of
from srch.views.page.meaning import Meaning, joined, shown_in
from srch.views.text.states import STOPPED, shown, variables

if TYPE_CHECKING:
    from srch.search.census import GraphExcerpt

MOST_NODES = 150
MOST_EDGES = 300
_MOST_IN_LABEL = 100  # variables
_LARGEST_LABEL = (6, 34)  # lines and columns

# From, to, its label, and whether it runs both ways. A label of two lines is that of each way.
Edge = tuple[int, int, str, bool]


def graph_picture(
    names: Sequence[str], edges: Sequence[Edge], nodes: Tape, lines: Tape, **more: object
) -> Data:
    """It may have `tags` on some nodes, the `places` of all, and a `key`. If it `grows`, it is a tree."""
    return {
        "kind": "graph",
        "nodes": names,
        "edges": edges,
        "tape": nodes.data(),
        "edgeTape": lines.data(),
        **more,
    }


def places_of(nodes: Iterable[Value], meaning: Meaning) -> list[tuple[float, float]] | None:
    """Where the nodes lie, if the model says so of each."""
    places = [meaning.places.get(node) for node in nodes]
    return None if None in places else list(filter(None, places))


def label(problem: Problem, codes: Sequence[int]) -> str | None:
    """A state as the text of a node, if it is small enough for one."""
    if _is_one_value(problem):
        return text_of(problem.declarations[0].value(codes))[: _LARGEST_LABEL[1]]
    for view in (_piled, shown, variables) if len(problem.variables) <= _MOST_IN_LABEL else ():
        try:
            lines = view(State(problem, codes))
        except ModelError:
            continue
        if (
            lines is not STOPPED
            and 0 < len(lines) <= _LARGEST_LABEL[0]
            and (widest := max(map(len, lines))) <= _LARGEST_LABEL[1]
        ):
            return "\n".join(line.ljust(widest) for line in lines)
    return None


def _is_one_value(problem: Problem) -> bool:
    return len(problem.variables) == len(problem.declarations) == 1 and problem.declarations[0].keys is None


def _piled(state: State) -> list[str]:
    """A shown dict of lists, with a line for each."""
    match shown_in(state.problem, state.codes):
        case [(dict(piles), meaning)] if all(isinstance(pile, list) for pile in piles.values()):
            return [" ".join([f"{text_of(key)}:", *map(meaning.name, pile)]) for key, pile in piles.items()]
    return []


class StateDiagram:
    """A state graph with one edge for each pair of states that steps join."""

    def __init__(self, graph: "GraphExcerpt", names_steps: bool = False) -> None:
        self.graph = graph
        problem = graph.problem
        self.numbers = {state: at for at, state in enumerate(graph.states)}
        self.edges: list[Edge] = []
        self._joins: dict[tuple[int, int], int] = {}
        dearest_first = sorted(graph.steps, key=lambda step: (step.tail, -step.cost))
        steps = {(step.tail, step.head): step for step in dearest_first if step.tail != step.head}
        priced = any(problem.amount(step.cost) != 1 for step in steps.values())
        for (a, b), step in steps.items():
            both = (b, a) in steps and steps[b, a].cost == step.cost
            if both and (b, a) in self._joins:
                self._joins[a, b] = self._joins[b, a]
                continue
            self._joins[a, b] = len(self.edges)
            cost = text_of(problem.amount(step.cost)) if priced else ""
            ways = [step, steps[b, a]] if both else [step]
            names = [f"{text_of(problem.operators[way.operator].label)[:40]} {cost}".rstrip() for way in ways]
            self.edges.append((a, b, "\n".join(names) if names_steps else cost, both))

    def picture(self, nodes: Tape, lines: Tape, start: RawState) -> Data:
        problem, states = self.graph.problem, self.graph.states
        names = StateNames(problem, states)
        texts = [label(problem, state) or text_of(names[state]) for state in states]
        places = None
        if _is_one_value(problem):
            meaning, values = (
                joined(shown_in(problem, start)),
                list(map(problem.declarations[0].value, states)),
            )
            texts = [meaning.name(value)[: _LARGEST_LABEL[1]] for value in values]
            places = places_of(values, meaning)
        tags = dict.fromkeys(self.graph.initial, "start") | dict.fromkeys(self.graph.goals, "goal")
        return graph_picture(texts, self.edges, nodes, lines, tags=tags, places=places)

    def along(self, states: Iterable[RawState]) -> list[int]:
        """The edges of a path."""
        steps = pairwise(self.numbers[state] for state in states)
        return [self._joins[step] for step in steps if step in self._joins]

    def route(self, states: Sequence[RawState]) -> Data:
        nodes, lines = Tape(), Tape()
        for at, state in enumerate(states):
            latest = states[max(0, at - 1) : at + 1]
            nodes.set(self.numbers[latest[0]], Look("route"))
            nodes.cut([(self.numbers[state], Look("current"))])
            lines.cut((edge, Look("route")) for edge in self.along(latest))
        return self.picture(nodes, lines, states[0])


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
    """What `explore` found, with any cheapest plan to step along."""
    problem = graph.problem
    spare = [at for at in range(len(graph.steps)) if at not in graph.plan]
    kept = sorted([*graph.plan, *spare[: 2 * MOST_EDGES]])
    is_map = any("places" in settings for settings in problem.pictures)  # where a step only names its end
    diagram = StateDiagram(graph._replace(steps=[graph.steps[at] for at in kept]), names_steps=not is_map)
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
    picture = diagram.route([graph.states[at] for at in walk])
    return film(
        "States", captions, [picture], notes, legend=[("route", "a cheapest plan")] * bool(graph.plan)
    )
