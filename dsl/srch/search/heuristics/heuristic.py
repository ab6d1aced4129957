"""What a searcher asks of any heuristic, and the two simplest: none at all, and a formula."""

from abc import abstractmethod
from typing import Final

from srch.native import Array, inline
from srch.problem.domain import INT_MAX
from srch.problem.problem import DEAD_END, Estimate
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics import BLIND, Claim
from srch.search.records.nodes import Nodes


class Heuristic:
    """An estimate of the cost to a goal. All but `stronger`, `attach` and `grow` run at either speed."""

    name: str
    claim = Claim.ADMISSIBLE
    formula: Estimate | None = None  # the expression that it computes, if it is one
    is_costly = False  # if so, best-first search evaluates a node only when its turn comes
    is_slow = False  # if so, a single evaluation takes too long in Python
    work: float = 0  # what it adds to the time of an expansion, in blind expansions
    lifetime = INT_MAX  # the work after which a search does better to start again with a `stronger` one

    def stronger(self) -> "Heuristic":
        return self

    @abstractmethod
    def estimate(self, states: Array, at: int) -> int:
        """Of the packed state at an offset in an array."""

    @inline
    def is_dead_end(self, h: int) -> int:
        """Whether an estimate proves that its state leads to no goal."""
        return h >= DEAD_END

    # A costly heuristic may save work for lazy A* by carrying it from a node to its children.

    def attach(self, nodes: Nodes) -> None:
        self.nodes = nodes

    def grow(self) -> None:
        """Make room for the next evaluation."""

    @inline
    def has_room(self) -> int:
        return 1

    @inline
    def evaluate(self, node: int) -> int:
        return self.estimate(self.nodes.states, node * self.nodes.width)

    @inline
    def survey(self, node: int) -> None:
        """Called before a node that has been evaluated is expanded."""

    @inline
    def inherited(self, operator: int) -> int:
        """A lower bound, next to free, for the child by this step of the node last surveyed."""
        return 0

    # It may also tell lazy greedy search which steps look helpful.

    @inline
    def find_helpful(self, states: Array, at: int) -> None:
        """Called after a state is estimated, and before it is expanded."""

    @inline
    def is_helpful(self, operator: int) -> int:
        return 1


class Blind(Heuristic):
    name = BLIND

    @inline
    def estimate(self, states: Array, at: int) -> int:
        return 0


class Formula(Heuristic):
    """A declared heuristic or guide, or a sum of look-ups in pattern databases."""

    formula: Estimate
    is_derived: Final[bool]

    def __init__(self, problem: CompiledProblem, formula: Estimate) -> None:
        self.name, self.formula, self.is_derived = formula.name, formula, formula.is_derived
        self.claim = self.claim_of(formula)
        self.function = problem.estimator(formula)

    @staticmethod
    def claim_of(formula: Estimate) -> Claim:
        return (
            Claim.ADMISSIBLE if formula.is_derived else Claim.NOTHING if formula.is_guide else Claim.DECLARED
        )

    @inline
    def estimate(self, states: Array, at: int) -> int:
        return self.function(states, at)

    @inline
    def is_dead_end(self, h: int) -> int:
        """Only a derived formula is trusted to prune. An author's may be wrong."""
        return h >= DEAD_END if self.is_derived else 0
