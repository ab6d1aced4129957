"""Shares the effort of one run among the searches of a schedule, on these principles.

1. Effort is counted in work (see `RunningSearch`), never in seconds, so a run always decides the same way.
2. Searches take turns, and each round doubles the total work. Round 1 runs only the first optimal search.
3. All attempts and satisficing searches take turns. Of the optimal ones only the best, the leader, does,
   with any rivals. Rivals for a proof, or for a first plan, share their work by a race (see `race.py`).
4. Nothing is derived, and no attempt is compiled, until the run has spent about what that costs.
5. A search is dropped when it runs out of memory, or when one with an admissible heuristic overtakes it.
6. Most of the work goes into finding a plan. Once there is one, most goes into proving it.
7. A model that brings its own estimate asks for speed. Once that has found a plan, the proof has a budget.

`roster.py` holds where a schedule stands, `leadership.py` chooses the leader, and `turns.py` runs one turn.
"""

from srch.search.heuristics import HEURISTICS
from srch.search.leadership import Leadership
from srch.search.prices import ANALYSING
from srch.search.roster import Roster
from srch.search.schedule import Schedule, ScheduleRow
from srch.search.solver_run import SolverRun
from srch.search.turns import Turns
from srch.system.paths import threshold

_FIRST_TURN = 500  # work, which answers a small model with the textbook's counts
# Of the best one's share in a race. A low estimate may be a trap, so it is weaker evidence than a high bound.
_LEAST_PROVING, _LEAST_SEEKING = 1 / 32, 1 / 4


class Scheduler:
    def __init__(self, run: SolverRun, schedule: Schedule) -> None:
        self.run, self.roster = run, Roster(run, schedule)
        self.leadership, self.turns = Leadership(self.roster), Turns(self.roster)
        self.served = 0  # the clock when the others last had their turns

    def search(self) -> None:
        while self.round():
            pass
        if self.turns.shortage and not self.run.is_settled:
            raise self.turns.shortage

    def round(self) -> bool:
        """Give each search its turn. Return whether there is more to do."""
        roster = self.roster
        if roster.clock and not roster.may_derive and self.leadership.is_time_to_derive():
            roster.may_derive, roster.clock = True, max(roster.clock, threshold(ANALYSING, derived=4))
        self._seek_plans()
        if not self.run.is_settled:
            self._seek_proof()
            self._refute()
        return not self.run.is_settled and bool(roster.leader or roster.others or not roster.may_derive)

    def _seek_plans(self) -> None:
        """The attempts and the satisficing searches catch up with the clock."""
        roster = self.roster
        work, self.served = roster.clock - self.served, roster.clock
        due = [row for row in roster.others if self._is_due(row)] if work else []
        parts = roster.race.shares([row for row in due if row.races], _LEAST_SEEKING)
        for row in due:
            if row in roster.others and not self.run.is_settled:
                self.turns.give(row, work * parts.get(row, 1))

    def _seek_proof(self) -> None:
        """The leader and its rivals move the clock on."""
        roster, leadership = self.roster, self.leadership
        leader = roster.leader = leadership.choose()
        work = self._work_of_round()
        if leader:
            leadership.reduce(leader)
            for row, part in roster.race.shares([leader, *leadership.rivals(leader)], _LEAST_PROVING).items():
                if row in roster.optimal and not self.run.is_settled:
                    self.turns.give(row, work * part)
        if not roster.clock:
            self._measure()
        roster.clock += work
        leadership.bounds.append(self.run.outcome.bound or 0)

    def _refute(self) -> None:
        """A refutation costs about as much as deriving does, and grows with the operators."""
        run, roster = self.run, self.roster
        is_cheap = len(run.problem.operators) <= _FIRST_TURN and not run.is_asked_to_derive
        is_due = (roster.derives and roster.clock >= roster.prices.refuting) or not self.served
        if roster.leader and is_cheap and is_due and not run.is_settled:
            run.refute(at_a_glance=not roster.derives)

    def _is_due(self, row: ScheduleRow) -> bool:
        """On a puzzle, a search with a derived heuristic also waits for as long as compiling both takes."""
        roster = self.roster
        if row.heuristic not in HEURISTICS:
            return True
        if roster.clock - roster.derived_at.get(row.heuristic, 0) < threshold(row.setup, derived=0):
            return False
        is_wanted = not roster.leader or self.run.is_asked_to_derive or roster.is_strips
        return roster.may_derive and (
            is_wanted or roster.clock >= threshold(2 * roster.prices.compiling, derived=0)
        )

    def _work_of_round(self) -> int:
        """It ends with the opening, or where a heuristic is due for an upgrade."""
        roster = self.roster
        usual = roster.clock or threshold(_FIRST_TURN, derived=1, reduced=1)
        limits = [roster.opening - roster.clock, *map(roster.life_left, roster.derived_at)]
        return min([usual, *(int(left) for left in limits if left > 0)])

    def _measure(self) -> None:
        """Take the prices of an expansion from the first turn."""
        roster = self.roster
        run, stats = self.run, self.run.outcome.stats
        branching = stats["generated"] // max(1, stats["expanded"])
        run.heft = max(run.heft, roster.prices.expanding(branching))
        roster.opening = roster.prices.opening(branching)
