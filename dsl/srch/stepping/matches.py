"""One game played against srch, apart from any terminal or page."""

from random import Random
from typing import cast

from srch.errors import UsageError
from srch.problem.evaluator import evaluate
from srch.problem.games import CHANCE, MOVERS, OPPONENT, YOU, ChanceOnCycle, GameProblem
from srch.problem.initial import starting_at
from srch.problem.outcome import Options
from srch.problem.problem import Kind
from srch.results.answers import Amount, State, Step
from srch.results.result import Result
from srch.solvers import SOLVERS, Solver, general_solvers
from srch.solving.run import result_of
from srch.stepping.playing import PartialPlan
from srch.stepping.space import StateSpace
from srch.system.arguments import budget_of
from srch.system.budget import Budget

SIDES = (MOVERS[YOU], MOVERS[OPPONENT], "both")  # that a person may take
SECONDS = 5  # that srch thinks for, unless it is told otherwise


class Match(PartialPlan):
    """`steps` has the moves of both sides and of chance. A roll depends only on the seed and its number."""

    def __init__(self, space: StateSpace, side: str, solver: Solver, options: Options) -> None:
        if side not in SIDES:
            raise UsageError(f"There is no side `{side}`.", f"Use one of: {', '.join(SIDES)}.")
        super().__init__(space, Budget())
        self.game = cast(GameProblem, space.problem)
        if not solver.takes(self.game.kind):
            advice = f"Use one of: {', '.join(general_solvers(Kind.GAME))}."
            raise UsageError(f"`{solver.name}` takes no games.", advice)
        self.side, self._solver, self._options = side, solver, options._replace(memo={}, wants_only_move=True)

    @property
    def is_over(self) -> bool:
        """Whether play has stopped: at a goal, or where no step applies."""
        return not self.moves()

    @property
    def is_my_turn(self) -> bool:
        """Whether the person is to move, and not srch or chance."""
        return not self.is_over and self.is_mine(self.state)

    @property
    def value(self) -> Amount | None:
        """The objective where play has stopped, or the cost of getting there; None unless this is a goal."""
        if not self.space.is_goal(self.state):
            return None
        objective = self.game.objective
        return self.game.amount(evaluate(objective.expr, self.state.codes)) if objective else self.cost

    def is_mine(self, state: State) -> bool:
        mover = self.space.to_move(state)
        return mover != MOVERS[CHANCE] and self.side in (mover, "both")

    def moves(self) -> list[Step]:
        """The steps that apply."""
        return self.space.successors(self.state)

    def play(self, label: str) -> Step:
        """Take a step, whoever's turn it is. If it is not allowed, a UsageError says why."""
        self.steps.append(step := self.space.apply(self.state, label))
        return step

    def reply(self, *, time_limit: float | None = None, budget: Budget | None = None) -> Step:
        """Roll the dice, or have srch take the step for the side that is to move."""
        if not (moves := self.moves()):
            raise UsageError("Play has stopped, so there is no step to take.")
        if self.space.to_move(self.state) == MOVERS[CHANCE]:
            step = self._drawn()
        elif len(moves) == 1:
            step = moves[0]
        else:
            limit = SECONDS if budget is None and time_limit is None else time_limit
            step = self.best_from_here(budget_of(budget, limit)).move or moves[0]
        self.steps.append(step := step._replace(state=State(self.game, step.state.codes)))
        return step

    def undo(self) -> bool:
        """Take back the person's last move and all that followed. Return whether there was one."""
        before = [self.initial, *(step.state for step in self.steps[:-1])]
        own = [at for at in range(len(self.steps)) if self.is_mine(before[at])]
        if own:
            del self.steps[own[-1] :]
        return bool(own)

    def best_from_here(self, budget: Budget) -> Result:
        """Where chance lies on a cycle there is no exact value, so from then on srch plays by sampling."""
        game = starting_at(self.game, tuple(self.state.codes))
        try:
            return result_of(game, self._solver, self._options, budget)
        except ChanceOnCycle:
            self._solver = SOLVERS["mcts"]
            return result_of(game, self._solver, self._options, budget)

    def _drawn(self) -> Step:
        codes, stepper = tuple(self.state.codes), self.space.stepper
        steps = {at: step for at in stepper.candidates(codes) if (step := self.space.step(codes, at))}
        odds = [evaluate(self.game.weight(stepper.heading(at)), codes) for at in steps]
        return Random(f"{self._options.seed} {len(self.steps)}").choices(list(steps.values()), odds)[0]
