"""Iterative deepening, on cost plus an estimate (IDA*) or on steps."""

from typing import ClassVar

from srch.native import Array, in_registers, inline, rarely
from srch.native.pace import EXHAUSTED, PAUSED, RESTART
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.families import templates, uniform_cost
from srch.problem.problem import RawPlan
from srch.problem.trace import Fate, Order
from srch.search.compiled.incremental import IncrementalProblem
from srch.search.heuristics import Claim
from srch.search.heuristics.heuristic import Formula
from srch.search.heuristics.weight import capped_sum
from srch.search.records.path import Transpositions
from srch.search.records.stack import Candidate, Stack
from srch.search.searchers.searcher import Searcher
from srch.system.paths import threshold

_UNCHECKED_DEPTH = 256  # steps
_RARE = 64  # cycles are rare if at most one expansion in so many closes one
_SMALL_COST = 1 << 20  # with no dearer step, sums of costs cannot overflow and need no checks
_MOST_STEPS = 1 << 40  # no memory holds a longer path
_EFFORTS = [
    1 << bits for bits in range(16, 22)
]  # for finding redundant sequences; the cache keeps each result
_EXPANSIONS_PER_UNIT = 16  # that take about twice as long as a unit of that effort


class Deepening(Searcher):
    """Depth-first search within a limit, which rises to the least value that passed it.

    Duplicates are pruned by a transposition table, until that is full, and by a check of the current path.
    If cycles were rare by then and no step is free, only deep nodes are checked, which still ends the search.
    Move pruning then takes the table's place. The two together could lose the optimum.
    """

    drops = Fate.CUT_OFF
    keeps_reached = False
    work = 1 / 32  # it never waits for memory

    problem: IncrementalProblem
    counts_steps: ClassVar[bool]

    def assemble(self) -> None:
        original, budget, formula = self.problem.problem, self.problem.budget, self.heuristic.formula
        self.formula = formula  # in the terms of the original problem
        self.has_formula = bool(formula) or not self.is_informed  # any other heuristic needs whole states
        self.problem = IncrementalProblem(original, budget, formula)
        if self.problem.estimate:
            self.heuristic = Formula(self.problem, self.problem.estimate)
        costs = [operator.cost for operator in templates(original.operators)]
        self.has_free_steps = not self.counts_steps and any(cost.lo <= 0 for cost in costs)
        self.step_cost = uniform_cost(original.operators)
        room = INT_MAX - _SMALL_COST * _MOST_STEPS - (formula.expr.hi * self.weight.ratio if formula else 0)
        fits = self.has_formula and room >= 0 and all(cost.hi <= _SMALL_COST for cost in costs)
        self.stack = Stack(
            self.problem,
            self.heuristic.estimate,
            self.has_formula,
            self.counts_steps,
            not fits,
            self.options.ties,
            self.observer,
        )
        self.is_compute_bound = self.stack.offer is not None
        self.transpositions = Transpositions(self.problem)
        self.roots: list[tuple[Array, int]] = []  # each initial state, with its estimate
        self.cycles = 0
        self.expanded_before = self.last_iteration = (
            0  # the expansions before this iteration, and in the last
        )
        self.pruning_effort = 0
        self.limit = INT_MIN
        self.below_next_limit = INT_MAX  # the least f past the limit, less 1 so that INT_MAX can mean none
        self.cycle_check_from = 0  # only the nodes of the path past this one are checked

    @in_registers
    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.stack.is_empty():
                return RESTART if self.has_cut_off() else EXHAUSTED
            node = self.stack.pop()
            if self.stack.is_goal(node):
                return self.found(node)
            if self.is_redundant(node):
                continue
            for child in self.stack.successors(node):
                if self.is_within_limit(child):
                    self.stack.push(child)
        return PAUSED

    @inline
    def is_within_limit(self, child: Candidate) -> int:
        if self.heuristic.is_dead_end(child.h):
            self.drop(Fate.DEAD_END)
            return 0
        if self.stack.may_overflow:
            if self.f(child.g, child.h) <= self.limit:
                return 1
        elif self.weight.times(child.h) <= self.limit - child.g:  # the right side need not wait for h
            return 1
        self.below_next_limit = min(self.below_next_limit, self.f(child.g, child.h) - 1)
        self.drop(Fate.CUT_OFF)
        return 0

    @inline
    def has_cut_off(self) -> int:
        return self.below_next_limit < INT_MAX

    @inline
    def is_redundant(self, node: int) -> int:
        """Whether the node's state is earlier on its path, or was entered at no greater cost."""
        if not rarely(node > self.cycle_check_from):
            return 0
        if self.stack.path.closes_cycle(node):
            self.cycles += 1
        elif not self.transpositions.dominates(self.stack.path.frames, node, self.stack.last_g()):
            if not self.transpositions.has_room():
                self.stack.ask_to_grow()  # so that `has_room` need not look at the table on every turn
            return 0
        self.skip("is skipped: already searched")
        return 1

    @inline
    def f(self, g: int, h: int) -> int:
        return capped_sum(g, self.weight.times(h)) if self.stack.may_overflow else g + self.weight.times(h)

    @inline
    def reindex(self) -> int:
        return self.transpositions.nodes.reindex()

    @inline
    def has_room(self) -> int:
        return self.stack.has_room()

    # The rest runs as Python.

    def begin(self) -> None:
        """Begin the first iteration, or the next."""
        if self.limit == INT_MIN:
            super().begin()
        if self.has_cut_off():
            self.transpositions.iteration += 1
            self._prune_more()
            self.begin_iteration(self.below_next_limit + 1)

    def _prune_more(self) -> None:
        """Look for longer redundant sequences, for half as long as the next iteration will likely take."""
        last = self.expanded - self.expanded_before
        expected = min(last * last // max(1, self.last_iteration), last * self.problem.branching)
        self.expanded_before, self.last_iteration = self.expanded, last
        earned = threshold(expected // _EXPANSIONS_PER_UNIT, forgetful=_EFFORTS[0])
        effort = max((each for each in _EFFORTS if each <= earned), default=0)
        if effort <= self.pruning_effort or self.transpositions.is_in_use or not self.problem.split:
            return
        from srch.analysis.redundancy import redundant_sequences

        self.pruning_effort = effort
        if sequences := redundant_sequences(self.problem.split, effort, self.problem.budget):
            self.stack.pruning.refuse(sequences)

    def seed(self, state: Array) -> None:
        self.roots.append((state, h := self.heuristic.estimate(state, 0)))
        if not self.heuristic.is_dead_end(h):
            self.below_next_limit = min(self.below_next_limit, self.f(0, h) - 1)

    def begin_iteration(self, limit: int) -> None:
        self.limit, self.below_next_limit, self.stack.top = limit, INT_MAX, 0
        self.grow()
        if self.observer:
            self.observer.restarted(limit)
        for root in self.stack.roots(self.roots):
            if self.is_within_limit(root):
                self.stack.push(root)

    def grow(self) -> None:
        self.stack.grow(len(self.roots))
        was_in_use = self.transpositions.is_in_use
        self.transpositions.grow()
        are_cycles_rare = not self.has_free_steps and self.cycles * _RARE <= self.expanded
        if was_in_use and not self.transpositions.is_in_use and are_cycles_rare:
            self.cycle_check_from = threshold(_UNCHECKED_DEPTH, forgetful=4) * self.stack.path.size

    def plan(self) -> RawPlan:
        return self.path_to(self.goal)

    def path_to(self, node: int) -> RawPlan:
        path = self.stack.path
        return self.problem.translated(
            RawPlan(self.problem.unpack(path.frames, path.size), path.operators(node))
        )

    def stats(self) -> dict[str, int]:
        return {"expanded": self.expanded, "generated": self.stack.generated, "reopened": 0}

    @property
    def expanded(self) -> int:
        return self.stack.expanded

    @property
    def overflowed(self) -> bool:
        return bool(self.stack.overflowed)


class IdaStar(Deepening):
    order = Order.F
    rule = "depth-first, within a growing bound on f = g + h"
    default_claims = (Claim.DECLARED,)
    counts_steps = False

    def bound(self) -> int:
        return self.weight.bound(self.limit)


class IterativeDeepening(Deepening):
    rule = "depth-first, within a growing bound on depth"
    counts_steps = True

    def bound(self) -> int | None:
        return None if self.step_cost is None else self.step_cost * max(0, self.limit)
