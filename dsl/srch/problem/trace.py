"""What a solver did, event by event, in the Problem's own integers.

`trace.problem` decodes them: `decode(state)`, `show(state)`, `amount(g)`, `operators[node.operator].label`.
It is the problem that the solver saw, so a search of a constraint model has a planning problem here.
"""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from srch.problem.domain import Domain
from srch.problem.evaluator import evaluate
from srch.problem.problem import ConstraintProblem, Kind, PlanningProblem, RawState, per_kind

MOST_EVENTS = 2000  # past either cap the run goes on unrecorded, at full speed
MOST_VALUES = 1_000_000  # of variables, over all the states that a trace holds
MOST_SAMPLED = 60_000  # states
_MOST_EFFORT = 4_000_000  # about a second of working out reasons


# Search


class Fate(StrEnum):
    """What became of a node when it was generated."""

    NEW = "new"  # it joined the frontier
    IMPROVED = "improved"  # it joined the frontier, and any dearer node of its state left it
    DUPLICATE = "duplicate"  # dropped: its state was reached before
    CUT_OFF = "cut off"  # dropped: it is beyond the iteration's bound or the depth limit
    DEAD_END = "dead end"  # dropped: a derived heuristic proves that it leads to no goal
    PASSED = "passed over"  # dropped: the search took another step, and never goes back


class Order(StrEnum):
    """What a search goes by, in choosing from its frontier or in bounding an iteration."""

    DEPTH = "depth"
    G = "g"
    H = "h"
    F = "f"


class Node(NamedTuple):
    """A node of the search tree. Every child generated is one, so a state may have several."""

    number: int  # its place in `SearchTrace.nodes`
    state: RawState
    parent: int | None  # a node's number
    operator: int | None  # that leads from the parent; on the backward side, to the parent
    depth: int
    g: int  # the cost of its path
    h: int  # 0 in a search that is not `informed`
    f: int  # g + h, with h weighted if the search weights it; h alone where the order is H
    fate: Fate
    rank: tuple[Any, ...]  # the frontier is in this order, least first
    backward: bool = False  # it grew from a goal, in bidirectional search

    @property
    def waits(self) -> bool:
        return self.fate in (Fate.NEW, Fate.IMPROVED)


class IterationStart(NamedTuple):
    """The search, or an iteration of it, begins afresh: all that it has reached are these roots."""

    roots: tuple[Node, ...]
    bound: int | None = None  # of the iteration: steps if the order is DEPTH, and otherwise a cost


class Expansion(NamedTuple):
    node: Node  # it leaves the frontier
    children: tuple[Node, ...]  # in the order of successors


class Skip(NamedTuple):
    """A node leaves the frontier unexpanded, as when it proves to be on its own path or outside a beam."""

    node: Node
    returns: Node | None = None  # the same node, if it goes back with a higher estimate
    remark: str = ""  # why it does not go back, in words that follow its name


class Goal(NamedTuple):
    """A goal is selected, which ends the search. Bidirectional search ends where its two sides meet."""

    node: Node
    meets: Node | None = None  # the backward node of the same state


class Filling(NamedTuple):
    """One round of `nayfeth`. The rounds come before its search's IterationStart."""

    states: tuple[RawState, ...]


SearchEvent = IterationStart | Expansion | Skip | Goal | Filling


def _nodes_of(event: SearchEvent) -> tuple[Node, ...]:
    if isinstance(event, IterationStart):
        return event.roots
    if isinstance(event, Expansion):
        return event.node, *event.children
    if isinstance(event, Skip) and event.returns:
        return event.node, event.returns
    return () if isinstance(event, Filling) else (event.node,)


class Visit(NamedTuple):
    """A state that a long search had reached by its end."""

    state: RawState
    number: int  # so many states were reached before it
    depth: int | None  # a figure is None if the search does not keep it
    g: int | None
    h: int | None
    expanded: bool  # if not, it was still in the frontier, or was filled
    backward: bool = False
    filled: int | None = None  # the round, from 1, in which `nayfeth` filled it


class Moment(NamedTuple):
    """An event, and where it left the search. The next moment changes these collections in place."""

    event: SearchEvent
    waiting: Mapping[int, Node]  # the frontier by number, in no order
    reached: dict[tuple[RawState, bool], Node]  # the latest node to wait, by state and `backward`
    frontier: list[Node]  # the next to be taken comes first, and the forward side before the backward


def _place(node: Node) -> tuple[bool, tuple[Any, ...], int]:
    return node.backward, node.rank, node.number


class Assigning(NamedTuple):
    """A node at depth d has set the first d of these variables, and holds their values at their indexes.

    The variable after the last of them counts how many are set.
    """

    problem: ConstraintProblem
    order: tuple[int, ...]


@dataclass
class SearchTrace:
    problem: PlanningProblem
    algorithm: str  # that was recorded; never "auto"
    order: Order = Order.DEPTH
    rule: str = ""  # how it chooses the next node, in words, if `order` does not say it all
    informed: bool = False  # whether it has an estimate
    drops: Fate | None = None  # the fate of the children that it drops by a rule of its own
    keeps_reached: bool = True  # False for tree search and iterative deepening, which expand states again
    ties: str | None = None  # the option `--ties`
    nodes: list[Node] = field(default_factory=list)
    events: list[SearchEvent] = field(default_factory=list)
    cut: bool = False  # the run went on after the last event
    note: str | None = None  # a sentence on what the events lack
    sample: list[Visit] = field(default_factory=list)  # if cut: states spread evenly over the whole run
    assigns: Assigning | None = None  # set if it searches a constraint model
    reached: int = 0  # the number of states that the sample is drawn from

    def add_answers(self, answers: Sequence[Any], cost: int | None) -> None:
        """A plan that no search found is not an event of one, so this adds nothing."""

    def shortened(self, most: int) -> "SearchTrace":
        """Its start, up to the event that makes about `most` nodes."""
        trace = replace(self, sample=self.sample[:: 1 + len(self.sample) // most])
        made = 0
        for at, event in enumerate(trace.events):
            if made > most:
                return replace(trace, nodes=trace.nodes[:made], events=trace.events[:at], cut=True)
            made = max([made, *(node.number + 1 for node in _nodes_of(event))])
        return trace

    def replay(self) -> Iterator[Moment]:
        waiting: dict[int, Node] = {}
        reached: dict[tuple[RawState, bool], Node] = {}
        frontier: list[Node] = []

        def leave(node: Node) -> None:
            if gone := waiting.pop(node.number, None):
                del frontier[bisect_left(frontier, _place(gone), key=_place)]

        for event in self.events:
            arrivals: tuple[Node, ...] = ()
            if isinstance(event, IterationStart):
                waiting.clear()
                reached.clear()
                frontier.clear()
                arrivals = event.roots
            elif not isinstance(event, Filling):
                leave(event.node)
                if isinstance(event, Expansion):
                    arrivals = event.children
                elif isinstance(event, Skip) and event.returns:
                    arrivals = (event.returns,)
            for node in arrivals:
                if node.fate is Fate.IMPROVED and (dearer := reached.get((node.state, node.backward))):
                    leave(dearer)
                if node.waits:
                    waiting[node.number] = reached[node.state, node.backward] = node
                    insort(frontier, node, key=_place)
            yield Moment(event, waiting, reached, frontier)

    def path(self, node: Node) -> list[Node]:
        """From the node's root to the node."""
        nodes = [node]
        while nodes[-1].parent is not None:
            nodes.append(self.nodes[nodes[-1].parent])
        return nodes[::-1]


# Constraint solving. A variable is its index in `problem.variables`, and a depth counts choices from 1.


class Pruning(NamedTuple):
    """What propagation did, by the time that it ended or failed."""

    removed: Mapping[int, Domain]  # the values that each variable lost
    failed: bool = False
    wiped_out: int | None = None  # the variable left with no value, if the failure can be laid to one


class Root(NamedTuple):
    """The search begins, or begins again, with the declared domains and no choice made."""

    pruning: Pruning


class Choice(NamedTuple):
    """A variable is assigned, or held to half its range. This undoes all choices as deep or deeper."""

    depth: int
    variable: int | None  # None for a variable that the solver made for itself
    values: Domain  # that it keeps
    pruning: Pruning
    is_padding: bool = False  # its variable is a place past the end of a list; only `replay` says so


class Backtrack(NamedTuple):
    """A variable has no value left to try, so the search returns to the choice before it."""

    depth: int
    variable: int | None


class Solution(NamedTuple):
    """Under an objective each is better than the last. Solvers that hide their choices give only these."""

    state: RawState
    cost: int | None


ConstraintEvent = Root | Choice | Backtrack | Solution


@dataclass
class ConstraintTrace:
    problem: ConstraintProblem
    algorithm: str
    events: list[ConstraintEvent] = field(default_factory=list)
    cut: bool = False
    note: str | None = None
    # The first Root's pruning in its order: what each revision removed. A long one is told only in part.
    revisions: list[Mapping[int, Domain]] = field(default_factory=list)
    effort: int = _MOST_EFFORT  # that `results.pruning` may spend on saying why values went

    def add_solution(self, state: RawState) -> None:
        objective = self.problem.objective
        self.events.append(Solution(state, evaluate(objective.expr, state) if objective else None))

    def add_answers(self, answers: Sequence[Any], cost: int | None) -> None:
        """Add each of these solutions that is not in the trace yet, while there is room."""
        known = {event.state for event in self.events if isinstance(event, Solution)}
        for answer in answers[: MOST_EVENTS + 1]:
            if answer not in known:
                self.cut = len(self.events) >= MOST_EVENTS
                self.events += [] if self.cut else [Solution(answer, cost)]

    def shortened(self, most: int) -> "ConstraintTrace":
        trace = replace(self, effort=min(self.effort, most * len(self.problem.variables)))
        return trace if len(self.events) <= most else replace(trace, events=self.events[:most], cut=True)

    def replay(self) -> Iterator[tuple[ConstraintEvent, list[Domain]]]:
        """Each event as users see it, with the values that every variable has left after it."""
        levels = [[variable.domain for variable in self.problem.variables]]
        for event in self.events:
            if isinstance(event, Root | Choice):
                del levels[1 + (event.depth if isinstance(event, Choice) else 0) :]
                domains = list(levels[-1])
                if isinstance(event, Choice) and event.variable is not None:
                    domains[event.variable] &= event.values
                for variable, values in event.pruning.removed.items():
                    domains[variable] -= values
                levels.append(domains)
                event = _without_padding(event, self.problem.padding(domains))
            elif isinstance(event, Backtrack):
                del levels[1 + event.depth :]
            yield event, levels[-1]


def _without_padding(event: Root | Choice, padding: set[int]) -> Root | Choice:
    removed, _, wiped_out = event.pruning
    shown = {at: values for at, values in removed.items() if at not in padding or at == wiped_out}
    event = event._replace(pruning=event.pruning._replace(removed=shown))
    return event._replace(is_padding=event.variable in padding) if isinstance(event, Choice) else event


# Games


class Visited(StrEnum):
    """What became of a node of a game tree."""

    OPENED = "opened"  # its children are recorded
    CLOSED = "closed"  # it was searched, but its children are not recorded
    END = "end"  # play stops there
    REPEAT = "repeat"  # its state is higher up the tree as well
    PRUNED = "pruned"


Window = tuple[Fraction | float, Fraction | float]  # alpha and beta, as scores


class GameNode(NamedTuple):
    """Its score is of play from here on. In a game without an objective that leaves out the costs so far."""

    number: int  # its place in `GameTrace.events`
    parent: int | None
    operator: int | None
    state: RawState
    mover: int
    fate: Visited
    score: Fraction | float | None = None
    window: Window | None = None  # as it was entered; a score outside it is only a bound
    last_window: Window | None = None  # as it was left
    window_after: Window | None = None  # its parent's, once its score was backed up
    probability: Fraction | None = None  # of the step of chance that leads here
    visits: int | None = None  # by playouts, of which the score is the mean


@dataclass
class GameTrace:
    """The top of a game tree, level by level."""

    problem: PlanningProblem
    algorithm: str
    events: list[GameNode] = field(default_factory=list)
    cut: bool = False
    note: str | None = None

    def shortened(self, most: int) -> "GameTrace":
        """A node keeps all its children or none."""
        if len(self.events) <= most:
            return self
        last = self.events[most].parent or 0
        kept = [node for node in self.events if node.parent is None or node.parent < last]
        closed = [
            node._replace(fate=Visited.CLOSED) if node.fate is Visited.OPENED else node
            for node in kept[last:]
        ]
        return replace(self, events=kept[:last] + closed, cut=True)

    def add_answers(self, answers: Sequence[object], cost: int | None) -> None:
        pass


Trace = SearchTrace | ConstraintTrace | GameTrace


def solutions_only(problem: ConstraintProblem, solver: str) -> ConstraintTrace:
    note = f"`{solver}` shows only solutions. To see choices and pruning, use `backtrack` or `ac3`."
    return ConstraintTrace(problem, solver, note=note)


def _no_search(problem: PlanningProblem, solver: str) -> SearchTrace:
    return SearchTrace(
        problem, solver, note=f"`{solver}` ran no search of states, so there is nothing to show."
    )


def _no_tree(problem: PlanningProblem, solver: str) -> GameTrace:
    return GameTrace(
        problem, solver, note="No game tree is shown. To see one, use `alphabeta` with a `--depth-limit`."
    )


# The trace of a solver that shows nothing of its work.
BARE_TRACES: dict[Kind, Callable[[Any, str], Trace]] = per_kind(
    planning=_no_search, constraint=solutions_only, game=_no_tree
)
