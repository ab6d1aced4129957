"""What a user gets from a solver: its outcome, replayed by the reference evaluator and decoded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from srch.api.results.answers import Amount, Plan, State
from srch.api.results.notebook import as_html
from srch.budget import Budget
from srch.errors import InternalError, LimitReached
from srch.problem import outcome as raw
from srch.problem.evaluator import AssignmentJudge, Evaluator
from srch.problem.outcome import Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem

if TYPE_CHECKING:
    from srch.api.results.explanation import Explanation
    from srch.problem.trace import Trace

# How long after a limit the answers of a list are still replayed. The rest are dropped unseen.
_GRACE_SECONDS = 0.1


class Start(NamedTuple):
    """How the search from one initial state ended."""

    initial: State
    status: Status
    cost: Amount | None

    def as_dict(self) -> dict[str, Any]:
        return applying(initial=self.initial.as_json(), status=self.status, cost=self.cost)


@dataclass(frozen=True, repr=False)
class Result:
    """A field that does not apply is None."""

    status: Status
    solver: str
    cost: Amount | None = None  # of the plan, or the solution's objective
    plan: Plan | None = None
    solution: State | None = None
    count: int | None = None  # a lower bound if the status is UNKNOWN
    plans: list[Plan] | None = None
    solutions: list[State] | None = None
    bound: Amount | None = None  # no answer is better than this
    optimal_if: str | None = None
    reason: str | None = None  # why the solver stopped short, or why there is no answer
    heuristic: str | None = None  # the one that srch derived: "patterns", "lmcut" or "ff"
    note: str | None = None  # why a cluster was not used
    stats: dict[str, float] = field(default_factory=dict)
    trace: "Trace | None" = None  # what the solver did, if that was asked for
    explanation: "Explanation | None" = None  # of an UNSOLVABLE verdict, if that was asked for
    starts: list[Start] | None = None  # from `solve_each_start`
    all_starts: bool | None = None  # False if a limit cut `starts` short
    worst: Start | None = None  # the start that the other fields speak of

    @property
    def initial(self) -> State | None:
        return self.worst.initial if self.worst else None if self.plan is None else self.plan.initial

    @property
    def final(self) -> State | None:
        """The solution, or the plan's last state."""
        return self.solution if self.plan is None else self.plan.final

    def __repr__(self) -> str:
        shown = applying(
            cost=self.cost,
            steps=None if self.plan is None else len(self.plan),
            count=self.count,
            starts=None if self.starts is None else len(self.starts),
            reason=self.reason,
        )
        facts = "".join(f", {name}: {_brief(value)}" for name, value in shown.items())
        return f"<Result: {self.status} by {self.solver}{facts}>"

    def _repr_html_(self) -> str:
        return as_html(self)

    def as_dict(self) -> dict[str, Any]:
        """Plain data that needs no model: the object that `srch run --json` prints."""
        plan, plans, solutions = self.plan, self.plans, self.solutions
        several_starts = plan is not None and bool(plan.chosen)
        initial = self.initial if several_starts or self.worst else None
        return applying(
            status=self.status,
            solver=self.solver,
            heuristic=self.heuristic,
            cost=self.cost,
            initial=None if initial is None else initial.as_json(),
            plan=None if plan is None else plan.labels,
            solution=None if self.solution is None else self.solution.as_json(),
            count=self.count,
            initials=[each.initial.as_json() for each in plans] if plans and several_starts else None,
            plans=None if plans is None else [each.labels for each in plans],
            solutions=None if solutions is None else [each.as_json() for each in solutions],
            bound=self.bound,
            optimal_if=self.optimal_if,
            reason=self.reason,
            note=self.note,
            explanation=self.explanation and self.explanation.as_dict(),
            starts=None if self.starts is None else [each.as_dict() for each in self.starts],
            all_starts=self.all_starts,
            **self._trace_fields(),
            stats=dict(self.stats),
        )

    def _trace_fields(self) -> dict[str, Any]:
        if self.trace is None:
            return {}
        from srch.api.results.traces import trace_fields

        return trace_fields(self.trace)


def applying(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _brief(value: object) -> str:
    """Python refuses to write an integer of thousands of digits."""
    return f"{Decimal(value):.3e}" if isinstance(value, int) and abs(value) > 10**30 else str(value)


def usage(budget: Budget) -> dict[str, float]:
    return {"seconds": round(budget.elapsed, 3), "peak_mb": budget.peak_mb}


def cut_short(solver: str, limit: LimitReached, budget: Budget) -> Result:
    """The result of a run that a limit ended before a solver had anything to say."""
    return Result(Status.UNKNOWN, solver, reason=limit.message, stats=usage(budget))


def abridged(result: Result, limit: LimitReached) -> Result | None:
    """A result without the long parts that a limit left no room to print, if it has any."""
    listed = result.plans or result.solutions or result.starts
    if not listed and result.trace is None:
        return None
    return replace(
        result,
        status=Status.UNKNOWN if listed else result.status,
        reason=f"{limit.message} The {'list' if listed else 'trace'} was too long to print within it.",
        plans=None,
        solutions=None,
        starts=None,
        all_starts=False if result.starts else None,
        trace=None,
    )


def replayed(problem: Problem, outcome: Outcome, question: Question, budget: Budget) -> Result:
    """Judge a solver's outcome. Raises InternalError rather than hand on a wrong answer."""
    _check_form(outcome, question)
    answers, stopped = _replay_all(problem, outcome, budget)
    plans = [answer for answer in answers if isinstance(answer, Plan)]
    solutions = [answer for answer in answers if isinstance(answer, State)]
    listing, planning = question is Question.ALL, isinstance(problem, PlanningProblem)
    count = 0 if outcome.status is Status.UNSOLVABLE else outcome.count
    result = Result(
        outcome.status,
        outcome.solver,
        cost=None if outcome.cost is None else problem.amount(outcome.cost),
        plan=plans[0] if plans else None,
        solution=solutions[0] if solutions else None,
        count=None if question is Question.ONE else count,
        plans=plans if listing and planning else None,
        solutions=solutions if listing and not planning else None,
        bound=None if outcome.bound is None else problem.amount(outcome.bound),
        optimal_if=outcome.optimal_if,
        reason=outcome.reason,
        heuristic=outcome.heuristic,
        note=outcome.note,
        stats={**outcome.stats, **usage(budget)},
        trace=outcome.trace,
    )
    return replace(result, status=Status.UNKNOWN, reason=stopped.message) if stopped else result


def _check_form(outcome: Outcome, question: Question) -> None:
    answered = outcome.status in (Status.OPTIMAL, Status.SOLVED)
    if outcome.status is Status.UNSOLVABLE and (outcome.answers or outcome.count):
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
