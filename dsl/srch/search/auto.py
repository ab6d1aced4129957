"""`auto`: search plainly at first, bring in estimates as that proves hard, and trust only what is proved.

docs/search.md gives the stages. The *plain* search is breadth-first if all steps cost the same, and
uniform-cost otherwise. A space's *novelty* is the share of steps that reach a new state (`derived.Sample`).
"""

from __future__ import annotations

from srch.errors import OutOfMemory
from srch.problem.domain import INT_MAX
from srch.search.attempt import Attempt, Search, doubt_about
from srch.search.heuristics import HEURISTICS
from srch.search.heuristics.heuristic import Blind, Claim, Heuristic, Stage
from srch.search.searchers.best_first import AStar, DepthFirst, Greedy, UniformCost
from srch.search.searchers.breadth_first import BreadthFirst
from srch.search.searchers.searcher import Searcher
from srch.search.solving import search_with
from srch.system.paths import threshold

# Effort is counted in states, never in seconds, so that runs repeat.
_FIRST_TURN = 500  # expansions
_PROOF_TURN = 2000  # expansions between looks at whether a plan is proved
_HARD = 250_000  # expansions, after which an estimate is derived; fewer if states are wide
_PROOF_EFFORT = 3_000_000  # states that a search may generate to prove a plan; fewer if they are wide
_DEEPENING_EFFORT = 30  # times as many, since IDA* stores none of them
_NARROW = 4  # words of a state that count as one
_FEW_OPERATORS = 500  # invariants of more take a while, so they wait until the search has proved long
_LISTABLE = 1 << 23  # states, which the plain search exhausts sooner than tables would pay
_TANGLED = 0.25  # the novelty below which a space often turns out to be small
_SMALL = 20_000  # expansions, for what may spare the work of deriving an estimate
_HOPELESS = 0.5  # the novelty below which IDA* would go round and round


_FIRST_RELAXED_TURN = 4000  # expansions of A*
_GREEDY_SHARE = 4  # its expansions are about this much quicker


def auto(attempt: Attempt) -> None:
    options, outcome = attempt.options, attempt.outcome
    estimate = attempt.declared(Claim.DECLARED) or attempt.declared(Claim.NOTHING)
    if options.heuristic == "auto":
        estimate = next((each for each in sorted(attempt.problem.estimates, key=lambda e: e.is_guide)), None)
    if options.weight != 1 or (options.heuristic in ("hmax", "patterns") and not estimate):
        if not options.heuristic and not attempt.declared(Claim.DECLARED) and not options.searches_tree:
            attempt.options = options._replace(heuristic="auto")
        outcome.solver = "astar"
        search_with(attempt, AStar)
    elif options.searches_tree:
        outcome.solver = "ucs" if not estimate else "greedy" if estimate.is_guide else "astar"
        search_with(attempt, _kind(outcome.solver))
    else:
        portfolio = _Auto(attempt, attempt.formula(estimate) if estimate else None)
        try:
            portfolio.run()
        finally:
            portfolio.finish()


def _kind(name: str) -> type[Searcher]:
    if name == "idastar":
        from srch.search.searchers.deepening import IdaStar

        return IdaStar
    kinds: dict[str, type[Searcher]] = {
        "bfs": BreadthFirst,
        "ucs": UniformCost,
        "astar": AStar,
        "greedy": Greedy,
        "dfs": DepthFirst,
    }
    return kinds[name]


class _Search:
    """A search that takes turns with others. Its searcher is made on its first turn."""

    def __init__(self, attempt: Attempt, name: str, heuristic: Heuristic) -> None:
        self.attempt = attempt
        self.name = name
        self.heuristic = heuristic
        self.search: Search | None = None
        self.is_derived = heuristic.name in HEURISTICS and heuristic.claim is not Claim.DECLARED

    def advance(self, expansions: int) -> bool:
        """Search on; return whether it has ended or settled the problem. A limit discards its states."""
        attempt, outcome = self.attempt, self.attempt.outcome
        search, self.search = self.search or attempt.start(_kind(self.name), self.heuristic), None
        cost = outcome.cost
        if cost is None:
            self._take_credit()
        try:
            ended = search.advance(min(search.searcher.expanded + expansions, INT_MAX))
        finally:
            if outcome.cost != cost or cost is None:
                self._take_credit()
                outcome.trace = search.trace()
        self.search = None if ended else search
        return ended or attempt.is_settled

    def _take_credit(self) -> None:
        outcome = self.attempt.outcome
        outcome.solver = self.name
        outcome.heuristic = self.heuristic.name if self.is_derived else None

    def has_generated(self, states: int) -> bool:
        allowed = states * _DEEPENING_EFFORT if self.name == "idastar" else states
        return self.search is not None and self.search.searcher.stats()["generated"] >= allowed


class _Auto:
    def __init__(self, attempt: Attempt, declared: Heuristic | None) -> None:
        self.attempt = attempt
        self.declared = declared
        self.plain = _Search(attempt, "ucs" if attempt.step_cost is None else "bfs", Blind())
        bulk = max(1, attempt.compiled.width // _NARROW)
        self.hard = threshold(_HARD // bulk, derived=4)
        self.effort = threshold(_PROOF_EFFORT // bulk, impatient=5)
        self.first_turn = threshold(_FIRST_TURN, derived=1)
        self.asked_to_derive = attempt.options.heuristic == "auto"

    def finish(self) -> None:
        """A plan that is not proved may rest on the declared estimate."""
        attempt, declared = self.attempt, self.declared
        if declared and not attempt.is_settled and not attempt.is_known_admissible(declared):
            attempt.outcome.guarantee = doubt_about(declared)

    def run(self) -> None:
        attempt, declared = self.attempt, self.declared
        if not declared and attempt.options.heuristic in ("lmcut", "ff"):
            self._settle(INT_MAX)
            return
        if self.plain.advance(self.first_turn):
            return
        if self.asked_to_derive and self._derive_early():
            return
        if len(attempt.problem.operators) <= _FEW_OPERATORS and attempt.refute():
            return
        if declared and declared.claim is Claim.NOTHING:
            self._follow_guide(declared)
        elif declared:
            self._follow_heuristic(declared)
        if not attempt.is_settled:
            self._search_soundly()

    def _derive_early(self) -> bool:
        """Return whether that ended the matter. A guide, and a space that may be small, get a short try."""
        attempt, declared, small = self.attempt, self.declared, threshold(_SMALL, derived=1)
        if declared and declared.claim is Claim.NOTHING:
            self._follow_guide(declared, longest_turn=small)
            if attempt.is_settled:
                return True
        may_be_small = attempt.derivation.sample.novelty < _TANGLED
        return (may_be_small and self.plain.advance(small)) or self._derive()

    def _follow_guide(self, guide: Heuristic, longest_turn: int = INT_MAX) -> None:
        """Some guides rank a state's successors, and others all states: try both, in ever longer turns."""
        searches = [_Search(self.attempt, name, guide) for name in ("dfs", "greedy")]
        expansions = self.first_turn
        while expansions <= longest_turn and self.attempt.outcome.cost is None:
            if any(search.advance(expansions) for search in (*searches, self.plain)):
                return
            expansions *= 2

    def _follow_heuristic(self, heuristic: Heuristic) -> None:
        attempt = self.attempt
        search = _Search(attempt, "astar", heuristic)
        ended = self._turn(search, self.hard)
        if not ended and attempt.options.remote_for(attempt.problem) and attempt.derivation.is_tree_like:
            search = _Search(attempt, "idastar", heuristic)  # a cluster can share it
        if not ended and not self._derive(search):
            self._turn(search, INT_MAX)

    def _search_soundly(self) -> None:
        """Find a cheapest plan, or prove or improve the one that there is, with no trust in the author."""
        attempt, plain = self.attempt, self.plain
        derives = attempt.options.heuristic not in ("none", "auto")
        try:
            ended = self._turn(plain, self.hard)
            while not ended and derives and self._is_thin():
                ended = self._turn(plain, attempt.outcome.stats["expanded"])
        except OutOfMemory as limit:
            refusal = limit.with_traceback(None)  # which frees the search's memory
        else:
            if not ended and not (derives and self._derive(plain)):
                self._turn(plain, INT_MAX)
            return
        if not derives or not self._derive():
            raise refusal

    def _is_thin(self) -> bool:
        """Whether the states grow only with the square of the depth. Estimates then save little."""
        searcher = self.plain.search.searcher if self.plain.search else None
        return isinstance(searcher, BreadthFirst) and searcher.expanded <= searcher.frontier.depth**2

    def _derive(self, rival: _Search | None = None) -> bool:
        """Search with derived estimates, and return whether that ended the matter.

        While they look no better than the search `rival`, it takes their turns.
        """
        attempt, derivation = self.attempt, self.attempt.derivation
        if rival is self.plain and 1 < derivation.databases.system.states() <= threshold(
            _LISTABLE, derived=0
        ):
            return False
        floor = rival.heuristic.formula if rival else None
        if not floor and (task := derivation.relaxation):
            self.plain.search = None
            is_rationed = attempt.outcome.cost is not None and not self.asked_to_derive
            self._settle(self.effort // task.size if is_rationed else INT_MAX)
            return True
        floor = floor if rival and attempt.is_admissible(rival.heuristic) else None
        for stage in derivation.stages(attempt.outcome.stats["expanded"], floor):
            if rival and self._beats(stage, rival):
                rival.search, rival = None, None
            name = "idastar" if stage.expansions > _PROOF_TURN and derivation.is_tree_like else "astar"
            if self._turn(rival or _Search(attempt, name, stage.heuristic), stage.expansions):
                return True
        return False

    def _settle(self, most: int) -> None:
        """A* with LM-cut, for at most `most` expansions. Until there is a plan, greedy search takes turns."""
        attempt, derivation = self.attempt, self.attempt.derivation
        greedy = (
            None if attempt.outcome.answers else _Search(attempt, "greedy", next(derivation.ff(False))[0])
        )
        astar = None
        done, expansions = 0, threshold(_FIRST_RELAXED_TURN, derived=4)
        while not attempt.is_settled:
            if greedy and greedy.advance(_GREEDY_SHARE * (expansions - done)):
                greedy = None  # frees its memory
                continue
            astar = astar or _Search(attempt, "astar", next(derivation.lmcut(True))[0])
            if astar.advance(min(expansions, most) - done) or expansions >= most:
                return
            done, expansions = expansions, expansions + expansions // 2

    def _beats(self, stage: Stage, rival: _Search) -> bool:
        """Whether a derived estimate promises enough, by its value at the start, to begin again with it."""
        at_start = self.attempt.derivation.at_start
        assert stage.heuristic.formula
        value = at_start(stage.heuristic.formula)
        if rival.heuristic.formula:
            return value > at_start(rival.heuristic.formula)
        return stage.prunes_crowds or 2 * value >= (self.attempt.outcome.bound or 0)

    def _turn(self, search: _Search, expansions: int) -> bool:
        """Give a search a turn, and return whether it has ended. A* gives way to IDA* if memory runs out."""
        try:
            return self._within_effort(search, expansions)
        except OutOfMemory as limit:
            if search.name != "astar":
                raise
            refusal = limit.with_traceback(None)
        if search.is_derived:
            if expansions != INT_MAX:
                return False  # a stronger estimate comes next
            if self.attempt.derivation.sample.novelty < _HOPELESS:
                raise refusal
        search.name = "idastar"
        return self._within_effort(search, expansions)

    def _within_effort(self, search: _Search, expansions: int) -> bool:
        """Once there is a plan, a search that has used up the effort for a proof counts as ended.

        A derived estimate that was asked for has no such ration.
        """
        if self.attempt.outcome.cost is None:
            return search.advance(expansions)
        effort = INT_MAX if self.asked_to_derive and search.is_derived else self.effort
        turn = threshold(_PROOF_TURN, derived=3)
        return any(search.has_generated(effort) or search.advance(turn) for _ in range(0, expansions, turn))
