"""`opponent` and `chance` lines, which make a planning problem a game."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import islice
from typing import NamedTuple

from srch.errors import ModelError
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.families import changed, templates
from srch.problem.games import CHANCE, OPPONENT, GameProblem
from srch.problem.initial import initial_states
from srch.problem.problem import Condition, Fault, Operator, PlanningProblem, RawState, guarded
from srch.syntax import tree
from srch.system.budget import Budget


class TurnLine(NamedTuple):
    statement: tree.Turn
    holds: Expr
    faults: tuple[Fault, ...]


def game_of(problem: PlanningProblem, lines: Sequence[TurnLine], budget: Budget) -> GameProblem:
    """The lines are read only where play goes on: those of chance first, and until one holds."""
    objective, goal = problem.objective, problem.goal
    if objective and objective.later:
        raise ModelError("A game has one objective.", "Weigh the ranks in one sum.", objective.span)
    faults, undecided = goal.faults, build.negation(goal.holds)
    for line in sorted(lines, key=lambda line: not line.statement.is_chance):
        faults += guarded(line.faults, undecided)
        undecided = build.all_of((undecided, build.negation(line.holds)))
    chances = [line for line in lines if line.statement.is_chance]
    by_chance = build.any_of(line.holds for line in chances)
    by_opponent = build.any_of(line.holds for line in lines if not line.statement.is_chance)

    def with_faults_of_odds(operator: Operator) -> Operator:
        own = guarded(operator.odds.faults, by_chance) if operator.odds else ()
        return operator._replace(faults=operator.faults + own) if own else operator

    # A goal that always holds has no condition, but messages need a place to point at.
    conditions = goal.conditions or (Condition(build.TRUE, lines[0].statement.span),)
    parts = {each.name: getattr(problem, each.name) for each in fields(problem)}
    parts["goal"] = goal._replace(conditions=conditions, faults=faults)
    parts["first"] = _only_start(problem, lines[0].statement, budget)
    parts["operators"] = changed(problem.operators, with_faults_of_odds)
    return GameProblem(
        **parts,
        mover=build.if_else(by_chance, build.const(CHANCE), build.scale(by_opponent, OPPONENT)),
        chance=chances[0].statement.span if chances else None,
        odds_digits=max((each.odds.digits for each in templates(problem.operators) if each.odds), default=0),
        score=build.scale(objective.expr, -objective.sign) if objective else build.ZERO,
    )


def _only_start(problem: PlanningProblem, turn: tree.Turn, budget: Budget) -> RawState:
    starts = list(islice(initial_states(problem, budget.check), 2))
    if not starts:
        cause = "A game has one initial state, and this has none."
        raise ModelError(
            cause, "See that the first values meet each `constraint` and `initially`.", turn.span
        )
    for declared in problem.declarations:
        if declared.value(starts[0]) != declared.value(starts[-1]):
            cause = f"A game has one initial state, but `{declared.name}` can start from several values."
            advice = "Give it a first value. For a deal, let `chance` or the `opponent` take the first step."
            raise ModelError(cause, advice, declared.span)
    return starts[0]
