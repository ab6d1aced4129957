"""Judge a plan or an assignment that someone wrote down, and set its cost against the optimum."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, cast

from srch.errors import InternalError, LimitReached, ModelError, Source, UsageError
from srch.ground.inspection import Reason
from srch.problem.evaluator import Program
from srch.problem.games import ChanceOnCycle
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import (
    Condition,
    ConstraintProblem,
    Cost,
    Kind,
    Problem,
    RawPlan,
    RawState,
    beats,
    per_kind,
)
from srch.problem.values import written
from srch.results.answers import Amount, State
from srch.results.plain_data import for_json, place_of, without_none
from srch.results.replay import replayed
from srch.solvers import AUTO
from srch.solving.run import result_of
from srch.stepping.cells import Cells, VariableFinder
from srch.stepping.completion import with_helpers
from srch.stepping.dialect import Dialect, Inspection
from srch.stepping.sheets import assignments_in_sheet, delimiter_of, plans_in_sheet
from srch.stepping.space import StateSpace
from srch.stepping.starts import at_least_one, start_of
from srch.stepping.transcript import WrittenAnswer, assignments_in_text, line_span, plans_in_text
from srch.syntax import tree
from srch.system.budget import Budget

OPTIMUM_SECONDS = 5.0


class UnknownStep(UsageError):
    """A written step is none of the model's."""


@dataclass(frozen=True)
class Judgement:
    """The verdict on one answer. A field that does not apply is None."""

    reasons: list[Reason] = field(default_factory=list)  # why it is invalid
    cost: Cost | None = None  # of a valid answer
    steps: int | None = None  # in a plan
    step: int | None = None  # the first that fails, from 1; 0 is the start; None if only goals are unmet
    label: str | None = None  # that step, as written
    line: int | None = None  # its line in the text
    state: State | None = None  # before that step, or the last, or the assignment
    total: Amount | None = None  # the cost of a plan's steps, if `cost` is an objective
    packed: int | None = None  # the cost as solvers compare it
    plan: RawPlan | None = None  # a valid plan as solvers hold it

    @staticmethod
    def costing(packed: int | None, state: State, steps: int | None = None) -> "Judgement":
        """Of a valid answer."""
        problem = state.problem
        cost = None if packed is None else problem.decode_cost(packed)
        return Judgement([], cost, steps, state=state, total=problem.decode_total(packed), packed=packed)

    @property
    def valid(self) -> bool:
        return not self.reasons


class Optimum(NamedTuple):
    """What is known of the best cost."""

    best: Cost  # of the best answer known
    proved: bool
    reason: str | None = None  # why it is not proved
    total: Amount | None = None  # of that answer's steps, if `best` is an objective


@dataclass(frozen=True)
class Validation:
    """The verdict on a text."""

    answers: list[Judgement]  # one, unless the text lists several
    optimum: Optimum | None  # if a valid answer has a cost

    @property
    def valid(self) -> bool:
        return all(answer.valid for answer in self.answers)

    @property
    def answer(self) -> Judgement:
        """The first invalid answer, or else the first."""
        return next((each for each in self.answers if not each.valid), self.answers[0])

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        """The object that `srch validate --json` prints."""
        document = without_none(
            status="valid" if self.valid else "invalid",
            **self._entry(self.answer),
            best=self.optimum and self.optimum.best,
            best_total=self.optimum and self.optimum.total,
            proved=self.optimum and self.optimum.proved,
            reason=self.optimum and self.optimum.reason,
            answers=list(map(self._entry, self.answers)) if len(self.answers) > 1 else None,
        )
        return for_json(document, exact)

    def _entry(self, answer: Judgement) -> dict[str, Any]:
        gap = (
            gap_between(answer.cost, self.optimum.best) if self.optimum and answer.cost is not None else None
        )
        return without_none(
            valid=answer.valid,
            cost=answer.cost,
            total=answer.total,
            gap=gap,
            steps=answer.steps,
            step=answer.step,
            label=answer.label,
            line=answer.line,
            state=None if answer.valid or answer.state is None else answer.state.as_json(),
            reasons=list(map(_reason_entry, answer.reasons)) or None,
        )


def gap_between(cost: Any, best: Any) -> Cost:
    """Ranked costs differ rank by rank."""
    return (
        [abs(a - b) for a, b in zip(cost, best, strict=True)] if isinstance(cost, list) else abs(cost - best)
    )


def _reason_entry(reason: Reason) -> dict[str, Any]:
    return without_none(
        kind=reason.kind,
        message=f"{reason.cause} {reason.advice}".rstrip(),
        **place_of(reason.span),
        text=reason.span and reason.span.excerpt,
        loop_values=dict(reason.loop_values) or None,
        values=dict(reason.values) or None,
    )


class Steppable(Protocol):
    """The part of a Model that validation needs. Its `space` keeps its indexes from one text to the next."""

    @property
    def problem(self) -> Problem: ...
    @property
    def dialect(self) -> Dialect: ...
    @property
    def space(self) -> StateSpace: ...


def validate(model: Steppable, source: Source, budget: Budget) -> Validation:
    problem = model.problem
    answers = _JUDGES[problem.kind](model, source, budget)
    if problem.kind is Kind.GAME:
        return Validation(answers, _value(problem, budget) if any(each.valid for each in answers) else None)
    costs = [problem.sign * each.packed for each in answers if each.packed is not None]
    return Validation(answers, optimum(problem, problem.sign * min(costs), budget) if costs else None)


def _value(game: Problem, budget: Budget) -> Optimum | None:
    """A line of play may be better than a game's value or worse, since either side may have erred."""
    with suppress(ChanceOnCycle), _briefly(budget):
        result = result_of(game, AUTO, Options(), budget)
        if result.status is Status.OPTIMAL and result.cost is not None:
            return Optimum(result.cost, True)
    return None


@contextmanager
def _briefly(budget: Budget) -> Iterator[None]:
    """Leave the block what is left of a time limit, or else a few seconds."""
    limit = budget.seconds
    if limit is None:
        budget.seconds = round(budget.elapsed + OPTIMUM_SECONDS, 1)
    try:
        yield
    finally:
        budget.seconds = limit


def optimum(problem: Problem, known: int, budget: Budget) -> Optimum:
    """Solve briefly. An answer that costs `known` exists."""

    def found(cost: int, proved: bool, reason: str | None = None) -> Optimum:
        reason = reason and f"{reason.rstrip('.')}."
        return Optimum(problem.decode_cost(cost), proved, reason, problem.decode_total(cost))

    if known == problem.least_cost and not problem.objective:
        return found(known, True)
    try:
        with _briefly(budget):
            outcome = AUTO.solve(problem, Options(), budget)
            replayed(problem, outcome, Question.ONE, budget)
    except LimitReached as stop:
        outcome = Outcome().stopped_by(stop)
    except ModelError as error:
        return found(known, False, f"Solving the model met an error: {error}")
    best = known if outcome.cost is None or beats(known, outcome.cost, problem.sign) else outcome.cost
    if outcome.status is Status.UNSOLVABLE or (outcome.status is Status.OPTIMAL and best != outcome.cost):
        raise InternalError(
            f"A valid answer of cost {written(found(known, False).best)} refutes the solver's proof."
        )
    if outcome.bound == best:
        return found(best, True)
    if outcome.optimal_if and best == outcome.cost:
        return found(
            best, False, f"{written(problem.decode_cost(best))} is the optimum if {outcome.optimal_if}"
        )
    return found(best, False, outcome.reason)


def written_assignments(model: Steppable, variables: VariableFinder, source: Source) -> list[WrittenAnswer]:
    if delimiter := delimiter_of(source.text):
        return assignments_in_sheet(source, delimiter, variables)
    return assignments_in_text(source, variables, model.dialect.inspector.shows)


def _judge_assignments(model: Steppable, source: Source, budget: Budget) -> list[Judgement]:
    problem, inspector = cast(ConstraintProblem, model.problem), model.dialect.inspector
    variables, judge = VariableFinder(problem), _AssignmentChecker(problem, inspector)
    judgements = []
    for each in written_assignments(model, variables, source):
        budget.check()
        judgements.append(judge(each.cells, budget))
    return judgements


class _AssignmentChecker:
    def __init__(self, problem: ConstraintProblem, inspector: Inspection) -> None:
        self._problem = problem
        self._inspector = inspector
        self._shown = [cell for each in problem.shown for cell in each.cells]
        self._program = Program(
            [each.expr for each in problem.constraints] + [each.expr for each in problem.ranks]
        )

    def __call__(self, cells: Cells, budget: Budget) -> Judgement:
        problem = self._problem
        if reasons := [*cells.outside.values(), *cells.missing(self._shown)]:
            return Judgement(reasons)
        codes = with_helpers(problem, cells.codes, budget)
        if isinstance(codes, Reason):
            return Judgement(self._broken_anyway(cells) or [codes])
        results, state = self._program(codes), State(problem, codes)
        broken = [each for each, holds in zip(problem.constraints, results, strict=False) if not holds]
        if not broken:
            values = results[len(problem.constraints) :]
            return Judgement.costing(problem.packed(values) if values else None, state)
        return Judgement(
            self._inspector.unmet(tree.Constraint, codes) or [_outside_lines(broken[0], codes)], state=state
        )

    def _broken_anyway(self, cells: Cells) -> list[Reason]:
        """The constraints that are broken without reading a helper that has no value."""
        variables = self._problem.variables
        unset = {var.name for var in variables if var not in cells.codes}
        reasons = self._inspector.unmet(tree.Constraint, [cells.codes.get(var, var.lo) for var in variables])
        return [each for each in reasons if each.values and unset.isdisjoint(name for name, _ in each.values)]


def _outside_lines(condition: Condition, codes: RawState) -> Reason:
    """What no `constraint` line accounts for: a fault in the objective, or an empty domain."""
    if fault := condition.fault:
        return Reason(
            "fault", fault.cause(lambda expr: Program([expr])(codes)[0]), fault.span, advice=fault.advice
        )
    return Reason("domain", f"There is no answer: {condition.name}.", condition.span)


def judge_plans(model: Steppable, source: Source, budget: Budget) -> list[Judgement]:
    space = model.space
    if delimiter := delimiter_of(source.text):
        plans = plans_in_sheet(source, delimiter, space)
    else:
        source = source._replace(text=model.dialect.plain_plan(source.text))
        plans = plans_in_text(source, space.variables, space.names_operator)
    return [_judge_plan(space, each, source, budget) for each in plans]


def _judge_plan(space: StateSpace, plan: WrittenAnswer, source: Source, budget: Budget) -> Judgement:
    problem, count = space.problem, len(plan.steps)
    start = start_of(space, plan.cells, budget)
    if isinstance(start, list):
        return Judgement(start, steps=count, step=0)
    codes, total, taken = start, 0, []
    earlier = set[RawState]()  # in a game, the states before this one
    step, is_goal = space.stepper.step, space.stepper.evaluator.is_goal
    for at, label in enumerate(plan.steps):
        budget.check()
        try:
            operator = space.operator(label, codes)
            if problem.goal.faults:
                is_goal(codes)  # no plan passes through a fault
            result = None if operator is None or space.has_stopped(codes) else step(codes, operator)
            reason = None if result else space.why_not(State(problem, codes), label)
        except ModelError as fault:
            result, reason = None, Reason.of_fault(fault)
        except UsageError as error:
            span = line_span(source, plan.lines[at]) if plan.lines else None
            raise UnknownStep(f"Cannot read step {at + 1}. {error.cause}", error.advice, span) from None
        if result is None:
            assert reason
            line = plan.lines[at] if plan.lines else None
            return Judgement([reason], None, count, at + 1, label, line, State(problem, codes))
        if problem.stops_at_goals:
            earlier.add(codes)
        codes, total = result[0], total + result[1]
        taken.append(cast(int, operator))
    state = State(problem, codes)
    try:
        if is_goal(codes):
            valid = Judgement.costing(space.stepper.evaluator.cost(codes, total), state, count)
            return replace(valid, plan=RawPlan(start, taken))
    except ModelError as fault:
        return Judgement([Reason.of_fault(fault)], steps=count, state=state)
    if problem.objective and codes in earlier:  # play has come round, and endless play counts 0
        return Judgement.costing(0, state, count)
    return Judgement(at_least_one(space.unmet_goals(state)), steps=count, state=state)


# Each reads the answers in a text, and judges them.
_JUDGES = per_kind(planning=judge_plans, constraint=_judge_assignments, game=judge_plans)
