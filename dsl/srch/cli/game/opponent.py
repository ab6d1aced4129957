"""The commands of `srch play` for a game, in which srch takes the other side and rolls the dice."""

from collections.abc import Iterable, Iterator

from srch.api.model import Model
from srch.cli.game.players import PlanPlayer, undone
from srch.cli.game.prompt import Command
from srch.cli.session import Session
from srch.errors import UsageError
from srch.stepping.matches import Match
from srch.system.budget import Budget
from srch.views.text import matches as view
from srch.views.text.play import choice_lines
from srch.views.text.states import picture

_MOST_REPLIES = 200  # in a row, since play may never come back to the person


class GamePlayer(PlanPlayer):
    moves = ("NUMBER or STEP", "Make a move by its number, or by typing it.")
    walk: Match

    def __init__(self, model: Model, match: Match, session: Session, budget: Budget, seconds: float) -> None:
        super().__init__(model, session, budget, seconds)
        self.walk = match

    def own_commands(self) -> list[Command]:
        own = [
            Command("undo [N]", "Take back your last move, or N of them, and the replies.", self._undo),
            Command("hint", "Name the best move here, and its value.", self._hint),
            Command("go", "Have srch make this move for you.", self._go),
        ]
        shared = ("restart", "why", "steps", "estimates")
        return own + [each for each in super().own_commands() if each.usage.split()[0] in shared]

    def position(self) -> Iterator[str]:
        """Whatever leads here, srch and chance move until it is the person's turn."""
        match = self.walk
        for _ in range(_MOST_REPLIES):
            if match.is_over or match.is_my_turn:
                break
            yield from self._reply()
        yield from ["", *picture(match.state, self.terminal), ""]
        yield self.terminal.paint(view.standing(match), "bold")
        if match.is_over:
            yield "`save FILE` keeps the game; `undo`, `restart` and `quit` also work."
        else:
            yield from choice_lines(match.moves(), self.terminal) if match.is_my_turn else ["`go` plays on."]

    def _reply(self) -> Iterator[str]:
        before = self.walk.state
        with self.solving() as budget:
            step = self.walk.reply(budget=budget)
        yield view.reply(self.walk, before, step)

    def _go(self, _: str) -> Iterator[str]:
        yield from self._reply()
        yield from self.position()

    def _hint(self, _: str) -> list[str]:
        with self.solving() as budget:
            return [view.move_hint(self.walk.best_from_here(budget))]

    def _undo(self, count: str) -> Iterable[str]:
        if not sum(self.walk.undo() for _ in range(undone(count, len(self.walk.steps)))):
            raise UsageError("There is nothing to undo.")
        return self.position()
