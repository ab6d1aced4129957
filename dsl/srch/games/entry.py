"""The entry point of every solver of games."""

from collections.abc import Callable
from fractions import Fraction
from typing import cast

from srch.errors import HorizonReached, InternalError, LimitReached, Refused, counted
from srch.games.auto import Auto
from srch.games.compiled import CompiledGame
from srch.games.engine import Engine
from srch.games.minimax import AlphaBeta, Minimax
from srch.games.retrograde import Retrograde
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.games import CHANCE, LOST, Appraisal, GameProblem, depth_limited
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import RawPlan
from srch.search.heuristics import BLIND
from srch.search.records.nodes import NONE
from srch.system.budget import Budget
from srch.system.paths import threshold

# A game is small if it has no more states than this, and none is that takes a search more nodes than that.
_SMALL_STATES, _SMALL_NODES = 1 << 13, 1 << 20

Player = Auto | Minimax | Retrograde


def solve(
    method: Callable[["GameRun"], None], game: GameProblem, options: Options, budget: Budget
) -> Outcome:
    run = GameRun(game, options, budget)
    try:
        if options.heuristic not in (None, BLIND) and not run.guide:
            raise Refused(f"A game takes only a declared guide, not `{options.heuristic}`.")
        method(run)
    except LimitReached as limit:
        run.outcome.stopped_by(limit)
    run.publish()
    return run.outcome


def auto(run: "GameRun") -> None:
    player = run.engine = Auto(run.rules, run.guide, run.budget, run.publish)
    known = run.memo.get("listing")
    if known and known.node_of(run.rules.start) != NONE:  # as in each later move of a match
        known.game.budget = known.graph.problem.budget = run.budget
        run.take_first_move(known)
        run.follow(known, None)
        run.outcome.solver = "retrograde"
        return
    player.appraise(run.rules.start, run.found)
    is_listed = player.is_listed and not player.seeks_proof
    run.outcome.solver = "retrograde" if is_listed else ""
    symmetry = player.listing.symmetry if is_listed else player.rounds > 1 and player.search.symmetry
    run.outcome.reductions = [symmetry.summary] if symmetry else []
    run.follow(player, lambda: player.listing)
    if player.is_listed and not player.listing.symmetry:  # which is proved only of the states listed
        run.memo["listing"] = player.listing
    run.draw(player.listing if is_listed else None)


def minimax(run: "GameRun") -> None:
    run.search(Minimax(run.compiled(), run.publish))


def alphabeta(run: "GameRun") -> None:
    run.search(AlphaBeta(run.compiled(), run.publish))


def retrograde(run: "GameRun") -> None:
    player = run.engine = Retrograde(run.compiled(), run.publish)
    run.take_first_move(player)
    run.follow(player, lambda: player)
    run.draw(player)


def mcts(run: "GameRun") -> None:
    from srch.games.mcts import MonteCarlo

    if Evaluator(run.rules).is_goal(run.rules.start):  # so there is nothing to sample
        minimax(run)
        return

    def note_favourite() -> None:
        favourite = tree.favourite(0)
        run.found.line = [] if favourite is None else [tree.operator(favourite)]
        if not run.rules.counts_costs:  # where the playouts that are lost have no cost to average
            run.found.estimate = tree.mean(favourite if favourite and tree.mover[0] != CHANCE else 0)
        run.publish()

    tree = run.engine = MonteCarlo(run.compiled(), note_favourite, run.options.seed, run.options.playouts)
    try:
        tree.run()
    finally:
        run.draw(tree)
    if run.rules.counts_costs:
        run.outcome.reason = "Playouts cannot show that a goal is sure to be reached."


class GameRun:
    def __init__(self, game: GameProblem, options: Options, budget: Budget) -> None:
        self.game, self.options, self.budget = game, options, budget
        self.guide = game.guide(options.heuristic)
        limit = options.depth_limit
        self.rules = game if limit is None else depth_limited(game, limit, self.guide)
        self.found = Appraisal(self.rules, *self.rules.extremes, depth_limit=limit, guide=self.guide)
        # What is kept for other starts. A depth limit makes each start's game another.
        self.memo: dict[str, Retrograde] = (
            {}
            if limit is not None or options.trace or options.memo is None
            else options.memo.setdefault("games", {})
        )
        self.outcome = Outcome(appraisal=self.found)
        self.engine: Auto | Engine | None = None  # whose counts are the run's

    def compiled(self) -> CompiledGame:
        return CompiledGame(self.rules, self.budget)

    def search(self, player: Minimax) -> None:
        self.engine = player
        self.take_first_move(player)
        self.follow(player, lambda: Retrograde(player.game, self.publish))
        self.draw(player)

    def take_first_move(self, player: Player) -> None:
        score, operator = player.best([self.rules.start])
        self.found.low = self.found.high = score
        self.found.line = [] if operator is None else [operator]

    def follow(self, player: Player, listing: Callable[[], Retrograde] | None) -> None:
        """With the score known, complete the answer. The counts stay those of the search that found it."""
        self.found.is_settled = True
        self.publish()
        self.engine, stats = None, self.outcome.stats
        if self.options.counting:
            self.outcome.count = 0
        whole = None
        if listing and stats.get("nodes", 0) <= _SMALL_NODES and stats.get("states", 0) <= _SMALL_STATES:
            most = min(_SMALL_STATES, _SMALL_NODES // 4 // max(1, len(self.rules.operators)))
            whole = candidate if (candidate := listing()).solve(threshold(most, impatient=0)) else None
        if whole and (isinstance(player, Auto) or self.found.low == LOST):  # its line is the most telling
            player, score = whole, self.found.low
            self.take_first_move(whole)
            if self.found.low != score:
                raise InternalError("The search and the listing of the states give different values.")
        if self.options.wants_only_move:
            return
        self._extend_line(player)
        if self.options.counting:
            self._score_moves(player)
        if whole:
            self.found.strategy = lambda state: whole.best([state]).operator

    def _extend_line(self, player: Player) -> None:
        found, evaluator = self.found, Evaluator(self.rules)
        played, seen, score = [self.rules.start], {self.rules.start}, found.low
        while len(found.line) == len(played):
            state, _ = evaluator.step(played[-1], found.line[-1]) or (played[-1], 0)
            if state in seen and score == self.rules.endless:
                break
            played.append(state)
            seen.add(state)
            score, operator = player.best(played)
            found.line += [] if operator is None else [operator]
        found.is_whole = True

    def _score_moves(self, player: Player) -> None:
        rules, found = self.rules, self.found
        moves = found.moves = {}
        for operator, state, cost in Evaluator(rules).successors(rules.start) if found.line else ():
            moves[operator] = player.best([state]).score - (cost if rules.counts_costs else 0)
        is_drawn = evaluate(rules.mover, rules.start) == CHANCE
        self.outcome.count = sum(is_drawn or score == found.low for score in moves.values()) or 1
        self.outcome.is_exhaustive = True

    def draw(self, engine: Engine | None) -> None:
        """Record the game tree, if a trace is wanted."""
        if self.options.trace:
            from srch.games.tracing import traced

            self.outcome.trace = traced(self.rules, engine, self.budget)

    def publish(self) -> None:
        """Bring the outcome up to date with what is found."""
        outcome, found, limit = self.outcome, self.found, self.options.depth_limit
        if self.engine:
            outcome.stats = self.engine.stats()
        if found.is_settled and found.low == LOST:
            outcome.answers, outcome.count, outcome.is_exhaustive = [], None, limit is None
            if limit is not None:
                cause = f"No strategy is sure to reach a goal within {counted(limit, 'step')}."
                outcome.stopped_by(
                    HorizonReached(cause, "" if self.guide else "A `guide` would score unfinished play.")
                )
        elif found.is_settled or (found.line and found.low > LOST):
            outcome.answers = [RawPlan(self.game.start, found.line)]
            if found.is_settled:
                # An expectation is a Fraction, which only `GameProblem.amount` reads.
                outcome.cost = cast(int, Fraction(found.low) * -self.game.sign)
                outcome.bound = outcome.cost if limit is None else None
        self.options.watch(outcome)
