"""`auto` for games: deepening gives a move and bounds at once, while most of the effort seeks a proof.

The proof is alpha-beta with a table, in windows of no width. Chance, costs and cycles leave it little to
prune or to remember, so there it is retrograde analysis. Effort is counted in nodes, never by the clock.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count

from srch.errors import InternalError, OutOfMemory
from srch.games.compiled import CompiledGame
from srch.games.minimax import Circling
from srch.games.retrograde import Retrograde
from srch.games.table import TableSearch
from srch.problem.evaluator import evaluate
from srch.problem.games import (
    AT_BEST,
    AT_WORST,
    GUIDED,
    LOST,
    OPPONENT,
    YOU,
    Appraisal,
    Choice,
    GameProblem,
    Score,
    with_any_horizon,
)
from srch.problem.problem import Estimate, RawState
from srch.system.budget import Budget
from srch.system.paths import threshold

_UNLIMITED = 255  # the number of steps left that stands for no horizon
_FIRST_ROUND = 4096  # nodes; each round has twice as many as the one before
_DEEPENING_SHARE = 8  # one part in this many
_SLOWER_IN_FRACTIONS = 64
_RESISTANCE = 8  # nodes for each pair of moves, in looking for the slowest way to lose


class Auto:
    def __init__(
        self, rules: GameProblem, guide: Estimate | None, budget: Budget, on_slice: Callable[[], None]
    ) -> None:
        self.rules, self.guide, self.budget, self.on_slice = rules, guide, budget, on_slice
        self.seeks_proof = not rules.chance and not rules.counts_costs  # by the table
        self.shortage: OutOfMemory | None = None  # what ended the listing, if anything did
        self.guess: Score = Fraction(0)  # of the next score that is asked for
        self.rounds = 0  # that the search has had
        self.merges = False  # symmetric states in the listing, once the game proves not to be tiny
        self.until = 0  # the count of nodes at which the search must give way

    @cached_property
    def search(self) -> TableSearch:
        game = with_any_horizon(self.rules, _UNLIMITED, self.guide)
        return TableSearch(CompiledGame(game, self.budget), self.on_slice)

    @cached_property
    def listing(self) -> Retrograde:
        return Retrograde(CompiledGame(self.rules, self.budget), self.on_slice, merges=self.merges)

    @property
    def is_listed(self) -> bool:
        return "listing" in vars(self) and self.listing.is_solved

    def stats(self) -> dict[str, int]:
        engines = [vars(self)[name] for name in ("search", "listing") if name in vars(self)]
        return {name: figure for engine in engines for name, figure in engine.stats().items()}

    def best(self, played: Sequence[RawState]) -> Choice:
        # Steps that each keep a win may go round in a circle, unless they come from one analysis.
        self.seeks_proof &= played[-1] not in played[:-1]
        found = Appraisal(self.rules, *self.rules.extremes)
        if self.seeks_proof and len(played) > 1:
            # The score has not changed, so only a move that keeps it is sought.
            is_yours = evaluate(self.rules.mover, played[-1]) == YOU
            found.low, found.high = (found.low, self.guess) if is_yours else (self.guess, found.high)
        self.appraise(played[-1], found)
        return Choice(found.low, found.line[0] if found.line else None)

    def appraise(self, state: RawState, found: Appraisal) -> None:
        """Narrow the bounds on a state's score until they meet, and keep the best move so far."""
        position = _Position(self, state, found)
        deepening, proof = position.deepen(), position.prove()
        effort = threshold(_FIRST_ROUND, derived=2)
        while not position.is_settled:
            if self._list(effort):
                score, operator = self.listing.best([state])
                found.low = found.high = score
                found.line = [] if operator is None else [operator]
                return
            self.rounds += 1
            slowness = 1 if self.search.numbers.may_compile else _SLOWER_IN_FRACTIONS
            goes_on = self._run(deepening, effort // _DEEPENING_SHARE // slowness)
            try:
                if self.seeks_proof and not position.is_settled:
                    self._run(proof, effort)
            except Circling:
                self.seeks_proof = False
            if self.shortage and not (self.seeks_proof or goes_on or position.is_settled):
                raise self.shortage
            effort *= 2
        self.guess = found.low
        if position.sure is None and found.line:
            self._run(position.resist(), _RESISTANCE * self.search.game.branching**2)

    def _list(self, states: int) -> bool:
        """List so many states, unless the table seeks the proof. Return whether that solved the game."""
        if self.seeks_proof or self.shortage:
            return self.is_listed
        try:
            if not (is_solved := self.listing.solve(states)) and not self.merges:
                self.merges = True
                del self.listing
            return is_solved
        except OutOfMemory as shortage:
            if self.budget.bytes_left() <= 0:
                raise
            self.shortage = shortage.with_traceback(None)  # whose frames would keep the graph alive
            del self.listing
            return False

    def _run(self, task: Iterator[bool], nodes: int) -> bool:
        """Give a task a turn, and return whether it has more to do."""
        self.until = self.search.nodes + max(1, nodes)
        return next(task, False)


class _Position:
    """The two tasks that work on one state. Each yields when its turn is over."""

    def __init__(self, auto: Auto, state: RawState, found: Appraisal) -> None:
        self.auto, self.state, self.found = auto, state, found
        self.mover = evaluate(auto.rules.mover, state)
        self.likely: int | None = None  # the move that the guide favours
        self.sure: int | None = None  # the move that is proved to get the mover's own bound
        self.has_looked = False

    @property
    def is_settled(self) -> bool:
        return self.has_looked and self.found.is_exact

    def deepen(self) -> Iterator[bool]:
        found = self.found
        for depth in range(1, _UNLIMITED):
            for outlook in (AT_WORST, AT_BEST) if self.has_looked else ():
                if not found.is_exact:
                    choice = yield from self._search(depth, outlook, found.low, found.high)
                    self._learn(choice, is_low=outlook == AT_WORST)
            if self.is_settled:
                return
            score, self.likely = yield from self._search(depth, GUIDED, *self.auto.search.game.rules.extremes)
            found.estimate, found.depth = None if abs(score) == -LOST else score, depth
            self.has_looked = True
            self._choose()

    def resist(self) -> Iterator[bool]:
        """Where every move is as bad as can be, take one that the other side must work to punish."""
        for depth in range(2, _UNLIMITED):
            score, move = yield from self._search(depth, GUIDED, *self.auto.search.game.rules.extremes)
            if score == self.found.low or abs(score) == -LOST or move is None:
                return
            self.found.line = [move]

    def prove(self) -> Iterator[bool]:
        """MTD(f): ask whether the score is at least a guess. Every third guess halves the range."""
        found, guess = self.found, self.auto.guess
        for turn in count(1):
            if found.is_exact:
                return
            beta = max(
                found.low + 1, min(found.high, guess if turn % 3 else (found.low + found.high + 1) // 2)
            )
            choice = yield from self._search(_UNLIMITED, GUIDED, beta - 1, beta)
            self._learn(choice, is_low=choice.score >= beta)
            guess = choice.score

    def _search(self, depth: int, outlook: int, alpha: Score, beta: Score) -> Generator[bool, None, Choice]:
        """A search that is cut short starts again, and the table soon brings it back to where it was."""
        auto, start = self.auto, [(*self.state, depth, outlook)]
        while not (choice := auto.search.search(start, alpha, beta, auto.until - auto.search.nodes)):
            yield True
        return choice

    def _learn(self, choice: Choice, is_low: bool) -> None:
        """Take in a lower or an upper bound."""
        found = self.found
        if choice.score > found.low if is_low else choice.score < found.high:
            found.low, found.high = (choice.score, found.high) if is_low else (found.low, choice.score)
            if found.low > found.high:
                raise InternalError("The bounds on a game's value have crossed.")
            if self.mover != (OPPONENT if is_low else YOU):
                self.sure = choice.operator
            self._choose()

    def _choose(self) -> None:
        """A move that is sure of something is taken, unless the guide hopes for more."""
        found, hope = self.found, self.found.estimate
        hopes_for_more = hope is not None and (hope > found.low if self.mover == YOU else hope < found.high)
        takes_risk = hopes_for_more and not found.is_exact and not found.rules.counts_costs
        move = self.likely if self.sure is None or takes_risk else self.sure
        found.line = [] if move is None else [move]
