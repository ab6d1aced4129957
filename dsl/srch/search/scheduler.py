"""Shares the effort of one run among the searches of a schedule, on these principles.

1. Effort is counted in work (see `RunningSearch`), never in seconds, so a run always decides the same way.
2. Searches take turns, and each round doubles the total work. Round 1 runs only the first optimal search.
3. Every satisficing search takes a turn until there is a plan. Only the most promising optimal search does.
4. Nothing is derived until the search has spent about what that costs, and looks set to spend far more.
5. A search is dropped when it runs out of memory, or when one with an admissible heuristic overtakes it.
6. A model that brings its own estimate asks for speed. Once that has found a plan, the proof has a budget.
"""

from collections.abc import Callable, Mapping
from math import inf
from typing import NamedTuple

from srch.errors import OutOfMemory
from srch.problem.domain import INT_MAX
from srch.search.heuristics import BLIND, HEURISTICS, Claim
from srch.search.heuristics.heuristic import CostlyHeuristic, Heuristic
from srch.search.running import RunningSearch, start
from srch.search.searchers.searcher import Searcher
from srch.search.solver_run import SolverRun
from srch.system.paths import threshold

_FIRST_TURN = 500  # work that Python does at once, which answers a small model with the textbook's counts
_ANALYSING = 250_000  # work that takes about as long as finding out what can be derived
_DERIVING = 10_000_000  # work that takes about as long as building tables and compiling searches for them
_PROOF_BUDGET = 3_000_000  # successors that a blind search generates in a fraction of a second
_LONG_SHOT = 4  # a heuristic too weak to use waits this much longer to grow, since the next may be so too
_STEPS = 16  # a proof stops to look at the incumbent whenever its work has grown by one part in so many
_CACHE_WORDS = 4  # a state of more words than this makes an expansion dearer in proportion

Searchers = Callable[[str], type[Searcher]]  # gives the class of a solver


class ScheduleRow(NamedTuple):
    solver: str  # its name in the table of solvers
    heuristic: str  # its name in the table of heuristics, or among those that the scheduler is given
    share: float  # of a round's work
    when: Callable[[SolverRun], bool] = lambda _: True  # asked only once the row is due
    least_work: int = 0  # it is not worth starting if its heuristic is upgraded sooner


class Scheduler:
    def __init__(
        self,
        run: SolverRun,
        searchers: Searchers,
        satisficing: list[ScheduleRow],
        optimal: list[ScheduleRow],
        given: Mapping[str, Heuristic],
    ) -> None:
        self.run = run
        self.searchers = searchers
        self.satisficing = satisficing
        self.optimal = optimal
        self.heuristics: dict[str, Heuristic | None] = dict(given)
        self.derived_at: dict[str, float] = {}  # by the clock
        self.in_use: set[str] = set()  # the heuristics of this round
        self.searches: dict[ScheduleRow, RunningSearch] = {}  # those that have begun
        self.clock = 0  # the work of all rounds so far, for a share of 1
        self.bounds = [0, 0, 0]  # the bound that was proved after each round
        self.state_size_factor = max(1, run.compiled.width // _CACHE_WORDS)
        self.derives = False  # whether the rows with derived heuristics are due
        self.has_proof_budget = False
        self.shortage: OutOfMemory | None = None  # the last that ended a search

    def search(self) -> None:
        run = self.run
        while rows := self._line_up():
            self.in_use = {row.heuristic for row in rows}
            renewals = (int(left) for left in map(self._life_left, self.derived_at) if left > 0)
            turn = min([self.clock or threshold(_FIRST_TURN, derived=1), *renewals])
            for row in rows:
                if row in self.satisficing or row in self.optimal:
                    self._give_turn(row, turn * row.share)
                if run.is_settled:
                    return
            self.clock += turn
            self.bounds.append(run.outcome.bound or 0)
            # A refutation costs about an expansion an operator, so it is tried this early only with few.
            is_cheap = len(run.problem.operators) <= _FIRST_TURN and not run.is_asked_to_derive
            if is_cheap and run.refute():
                return
        if self.shortage:
            raise self.shortage

    # Who gets a turn

    def _line_up(self) -> list[ScheduleRow]:
        """The rows of the next round."""
        leader = self._leader()
        satisficing = [row for row in self.satisficing if self.clock and self._is_ready(row)]
        return [*satisficing, leader] if leader else satisficing

    def _leader(self) -> ScheduleRow | None:
        """The first optimal search that is ready, unless later ones overtake it."""
        leader = None
        for row in self.optimal:
            if leader and not self.clock:
                break
            if row.heuristic in HEURISTICS and not self.derives and self._should_derive(leader):
                self.derives, self.clock = True, max(self.clock, self._analysing)
            if leader and leader.heuristic == row.heuristic:
                continue
            if self._is_ready(row) and (not leader or self._overtakes(row, leader)):
                leader = row
        if leader and self.run.is_admissible(self._heuristic(leader)):
            earlier = self.optimal[: self.optimal.index(leader)]
            self._drop(*(row for row in earlier if row.heuristic != leader.heuristic))
        return leader

    @property
    def _analysing(self) -> int:
        return threshold(_ANALYSING // self.state_size_factor, derived=4)

    def _should_derive(self, leader: ScheduleRow | None) -> bool:
        if not leader or self.run.is_asked_to_derive:
            return True
        is_guided = any(row.heuristic not in (BLIND, *HEURISTICS) for row in self.satisficing)
        if self.clock < self._analysing or is_guided:  # the model's own guide gets to find its plan first
            return False
        # If the bound doubled in the last two rounds, the search is doing well without help.
        if 0 < threshold(2, derived=INT_MAX) * self.bounds[-3] <= self.bounds[-1]:
            return False
        # Blind search lists every state of a small space in less time than deriving takes.
        most = threshold(_DERIVING, derived=0)
        return leader.heuristic != BLIND or not 1 < self.run.derivation.states <= most

    def _is_ready(self, row: ScheduleRow) -> bool:
        """Whether a row is due, suits the problem and has a heuristic."""
        name = row.heuristic
        if (name in HEURISTICS and not self.derives) or not row.when(self.run):
            return False
        if name not in self.heuristics or self._life_left(name) <= 0:
            self._renew(name)
        heuristic = self.heuristics[name]
        return heuristic is not None and heuristic.work_before_upgrade >= row.least_work

    def _renew(self, name: str) -> None:
        """Derive a heuristic, or the next stronger one. The searches that used the weaker one start again."""
        self.searches = {row: search for row, search in self.searches.items() if row.heuristic != name}
        weaker = self.heuristics.get(name)
        self.heuristics[name] = weaker.stronger() if weaker else self.run.derive(name)
        self.derived_at[name] = self.clock

    def _life_left(self, name: str) -> float:
        """The work until a heuristic is replaced by a stronger one."""
        if not (heuristic := self.heuristics[name]) or heuristic.work_before_upgrade == INT_MAX:
            return INT_MAX
        lifetime = heuristic.work_before_upgrade * (1 if name in self.in_use else _LONG_SHOT)
        return self.derived_at[name] + lifetime - self.clock

    def _heuristic(self, row: ScheduleRow) -> Heuristic:
        heuristic = self.heuristics[row.heuristic]
        assert heuristic
        return heuristic

    def _overtakes(self, row: ScheduleRow, leader: ScheduleRow) -> bool:
        """Whether a search promises enough more than the leader to be worth starting from nothing.

        Its estimate of the start must be higher. It must also give at once half of the bound that has been
        proved so far, unless it prunes dead ends. A heuristic that someone chose, or that is costly to try,
        replaces blind search and no other.
        """
        run, new, old = self.run, self._heuristic(row), self._heuristic(leader)
        if isinstance(new, CostlyHeuristic) or new.claim is Claim.DECLARED or run.is_asked_to_derive:
            return leader.heuristic == BLIND
        first = run.derivation.start
        if first is None or new.estimate(first, 0) <= old.estimate(first, 0):
            return False
        if 2 * new.estimate(first, 0) >= self.bounds[-1]:
            return True
        return any(new.is_dead_end(new.estimate(state, 0)) for state in run.derivation.sample.states)

    def _drop(self, *rows: ScheduleRow) -> None:
        self.satisficing = [row for row in self.satisficing if row not in rows]
        self.optimal = [row for row in self.optimal if row not in rows]
        self.searches = {row: search for row, search in self.searches.items() if row not in rows}

    # A turn

    def _give_turn(self, row: ScheduleRow, work: float) -> None:
        had_plan = self.run.outcome.cost is not None
        try:
            if self._search(row, work):  # another search with the same heuristic would prove no more
                alike = [each for each in self.optimal if each.heuristic == row.heuristic]
                self._drop(*(alike if row in alike else [row]))
        except OutOfMemory as shortage:
            if self._heuristic(row).work_before_upgrade < INT_MAX:
                self.derived_at[row.heuristic] = -inf  # a stronger heuristic may need less
            else:
                self._drop(row)
                self.shortage = shortage.with_traceback(None)  # a traceback would hold on to its memory
        if not had_plan and self.run.outcome.cost is not None:
            self._drop(*self.satisficing)
            self.has_proof_budget = row.heuristic not in (BLIND, *HEURISTICS)

    def _search(self, row: ScheduleRow, work: float) -> bool:
        """Return whether it has ended. The outcome names the search that found its plan, or else the last."""
        outcome, cost = self.run.outcome, self.run.outcome.cost
        if row not in self.searches:
            self.searches[row] = start(self.run, self.searchers(row.solver), self._heuristic(row))
        search = self.searches[row]
        if cost is None:
            self._credit(row)  # at once, for those who watch the outcome
        try:
            return search.advance(work) if cost is None else self._prove(row, work)
        finally:
            if cost is None or outcome.cost != cost:
                self._credit(row)
                outcome.trace = search.trace()

    def _prove(self, row: ScheduleRow, work: float) -> bool:
        """A turn in short steps, since the search's bound may meet the incumbent's cost at any time."""
        search = self.searches[row]
        is_asked_for = self.run.is_asked_to_derive and row.heuristic in HEURISTICS
        most = threshold(_PROOF_BUDGET // self.state_size_factor, impatient=5) / search.work_per_expansion
        while work > 0:
            if self.has_proof_budget and not is_asked_for and search.searcher.stats()["generated"] >= most:
                self.optimal, self.shortage = [], None
                return True
            step = min(work, (1 + search.searcher.expanded // _STEPS) * search.work_per_expansion)
            if search.advance(step):
                return True
            work -= step
        return False

    def _credit(self, row: ScheduleRow) -> None:
        outcome = self.run.outcome
        outcome.solver, outcome.heuristic = row.solver, row.heuristic if row.heuristic in HEURISTICS else None
