"""What a searcher asks of any heuristic, and the two simplest: none at all, and a formula."""

from abc import abstractmethod
from typing import ClassVar, Final

from srch.native import Array, inline
from srch.problem.domain import INT_MAX
from srch.problem.problem import DEAD_END, Estimate
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics import BLIND, Claim, claim_of
from srch.search.records.nodes import Nodes


class Heuristic:
    """An estimate of the cost to a goal. `estimate` and `is_dead_end` keep to the subset of `srch.native`."""

    name: str
    claim = Claim.ADMISSIBLE
    formula: Estimate | None = None  # the expression that it computes, if it is one
    compile_first = False  # if so, a single evaluation takes too long in Python
    work: float = 0  # what it adds to the time of an expansion, in blind expansions
    work_before_upgrade = INT_MAX  # after so much, a search should start again with a `stronger` one

    def stronger(self) -> "Heuristic":
        return self

    @abstractmethod
    def estimate(self, states: Array, at: int) -> int:
        """Of the packed state at an offset in an array."""

    @inline
    def is_dead_end(self, h: int) -> int:
        """Whether an estimate proves that its state leads to no goal."""
        return h >= DEAD_END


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
        self.claim = claim_of(formula)
        self.function = problem.estimator(formula)

    @inline
    def estimate(self, states: Array, at: int) -> int:
        return self.function(states, at)

    @inline
    def is_dead_end(self, h: int) -> int:
        """Only a derived formula is trusted to prune. An author's may be wrong."""
        return h >= DEAD_END if self.is_derived else 0


class CostlyHeuristic(Heuristic):
    """Best-first search evaluates a node only when its turn comes (see `searchers/lazy.py`).

    Such a heuristic may save work for lazy A* by carrying it from a node to its children.
    """

    is_final: ClassVar[int] = 1  # if not, lazy A* asks again each time that a node's turn comes

    def attach(self, nodes: Nodes) -> None:
        self.nodes = nodes

    def grow(self) -> None:
        """Make room for the next evaluation."""

    @inline
    def has_room(self) -> int:
        return 1

    @inline
    def evaluate(self, node: int) -> int:
        return self.estimate(self.nodes.states, self.nodes.offset(node))

    @inline
    def evaluate_beyond(self, node: int, enough: int) -> int:
        """One that is not final may stop as soon as it has found more than `enough`."""
        return self.evaluate(node)

    @inline
    def before_expansion(self, node: int) -> None:
        """Called before a node that has been evaluated is expanded."""

    @inline
    def inherited(self, operator: int) -> int:
        """A cheap lower bound for the child by this step from the node that is being expanded."""
        return 0

    # It may also tell lazy greedy search which steps look helpful.

    @inline
    def find_helpful(self, states: Array, at: int) -> None:
        """Called after a state is estimated, and before it is expanded."""

    @inline
    def is_helpful(self, operator: int) -> int:
        return 1
