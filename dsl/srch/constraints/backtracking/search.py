"""Backtracking search, with propagation after each assignment. It runs as Python or as machine code.

`backtrack` and `ac3` are this one loop. They differ only in how far a change spreads: see `Inference`.
The loop can pause after any revision, and where it pauses has no effect on what it finds or counts.
"""

from collections.abc import Callable, Sequence

from srch.constraints.backtracking.choices import ChoiceStack, Prefix
from srch.constraints.backtracking.cost import CostBounds
from srch.constraints.backtracking.network import Propagators
from srch.constraints.backtracking.ordering import VariableOrdering
from srch.constraints.backtracking.store import NOTHING, DomainStore
from srch.constraints.backtracking.values import Lookahead, ValueOrdering
from srch.constraints.backtracking.warnsdorff import Warnsdorff
from srch.native import inline
from srch.native.pace import EXHAUSTED, FOUND, FULL, PAUSED, RESTART
from srch.problem.domain import INT_MAX

_WORK_PER_NODE = 16


class Backtracking:
    """A variable is known here by its row in the table of `Branches`."""

    def __init__(
        self,
        propagators: Propagators | None,
        variables: VariableOrdering,
        guide: Warnsdorff | None,
        values: ValueOrdering,
        cost: CostBounds,
    ) -> None:
        self.propagators = propagators
        self.variables = variables
        self.guide = guide
        self.values = values
        self.cost = cost
        self.store: DomainStore = values.store
        self.stack: ChoiceStack = values.stack
        self.lookahead: Lookahead | None = values.lookahead
        self.observer: Callable[[], None] | None = None  # called at each node, and never compiled
        self.stops_at_solutions = 1  # otherwise it only counts them
        self.skips_hidden = 0  # whether to go on from a solution with the last variable that is not hidden
        self.most_backtracks = INT_MAX
        self.solutions = self.assignments = self.backtracks = self.revisions = 0

    def step(self, quota: int) -> int:
        deadline = self.store.work + quota
        while self.infer(deadline):
            if self.store.failed:
                self.variables.blame(self.store, self.stack.variable())
            elif variable := self.select_unassigned_variable():
                self.order_domain_values(variable)
            elif self.reports_solution():
                return FOUND
            while not self.stack.has_untried_value():
                if self.stack.is_empty():
                    return EXHAUSTED
                self.backtrack()
            self.assign_next_value()
        return PAUSED

    @inline
    def propagate(self, deadline: int) -> int:
        """AC-3: revise constraints until none is on the agenda. False if the deadline comes first.

        A revision that narrows a domain puts the constraints on that variable back on the agenda.
        """
        while self.store.work < deadline:
            constraint = self.store.dequeue()
            if constraint == NOTHING:
                return True
            if self.propagators and not self.store.failed:
                self.revisions += 1
                self.propagators.revise(self.store, constraint)
        return False

    @inline
    def infer(self, deadline: int) -> int:
        """Propagate the last assignment, after any probes of a lookahead. False if the search must pause."""
        while not self.is_stuck() and self.propagate(deadline) and not self.store.is_trail_full():
            self.visit_node()
            if not (self.lookahead and self.lookahead.is_probing):
                return True
            self.lookahead.score_value()
            self.assign_next_value()
        return False

    @inline
    def select_unassigned_variable(self) -> int:
        """0 if all are assigned."""
        if self.stack.is_forced():
            return self.stack.forced_variable()
        if self.guide and (variable := self.guide.next_branch(self.store)):
            return variable
        return self.variables.next_branch(self.store)

    @inline
    def order_domain_values(self, variable: int) -> None:
        if self.stack.is_forced():
            self.stack.push_forced()
        else:
            self.stack.push(variable)
            self.values.order_domain_values(variable)

    @inline
    def assign_next_value(self) -> None:
        if self.is_stuck():
            return
        self.stack.undo_value()
        self.stack.take_next_value()
        self.store.assign(self.stack.variable(), self.stack.lo(), self.stack.hi())
        self.cost.enforce_ceiling()
        if not (self.lookahead and self.lookahead.is_probing):
            self.assignments += 1

    @inline
    def backtrack(self) -> None:
        self.stack.pop()
        self.backtracks += 1

    @inline
    def reports_solution(self) -> int:
        """Count the solution that the domains hold, and say whether the caller wants to see it."""
        self.solutions += 1
        if self.skips_hidden:
            self.stack.give_up_from(self.variables.shown_end)
        if self.stops_at_solutions:
            self.store.fail()  # so that the next step moves on from it
        return self.stops_at_solutions

    @inline
    def visit_node(self) -> None:
        self.store.work += _WORK_PER_NODE
        if self.stack.is_empty() and not self.store.failed:
            self.cost.floor = max(self.cost.floor, self.cost.least())
        if self.observer:
            self.observer()

    @inline
    def is_stuck(self) -> int:
        """Whether it has backtracked as often as it may before it starts again."""
        return self.backtracks > self.most_backtracks

    def advance(self, quota: int) -> int:
        """What the driver calls, and compiles: a step, and the reason if it paused early."""
        signal = self.step(quota)
        if signal != PAUSED:
            return signal
        return RESTART if self.is_stuck() else FULL if self.store.is_trail_full() else PAUSED

    # The rest runs only as Python, between steps.

    def start(self, constraints: Sequence[int]) -> None:
        """Begin, or begin again, with nothing assigned and these constraints on the agenda."""
        self.store.restore(0)
        self.stack.clear()
        if self.lookahead:
            self.lookahead.is_probing = 0
        for constraint in constraints:
            self.store.enqueue(constraint)
        self.cost.enforce_ceiling()

    @property
    def is_probing(self) -> bool:
        return bool(self.lookahead and self.lookahead.is_probing)

    @property
    def depth(self) -> int:
        """The number of choices made. A value that is only being probed is no choice."""
        return self.stack.depth - self.is_probing

    def unsearched(self) -> list[Prefix]:
        """Prefixes that cover exactly what is left to search, in the order of the search."""
        made, alternatives = self.stack.prefixes(self.depth)
        return [made, *alternatives] if self.is_probing or not self.store.failed else alternatives
