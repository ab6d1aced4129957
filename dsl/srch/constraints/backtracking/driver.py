"""Builds the search for a problem and the options given, and runs it within the budget."""

import math
from typing import TYPE_CHECKING

from srch.constraints.backtracking.network import ConstraintNetwork, blank
from srch.constraints.backtracking.ordering import Branches, ordering_for
from srch.constraints.backtracking.propagators import FORMS, linear, post_model
from srch.constraints.backtracking.propagators.tour import TourLayout
from srch.constraints.backtracking.search import FULL, STUCK, Search, Strategy
from srch.constraints.backtracking.store import AWAKE, FROZEN, LO, QUIET, ZERO
from srch.constraints.backtracking.warnsdorff import Warnsdorff
from srch.constraints.lowering import lower
from srch.native.pace import PAUSED, Pacer
from srch.problem.outcome import Options, Question, ValueOrder, VariableOrder
from srch.problem.problem import ConstraintProblem, State
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.constraints.backtracking.recording import Recorder
    from srch.problem.trace import ConstraintTrace

_COMPILING = 0.15  # seconds, roughly
_GROWTH = 1.5  # of the backtracks allowed, at each restart
_FIRST_BACKTRACKS = 100  # before the first restart, in a search whose order would then differ


class BacktrackingDriver:
    def __init__(
        self, problem: ConstraintProblem, arc_consistent: bool, options: Options, budget: Budget
    ) -> None:
        self.budget = budget
        self.model = model = lower(
            problem, FORMS, budget.check, options.question is Question.ALL, numeric=True
        )
        network = ConstraintNetwork(model, budget, arc_consistent)
        tours = post_model(network)
        cost = ZERO
        if model.objective is not None:
            cost = network.write((linear.variable_for(network, model.objective), model.objective.offset))
        own_choice = arc_consistent and options.variable_order is None and options.value_order is None
        branches = Branches(network, problem, _mode(arc_consistent, options), halving=own_choice)
        strategy = _strategy(problem, options, branches, tours)
        linear.post_holes(network)
        self.store, kinds, self._native = network.freeze()
        self.search = Search(self.store, kinds, branches, strategy, self._native)
        self.search.cost = cost
        self.highest_cost = self.store.hi(cost)
        self._restarts = 0
        self._recorder: Recorder | None = None
        any_will_do = not options.counting and not problem.objective
        if any_will_do and (strategy.guide or strategy.blaming):
            self.search.most_backtracks = _FIRST_BACKTRACKS
        self._variables = network.variables
        self._propagators = list(network.propagators)
        self._pacer = Pacer(self.search.step, budget, _COMPILING if self._native else math.inf, keep=True)
        self._make_room()

    def start(self, ceiling: int) -> None:
        """Search from the beginning for solutions that cost at most `ceiling`."""
        self.search.ceiling = ceiling
        self.search.start(self._propagators)

    def advance(self, most: int) -> int:
        """Search for a moment, doing at most about `most` work. Returns PAUSED, FOUND or EXHAUSTED."""
        signal = self._recorded_step()
        if signal is None:
            signal = self._pacer.slice(most)
        if signal == FULL:
            self._make_room()
        elif signal == STUCK:
            self._restart()
        else:
            return signal
        return PAUSED

    def record(self, algorithm: str, problem: ConstraintProblem) -> "ConstraintTrace":
        """From now on, fill a trace."""
        from srch.constraints.backtracking.recording import Recorder
        from srch.problem.trace import ConstraintTrace

        trace = ConstraintTrace(problem, algorithm)
        self._recorder = Recorder(trace, self.model, self._variables, self.search)
        return trace

    def _recorded_step(self) -> int | None:
        if not self._recorder:
            return None
        self.budget.check()
        return self._recorder.step()

    def solution(self) -> State:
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
        self.start(search.ceiling)

    def _make_room(self) -> None:
        store = self.store
        epoch = 2 * len(store.cells)
        self.search.trail_limit = 2 * store.saved + epoch
        self.budget.reserve(8 * (self.search.trail_limit + epoch))
        trail = blank(self.search.trail_limit + epoch, self._native)
        trail[: store.saved] = store.trail[: store.saved]
        store.trail = trail


def _mode(arc_consistent: bool, options: Options) -> int:
    """Orders that count the values left need them pruned, and so bring forward checking with them."""
    if arc_consistent:
        return AWAKE
    counts_values = (
        options.variable_order is VariableOrder.MOST_CONSTRAINED
        or options.value_order is ValueOrder.LEAST_CONSTRAINING
    )
    return QUIET if options.forward_checking or counts_values else FROZEN


def _strategy(
    problem: ConstraintProblem, options: Options, branches: Branches, tours: list[TourLayout]
) -> Strategy:
    network = branches.network
    own_variables = network.arc_consistent and options.variable_order is None
    order = options.variable_order or (
        VariableOrder.MOST_CONSTRAINED if own_variables else VariableOrder.DECLARED
    )
    by_cost = network.arc_consistent and options.value_order is None and problem.objective is not None
    guided = tours and order is VariableOrder.MOST_CONSTRAINED
    return Strategy(
        ordering_for(order, problem, branches, tours),
        guide=Warnsdorff(network, branches, max(tours, key=lambda tour: len(tour.nodes))) if guided else None,
        guide_orders_values=options.value_order is not ValueOrder.DECLARED and not by_cost,
        blaming=own_variables,
        probing=by_cost or options.value_order is ValueOrder.LEAST_CONSTRAINING,
        probing_cost=by_cost,
    )
