"""What the driver asks of every searcher, and what those that store their nodes have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from srch.errors import LimitReached
from srch.native import Array, inline, rarely
from srch.native.pace import FOUND, FULL, PAUSED, REINDEXED
from srch.problem.outcome import Options, Ties
from srch.problem.problem import RawPlan
from srch.problem.trace import Fate, Order, SearchTrace, Visit
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics import Claim
from srch.search.heuristics.heuristic import Blind, Heuristic
from srch.search.heuristics.weight import Weight
from srch.search.records.frontiers import PriorityQueue, Queue
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.search.records.reached import FirstPaths
from srch.search.records.space import Child, SearchSpace

if TYPE_CHECKING:
    from srch.search.records.alternation import Alternation


class Searcher(ABC):
    """A search that can stop and resume anywhere. Where it stops has no effect on what it finds or counts."""

    order = Order.DEPTH  # what it orders its nodes by
    rule = ""  # how it chooses the next node, in a trace's words, if `order` does not say it all
    drops: Fate | None = None  # the fate of the children that it drops by a rule of its own
    keeps_reached = True

    # If no heuristic is named, it uses the model's first estimate that makes one of these claims.
    default_claims: ClassVar[tuple[Claim, ...]] = ()
    accepts_derived = True  # whether a derived heuristic may be named
    own_heuristic: ClassVar[str | None] = None  # the derived one that it is built on, and takes in any case
    is_anytime = False  # if so, it can `aim_below` a plan's cost, and misses no cheaper plan
    is_complete = True  # if not, its failure is reported as such, and no proof of unsolvability is sought
    is_compute_bound = False  # if so, its machine code is worth optimizing further
    work: float = 1  # the time of one expansion, if a search that stores its nodes takes 1
    preliminaries: Sequence["Searcher"] = ()  # searches that must end before it begins

    def __init__(
        self,
        problem: CompiledProblem,
        heuristic: Heuristic,
        options: Options,
        observer: Observer | None = None,
    ) -> None:
        self.problem = problem
        self.heuristic = heuristic
        self.options = options
        self.observer = observer
        self.is_informed = not isinstance(heuristic, Blind)
        self.weight = Weight(options.weight if self.is_informed and self.order is Order.F else 1)
        if self.order is Order.F and not self.is_informed:
            self.order = Order.G
        self.goal = NONE
        self.assemble()

    @abstractmethod
    def assemble(self) -> None:
        """Make the records that it works on."""

    def begin(self) -> None:
        """Take in the initial states."""
        for state in self.problem.starts():
            self.seed(state)

    @abstractmethod
    def seed(self, state: Array) -> None:
        """Add one initial state."""

    @abstractmethod
    def grow(self) -> None:
        """Make room for the next step."""

    @abstractmethod
    def plan(self) -> RawPlan:
        """The plan, once `step` has returned FOUND."""

    def release(self) -> None:  # noqa: B027
        """It will search no more, so nothing that outlives it may hold on to its memory."""

    def aim_below(self, cost: int) -> bool:
        """Look only for plans that cost less. Return whether it must begin again for that."""
        raise NotImplementedError

    def bound(self) -> int | None:
        """No plan costs less, if the heuristic is admissible. None if its order says nothing of that."""
        return None

    def progress(self) -> int:
        """How far it has got, in a race with searches of its kind: its bound, or its nearest approach."""
        return self.bound() or 0

    def why_stopped(self) -> LimitReached | None:
        """Why it has ended with no plan, or with no proof, where that needs saying."""
        return None

    @abstractmethod
    def stats(self) -> dict[str, int]: ...

    @property
    @abstractmethod
    def expanded(self) -> int: ...

    @property
    def overflowed(self) -> bool:
        """Whether a path was dropped because its cost passed 64 bits."""
        return False

    def work_per_expansion(self, heft: float) -> float:
        """With its heuristic's, on a problem where a blind search takes `heft`."""
        return self.work * heft + self.heuristic.work

    @property
    def may_compile(self) -> bool:
        return self.options.ties is not Ties.NAME

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:  # noqa: B027
        """Add what the observer did not see, such as a sample of a search that outlasted its trace."""

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def advance(self, quota: int) -> int:
        """What the driver calls, and compiles."""
        if self.reindex():
            return REINDEXED
        signal = self.step(quota)
        return FULL if signal == PAUSED and not self.has_room() else signal

    @abstractmethod
    def step(self, quota: int) -> int:
        """Expand at most `quota` nodes. It allocates nothing."""

    @abstractmethod
    def reindex(self) -> int:
        """Move some nodes into a hash table that has just grown. Return whether any were left to move."""

    @abstractmethod
    def has_room(self) -> int:
        """Whether the next expansion is sure to fit."""

    def turns(self, quota: int) -> Iterator[int]:
        """As `range(quota)`, but it ends early when the arrays must grow."""
        for turn in range(quota):
            if rarely(not self.has_room()):
                return
            yield turn

    @inline
    def found(self, node: int) -> int:
        self.goal = node
        if self.observer:
            self.observer.found()
        return FOUND

    @inline
    def skip(self, remark: str) -> None:
        """Tell a trace why the node just popped is not expanded."""
        if self.observer:
            self.observer.skipped(remark)

    @inline
    def drop(self, fate: Fate) -> None:
        """Tell a trace why the current child does not join the frontier."""
        if self.observer:
            self.observer.dropped(fate)


class GraphSearcher(Searcher):
    """A searcher that stores every node. Its `assemble` makes these four records."""

    nodes: Nodes
    frontier: "Queue | PriorityQueue | Alternation"
    reached: FirstPaths
    space: SearchSpace

    reopened = 0

    def seed(self, state: Array) -> None:
        self.grow()
        while self.reindex():
            self.problem.budget.check()
        self.space.take_root(state, 0)
        if self.reached.improves(self.space.child):
            self.open(self.space.child)

    def grow(self) -> None:
        self.nodes.grow(self.problem.branching + 1)
        self.frontier.grow(self.problem.branching + 1)

    def plan(self) -> RawPlan:
        return self.nodes.path(self.goal)

    def stats(self) -> dict[str, int]:
        return {"expanded": self.expanded, "generated": self.space.generated, "reopened": self.reopened}

    @property
    def expanded(self) -> int:
        return self.space.expanded

    @property
    def overflowed(self) -> bool:
        return bool(self.reached.overflowed)

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:
        if trace.cut:
            trace.reached, trace.sample = self.nodes.count, self.visits(observer.spread(self.nodes.count))

    def visits(self, sample: range) -> list[Visit]:
        """What a picture of a long search shows of some nodes."""
        formula = self.heuristic.formula  # any other heuristic may be slow
        return [
            Visit(
                self.nodes.state(node),
                node,
                *self.reached.depth_and_g(node),
                self.heuristic.estimate(self.nodes.states, self.nodes.offset(node)) if formula else None,
                bool(self.frontier.is_closed(node)),
            )
            for node in sample
        ]

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @abstractmethod
    def open(self, child: Child) -> None:
        """Put a child that `reached` has taken on the frontier."""

    @inline
    def expand(self, node: int) -> None:
        for child in self.space.successors(node):
            if self.reached.improves(child):
                self.open(child)

    @inline
    def reindex(self) -> int:
        return self.nodes.reindex()

    @inline
    def has_room(self) -> int:
        return self.nodes.has_room(self.problem.branching) and self.frontier.has_room(self.problem.branching)

    @inline
    def estimate(self, child: Child) -> int:
        h = self.heuristic.estimate(child.states, child.at)
        if self.observer:
            self.observer.estimated(h)
        return h
