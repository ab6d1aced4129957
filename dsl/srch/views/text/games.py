"""A game's answer for a person: the line of best play, each first move's value, and the verdict."""

from srch.errors import counted
from srch.problem.outcome import Status
from srch.problem.values import written
from srch.results.games import GameAnswer, written_fraction
from srch.results.result import Result
from srch.views.terminal import Terminal, left, printable, width
from srch.views.text.plans import plan_lines

_WHOSE = {"you": "best move", "opponent": "the opponent's best move"}
_LONGEST_FRACTION = 30  # characters


def game_lines(result: Result, game: GameAnswer, terminal: Terminal) -> list[str]:
    if game.moves:
        return [*move_lines(game, terminal), ""]
    if result.count is not None and result.status is not Status.UNSOLVABLE:
        return []
    notes = [] if set(game.movers) <= {"you"} else game.movers
    return [*plan_lines(game.line, terminal, notes), ""] if game.line or game.ending else []


def move_lines(game: GameAnswer, terminal: Terminal) -> list[str]:
    rows = [
        (printable(each.label), "lost" if each.value is None else written(each.value), each.is_best)
        for each in game.moves or ()
    ]
    labels, values = max(width(row[0]) for row in rows), max(len(row[1]) for row in rows)
    best = terminal.paint("  best", "green") if game.move else ""
    return [
        f"{left(label, labels)}  {value:>{values}}{best if is_best else ''}" for label, value, is_best in rows
    ]


def game_summary(result: Result, game: GameAnswer) -> str:
    if result.status is Status.UNSOLVABLE:
        return "no strategy is sure to reach a goal"
    parts = []
    if result.cost is not None:
        exact = game.fraction is not None and game.fraction != result.cost and written_fraction(game.fraction)
        parts.append(
            f"value {written(result.cost)}"
            + (f" ({exact})" if exact and len(exact) <= _LONGEST_FRACTION else "")
        )
    if game.ending == "endless" and not game.moves:
        parts.append("the line goes round for ever")
    if game.bounds:
        low, high = game.bounds
        parts.append(
            f"value at least {written(low)}"
            if high is None
            else f"value from {written(low)} to {written(high)}"
        )
    if game.estimate is not None:
        parts.append(f"estimate {written(game.estimate)}")
    if game.depth is not None:
        parts.append(f"looking {counted(game.depth, 'step')} ahead")
    if game.move:
        so_far = " so far" if result.cost is None and result.stopped else ""
        parts.append(f"{_WHOSE[game.to_move]}{so_far} {printable(game.move.label)}")
    if result.count is not None and game.move:
        parts.append(f"{counted(result.count, 'move')} as good in all")
    return ", ".join(parts) or "no answer found"
