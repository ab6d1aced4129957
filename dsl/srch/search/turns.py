"""One search's turn: how much work it gets, and what follows from a plan, an end or a lack of memory."""

from math import inf

from srch.errors import ModelError, OutOfMemory, Refused
from srch.problem.domain import INT_MAX
from srch.search.heuristics import HEURISTICS
from srch.search.prices import INTERPRETING, STARTING
from srch.search.records.nodes import NONE
from srch.search.roster import Roster
from srch.search.running import start
from srch.search.schedule import DECLARED, GUIDE, ScheduleRow
from srch.search.solver_run import Credit
from srch.system.paths import threshold

_PROOF_BUDGET = 3_000_000  # successors that a blind search generates in a fraction of a second
_WHILE_WAITING = 1 / 4  # of its share, for a leader that waits for the first plan
_PROMISING = 4  # times its share, for a search that has yet to beat a plan which costs over twice the bound
_STEPS = 16  # a search stops to look at the incumbent whenever its work has grown by one part in so many


class Turns:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.run = roster, roster.run
        self.has_proof_budget = False
        self.shortage: OutOfMemory | None = None  # the last that ended a search

    def give(self, row: ScheduleRow, work: float) -> None:
        """`work` is that of the round, of which the row gets its share."""
        roster, work = self.roster, self._allowance(row, work)
        try:
            if work > 0 and (not roster.is_ready(row) or self._search(row, work)):
                self._end(row)
        except OutOfMemory as shortage:
            self._make_room(row, shortage)
        except (ModelError, Refused):
            if row not in roster.schedule.attempts:
                raise
            self.run.compiled.fault[0] = 0  # it strayed where no cheapest plan need go
            roster.drop(row)
        if not roster.has_plan and self.run.outcome.cost is not None:
            roster.has_plan = True
            self.has_proof_budget |= GUIDE in roster.schedule.formulas
            roster.drop(*(row for row in roster.others if not row.later_share))
            self.run.bound_by_progress()

    # How much

    def _allowance(self, row: ScheduleRow, work: float) -> float:
        """A row's part of a round. In Python, an attempt gets at most its share of the start-up time.

        Unless any plan ends the run, it also keeps within its share of the time that the leader has taken.
        """
        roster = self.roster
        share = self._share(row)
        if row not in roster.schedule.attempts or not self._stays_in_python(row):
            return work * share
        stats = roster.searches[row].searcher.stats() if row in roster.searches else {}
        expanded = max(1, stats.get("expanded", 0))
        price = roster.prices.interpreting(stats.get("generated", 0) / expanded)
        granted = (
            STARTING if self.run.options.first else min(STARTING, roster.prices.compiling + roster.clock)
        )
        left = ((granted * share - row.setup) / price - expanded) * self.run.heft
        return threshold(min(work * share / INTERPRETING, left), reduced=0)

    def _share(self, row: ScheduleRow) -> float:
        roster = self.roster
        if row in roster.optimal:
            return row.share * (_WHILE_WAITING if roster.waits_for_a_plan else 1)
        if not roster.has_plan:
            return row.share
        cost, bound = self.run.outcome.cost or 0, self.run.outcome.bound or 0
        has_no_plan = row in roster.searches and roster.searches[row].searcher.goal == NONE
        is_promising = roster.derives and row.heuristic in HEURISTICS and has_no_plan and cost > 2 * bound
        return row.later_share * (_PROMISING if is_promising else 1)

    def _stays_in_python(self, row: ScheduleRow) -> bool:
        """Every search does during the opening, and an attempt until its share pays for compiling."""
        roster = self.roster
        is_paid_for = roster.clock * self._share(row) >= row.setup + roster.prices.compiling
        is_held = row in roster.schedule.attempts and (roster.waits_for_a_plan or not is_paid_for)
        return threshold(is_held or roster.clock < roster.opening, native=False)

    # Searching

    def _search(self, row: ScheduleRow, work: float) -> bool:
        """Return whether it has ended. The outcome names the search that found its plan, or else the last."""
        roster = self.roster
        run, outcome, cost = self.run, self.run.outcome, self.run.outcome.cost
        if row not in roster.searches:
            kind = roster.schedule.searchers(row.solver)
            problem = run.reduced() if row in roster.optimal and kind.keeps_reached else run.compiled
            roster.searches[row] = start(run, kind, roster.heuristic(row), problem)
        search = roster.searches[row]
        search.driver.may_compile = not self._stays_in_python(row)
        run.working = Credit(row.solver, row.heuristic if row.heuristic in HEURISTICS else None)
        if is_named := cost is None and row not in roster.schedule.attempts:
            run.credit()
        is_whole = is_named and not (roster.derives or row.heuristic in HEURISTICS)
        try:
            return self._advance(row, work) if is_whole else self._in_steps(row, work)
        finally:
            is_shown = is_named or outcome.cost != cost or outcome.is_exhaustive
            if is_shown and (trace := search.trace()):
                outcome.trace, trace.algorithm = trace, row.solver

    def _in_steps(self, row: ScheduleRow, work: float) -> bool:
        """A turn in short steps, since at any time the bound may meet the incumbent, or the row give up."""
        roster = self.roster
        search = roster.searches[row]
        is_asked_for = self.run.is_asked_to_derive and row.heuristic in HEURISTICS
        has_budget = self.has_proof_budget and row in roster.optimal and not is_asked_for
        most: float = threshold(_PROOF_BUDGET // roster.prices.state_size_factor, impatient=5)
        most /= search.searcher.work + search.heuristic.work
        while work > 0:
            if has_budget and search.searcher.stats()["generated"] >= most:
                roster.optimal, roster.others, self.shortage = [], [], None
                return True
            step = min(work, (1 + search.searcher.expanded // _STEPS) * search.work_per_expansion)
            if self._advance(row, step) or row.gives_up(search.searcher):
                return True
            if not roster.has_plan and self.run.outcome.cost is not None and row in roster.others:
                return False  # from here on its share is smaller
            work -= step
        return False

    def _advance(self, row: ScheduleRow, work: float) -> bool:
        search = self.roster.searches[row]
        before, has_ended = search.work, search.advance(work)
        if row.races:
            self.roster.race.note(row, search.work - before, search.searcher.progress())
        return has_ended

    # Endings

    def _end(self, row: ScheduleRow) -> None:
        """Another optimal search with the same heuristic would prove no more."""
        roster = self.roster
        if row in roster.optimal:
            self.has_proof_budget |= row.heuristic == DECLARED
            roster.drop(*(each for each in roster.optimal if each.heuristic == row.heuristic))
        roster.drop(row)

    def _make_room(self, row: ScheduleRow, shortage: OutOfMemory) -> None:
        roster = self.roster
        attempts = [each for each in roster.schedule.attempts if each in roster.searches]
        heuristic = roster.heuristics.get(row.heuristic)
        if row in roster.schedule.attempts:
            roster.drop(row)
        elif heuristic and heuristic.work_before_upgrade < INT_MAX:
            roster.derived_at[row.heuristic] = -inf  # a stronger heuristic may need less
        elif row in roster.searches and _STEPS * sum(map(self._expanded, attempts)) > self._expanded(row):
            roster.drop(*attempts)  # it starts again, with their memory too
            del roster.searches[row]
        else:
            roster.drop(row)
            self.shortage = shortage.with_traceback(None)  # a traceback would hold on to its memory

    def _expanded(self, row: ScheduleRow) -> int:
        return self.roster.searches[row].searcher.expanded
