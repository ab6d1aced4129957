"""What a solver has found of a game, judged and put in the model's own terms."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from srch.errors import LimitReached
from srch.problem.evaluator import Evaluator
from srch.problem.games import CHANCE, LOST, MOVERS, Appraisal, GameProblem, Score, rounded
from srch.problem.problem import RawPlan
from srch.problem.strategies import GameJudge
from srch.results.answers import Amount, Plan, Step, walked
from srch.results.plain_data import without_none
from srch.system.budget import Budget


class FirstMove(NamedTuple):
    label: str
    value: Amount | None  # None if you lose
    is_best: bool


class GameAnswer(NamedTuple):
    """Values are the objective's, or costs. A field that does not apply is None."""

    to_move: str  # in the first state: "you", "opponent" or "chance"
    line: Plan  # of best play, in which chance takes its likeliest steps; after a limit, only its start
    movers: list[str]  # of each of its steps
    ending: str | None  # of the line: "goal", "endless", "stuck" or "depth limit"
    fraction: Fraction | None  # the value itself, of which `Result.cost` may be a rounding
    bounds: tuple[Amount, Amount | None] | None  # on a value that is not known; a cost may have no upper one
    estimate: Amount | None  # of a value that is not known
    depth: int | None  # how many steps ahead the value or the estimate looks
    moves: list[FirstMove] | None  # if all were asked for
    is_strategy_checked: bool  # against every reply, and not only along the line

    @property
    def move(self) -> Step | None:
        """The best first move."""
        return self.line[0] if self.line and self.to_move != MOVERS[CHANCE] else None

    def as_dict(self, is_lost: bool) -> dict[str, Any]:
        fraction = self.fraction
        return without_none(
            to_move=self.to_move,
            move=self.move and self.move.label,
            ending=self.ending,
            fraction=None if fraction is None or fraction.denominator == 1 else written_fraction(fraction),
            bounds=self.bounds and list(self.bounds),
            estimate=self.estimate,
            depth=self.depth,
            moves=None if self.moves is None else {each.label: each.value for each in self.moves},
            checked="strategy" if self.is_strategy_checked else "line",
            explanation={"escape": self.line.labels} if is_lost else None,
        )


def written_fraction(fraction: Fraction) -> str | None:
    """None if it has more digits than Python will write."""
    return str(fraction) if max(abs(fraction.numerator), fraction.denominator).bit_length() < 10_000 else None


def value_of(game: GameProblem, score: Score | None) -> Amount | None:
    return None if score is None or abs(score) == math.inf else game.amount(Fraction(score) * -game.sign)


def judged(game: GameProblem, found: Appraisal, budget: Budget) -> GameAnswer:
    judge = GameJudge(found, budget.check)
    states = judge.check_line()
    try:
        is_checked = judge.check_strategies()
    except LimitReached:
        is_checked = False
    ending = None
    if found.is_whole:
        is_cut = found.depth_limit is not None and not Evaluator(game).is_goal(states[-1])
        is_over = judge.is_over(states[-1])
        ending = (
            ("depth limit" if is_cut else "goal")
            if is_over
            else "endless"
            if states[-1] in states[:-1]
            else "stuck"
        )
    ends = [value_of(game, found.low), value_of(game, found.high)][:: -game.sign]
    is_open = not found.is_settled and found.depth_limit is None
    moves = found.moves and [
        FirstMove(game.operators[operator].label, value_of(game, score), score == found.low)
        for operator, score in found.moves.items()
    ]
    return GameAnswer(
        to_move=MOVERS[judge.mover(states[0])],
        line=walked(game, RawPlan(game.start, list(found.line))),
        movers=[MOVERS[judge.mover(state)] for state in states[:-1]],
        ending=ending,
        fraction=game.value_of(found.low) if found.is_settled and found.low != LOST else None,
        bounds=(ends[0] or 0, ends[1]) if is_open and (found.low, found.high) != game.extremes else None,
        estimate=None
        if found.is_settled or found.estimate is None
        else rounded(game.value_of(found.estimate)),
        depth=found.depth_limit if found.is_settled else found.depth,
        moves=moves or None,
        is_strategy_checked=is_checked,
    )


def escape(answer: GameAnswer) -> str:
    """Why you lose."""
    who = "With bad luck" if MOVERS[CHANCE] in answer.movers else "Whatever you do"
    if answer.ending == "endless":
        states = [answer.line.initial, *(step.state for step in answer.line)]
        since = states.index(states[-1])
        back = f"as it was after step {since}" if since else "as it was at the start"
        return (
            f"{who}, play can be kept from every goal. Along this line the state comes round again, {back}."
        )
    if answer.ending == "stuck":
        return f"{who}, play can be kept from every goal. This line ends in a state where no step applies."
    return f"{who}, play can be kept from every goal."
