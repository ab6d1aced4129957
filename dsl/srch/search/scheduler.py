"""Shares the effort of one run among the searches of a schedule, on these principles.

1. Effort is counted in work (see `RunningSearch`), never in seconds, so a run always decides the same way.
2. Searches take turns, and each round doubles the total work. Round 1 runs only the first optimal search.
3. All attempts and satisficing searches take turns. Of the optimal ones only the best, the leader, does,
   with any rivals. Rivals for a proof, or for a first plan, share their work by a race (see `race.py`).
4. Nothing is derived, and no attempt is compiled, until the run has spent about what that costs.
5. A search is dropped when it runs out of memory, or when one with an admissible heuristic overtakes it.
6. Most of the work goes into finding a plan. Once there is one, most goes into proving it.
7. A model that brings its own estimate asks for speed. Once that has found a plan, the proof has a budget.
"""

from functools import cached_property
from math import inf

from srch.errors import ModelError, OutOfMemory, Refused
from srch.problem.domain import INT_MAX
from srch.search.heuristics import BLIND, HEURISTICS, Claim
from srch.search.heuristics.heuristic import Blind, CostlyHeuristic, Formula, Heuristic
from srch.search.prices import ANALYSING, DERIVING, INTERPRETING, RELAXING, STARTING, Prices
from srch.search.race import Race
from srch.search.records.nodes import NONE
from srch.search.running import RunningSearch, start
from srch.search.schedule import DECLARED, GUIDE, UNMET, Schedule, ScheduleRow
from srch.search.solver_run import Credit, SolverRun
from srch.system.paths import threshold

_FIRST_TURN = 500  # work, which answers a small model with the textbook's counts
_PROOF_BUDGET = 3_000_000  # successors that a blind search generates in a fraction of a second
_WHILE_WAITING = 1 / 4  # of its share, for a leader that waits for the first plan
_PROMISING = 4  # times its share, for a search that has yet to beat a plan which costs over twice the bound
_LONG_SHOT = 4  # a heuristic too weak to use waits this much longer to grow, since the next may be so too
# Of the best one's share in a race. A low estimate may be a trap, so it is weaker evidence than a high bound.
_LEAST_PROVING, _LEAST_SEEKING = 1 / 32, 1 / 4
_STEPS = 16  # a search stops to look at the incumbent whenever its work has grown by one part in so many


class Scheduler:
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
        self.served = 0  # the clock when the others last had their turns
        self.bounds = [0, 0, 0]  # the bound that was proved after each round
        self.may_derive = False  # whether the run has gone on for long enough to derive a heuristic
        self.derives = False  # whether it does so for the optimal rows too
        self.has_plan = self.has_proof_budget = False
        self.shortage: OutOfMemory | None = None  # the last that ended a search

    def search(self) -> None:
        while self.round():
            pass
        if self.shortage and not self.run.is_settled:
            raise self.shortage

    def round(self) -> bool:
        """Give each search its turn. Return whether there is more to do."""
        if self.clock and not self.may_derive and self._is_time_to_derive():
            self.may_derive, self.clock = True, max(self.clock, threshold(ANALYSING, derived=4))
        run, work, self.served = self.run, self.clock - self.served, self.clock
        due = [row for row in self.others if self._is_due(row)] if work else []
        parts = self.race.shares([row for row in due if row.races], _LEAST_SEEKING)
        for row in due:
            if row in self.others:
                self._give_turn(row, self._allowance(row, work * parts.get(row, 1)))
            if run.is_settled:
                return False
        self.leader = self._leader()
        work = self._turn()
        if self.leader:
            self._reduce(self.leader)
            rivals = [row for row in self._racing(self.leader) if not self._is_too_soon(row, self.leader)]
            for row, share in self.race.shares([self.leader, *rivals], _LEAST_PROVING).items():
                if row in self.optimal and not run.is_settled:
                    self._give_turn(row, work * share * self._share(row))
        if not self.clock:
            self._measure()
        self.clock += work
        self.bounds.append(run.outcome.bound or 0)
        # A refutation costs about as much as deriving does, and grows with the operators.
        is_cheap = len(run.problem.operators) <= _FIRST_TURN and not run.is_asked_to_derive
        if self.leader and is_cheap and not run.is_settled and (self.derives or not self.served):
            run.refute(at_a_glance=not self.derives)
        return not run.is_settled and bool(self.leader or self.others or not self.may_derive)

    # Who gets a turn

    def _turn(self) -> int:
        """The work of this round. It ends with the opening, or where a heuristic is due for an upgrade."""
        usual = self.clock or threshold(_FIRST_TURN, derived=1, reduced=1)
        limits = [self.opening - self.clock, *map(self._life_left, self.derived_at)]
        return min([usual, *(int(left) for left in limits if left > 0)])

    def _measure(self) -> None:
        """Take the prices of an expansion from the first turn."""
        run, stats = self.run, self.run.outcome.stats
        branching = stats["generated"] // max(1, stats["expanded"])
        run.heft = max(run.heft, self.prices.expanding(branching))
        self.opening = self.prices.opening(branching)

    @property
    def _waits_for_a_plan(self) -> bool:
        """Whether all else gives way to the searches that seek a first plan with a derived heuristic."""
        is_seeking = not self.has_plan and any(row.heuristic in HEURISTICS for row in self.others)
        price = threshold(self.prices.preparing_a_proof, derived=0, reduced=0)
        return self.may_derive and is_seeking and self.clock < price and not self.run.is_asked_to_derive

    def _is_due(self, row: ScheduleRow) -> bool:
        """On a puzzle, a search with a derived heuristic also waits for as long as compiling both takes."""
        if row.heuristic not in HEURISTICS:
            return True
        if self.clock - self.derived_at.get(row.heuristic, 0) < threshold(row.setup, derived=0):
            return False
        is_wanted = not self.leader or self.run.is_asked_to_derive or self._is_strips
        return self.may_derive and (
            is_wanted or self.clock >= threshold(2 * self.prices.compiling, derived=0)
        )

    def _share(self, row: ScheduleRow) -> float:
        if row in self.optimal:
            return row.share * (_WHILE_WAITING if self._waits_for_a_plan else 1)
        if not self.has_plan:
            return row.share
        cost, bound = self.run.outcome.cost or 0, self.run.outcome.bound or 0
        has_no_plan = row in self.searches and self.searches[row].searcher.goal == NONE
        is_promising = self.derives and row.heuristic in HEURISTICS and has_no_plan and cost > 2 * bound
        return row.later_share * (_PROMISING if is_promising else 1)

    def _stays_in_python(self, row: ScheduleRow) -> bool:
        """Every search does during the opening, and an attempt until its share pays for compiling."""
        is_paid_for = self.clock * self._share(row) >= row.setup + self.prices.compiling
        is_held = row in self.schedule.attempts and (self._waits_for_a_plan or not is_paid_for)
        return threshold(is_held or self.clock < self.opening, native=False)

    def _allowance(self, row: ScheduleRow, work: float) -> float:
        """A row's part of a round. In Python, an attempt gets at most its share of the start-up time.

        Unless any plan ends the run, it also keeps within its share of the time that the leader has taken.
        """
        share = self._share(row)
        if row not in self.schedule.attempts or not self._stays_in_python(row):
            return work * share
        stats = self.searches[row].searcher.stats() if row in self.searches else {}
        expanded = max(1, stats.get("expanded", 0))
        price = self.prices.interpreting(stats.get("generated", 0) / expanded)
        granted = STARTING if self.run.options.first else min(STARTING, self.prices.compiling + self.clock)
        left = ((granted * share - row.setup) / price - expanded) * self.run.heft
        return threshold(min(work * share / INTERPRETING, left), reduced=0)

    def _leader(self) -> ScheduleRow | None:
        """The first optimal search that is ready, unless later ones overtake it."""
        leader = None
        for row in self.optimal:
            if leader and not self.clock:
                break
            if row.heuristic in HEURISTICS:
                self.derives = self.derives or (self.may_derive and self._should_derive(leader))
                if not self.derives:
                    continue
            if leader and (leader.heuristic == row.heuristic or self._is_too_soon(row, leader)):
                continue
            if self._is_ready(row) and (not leader or self._overtakes(row, leader)):
                leader = row
        if leader and self.run.is_admissible(self._heuristic(leader)):
            earlier = self.optimal[: self.optimal.index(leader)]
            rivals = self._racing(leader)
            self._drop(*(row for row in earlier if row.heuristic != leader.heuristic and row not in rivals))
        return leader

    def _is_too_soon(self, row: ScheduleRow, leader: ScheduleRow) -> bool:
        """A rival waits until a derived heuristic has had as much work as starting the rival takes."""
        since = self.clock - self.derived_at[leader.heuristic]
        return leader.heuristic in HEURISTICS and since < threshold(row.setup, derived=0)

    def _racing(self, leader: ScheduleRow) -> list[ScheduleRow]:
        """The leader's rivals."""
        racing = [row for row in self.optimal if row.races and leader.races and row != leader]
        return [row for row in racing if self.heuristics.get(row.heuristic) and row.when(self.run)]

    @cached_property
    def _is_strips(self) -> bool:
        """Whether it is a large STRIPS task, which blind search seldom solves."""
        if not self.run.compiled.is_indexed:
            return False
        from srch.analysis.strips import is_strips_like

        return is_strips_like(self.run.problem)

    @property
    def _can_list(self) -> bool:
        """Whether blind search is sure to end before deriving would pay. Any plan may come sooner, though."""
        return self.prices.listing <= threshold(DERIVING, derived=0) and not self.run.options.first

    def _is_time_to_derive(self) -> bool:
        if not self.leader or self.run.is_asked_to_derive:
            return True
        if any(row.heuristic == GUIDE for row in self.others):
            return False  # the model's own guide gets to find its plan first
        if self._can_list and self.leader.heuristic == BLIND:
            return False
        if self.clock < threshold(RELAXING if self._is_strips else ANALYSING, derived=4):
            return False
        # If the bound doubled in the last two rounds, the search is doing well without help.
        return not 0 < threshold(2, derived=INT_MAX) * self.bounds[-3] <= self.bounds[-1]

    def _should_derive(self, leader: ScheduleRow | None) -> bool:
        """Whether to derive a heuristic for a proof."""
        if not leader or self.run.is_asked_to_derive:
            return True
        if self._waits_for_a_plan or self.clock < threshold(self.prices.splitting, derived=0):
            return False
        # Blind search lists every state of a small space in less time than deriving takes.
        most = threshold(DERIVING, derived=0)
        return leader.heuristic != BLIND or self._is_strips or not 1 < self.run.derivation.states <= most

    def _is_ready(self, row: ScheduleRow) -> bool:
        """Whether a row suits the problem and has a heuristic."""
        name = row.heuristic
        if row not in self.searches and not row.when(self.run):
            return False
        if name not in self.heuristics or self._life_left(name) <= 0:
            self._renew(name)
        heuristic = self.heuristics[name]
        return heuristic is not None and heuristic.work_before_upgrade >= row.least_work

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

    def _life_left(self, name: str) -> float:
        """The work until a heuristic is replaced by a stronger one."""
        if not (heuristic := self.heuristics[name]) or heuristic.work_before_upgrade == INT_MAX:
            return INT_MAX
        is_in_use = self.leader is not None and self.leader.heuristic == name
        lifetime = heuristic.work_before_upgrade * (1 if is_in_use else _LONG_SHOT)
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

    def _reduce(self, leader: ScheduleRow) -> None:
        """Seek symmetries and stubborn sets before the leader is compiled. With any, it starts again."""
        if self.clock < self.opening or not self.schedule.searchers(leader.solver).keeps_reached:
            return
        search = self.searches.get(leader)
        if self.run.options.trace and (not search or search.searcher.observer):
            return  # a trace shows every state for as long as it records
        if threshold(self._is_worth_reducing(leader), reduced=True) and self.run.reduce(self.clock):
            self.searches = {row: each for row, each in self.searches.items() if row not in self.optimal}

    def _is_worth_reducing(self, leader: ScheduleRow) -> bool:
        """Not if the leader will soon end or give way."""
        if self.prices.listing <= ANALYSING or self._waits_for_a_plan:
            return False
        if leader.heuristic == BLIND:
            is_paid_for = (self.may_derive or self._can_list) and self.clock >= self.prices.reducing
            return is_paid_for or not self._is_strips
        if leader.races and self.clock - self.derived_at[leader.heuristic] < self.prices.reducing:
            return False
        return self._heuristic(leader).work_before_upgrade >= RELAXING

    def _drop(self, *rows: ScheduleRow) -> None:
        self.others = [row for row in self.others if row not in rows]
        self.optimal = [row for row in self.optimal if row not in rows]
        self.searches = {row: search for row, search in self.searches.items() if row not in rows}

    # A turn

    def _give_turn(self, row: ScheduleRow, work: float) -> None:
        try:
            if work > 0 and (not self._is_ready(row) or self._search(row, work)):
                self._end(row)
        except OutOfMemory as shortage:
            self._make_room(row, shortage)
        except (ModelError, Refused):
            if row not in self.schedule.attempts:
                raise
            self.run.compiled.fault[0] = 0  # it strayed where no cheapest plan need go
            self._drop(row)
        if not self.has_plan and self.run.outcome.cost is not None:
            self.has_plan = True
            self.has_proof_budget |= GUIDE in self.schedule.formulas
            self._drop(*(row for row in self.others if not row.later_share))
            self.run.bound_by_progress()

    def _end(self, row: ScheduleRow) -> None:
        """Another optimal search with the same heuristic would prove no more."""
        if row in self.optimal:
            self.has_proof_budget |= row.heuristic == DECLARED
            self._drop(*(each for each in self.optimal if each.heuristic == row.heuristic))
        self._drop(row)

    def _make_room(self, row: ScheduleRow, shortage: OutOfMemory) -> None:
        attempts = [each for each in self.schedule.attempts if each in self.searches]
        heuristic = self.heuristics.get(row.heuristic)
        if row in self.schedule.attempts:
            self._drop(row)
        elif heuristic and heuristic.work_before_upgrade < INT_MAX:
            self.derived_at[row.heuristic] = -inf  # a stronger heuristic may need less
        elif row in self.searches and _STEPS * sum(map(self._expanded, attempts)) > self._expanded(row):
            self._drop(*attempts)  # it starts again, with their memory too
            del self.searches[row]
        else:
            self._drop(row)
            self.shortage = shortage.with_traceback(None)  # a traceback would hold on to its memory

    def _expanded(self, row: ScheduleRow) -> int:
        return self.searches[row].searcher.expanded

    def _search(self, row: ScheduleRow, work: float) -> bool:
        """Return whether it has ended. The outcome names the search that found its plan, or else the last."""
        run, outcome, cost = self.run, self.run.outcome, self.run.outcome.cost
        if row not in self.searches:
            kind = self.schedule.searchers(row.solver)
            problem = run.reduced() if row in self.optimal and kind.keeps_reached else run.compiled
            self.searches[row] = start(run, kind, self._heuristic(row), problem)
        search = self.searches[row]
        search.driver.may_compile = not self._stays_in_python(row)
        run.working = Credit(row.solver, row.heuristic if row.heuristic in HEURISTICS else None)
        if is_named := cost is None and row not in self.schedule.attempts:
            run.credit()
        is_whole = is_named and not (self.derives or row.heuristic in HEURISTICS)
        try:
            return self._advance(row, work) if is_whole else self._in_steps(row, work)
        finally:
            is_shown = is_named or outcome.cost != cost or outcome.is_exhaustive
            if is_shown and (trace := search.trace()):
                outcome.trace, trace.algorithm = trace, row.solver

    def _advance(self, row: ScheduleRow, work: float) -> bool:
        search = self.searches[row]
        before, has_ended = search.work, search.advance(work)
        if row.races:
            self.race.note(row, search.work - before, search.searcher.progress())
        return has_ended

    def _in_steps(self, row: ScheduleRow, work: float) -> bool:
        """A turn in short steps, since at any time the bound may meet the incumbent, or the row give up."""
        search = self.searches[row]
        is_asked_for = self.run.is_asked_to_derive and row.heuristic in HEURISTICS
        has_budget = self.has_proof_budget and row in self.optimal and not is_asked_for
        most: float = threshold(_PROOF_BUDGET // self.prices.state_size_factor, impatient=5)
        most /= search.searcher.work + search.heuristic.work
        while work > 0:
            if has_budget and search.searcher.stats()["generated"] >= most:
                self.optimal, self.others, self.shortage = [], [], None
                return True
            step = min(work, (1 + search.searcher.expanded // _STEPS) * search.work_per_expansion)
            if self._advance(row, step) or row.gives_up(search.searcher):
                return True
            if not self.has_plan and self.run.outcome.cost is not None and row in self.others:
                return False  # from here on its share is smaller
            work -= step
        return False
