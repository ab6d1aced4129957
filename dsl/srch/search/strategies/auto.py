"""`auto`: search plainly at first, bring in estimates as that proves hard, and trust only what is proved.

docs/search.md gives the stages. The *plain* search is breadth-first if all steps cost the same, and
uniform-cost otherwise. A space's *novelty* is the share of steps that reach a new state (`derived.Sample`).
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from srch.errors import LimitReached
from srch.problem.domain import INT_MAX
from srch.problem.problem import Estimate
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.kernels.breadth_first import BreadthFirst

if TYPE_CHECKING:
    from srch.analysis.strips.task import Task
    from srch.search.strategies.derived import Derivation, Stage

# Effort is counted in states, never in seconds, so that runs repeat.
_FIRST_TURN = 500  # expansions
_PROOF_TURN = 2000  # expansions between looks at whether a plan is proved
HARD = 250_000  # expansions, after which an estimate is derived; fewer if states are wide
PROOF_EFFORT = 3_000_000  # states that a search may generate to prove a plan; fewer if they are wide
_DEEPENING_EFFORT = 30  # times as many, since IDA* stores none of them
_NARROW = 4  # words of a state that count as one
_FEW_OPERATORS = 500  # invariants of more take a while, so they wait until the search has proved long
_LISTABLE = 1 << 23  # states, which the plain search exhausts sooner than tables would pay
_TANGLED = 0.25  # the novelty below which a space often turns out to be small
_SMALL = 20_000  # expansions, for what may spare the work of deriving an estimate
_HOPELESS = 0.5  # the novelty below which IDA* would go round and round


def auto(attempt: Attempt) -> None:
    _Auto(attempt).run()


class _Search:
    """A search that takes turns with others. Its kernel is made on its first turn."""

    def __init__(self, attempt: Attempt, name: str, estimate: Estimate | None, unit: int | None) -> None:
        self.attempt = attempt
        self.name = name
        self.estimate = estimate
        self.unit = unit  # None unless it is sure to find cheapest plans first
        self.driver: Driver | None = None

    def _driver(self) -> Driver:
        model = self.attempt.model
        if self.name == "bfs":
            return Driver(BreadthFirst(model))
        estimate = model.estimator(self.estimate) if self.estimate else None
        return Driver(self.attempt.informed(self.name, estimate))

    def advance(self, expansions: int) -> bool:
        """Search on; return whether it has ended or settled the problem. A limit discards its states."""
        attempt, outcome = self.attempt, self.attempt.outcome
        driver, self.driver, cost = self.driver or self._driver(), None, outcome.cost
        if cost is None:
            self._take_credit()
        ended = attempt.search(driver, self.unit, min(driver.kernel.expanded + expansions, INT_MAX))
        if outcome.cost != cost:
            self._take_credit()
        self.driver = None if ended else driver
        return ended or attempt.is_settled

    def _take_credit(self) -> None:
        outcome = self.attempt.outcome
        outcome.solver = self.name
        outcome.heuristic = self.estimate.name if self.estimate and self.estimate.is_derived else None

    def has_generated(self, states: int) -> bool:
        allowed = states * _DEEPENING_EFFORT if self.name == "idastar" else states
        return self.driver is not None and self.driver.kernel.generated >= allowed


class _Auto:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        uniform = attempt.step_cost is not None
        self.plain = _Search(attempt, "bfs" if uniform else "ucs", None, attempt.step_cost if uniform else 1)
        bulk = max(1, attempt.model.width // _NARROW)
        self.hard = HARD // bulk
        self.effort = PROOF_EFFORT // bulk
        self.asked_to_derive = attempt.options.heuristic == "auto"

    @cached_property
    def derivation(self) -> Derivation:
        from srch.search.strategies.derived import Derivation

        return Derivation(self.attempt)

    def run(self) -> None:
        attempt, estimate = self.attempt, self.attempt.estimate
        if self.plain.advance(_FIRST_TURN):
            return
        if self.asked_to_derive and self._derive_early():
            return
        if len(attempt.problem.operators) <= _FEW_OPERATORS and attempt.refute():
            return
        if estimate and estimate.is_guide:
            self._follow_guide(estimate)
        elif estimate:
            self._follow_heuristic(estimate)
        if not attempt.is_settled:
            self._search_soundly()

    def _derive_early(self) -> bool:
        """Return whether that ended the matter. A guide, and a space that may be small, get a short try."""
        attempt, estimate = self.attempt, self.attempt.estimate
        if estimate and estimate.is_guide:
            self._follow_guide(estimate, longest_turn=_SMALL)
            if attempt.is_settled:
                return True
        may_be_small = self.derivation.sample.novelty < _TANGLED
        return (may_be_small and self.plain.advance(_SMALL)) or self._derive()

    def _follow_guide(self, guide: Estimate, longest_turn: int = INT_MAX) -> None:
        """Some guides rank a state's successors, and others all states: try both, in ever longer turns."""
        searches = [_Search(self.attempt, name, guide, None) for name in ("dfs", "greedy")]
        expansions = _FIRST_TURN
        while expansions <= longest_turn and self.attempt.outcome.cost is None:
            if any(search.advance(expansions) for search in (*searches, self.plain)):
                return
            expansions *= 2

    def _follow_heuristic(self, heuristic: Estimate) -> None:
        attempt = self.attempt
        search = _Search(attempt, "astar", heuristic, attempt.informed_unit)
        ended = self._turn(search, self.hard)
        if not ended and attempt.options.remote_for(attempt.problem) and self.derivation.is_tree_like:
            search = _Search(attempt, "idastar", heuristic, attempt.informed_unit)  # a cluster can share it
        if not ended and not self._derive(search):
            self._turn(search, INT_MAX)
        if attempt.outcome.heuristic is None:
            attempt.trust_heuristic()

    def _search_soundly(self) -> None:
        """Find a cheapest plan, or prove or improve the one that there is, with no trust in the author."""
        attempt, plain = self.attempt, self.plain
        derives = attempt.options.heuristic not in ("none", "auto")
        try:
            ended = self._turn(plain, self.hard)
            while not ended and derives and self._is_thin():
                ended = self._turn(plain, attempt.outcome.stats["expanded"])
        except LimitReached as limit:
            refusal = limit.with_traceback(None)  # which frees the search's memory
        else:
            if not ended and not (derives and self._derive(plain)):
                self._turn(plain, INT_MAX)
            return
        attempt.budget.check()
        if not derives or not self._derive():
            raise refusal

    def _is_thin(self) -> bool:
        """Whether the states grow only with the square of the depth. Estimates then save little."""
        kernel = self.plain.driver.kernel if self.plain.driver else None
        return kernel is not None and self.plain.name == "bfs" and kernel.expanded <= kernel.bound() ** 2

    def _derive(self, rival: _Search | None = None) -> bool:
        """Search with derived estimates, and return whether that ended the matter.

        While they look no better than the search `rival`, it takes their turns.
        """
        derivation = self.derivation
        if rival is self.plain and 1 < derivation.databases.system.states() <= _LISTABLE:
            return False
        if not (rival and rival.estimate) and (task := derivation.relaxation):
            self._relax(task)
            return True
        for stage in derivation.stages(rival.estimate if rival and rival.unit else None):
            if rival and self._beats(stage, rival):
                rival.driver, rival = None, None
            name = "idastar" if stage.expansions > _PROOF_TURN and derivation.is_tree_like else "astar"
            if self._turn(rival or _Search(self.attempt, name, stage.estimate, 1), stage.expansions):
                return True
        return False

    def _relax(self, task: Task) -> None:
        from srch.search.strategies.relaxed import settle

        self.plain.driver = None
        is_rationed = self.attempt.outcome.cost is not None and not self.asked_to_derive
        settle(self.attempt, task, self.effort // task.size if is_rationed else INT_MAX)

    def _beats(self, stage: Stage, rival: _Search) -> bool:
        """Whether a derived estimate promises enough, by its value at the start, to begin again with it."""
        value = self.derivation.at_start(stage.estimate)
        if rival.estimate:
            return value > self.derivation.at_start(rival.estimate)
        return stage.prunes_crowds or 2 * value >= (self.attempt.outcome.bound or 0)

    def _turn(self, search: _Search, expansions: int) -> bool:
        """Give a search a turn, and return whether it has ended. A* gives way to IDA* if memory runs out."""
        try:
            return self._within_effort(search, expansions)
        except LimitReached as limit:
            if search.name != "astar":
                raise
            refusal = limit.with_traceback(None)
        self.attempt.budget.check()  # if it was time that ran out, this says so again
        if search.estimate and search.estimate.is_derived:
            if expansions != INT_MAX:
                return False  # a stronger estimate comes next
            if self.derivation.sample.novelty < _HOPELESS:
                raise refusal
        search.name = "idastar"
        return self._within_effort(search, expansions)

    def _within_effort(self, search: _Search, expansions: int) -> bool:
        """Once there is a plan, a search that has used up the effort for a proof counts as ended.

        A derived estimate that was asked for has no such ration.
        """
        if self.attempt.outcome.cost is None:
            return search.advance(expansions)
        is_asked_for = self.asked_to_derive and search.estimate and search.estimate.is_derived
        effort, turns = INT_MAX if is_asked_for else self.effort, range(0, expansions, _PROOF_TURN)
        return any(search.has_generated(effort) or search.advance(_PROOF_TURN) for _ in turns)
