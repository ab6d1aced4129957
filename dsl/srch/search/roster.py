"""Where a schedule stands: the rows that are left, their searches and heuristics, and the clock."""

from functools import cached_property

from srch.problem.domain import INT_MAX
from srch.search.heuristics import BLIND, HEURISTICS
from srch.search.heuristics.heuristic import Blind, Formula, Heuristic
from srch.search.prices import Prices
from srch.search.race import Race
from srch.search.running import RunningSearch
from srch.search.schedule import UNMET, Schedule, ScheduleRow
from srch.search.solver_run import SolverRun
from srch.system.paths import threshold

_LONG_SHOT = 4  # a heuristic too weak to use waits this much longer to grow, since the next may be so too


class Roster:
    def __init__(self, run: SolverRun, schedule: Schedule) -> None:
        self.run = run
        self.schedule = schedule
        self.prices = Prices(run)
        self.others = [*schedule.attempts, *schedule.satisficing]
        self.optimal = list(schedule.optimal)
        self.leader: ScheduleRow | None = None
        self.race = Race[ScheduleRow]()
        self.heuristics: dict[str, Heuristic | None] = {}
        self.derived_at: dict[str, float] = {}  # by the clock
        self.searches: dict[ScheduleRow, RunningSearch] = {}  # those that have begun
        self.clock = 0  # the work of all rounds so far, for a share of 1
        self.opening = self.prices.opening(0)  # the work that is done in Python, and without reductions
        self.may_derive = False  # whether the run has gone on for long enough to derive a heuristic
        self.derives = False  # whether it does so for the optimal rows too
        self.has_plan = False

    def drop(self, *rows: ScheduleRow) -> None:
        for row in self.searches.keys() & rows:
            self.searches[row].searcher.release()
        self.others = [row for row in self.others if row not in rows]
        self.optimal = [row for row in self.optimal if row not in rows]
        self.searches = {row: search for row, search in self.searches.items() if row not in rows}

    @cached_property
    def is_strips(self) -> bool:
        """Whether it is a large STRIPS task, which blind search seldom solves."""
        if not self.run.compiled.is_indexed:
            return False
        from srch.analysis.strips import is_strips_like

        return is_strips_like(self.run.problem)

    @property
    def waits_for_a_plan(self) -> bool:
        """Whether all else gives way to the searches that seek a first plan with a derived heuristic."""
        is_seeking = not self.has_plan and any(row.heuristic in HEURISTICS for row in self.others)
        price = threshold(self.prices.preparing_a_proof, derived=0, reduced=0)
        return self.may_derive and is_seeking and self.clock < price and not self.run.is_asked_to_derive

    # Heuristics

    def is_ready(self, row: ScheduleRow) -> bool:
        """Whether a row suits the problem and has a heuristic."""
        name = row.heuristic
        if row not in self.searches and not row.when(self.run):
            return False
        if name not in self.heuristics or self.life_left(name) <= 0:
            self._renew(name)
        heuristic = self.heuristics[name]
        return heuristic is not None and heuristic.work_before_upgrade >= row.least_work

    def heuristic(self, row: ScheduleRow) -> Heuristic:
        heuristic = self.heuristics[row.heuristic]
        assert heuristic
        return heuristic

    def life_left(self, name: str) -> float:
        """The work until a heuristic is replaced by a stronger one."""
        if not (heuristic := self.heuristics[name]) or heuristic.work_before_upgrade == INT_MAX:
            return INT_MAX
        is_in_use = self.leader is not None and self.leader.heuristic == name
        lifetime = heuristic.work_before_upgrade * (1 if is_in_use else _LONG_SHOT)
        return self.derived_at[name] + lifetime - self.clock

    def _renew(self, name: str) -> None:
        """Make a heuristic, or the next stronger one. The searches that used the weaker one start again."""
        self.searches = {row: search for row, search in self.searches.items() if row.heuristic != name}
        weaker = self.heuristics.get(name)
        self.heuristics[name] = weaker.stronger() if weaker else self._made(name)
        self.derived_at[name] = self.clock

    def _made(self, name: str) -> Heuristic | None:
        run, formula = self.run, self.schedule.formulas.get(name)
        if name == UNMET:
            from srch.analysis.progress import unmet_goals

            formula = unmet_goals(run.problem, name)
        if name in HEURISTICS:
            return run.derive(name)
        return Blind() if name == BLIND else formula and Formula(run.compiled, formula)
