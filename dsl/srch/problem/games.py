"""A game: a planning problem in some of whose states an opponent, or chance, picks the step.

Solvers work with *scores*, of which you want the highest: the objective, or minus the cost.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, cast

from srch.errors import ModelError, Span
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import describe
from srch.problem.expr import Expr, Var
from srch.problem.families import changed
from srch.problem.problem import (
    Condition,
    Effect,
    Estimate,
    Kind,
    Operator,
    PlanningProblem,
    RawState,
    Requirement,
    guarded,
    unscaled,
)

# Who picks the step in a state.
YOU, OPPONENT, CHANCE = range(3)
MOVERS = ("you", "opponent", "chance")

Score = Fraction | float  # exact; the only floats are the infinities
LOST = -math.inf  # the score, in a game without an objective, of play that reaches no goal

PLACES = 6  # to which an expectation is printed

# How play that a horizon cuts off is scored: by a guide, as badly as it could end, or as well.
GUIDED, AT_WORST, AT_BEST = range(3)


@dataclass(frozen=True, eq=False, repr=False)
class GameProblem(PlanningProblem):
    """The faults of `mover` are among the goal's, so testing a state for the goal meets them all."""

    kind = Kind.GAME
    stops_at_goals = True
    least_cost = None

    mover: Expr = field(kw_only=True)  # YOU, OPPONENT or CHANCE
    chance: Span | None = field(kw_only=True)  # the line that brings chance in, if there is one
    odds_digits: int = field(kw_only=True)  # odds are counted in units of 10 ** -odds_digits
    score: Expr = field(kw_only=True)  # of a goal, apart from the costs on the way to it
    is_forfeit: Expr = field(default=build.FALSE, kw_only=True)  # of a goal that only a horizon made one

    @property
    def start(self) -> RawState:
        """The only initial state. Loading has refused a game with any other number."""
        return cast(RawState, self.first)

    @property
    def counts_costs(self) -> bool:
        return self.objective is None

    @property
    def endless(self) -> Score:
        """The score of play that never stops."""
        return LOST if self.counts_costs else Fraction(0)

    @property
    def extremes(self) -> tuple[Score, Score]:
        """No state scores less than the first, or more than the second."""
        return min(Fraction(self.score.lo), self.endless), Fraction(max(self.score.hi, 0))

    def weight(self, operator: Operator) -> Expr:
        """A step's odds, wherever chance can take it."""
        odds, digits = (operator.odds.expr, operator.odds.digits) if operator.odds else (build.ONE, 0)
        return build.scale(build.maximum((odds, build.ONE)), 10 ** (self.odds_digits - digits))

    def value_of(self, score: Score) -> Fraction:
        """A finite score as the objective or the cost that it stands for."""
        return Fraction(score) * Fraction(-self.sign, 10**self.digits)

    def amount(self, units: int | Fraction) -> int | Decimal:
        """An expectation is rounded, with halves upward."""
        if not self.chance:
            return unscaled(int(units), self.digits)
        return rounded(Fraction(units, 10**self.digits))

    def guide(self, name: str | None) -> Estimate | None:
        """The estimate that scores unfinished play: the one named, or the first in the right sense."""
        if name is not None:
            return next((each for each in self.estimates if each.name == name), None)
        fitting = [each for each in self.estimates if each.is_guide or self.counts_costs]
        return max(fitting, key=lambda each: each.is_guide, default=None)


def rounded(value: Fraction) -> int | Decimal:
    return unscaled(math.floor(value * 10**PLACES + Fraction(1, 2)), PLACES)


# Horizons. Each becomes part of the state, so that no solver needs to know of one.


def depth_limited(game: GameProblem, depth: int, guide: Estimate | None) -> GameProblem:
    """The game that stops after so many steps at the latest. Its states have one more variable."""
    left = Var(len(game.variables), "steps left", Domain.between(0, max(1, depth)))
    limited = _with_horizon(game, left, build.ONE, build.const(GUIDED), guide)
    return replace(limited, variables=(*game.variables, left), first=(*game.first, depth))


def with_any_horizon(game: GameProblem, unlimited: int, guide: Estimate | None) -> GameProblem:
    """The game whose states end with the steps left, unless those are `unlimited`, and with an outlook.

    A search may start from any values of these two, so no analysis may take them for constants.
    """
    left = Var(len(game.variables), "steps left", Domain.between(0, unlimited))
    outlook = Var(left.index + 1, "outlook", Domain.between(GUIDED, AT_BEST))
    limited = _with_horizon(game, left, build.between(left, 0, unlimited - 1), outlook, guide)
    return replace(limited, variables=(*game.variables, left, outlook), first=(*game.first, None, None))


def _with_horizon(
    game: GameProblem, left: Var, tick: Expr, outlook: Expr, guide: Estimate | None
) -> GameProblem:
    span, is_over, is_due = game.goal.conditions[0].span, game.goal.holds, build.between(left, 0, 0)
    countdown = Effect(
        (left,), build.ZERO, build.maximum((build.subtract(left, tick), build.ZERO)), build.TRUE, span
    )
    is_guided = build.between(outlook, GUIDED, GUIDED)
    guessed = build.scale(guide.expr, -game.sign) if guide else build.ZERO
    worst, best = build.const(min(game.score.lo, 0)), build.const(max(game.score.hi, 0))
    unfinished = build.element(outlook, [guessed, worst, best])
    is_lost: Expr = build.FALSE
    if game.counts_costs:
        is_lost = build.member(outlook, Domain.of([AT_WORST] if guide else [GUIDED, AT_WORST]))
    faults = guarded(
        guide.faults if guide else (), build.all_of((is_due, is_guided, build.negation(is_over)))
    )
    return replace(
        game,
        operators=changed(game.operators, lambda each: each._replace(effects=(*each.effects, countdown))),
        goal=Requirement((Condition(build.any_of((is_over, is_due)), span),), game.goal.faults + faults),
        score=build.if_else(is_over, game.score, unfinished),
        is_forfeit=build.if_else(is_over, game.is_forfeit, is_lost),
    )


# What a solver finds


class Choice(NamedTuple):
    """A state's score under best play, and the step to take: a best one, or the likeliest that chance has."""

    score: Score
    operator: int | None  # None where play stops


@dataclass
class Appraisal:
    """What is known of a game's first state. It is true at every moment."""

    rules: GameProblem  # the game that is searched, with any depth limit built in
    low: Score  # the score is proved to lie from `low` to `high`
    high: Score
    is_settled: bool = False  # whether the score is known, and the first step of `line` gets it
    line: list[int] = field(default_factory=list)  # of best play; or only the best first move so far
    is_whole: bool = False  # whether the line goes on until play stops or comes round again
    estimate: Score | None = None  # what an unfinished search makes of the score
    depth: int | None = None  # how far ahead that search looked
    moves: dict[int, Score] | None = None  # each first move's score, if those were asked for
    depth_limit: int | None = None
    guide: Estimate | None = None  # that scores unfinished play
    strategy: Callable[[RawState], int | None] | None = (
        None  # the best step in every state, if the game is small
    )

    @property
    def is_exact(self) -> bool:
        return self.low == self.high


def stuck(game: GameProblem, state: RawState) -> ModelError:
    return ModelError(
        f"Play is stuck in the state {describe(game, state)}: no step applies, and it is no goal.",
        "Say what happens there: add it to the `goal`, or give the side that cannot move a step that passes.",
        game.goal.conditions[0].span,
    )


class ChanceOnCycle(ModelError):
    """The game is sound, but no solver finds its exact value."""


def chance_on_cycle(game: GameProblem, state: RawState, operator: int) -> ChanceOnCycle:
    return ChanceOnCycle(
        f"Chance lies on a cycle: after `{game.operators[operator].label}`, play can come back to the state "
        f"{describe(game, state)}.",
        "Bound the play with `--depth-limit N`, or count the turns in a `state` and stop at a `goal`.",
        game.chance,
    )
