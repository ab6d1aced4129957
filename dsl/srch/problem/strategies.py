"""The judge of what a solver says of a game. It uses only the reference evaluator."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from srch.errors import InternalError
from srch.problem.evaluator import Evaluator, Program, evaluate
from srch.problem.games import CHANCE, LOST, OPPONENT, YOU, Appraisal, Score
from srch.problem.problem import RawState

Step = tuple[int, RawState, int]  # its operator, the next state, and the cost that counts

_MOST_TRIALS = 30_000  # of operators, in following strategies


class _TooLarge(Exception):
    pass


class GameJudge:
    def __init__(self, found: Appraisal, check: Callable[[], None]) -> None:
        self.found, self.rules, self.check = found, found.rules, check
        self.evaluator = Evaluator(found.rules)
        self.is_over = cache(self.evaluator.is_goal)
        self._mover = Program([self.rules.mover])
        self._ending = Program([self.rules.is_forfeit, self.rules.score])
        self._trials = 0

    def mover(self, state: RawState) -> int:
        return self._mover(state)[0]

    def check_line(self) -> list[RawState]:
        """Each step must apply. A whole line must end, and unless chance had a part, with the score claimed.

        Return its states.
        """
        found, states, paid = self.found, [self.rules.start], 0
        for operator in found.line:
            step = None if self.is_over(states[-1]) else self._step(states[-1], operator)
            if step is None:
                raise InternalError(
                    f"The step {self.rules.operators[operator].label} of the line does not apply."
                )
            states.append(step[1])
            paid += step[2]
        if not found.is_whole:
            return states
        *before, last = states
        if self.is_over(last):
            score = self._final(last) - paid
        elif last in before or not any(self.evaluator.successors(last)):
            score = self.rules.endless
        else:
            raise InternalError("The line of best play stops before play does.")
        if score != found.low and not any(self.mover(state) == CHANCE for state in before):
            raise InternalError(f"The line of best play scores {score}, not {found.low} as the solver says.")
        return states

    def check_strategies(self) -> bool:
        """Play each side's strategy against every reply. Return whether the game was small enough."""
        if not self.found.strategy:
            return False
        try:
            scores = {self._guaranteed(side, self.found.strategy) for side in (YOU, OPPONENT)}
        except _TooLarge:
            return False
        if scores != {self.found.low}:
            raise InternalError(
                f"The strategies score {sorted(scores)}, not {self.found.low} as the solver says."
            )
        return True

    def _guaranteed(self, side: int, strategy: Callable[[RawState], int | None]) -> Score:
        """The score if one side keeps to the strategy, and the other does its best."""
        scores: dict[RawState, Score] = {}
        steps: dict[RawState, list[Step]] = {}
        pending: list[tuple[RawState, bool]] = [(self.rules.start, False)]
        while pending:
            state, is_explored = pending.pop()
            if is_explored:
                # Chance lies on no cycle, so all that follows it has been explored.
                if self.mover(state) == CHANCE:
                    self._settle([after for _, after, _ in steps[state]], steps, scores)
                    scores[state] = self._expectation(state, steps[state], scores)
            elif state in steps or state in scores:
                continue
            elif self.is_over(state):
                scores[state] = self._final(state)
            else:
                steps[state] = self._steps(state, strategy if self.mover(state) == side else None)
                pending += [(state, True), *((after, False) for _, after, _ in steps[state])]
        self._settle([self.rules.start], steps, scores)
        return scores[self.rules.start]

    def _settle(
        self, roots: list[RawState], steps: dict[RawState, list[Step]], scores: dict[RawState, Score]
    ) -> None:
        """Score what the roots lead to without chance. Play is endless until rounds of minimax end it."""
        region = []
        for state in roots:  # which grows meanwhile
            if state not in scores:
                scores[state] = self.rules.endless
                region.append((state, max if self.mover(state) == YOU else min))
                roots += [after for _, after, _ in steps[state]]
        is_stable = False
        while not is_stable:
            self._spend(len(region) // 8)
            is_stable = True
            for state, best in reversed(region):
                score = best((scores[after] - cost for _, after, cost in steps[state]), default=LOST)
                is_stable &= score == scores[state]
                scores[state] = score

    def _expectation(self, state: RawState, steps: list[Step], scores: dict[RawState, Score]) -> Score:
        odds = [
            evaluate(self.rules.weight(self.rules.operators[operator]), state) for operator, _, _ in steps
        ]
        outcomes = [scores[after] - cost for _, after, cost in steps]
        if LOST in outcomes or not steps:
            return LOST
        return sum(Fraction(weight, sum(odds)) * score for weight, score in zip(odds, outcomes, strict=True))

    def _steps(self, state: RawState, strategy: Callable[[RawState], int | None] | None) -> list[Step]:
        chosen = strategy(state) if strategy else None
        operators = range(len(self.rules.operators)) if chosen is None else [chosen]
        self._spend(len(operators))
        return [step for operator in operators if (step := self._step(state, operator))]

    def _step(self, state: RawState, operator: int) -> Step | None:
        result = self.evaluator.step(state, operator)
        return result and (operator, result[0], result[1] if self.rules.counts_costs else 0)

    def _final(self, state: RawState) -> Score:
        is_forfeit, score = self._ending(state)
        return LOST if is_forfeit else Fraction(score)

    def _spend(self, trials: int) -> None:
        self.check()
        self._trials += trials
        if self._trials > _MOST_TRIALS:
            raise _TooLarge
