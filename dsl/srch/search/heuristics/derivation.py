"""Which heuristic to derive for a problem, and when a search has earned larger pattern databases."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from srch.analysis.patterns.estimates import Databases
from srch.analysis.patterns.selection import Sums
from srch.errors import InternalError, LimitReached, Refused
from srch.native import I64, zeros
from srch.problem import build
from srch.problem.domain import INT_MAX
from srch.problem.evaluator import evaluate
from srch.problem.families import uniform_cost
from srch.problem.initial import initial_states
from srch.problem.problem import DEAD_END, Estimate, PlanningProblem, State
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics.heuristic import Blind, Formula, Stage
from srch.system.budget import Budget
from srch.system.paths import threshold

if TYPE_CHECKING:
    from srch.analysis.strips.task import Task

# Sizes are the abstract states of one pattern.
_SIZES = (1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28)
_NEVER_SKIPPED = 1 << 24  # this size and larger ones
_STATES_AN_EXPANSION = 64  # each expansion earns the building of so many abstract states
_LARGE_FOR_ASTAR = 16  # times the usual effort, for a table of more than _NEVER_SKIPPED states
_LARGE_FOR_IDASTAR = 256  # its expansions are that much quicker
_SHORTEST_TURN = 300  # expansions
_LONGEST_WAIVED = 1 << 19  # expansions; a longer turn is served in full even if the goal is far
_SAMPLED = 300  # expansions
_VAST = 1 << 32  # states
_TREE_LIKE = 0.9  # the novelty from which IDA* is faster than A*
_FAR = 3  # times the sample's depth
_BYTES_A_STATE = 8  # while a table is built and stored
_BASE_BYTES = 120 << 20  # of a process that has loaded LLVM
_TRIAL_SIZE = 1 << 16  # at which pattern databases are compared with LM-cut
_LARGEST_COMPARED = 5000  # a relaxed task's size
_MOST_OPERATORS = 100_000  # that are relaxed


def _sizes() -> tuple[int, ...]:
    return threshold(_SIZES, derived=(6, 40, 1000))


class Sample(NamedTuple):
    """What the first few expansions of breadth-first search show."""

    novelty: float  # the share of steps that reach a new state, among those that do not just go back
    depth: int


class Derivation:
    """What one run has learnt about the heuristics that could be derived. Each part is made on demand.

    The methods that take `is_optimal` are the rows of `HEURISTICS`.
    """

    def __init__(self, compiled: CompiledProblem, threads: int) -> None:
        self.compiled = compiled
        self.problem, self.budget = compiled.problem, compiled.budget
        self.threads = threads

    def best(self, is_optimal: bool) -> Iterator[Stage]:
        if self.relaxation:
            return self.lmcut(is_optimal) if is_optimal else self.ff(is_optimal)
        return self.patterns(is_optimal)

    def patterns(self, is_optimal: bool) -> Iterator[Stage]:
        yield from self.stages(0)
        yield Stage(Blind())

    def hmax(self, is_optimal: bool) -> Iterator[Stage]:
        from srch.search.heuristics.relaxation.exploration import HMax

        yield Stage(HMax(self._task("hmax"), self.compiled))

    def lmcut(self, is_optimal: bool) -> Iterator[Stage]:
        from srch.search.heuristics.relaxation.inheritance import InheritedLandmarks

        yield Stage(InheritedLandmarks(self._task("lmcut"), self.compiled))

    def ff(self, is_optimal: bool) -> Iterator[Stage]:
        from srch.search.heuristics.relaxation.exploration import FF

        yield Stage(FF(self._task("ff"), self.compiled))

    def _task(self, name: str) -> "Task":
        if isinstance(self._relaxed, str):
            raise Refused(f"`{name}` does not suit this model: {self._relaxed}.", "Try `--heuristic auto`.")
        return self._relaxed

    @cached_property
    def _relaxed(self) -> "Task | str":
        """The relaxed task, or why there is none."""
        from srch.analysis.strips import NoRelaxation, relax

        try:
            return relax(self.problem, self.budget.check)
        except NoRelaxation as refusal:
            return str(refusal)

    @cached_property
    def databases(self) -> Databases:
        return Databases(self.problem, self.budget, self.threads)

    @cached_property
    def _start(self) -> State | None:
        return next(initial_states(self.problem, self.budget.check), None)

    def at_start(self, estimate: Estimate) -> int:
        return 0 if self._start is None else evaluate(estimate.expr, self._start)

    @cached_property
    def relaxation(self) -> "Task | None":
        """The relaxed task, if LM-cut and FF suit the problem better than pattern databases do."""
        if self.databases.system.exclusive or len(self.problem.operators) > _MOST_OPERATORS:
            return None  # pieces that get in each other's way, which the relaxation ignores
        from srch.analysis.strips import is_strips_like

        if not is_strips_like(self.problem) or isinstance(task := self._relaxed, str):
            return None
        if task.size > _LARGEST_COMPARED or self._start is None:
            return task
        sums = self.databases.select(min(_TRIAL_SIZE, self._largest))
        if not sums or not (rival := self.databases.estimate(sums)):
            return task
        cut = next(self.lmcut(True)).heuristic.estimate(self.compiled.pack(self._start), 0)
        return task if cut >= self.at_start(rival) else None

    @cached_property
    def _largest(self) -> int:
        """A table of the whole problem would only be the search over again, so stay well short of that."""
        budget = self.budget
        room = (
            budget.bytes_left() if budget.megabytes is None else int(budget.megabytes * 2**20) - _BASE_BYTES
        )
        return max(_sizes()[0], min(room // (2 * _BYTES_A_STATE), self.databases.system.states() // 4))

    def _selections(self, expanded: int) -> Iterator[Sums]:
        """Ever larger patterns, from as many states as were `expanded`. A vast space skips some sizes."""
        states, last = self.databases.system.states(), None
        first = max(size for size in _sizes() if size <= max(_sizes()[0], min(expanded, _NEVER_SKIPPED - 1)))
        for size in _sizes():
            if size == first or (size > first and (size * size >= states or size >= _NEVER_SKIPPED)):
                sums = self.databases.select(min(size, self._largest))
                if sums and sums != last:
                    yield (last := sums)

    def stages(self, expanded: int, floor: Estimate | None = None) -> Iterator[Stage]:
        """Ever stronger estimates, each at least `floor`. The last has no end to its expansions."""
        selections, stage = self._selections(expanded), None
        sums = next(selections, None)
        while sums and (estimate := self._built(sums)):
            recipe = partial(_derive_again, sums, floor.name if floor else None)
            estimate = _with_floor(estimate, floor)._replace(recipe=recipe)
            crowds = any(
                self.databases.selector.is_crowd(pattern.factors) for each in sums for pattern in each
            )
            sums = next(selections, None)
            turn = self._turn(estimate, sums, stage is None) if sums else INT_MAX
            yield (stage := Stage(Formula(self.compiled, estimate), turn, crowds))
        if stage and stage.expansions != INT_MAX:
            yield stage._replace(expansions=INT_MAX)

    def _turn(self, estimate: Estimate, larger: Sums, is_first: bool) -> int:
        """The expansions that earn larger tables. A goal far down a tree earns modest ones almost at once."""
        turn = max(threshold(_SHORTEST_TURN, derived=2), self._work(larger) // _STATES_AN_EXPANSION)
        if is_first and turn <= _LONGEST_WAIVED and self.is_tree_like:
            far = _FAR * self.sample.depth * (uniform_cost(self.problem.operators) or 0)
            return _SHORTEST_TURN if self.at_start(estimate) >= far else turn
        return turn

    def _work(self, sums: Sums) -> int:
        """The states to be built. Tables that take many seconds must wait for a search as long."""
        weight = _LARGE_FOR_IDASTAR if self.is_tree_like else _LARGE_FOR_ASTAR
        sizes = [self.databases.system.states(pattern.factors) for each in sums for pattern in each]
        return sum(size if size <= _NEVER_SKIPPED else weight * size for size in sizes)

    def _built(self, sums: Sums) -> Estimate | None:
        try:
            return self.databases.estimate(sums)
        except (LimitReached, MemoryError, OSError):
            pass  # the smaller tables will have to do, unless it was time that ran out
        self.budget.check()
        return None

    @cached_property
    def sample(self) -> Sample:
        compiled = self.compiled
        out = zeros(I64, compiled.branching * compiled.stride)
        queue = [(bytes(state), b"", 0) for state in islice(compiled.starts(), 1)]
        seen, steps = {state for state, _, _ in queue}, 0
        for state, parent, depth in islice(queue, _SAMPLED):
            self.budget.check()
            for at in range(0, compiled.expand(memoryview(state).cast(I64), 0, out, 0), compiled.stride):
                child = bytes(out[at : at + compiled.width])
                steps += child != parent
                if child not in seen:
                    seen.add(child)
                    queue.append((child, state, depth + 1))
        compiled.raise_fault()
        return Sample((len(seen) - 1) / max(1, steps), queue[-1][2] if queue else 0)

    @cached_property
    def is_tree_like(self) -> bool:
        """Whether IDA* suits the problem: equal costs, a vast space, and few ways to reach each state."""
        vast = uniform_cost(self.problem.operators) and self.databases.system.states() >= threshold(
            _VAST, forgetful=0
        )
        return bool(vast) and self.sample.novelty >= _TREE_LIKE


def _with_floor(estimate: Estimate, floor: Estimate | None) -> Estimate:
    if not floor:
        return estimate
    both = build.maximum((estimate.expr, build.clamp(floor.expr, 0, DEAD_END - 1)))
    return estimate._replace(expr=both, faults=floor.faults)


def _derive_again(sums: Sums, floor: str | None, problem: PlanningProblem, budget: Budget) -> Estimate:
    """A stage's estimate on another machine, which builds or loads the databases for itself."""
    if not (estimate := Databases(problem, budget).estimate(sums)):
        raise InternalError("A worker cannot build the pattern databases.")
    return _with_floor(estimate, next((each for each in problem.estimates if each.name == floor), None))
