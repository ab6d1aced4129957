"""Builds the search for a problem and the options given, and runs it within the budget."""

import math
from typing import TYPE_CHECKING

from srch.constraints.backtracking.choices import ChoiceStack
from srch.constraints.backtracking.cost import CostBounds
from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.network import ConstraintNetwork, blank
from srch.constraints.backtracking.ordering import (
    Branches,
    MostConstrained,
    VariableOrdering,
    WeightedDegree,
    ordering_for,
    own_ordering,
)
from srch.constraints.backtracking.propagators import FORMS, linear, post_model
from srch.constraints.backtracking.search import Backtracking
from srch.constraints.backtracking.store import LO, ZERO
from srch.constraints.backtracking.values import Hints, Lookahead, ValueOrdering
from srch.constraints.backtracking.warnsdorff import Warnsdorff
from srch.constraints.lowering import lower
from srch.native.pace import FULL, PAUSED, RESTART, Pacer
from srch.problem.outcome import Options, Question, ValueOrder
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.constraints.backtracking.recording import ChoiceRecorder
    from srch.problem.trace import ConstraintTrace

_COMPILING = 0.15  # seconds, roughly
_FIRST_BACKTRACKS = 100  # allowed before the first restart
_GROWTH = 1.5  # of the backtracks allowed, at each restart


class BacktrackingDriver:
    def __init__(
        self, inference: Inference, problem: ConstraintProblem, options: Options, budget: Budget
    ) -> None:
        self.budget = budget
        self.model = lower(
            problem, FORMS, budget.check, options.question is Question.ALL, numeric=True, hint=options.hint
        )
        network = ConstraintNetwork(self.model, budget, inference is Inference.ARC_CONSISTENCY)
        self.search, self._native = _assemble(network, inference.under(options), problem, options)
        self.store, self.cost = self.search.store, self.search.cost
        self._variables = network.variables
        self._constraints = list(network.propagators)
        self._recorder: ChoiceRecorder | None = None
        self._restarts = 0
        any_will_do = not options.counting and not problem.objective
        order_would_differ = self.search.guide or isinstance(self.search.variables, WeightedDegree)
        if any_will_do and order_would_differ:
            self.search.most_backtracks = _FIRST_BACKTRACKS
        self._pacer = Pacer(self.search.advance, budget, _COMPILING if self._native else math.inf, keep=True)
        self._grow_trail()

    def start(self, ceiling: int) -> None:
        """Search from the beginning for solutions that cost at most `ceiling`."""
        self.cost.ceiling = ceiling
        self.search.start(self._constraints)

    def advance(self, most: int) -> int:
        """Search for a moment, doing at most about `most` work. Returns PAUSED, FOUND or EXHAUSTED."""
        signal = self._recorded_step()
        if signal is None:
            signal = self._pacer.slice(most)
        if signal == FULL:
            self._grow_trail()
        elif signal == RESTART:
            self._restart()
        else:
            return signal
        return PAUSED

    def record(self, problem: ConstraintProblem) -> "ConstraintTrace":
        """From now on, fill a trace."""
        from srch.constraints.backtracking.recording import ChoiceRecorder

        self._recorder = ChoiceRecorder(problem, self.model, self._variables, self.search)
        return self._recorder.trace

    def _recorded_step(self) -> int | None:
        if not self._recorder:
            return None
        self.budget.check()
        return self._recorder.step()

    def solution(self) -> RawState:
        cells = self.store.cells
        return self.model.decode([cells[variable + LO] for variable in self._variables])

    def stats(self) -> dict[str, int]:
        search = self.search
        counts = search.assignments, search.backtracks, search.revisions, self.store.pruned
        return dict(zip(("assignments", "backtracks", "revisions", "pruned"), counts, strict=True))

    def _restart(self) -> None:
        """An early mistake can take ages to undo. Each try goes on longer, so the search is complete."""
        search = self.search
        self._restarts += 1
        search.most_backtracks = search.backtracks + int(_FIRST_BACKTRACKS * _GROWTH**self._restarts)
        if search.guide:
            search.guide.break_ties_anew(self.store, self._restarts)
        self.start(self.cost.ceiling)

    def _grow_trail(self) -> None:
        store = self.store
        one_epoch = 2 * len(store.cells)
        store.trail_limit = 2 * store.saved + one_epoch
        self.budget.reserve(8 * (store.trail_limit + one_epoch))
        trail = blank(store.trail_limit + one_epoch, self._native)
        trail[: store.saved] = store.trail[: store.saved]
        store.trail = trail


def _assemble(
    network: ConstraintNetwork, inference: Inference, problem: ConstraintProblem, options: Options
) -> tuple[Backtracking, bool]:
    """The search, and whether it can be compiled.

    Where the options leave an order open, `backtrack` keeps to the declared one and `ac3` picks its own.
    """
    picks_variables = network.arc_consistent and options.variable_order is None
    picks_values = network.arc_consistent and options.value_order is None
    cheapest_first = picks_values and problem.objective is not None

    tours, columns = post_model(network)
    cost_view = ZERO
    if (objective := network.model.objective) is not None:
        cost_view = network.write((linear.variable_for(network, objective), objective.offset))
    hidden = problem.helpers if options.counting else frozenset()
    branches = Branches(network, problem, inference.value, picks_variables and picks_values, hidden)
    if picks_variables:
        variables: VariableOrdering = own_ordering(network, branches, columns, picks_values)
    else:
        variables = ordering_for(options.variable_order, problem, branches, tours)
    guide = None
    if tours and not hidden and isinstance(variables, MostConstrained):
        guide = Warnsdorff(network, branches, max(tours, key=lambda tour: len(tour.nodes)))
    hints = Hints(network, branches, options.hint) if options.hint else None
    linear.post_holes(network)

    store, propagators, native = network.freeze()
    stack, cost = ChoiceStack(store, branches, native), CostBounds(store, cost_view)
    lookahead = None
    if cheapest_first or options.value_order is ValueOrder.LEAST_CONSTRAINING:
        lookahead = Lookahead(stack, cost if cheapest_first else None)
    guide_orders_values = options.value_order is not ValueOrder.DECLARED and not cheapest_first
    values = ValueOrdering(stack, guide if guide_orders_values else None, lookahead, hints)
    return Backtracking(propagators, variables, guide, values, cost), native
