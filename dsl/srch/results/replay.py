"""From a solver's outcome to a result. Each answer goes through the reference evaluator first."""

from collections.abc import Callable, Iterator

from srch.errors import InternalError, LimitReached
from srch.problem import outcome as raw
from srch.problem.evaluator import AssignmentJudge, Evaluator
from srch.problem.outcome import Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem
from srch.results.answers import Plan, State
from srch.results.result import Result, incomplete, usage
from srch.system.budget import Budget

# How long after a limit the answers of a list are still replayed. The rest are dropped unseen.
_GRACE_SECONDS = 0.1


def replayed(problem: Problem, outcome: Outcome, question: Question, budget: Budget) -> Result:
    """Judge a solver's outcome. Raises InternalError rather than hand on a wrong answer."""
    _check_form(outcome, question)
    answers, stopped = _replay_all(problem, outcome, budget)
    plans = [answer for answer in answers if isinstance(answer, Plan)]
    solutions = [answer for answer in answers if isinstance(answer, State)]
    listing, planning = question is Question.ALL, isinstance(problem, PlanningProblem)
    count = 0 if outcome.status is Status.UNSOLVABLE else outcome.count
    # A bound adds nothing to a proof. Constraint solvers state theirs all the same, as their kind does.
    is_settled = outcome.status is Status.UNSOLVABLE or (planning and outcome.status is Status.OPTIMAL)
    result = Result(
        outcome.status,
        outcome.solver,
        cost=None if outcome.cost is None else problem.amount(outcome.cost),
        plan=plans[0] if plans else None,
        solution=solutions[0] if solutions else None,
        count=None if question is Question.ONE else count,
        plans=plans if listing and planning else None,
        solutions=solutions if listing and not planning else None,
        bound=None if outcome.bound is None or is_settled else problem.amount(outcome.bound),
        optimal_if=None if outcome.status is Status.OPTIMAL else outcome.optimal_if,
        stopped=outcome.stop,
        reason=outcome.reason,
        heuristic=outcome.heuristic,
        note=outcome.note,
        stats={**outcome.stats, **usage(budget)},
        trace=outcome.trace,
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
        key = (answer.initial, tuple(answer.steps)) if isinstance(answer, raw.Plan) else answer
        if key in seen:
            raise InternalError("The solver listed one answer twice.")
        seen.add(key)
        yield decoded


def judge_of(problem: Problem) -> Callable[[raw.Answer], tuple[Plan | State, int | None]]:
    """A function that replays an answer, and gives it decoded with its cost."""
    if isinstance(problem, ConstraintProblem):
        judge = AssignmentJudge(problem)

        def replay_assignment(answer: raw.Answer) -> tuple[State, int | None]:
            assert not isinstance(answer, raw.Plan)
            return State(problem, answer), judge.replay(answer)

        return replay_assignment

    assert isinstance(problem, PlanningProblem)
    evaluator = Evaluator(problem)

    def replay_plan(answer: raw.Answer) -> tuple[Plan, int]:
        assert isinstance(answer, raw.Plan)
        last, cost = evaluator.replay(answer)
        return Plan(evaluator, answer, last), cost

    return replay_plan


def walked(problem: Problem, path: raw.Plan) -> Plan:
    """Replay a path from an initial state, which need not end in a goal."""
    assert isinstance(problem, PlanningProblem)
    evaluator, last = Evaluator(problem), path.initial
    if not evaluator.is_initial(last):
        raise InternalError("The path does not start in an initial state.")
    for state, _ in evaluator.walk(path):
        last = state
    return Plan(evaluator, path, last)
