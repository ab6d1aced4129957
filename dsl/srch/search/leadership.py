"""Which optimal search leads the proof, and when heuristics and reductions are worth deriving for it."""

from srch.problem.domain import INT_MAX
from srch.search.heuristics import BLIND, HEURISTICS, Claim
from srch.search.heuristics.heuristic import CostlyHeuristic
from srch.search.prices import ANALYSING, DERIVING, RELAXING
from srch.search.roster import Roster
from srch.search.schedule import GUIDE, ScheduleRow
from srch.system.paths import threshold


class Leadership:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.run = roster, roster.run
        self.bounds = [0, 0, 0]  # the bound that was proved after each round

    def choose(self) -> ScheduleRow | None:
        """The first optimal search that is ready, unless later ones overtake it."""
        roster = self.roster
        leader = None
        for row in roster.optimal:
            if leader and not roster.clock:
                break
            if row.heuristic in HEURISTICS:
                roster.derives = roster.derives or (roster.may_derive and self._should_derive(leader))
                if not roster.derives:
                    continue
            if leader and (leader.heuristic == row.heuristic or self._is_too_soon(row, leader)):
                continue
            if roster.is_ready(row) and (not leader or self._overtakes(row, leader)):
                leader = row
        if leader and self.run.is_admissible(roster.heuristic(leader)):
            earlier = roster.optimal[: roster.optimal.index(leader)]
            rivals = self._racing(leader)
            roster.drop(*(row for row in earlier if row.heuristic != leader.heuristic and row not in rivals))
        return leader

    def rivals(self, leader: ScheduleRow) -> list[ScheduleRow]:
        """Those that have their turns beside the leader."""
        return [row for row in self._racing(leader) if not self._is_too_soon(row, leader)]

    def _racing(self, leader: ScheduleRow) -> list[ScheduleRow]:
        racing = [row for row in self.roster.optimal if row.races and leader.races and row != leader]
        return [row for row in racing if self.roster.heuristics.get(row.heuristic) and row.when(self.run)]

    def _is_too_soon(self, row: ScheduleRow, leader: ScheduleRow) -> bool:
        """A rival waits until a derived heuristic has had as much work as starting the rival takes."""
        since = self.roster.clock - self.roster.derived_at[leader.heuristic]
        return leader.heuristic in HEURISTICS and since < threshold(row.setup, derived=0)

    def _overtakes(self, row: ScheduleRow, leader: ScheduleRow) -> bool:
        """Whether a search promises enough more than the leader to be worth starting from nothing.

        Its estimate of the start must be higher. It must also give at once half of the bound that has been
        proved so far, unless it prunes dead ends. A heuristic that someone chose, or that is costly to try,
        replaces blind search and no other.
        """
        run, new, old = self.run, self.roster.heuristic(row), self.roster.heuristic(leader)
        if isinstance(new, CostlyHeuristic) or new.claim is Claim.DECLARED or run.is_asked_to_derive:
            return leader.heuristic == BLIND
        first = run.derivation.start
        if first is None or new.estimate(first, 0) <= old.estimate(first, 0):
            return False
        if 2 * new.estimate(first, 0) >= self.bounds[-1]:
            return True
        return any(new.is_dead_end(new.estimate(state, 0)) for state in run.derivation.sample.states)

    # Deriving

    def is_time_to_derive(self) -> bool:
        roster = self.roster
        if not roster.leader or self.run.is_asked_to_derive:
            return True
        if any(row.heuristic == GUIDE for row in roster.others):
            return False  # the model's own guide gets to find its plan first
        if roster.leader.heuristic == BLIND and self._can_list:
            return False
        if roster.clock < threshold(RELAXING if roster.is_strips else ANALYSING, derived=4):
            return False
        # If the bound doubled in the last two rounds, the search is doing well without help.
        return not 0 < threshold(2, derived=INT_MAX) * self.bounds[-3] <= self.bounds[-1]

    @property
    def _can_list(self) -> bool:
        """Whether blind search is sure to end before deriving would pay. Any plan may come sooner, though."""
        return self.roster.prices.listing <= threshold(DERIVING, derived=0) and not self.run.options.first

    def _should_derive(self, leader: ScheduleRow | None) -> bool:
        """Whether to derive a heuristic for a proof."""
        roster = self.roster
        if not leader or self.run.is_asked_to_derive:
            return True
        if roster.waits_for_a_plan or roster.clock < threshold(roster.prices.splitting, derived=0):
            return False
        # Blind search lists every state of a small space in less time than deriving takes.
        most = threshold(DERIVING, derived=0)
        return leader.heuristic != BLIND or roster.is_strips or not 1 < self.run.derivation.states <= most

    def reduce(self, leader: ScheduleRow) -> None:
        """Seek symmetries and stubborn sets before the leader is compiled. With any, it starts again."""
        roster = self.roster
        if roster.clock < roster.opening or not roster.schedule.searchers(leader.solver).keeps_reached:
            return
        search = roster.searches.get(leader)
        if self.run.options.trace and (not search or search.searcher.observer):
            return  # a trace shows every state for as long as it records
        if threshold(self._is_worth_reducing(leader), reduced=True) and self.run.reduce(roster.clock):
            roster.searches = {
                row: each for row, each in roster.searches.items() if row not in roster.optimal
            }

    def _is_worth_reducing(self, leader: ScheduleRow) -> bool:
        """Not if the leader will soon end or give way."""
        roster = self.roster
        if roster.prices.listing <= ANALYSING or roster.waits_for_a_plan:
            return False
        if leader.heuristic == BLIND:
            is_paid_for = (roster.may_derive or self._can_list) and roster.clock >= roster.prices.reducing
            return is_paid_for or not roster.is_strips
        if leader.races and roster.clock - roster.derived_at[leader.heuristic] < roster.prices.reducing:
            return False
        return roster.heuristic(leader).work_before_upgrade >= RELAXING
