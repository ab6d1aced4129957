"""What is said in a game against srch, on a terminal or on a page."""

from srch.errors import counted
from srch.problem.games import CHANCE, MOVERS, OPPONENT, YOU
from srch.problem.values import written
from srch.results.answers import State, Step
from srch.results.result import Result
from srch.stepping.matches import Match
from srch.views.terminal import printable
from srch.views.text.results import summary


def reply(match: Match, before: State, step: Step) -> str:
    who = "chance draws" if match.space.to_move(before) == MOVERS[CHANCE] else "srch plays"
    return printable(f"{who} {step.label}")


def standing(match: Match) -> str:
    """Whose move it is, or how the game has ended."""
    game, value = match.game, match.value
    if not match.is_over:
        mover = match.space.to_move(match.state)
        whose = "your move" if match.side == mover else f"{mover}'s move".replace("you's", "your")
        return f"{whose}, after {counted(len(match.steps), 'step')}" if match.steps else whose
    if value is None:
        advice = "" if game.counts_costs else " The model should say in its `goal` what happens here."
        return f"game over: no step applies, and this is no goal.{advice}"
    ending = f"game over: {'cost' if game.counts_costs else 'value'} {written(value)}"
    if not game.score.lo < 0 < game.score.hi or match.side not in MOVERS:
        return ending
    winner = MOVERS[YOU if value * game.sign < 0 else OPPONENT]
    return f"{ending}; {'a draw' if not value else 'you win' if winner == match.side else 'srch wins'}"


def move_hint(result: Result) -> str:
    if result.game and not result.game.line and not result.stopped:
        return "Play has stopped."
    if not result.move:
        return printable(f"No hint was found. {result.reason or ''}".rstrip())
    return printable(f"From here: {summary(result)}.")
