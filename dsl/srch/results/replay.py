"""From a solver's outcome to a result. Each answer goes through the reference evaluator first."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from srch.errors import InternalError, LimitReached
from srch.problem.evaluator import AssignmentJudge, Evaluator
from srch.problem.outcome import Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem, RawPlan, per_kind
from srch.results.answers import Plan, State
from srch.results.result import Result, incomplete, usage
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.problem.games import GameProblem

Judge = Callable[[Any], tuple[Plan | State, int | None]]  # replays an answer; gives it decoded, and its cost

# After a limit, the answers of a list are replayed for this long. Those that remain are dropped.
_GRACE_SECONDS = 0.1


def replayed(problem: Problem, outcome: Outcome, question: Question, budget: Budget) -> Result:
    """Judge a solver's outcome. Raises InternalError rather than hand on a wrong answer."""
    game, reason = None, outcome.reason
    if outcome.appraisal:
        from srch.results.games import escape, judged

        game, stopped = judged(cast("GameProblem", problem), outcome.appraisal, budget), None
        answers: list[Plan | State] = [game.line] * len(outcome.answers)
        reason = escape(game) if outcome.status is Status.UNSOLVABLE else reason
    else:
        if outcome.status is Status.UNSOLVABLE and getattr(problem, "replay_blind", None):
            reason = "No one plan works from every initial state."
        _check_form(outcome, question)
        answers, stopped = _replay_all(problem, outcome, budget)
    form, status = _FORMS[problem.kind], outcome.status
    held: dict[str, Any] = {
        problem.answer_name: answers[0] if answers else None,
        f"{problem.answer_name}s": answers if question is Question.ALL and not game else None,
    }
    count = 0 if status is Status.UNSOLVABLE else outcome.count
    is_settled = status is Status.UNSOLVABLE or (status is Status.OPTIMAL and not form.keeps_proved_bound)
    result = Result(
        status,
        outcome.solver,
        cost=None if outcome.cost is None else problem.decode_cost(outcome.cost),
        total=problem.decode_total(outcome.cost),
        count=None if question is Question.ONE else count,
        bound=None if outcome.bound is None or is_settled else problem.decode_cost(outcome.bound),
        optimal_if=None if status is Status.OPTIMAL else outcome.optimal_if,
        stopped=outcome.stop,
        reason=reason,
        game=game,
        heuristic=outcome.heuristic,
        reductions=list(outcome.reductions) or None,
        note=outcome.note,
        stats={**outcome.stats, **usage(budget)},
        trace=outcome.trace,
        **held,
    )
    return incomplete(result, stopped) if stopped else result


def _check_form(outcome: Outcome, question: Question) -> None:
    answered = outcome.status in (Status.OPTIMAL, Status.SOLVED)
    if outcome.is_exhaustive and outcome.answers and question is Question.ONE:
        raise InternalError("The solver gave an answer to a problem that it calls unsolvable.")
    if answered and not (outcome.count if question is Question.COUNT else outcome.answers):
        raise InternalError("The solver claims an answer but gave none.")
    if answered and question is Question.ALL and len(outcome.answers) != outcome.count:
        raise InternalError(f"The solver counted {outcome.count} answers but listed {len(outcome.answers)}.")


def _replay_all(
    problem: Problem, outcome: Outcome, budget: Budget
) -> tuple[list[Plan | State], LimitReached | None]:
    """The answers that were replayed, and the limit, if any, that kept the others from it."""
    answers: list[Plan | State] = []
    stopped_at = None
    for answer in _judged(problem, outcome):
        answers.append(answer)
        try:
            budget.check()
        except LimitReached as limit:
            stopped_at = stopped_at or budget.elapsed
            if budget.elapsed > stopped_at + _GRACE_SECONDS and len(answers) < len(outcome.answers):
                return answers, limit
    return answers, None


def _judged(problem: Problem, outcome: Outcome) -> Iterator[Plan | State]:
    if not outcome.answers:
        return
    judge = judge_of(problem)
    seen: set[object] = set()
    for answer in outcome.answers:
        decoded, cost = judge(answer)
        if cost != outcome.cost:
            raise InternalError(f"The solver's answer costs {cost} units, not {outcome.cost} as it says.")
        key = (answer.initial, tuple(answer.steps)) if isinstance(answer, RawPlan) else answer
        if key in seen:
            raise InternalError("The solver listed one answer twice.")
        seen.add(key)
        yield decoded


def judge_of(problem: Problem) -> Judge:
    return _FORMS[problem.kind].judge(problem)


def _plan_judge(problem: PlanningProblem) -> Judge:
    evaluator = Evaluator(problem)

    def judge(plan: RawPlan) -> tuple[Plan, int]:
        last, total = evaluator.replay(plan)
        total = problem.replay_blind(plan) if problem.replay_blind else total
        return Plan(evaluator, plan, last), evaluator.cost(last, total)

    return judge


def _assignment_judge(problem: ConstraintProblem) -> Judge:
    replay = AssignmentJudge(problem).replay
    return lambda assignment: (State(problem, assignment), replay(assignment))


class _AnswerForm(NamedTuple):
    """How the answers to one kind of problem are checked and reported."""

    judge: Callable[[Any], Judge]
    keeps_proved_bound: bool  # whether an optimum comes with its bound, as constraint solvers give it


_FORMS = per_kind(
    planning=_AnswerForm(_plan_judge, keeps_proved_bound=False),
    game=_AnswerForm(_plan_judge, keeps_proved_bound=False),
    constraint=_AnswerForm(_assignment_judge, keeps_proved_bound=True),
)
