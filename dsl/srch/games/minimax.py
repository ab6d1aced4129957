"""Minimax, which is expectiminimax where there is chance, and alpha-beta pruning.

They keep their own stack, so that they can pause. Moves are tried in the order declared, and of equally good
ones the first is chosen.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from srch.errors import Refused
from srch.games.compiled import OVER, CompiledGame
from srch.games.engine import Engine
from srch.games.numbers import Numbers
from srch.games.path import Path
from srch.native import inline, rarely
from srch.native.pace import DONE, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.games import CHANCE, LOST, OPPONENT, YOU, Choice, Score, chance_on_cycle, stuck
from srch.problem.problem import RawState
from srch.search.records.nodes import NONE

_MOST_REPEATS = 1_000_000  # by then the paths that avoid a repetition are too many to go through

# What keeps a search from going on.
_STUCK, _CHANCE_ON_CYCLE, _CIRCLING = range(1, 4)


class Circling(Refused):
    """The search has met more repeated states than it can bear."""


class Minimax(Engine):
    is_compute_bound = True
    counted: ClassVar[tuple[str, ...]] = ("nodes", "leaves", "repeats")

    def __init__(self, game: CompiledGame, on_slice: Callable[[], None]) -> None:
        super().__init__(game, on_slice)
        self.nodes = self.leaves = self.pruned = self.repeats = 0
        self.most_repeats = _MOST_REPEATS
        self.root = 0  # its depth on the path
        self.until = INT_MAX  # the count of nodes at which it gives up
        self.obstacle = 0
        self.culprit = self.culprit_state = 0  # of chance on a cycle: its move, and the move before

    def step(self, quota: int) -> int:
        path = self.path
        for _ in self.turns(quota):
            if path.has_moves_left() and not self.is_cut_off():
                self.visit(self.next_move())
            elif path.depth == self.root:
                return DONE
            else:
                score = self.conclude()
                self.back_up(path.leave(), score)
        return PAUSED

    @inline
    def visit(self, move: int) -> None:
        path = self.path
        self.nodes += 1
        mover = self.game.examine_after(path.moves, path.at[path.depth], move)
        if mover >= OVER:
            self.leaves += 1
            self.back_up(move, self.numbers.final(mover))
        elif self.is_repeated(move):
            self.back_up(move, self.numbers.endless)
        else:
            self.descend(move, mover)

    @inline
    def back_up(self, move: int, score: int) -> None:
        """Tell the deepest state the score of the state that one of its moves leads to."""
        path = self.path
        depth = path.depth
        score = self.numbers.before(score, path.last_word(move))
        if path.has_chance and path.mover[depth] == CHANCE:
            self.weigh_in(move, score)
        elif score > path.best[depth] if path.mover[depth] == YOU else score < path.best[depth]:
            path.best[depth] = score
            path.chosen[depth] = move

    @inline
    def weigh_in(self, move: int, score: int) -> None:
        """Add a move of chance to the sum. If one may lose the game, the mean is lost too."""
        path = self.path
        depth = path.depth
        lost = -self.numbers.infinity
        odds = self.game.odds(path.last_word(move))
        if path.best[depth] != lost:
            path.best[depth] = lost if score == lost else path.best[depth] + odds * score
            path.weight[depth] += odds
            if score == lost or odds > self.game.odds(path.last_word(path.chosen[depth])):
                path.chosen[depth] = move

    @inline
    def conclude(self) -> int:
        """The score of the deepest state, once no more of its moves are to be tried."""
        path = self.path
        best = path.best[path.depth]
        if path.has_chance and path.mover[path.depth] == CHANCE and best != -self.numbers.infinity:
            return self.numbers.mean(best, path.weight[path.depth])
        return best

    @inline
    def is_cut_off(self) -> int:
        return 0

    @inline
    def next_move(self) -> int:
        return self.path.next_move()

    @inline
    def descend(self, move: int, mover: int) -> None:
        self.enter(move, mover, self.path.end[self.path.depth], 0, 0)

    @inline
    def enter(self, move: int, mover: int, free: int, alpha: int, beta: int) -> None:
        path = self.path
        path.enter(move, mover, free, alpha, beta)
        if rarely(not path.list_moves()):
            path.best[path.depth] = -self.numbers.infinity
            if not self.game.counts_costs:
                self.obstacle = _STUCK

    @inline
    def is_repeated(self, move: int) -> int:
        """Whoever is content to come back to a state once is content to do so for ever."""
        path = self.path
        first = path.depth_of(move)
        if rarely(first != NONE):
            self.repeats += 1
            if self.repeats > self.most_repeats:
                self.obstacle = _CIRCLING
            for depth in range(first, path.depth + 1 if path.has_chance else 0):
                if path.mover[depth] == CHANCE:
                    self.obstacle = _CHANCE_ON_CYCLE
                    self.culprit = path.at[depth + 1] if depth < path.depth else move
                    self.culprit_state = path.at[depth]
        return first != NONE

    def turns(self, quota: int) -> Iterator[int]:
        """As `range(quota)`, but it ends early when Python must step in."""
        for turn in range(quota):
            if rarely(
                self.obstacle or self.numbers.divisor or self.nodes >= self.until or not self.has_room()
            ):
                return
            yield turn

    @inline
    def has_room(self) -> int:
        return self.path.has_room()

    # The rest runs as Python.

    def use(self, numbers: Numbers) -> None:
        super().use(numbers)
        self.path = Path(self.game, numbers)

    def stats(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in self.counted if name != "repeats" or self.repeats}

    def best(self, played: Sequence[RawState]) -> Choice:
        """The best move in the last of the states played."""
        choice = self.search(played, LOST, -LOST)
        assert choice
        return choice

    def search(
        self, played: Sequence[RawState], alpha: Score, beta: Score, most: int = INT_MAX
    ) -> Choice | None:
        """A score outside the window is only a bound. None if it would take over `most` nodes."""
        counts, self.until = [getattr(self, name) for name in self.counted], min(self.nodes + most, INT_MAX)
        while True:
            move = self.begin(played)
            path, numbers = self.path, self.numbers
            self.nodes += 1
            mover = self.game.examine(path.moves, move)
            self.game.raise_fault()
            if mover >= OVER:
                self.leaves += 1
                return Choice(numbers.exact(numbers.final(mover)), None)
            self.root = len(played) - 1
            self.enter(move, mover, move + path.stride, numbers.held(alpha), numbers.held(beta))
            self.game.raise_fault()
            signal = PAUSED
            while signal != DONE and self._may_go_on():
                if self.nodes >= self.until:
                    return None
                signal = self.slice()
            score = self.conclude() if signal == DONE else 0
            if signal == DONE and self._may_go_on():
                has_moves = path.end[self.root] > path.first[self.root]
                return Choice(
                    numbers.exact(score), path.operator(path.chosen[self.root]) if has_moves else None
                )
            for name, count in zip(self.counted, counts, strict=True):
                setattr(self, name, count)

    def begin(self, played: Sequence[RawState]) -> int:
        self.obstacle = 0
        self.fit(len(played))
        return self.path.restart(played)

    def fit(self, depths: int) -> bool:
        """See that the numbers can hold the search. Return whether the scores so far are still good."""
        scale, numbers = self.numbers.scale, self.numbers.fitting(max(depths + 2, self.path.depths))
        if numbers is not self.numbers:
            self.use(numbers)
            return False
        return numbers.scale == scale

    def grow(self) -> None:
        self.path.grow(self.path.depth + 2)

    def _may_go_on(self) -> bool:
        """Raise what is in the way, and make room. False if the search must start again."""
        path, rules = self.path, self.game.rules
        if self.obstacle == _STUCK:
            raise stuck(rules, path.state(path.at[path.depth]))
        if self.obstacle == _CHANCE_ON_CYCLE:
            raise chance_on_cycle(rules, path.state(self.culprit_state), path.operator(self.culprit))
        if self.obstacle == _CIRCLING:
            advice = "Use `retrograde`, or give a `--depth-limit`."
            raise Circling("Play can go round in circles, so the game tree is too large to search.", advice)
        if not self.has_room():
            self.grow()
        return self.fit(0)


class AlphaBeta(Minimax):
    """You can already get alpha, and the opponent can hold you to beta, somewhere on the path."""

    counted: ClassVar[tuple[str, ...]] = ("nodes", "leaves", "pruned", "repeats")

    @inline
    def is_cut_off(self) -> int:
        path = self.path
        if self.alpha() < self.beta():
            return 0
        self.pruned += (path.end[path.depth] - path.next[path.depth]) // path.stride
        path.next[path.depth] = path.end[path.depth]
        return 1

    @inline
    def descend(self, move: int, mover: int) -> None:
        path = self.path
        toll = self.numbers.toll(path.last_word(move))
        self.enter(move, mover, path.end[path.depth], self.alpha() + toll, self.beta() + toll)

    @inline
    def alpha(self) -> int:
        path = self.path
        depth = path.depth
        return max(path.alpha[depth], path.best[depth]) if path.mover[depth] == YOU else path.alpha[depth]

    @inline
    def beta(self) -> int:
        path = self.path
        depth = path.depth
        return min(path.beta[depth], path.best[depth]) if path.mover[depth] == OPPONENT else path.beta[depth]
