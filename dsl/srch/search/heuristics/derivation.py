"""Makes the heuristics of the table, from analyses of the problem that they share."""

from collections import Counter
from functools import cached_property
from itertools import islice
from pkgutil import resolve_name
from typing import NamedTuple

from srch.analysis.effort import Effort, GaveUp
from srch.analysis.finite_domain import EFFORT, FiniteDomainTask
from srch.analysis.patterns.estimates import Databases
from srch.analysis.patterns.factors import WIDEST, FactoredSystem
from srch.analysis.patterns.selection import Sums
from srch.analysis.patterns.variables import of_task
from srch.analysis.strips import NoRelaxation, is_strips_like, relax, vacuous
from srch.analysis.strips.task import RelaxedTask
from srch.errors import Refused
from srch.native import I64, Array, zeros
from srch.problem.evaluator import evaluate
from srch.problem.families import templates, uniform_cost
from srch.problem.problem import Estimate, PlanningProblem
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics import HEURISTICS
from srch.search.heuristics.heuristic import Heuristic
from srch.system.paths import threshold

_SAMPLED = 300  # expansions, which Python makes in a few milliseconds
_VAST = 1 << 32  # states; no search can store so many
_TREE_LIKE = 0.9  # the share of new states from which IDA*'s speed outweighs the states that it repeats
_LARGEST_TRIED = 5000  # the size of a relaxed task on which Python computes LM-cut in a moment
_MOST_MEMBERS = 100_000  # of families; relaxing more takes longer than a user would wait unasked
_SMALLEST_TABLE = 1 << 12  # abstract states, for which there is always room
_BYTES_PER_STATE = 8  # while a table is built and stored
_BASE_BYTES = 120 << 20  # of a process that has loaded LLVM


class Sample(NamedTuple):
    """What the first few expansions of breadth-first search show."""

    states: list[Array]  # those that it expanded
    new_state_share: float  # of the steps that do not just go back
    depth: int


class Derivation:
    """Each analysis is made when it is first needed, and once in a run."""

    def __init__(self, compiled: CompiledProblem, threads: int) -> None:
        self.compiled = compiled
        self.problem, self.budget = compiled.problem, compiled.budget
        self.threads = threads
        self.expanded = 0  # by the run, before it derived
        self.floor: Estimate | None = (
            None  # a proved heuristic, which a derived one may take the maximum with
        )

    def derive(self, name: str) -> Heuristic | None:
        """The heuristic of a row of the table, or None if it would say nothing about this problem."""
        row = HEURISTICS[name]
        try:
            heuristic: Heuristic | None = resolve_name(f"{__package__}.{row.code}")(self)
        except NoRelaxation as why:
            raise Refused(f"`{name}` does not suit this model: {why}.", "Try `--heuristic auto`.") from None
        if heuristic:
            heuristic.name, heuristic.claim = name, row.claim
        return heuristic

    def best(self, must_be_admissible: bool) -> str:
        """The name of the heuristic that suits the problem."""
        if not self.suits_relaxation:
            return "patterns"
        if not must_be_admissible:
            return "ff"
        if self.task.size > _LARGEST_TRIED or (start := self.start) is None:
            return "scp"
        return max(
            "lmcut", "scp", key=lambda name: each.estimate(start, 0) if (each := self.derive(name)) else 0
        )

    # What heuristics are made from

    @cached_property
    def task(self) -> RelaxedTask:
        """The delete relaxation. Raises NoRelaxation if there is none."""
        return relax(self.problem, self.budget)

    def relax_anyhow(self) -> None:
        """For a searcher that needs a task: a problem with no relaxation gets one that says nothing."""
        try:
            _ = self.task
        except NoRelaxation:
            self.task = vacuous(self.problem, self.budget.check)

    @cached_property
    def databases(self) -> Databases:
        return Databases(self.problem, self.budget, self.threads)

    @cached_property
    def variables(self) -> FactoredSystem | None:
        """A factor for each narrow variable; None if the steps have too many cases."""
        task = FiniteDomainTask(self.problem, Effort(EFFORT, self.budget.check), WIDEST)
        try:
            return of_task(task, splits_plain=not self.compiled.is_indexed)
        except GaveUp:
            return None

    @property
    def states(self) -> int:
        """Roughly how many states there can be. It is 1 if the problem has no parts that can be counted."""
        return self.databases.system.states()

    def patterns(self, size: int) -> Sums:
        """Patterns of at most so many abstract states each."""
        return self.databases.select(min(size, self._largest_table))

    @cached_property
    def _largest_table(self) -> int:
        """A table leaves half of the memory free. One of the whole problem would only repeat the search."""
        limit = self.budget.megabytes
        room = self.budget.bytes_left() if limit is None else int(limit * 2**20) - _BASE_BYTES
        return max(
            threshold(_SMALLEST_TABLE, derived=6), min(room // (2 * _BYTES_PER_STATE), self.states // 4)
        )

    # What kind of problem it is

    @cached_property
    def start(self) -> "Array | None":
        """The first initial state."""
        return next(self.compiled.starts(), None)

    def at_start(self, formula: Estimate) -> int:
        return 0 if self.start is None else evaluate(formula.expr, self.compiled.unpack(self.start, 0))

    @cached_property
    def has_relaxation(self) -> bool:
        """Whether there is one that keeps most of the problem, so that it can guide a search."""
        operators = self.problem.operators
        if len(operators) - len(templates(operators)) > _MOST_MEMBERS or not is_strips_like(self.problem):
            return False
        try:
            return bool(self.task)
        except NoRelaxation:
            return False

    @cached_property
    def suits_relaxation(self) -> bool:
        """Not if its pieces get in each other's way, which only large pattern databases see."""
        has_pieces = _may_have_pieces(self.problem) and self.databases.system.exclusive
        return not has_pieces and self.has_relaxation

    @cached_property
    def is_tree_like(self) -> bool:
        """Whether IDA* beats A*: costs are equal, states are too many to store, and few come up twice."""
        if not uniform_cost(self.problem.operators) or self.states < threshold(_VAST, forgetful=0):
            return False
        return self.sample.new_state_share >= _TREE_LIKE

    @property
    def has_many_transpositions(self) -> bool:
        """Whether most steps reach a known state, so that a search that stores none would go in circles."""
        return self.sample.new_state_share < 1 / 2

    @cached_property
    def sample(self) -> Sample:
        compiled = self.compiled
        out = zeros(I64, compiled.branching * compiled.stride)
        queue = [] if self.start is None else [(bytes(self.start), b"", 0)]
        seen, steps, expanded = {state for state, _, _ in queue}, 0, []
        for state, parent, depth in islice(queue, _SAMPLED):
            self.budget.check()
            expanded.append(memoryview(state).cast(I64))
            for at in range(0, compiled.expand(expanded[-1], 0, out, 0), compiled.stride):
                child = bytes(out[at : at + compiled.width])
                steps += child != parent
                if child not in seen:
                    seen.add(child)
                    queue.append((child, state, depth + 1))
        compiled.raise_fault()
        return Sample(expanded, (len(seen) - 1) / max(1, steps), queue[-1][2] if queue else 0)


def _may_have_pieces(problem: PlanningProblem) -> bool:
    """Pieces that get in each other's way lie in an array, or are variables with a value for each of them.

    To find out whether they do, every operator must be split into its cases, which may take seconds.
    """
    alike = Counter(var.domain for var in problem.variables)
    has_array = any(len(each.cells) > 1 for each in problem.declarations)
    return has_array or any(1 < count <= domain.size for domain, count in alike.items())
