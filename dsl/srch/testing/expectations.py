"""Check a model's `expect` lines. Only a proof passes a line, and only a proof or a witness fails it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple, Unpack, cast

from srch.api.model import Model
from srch.batch.interim import Reporter
from srch.data.files import FilePath, read_beside, read_source
from srch.data.parameters import Parameters, with_files_read
from srch.diagnosis.kinds import refuse_slips
from srch.errors import LimitReached, ModelError, Span, SrchError, Stop
from srch.frontends.sources import Given, Sources, additions
from srch.ground import Expectation, expectations, ground
from srch.problem.outcome import Question, Status
from srch.problem.problem import Cost, Kind, Problem, beats
from srch.problem.values import written
from srch.results.result import Result
from srch.solvers.settings import Settings, request
from srch.syntax import parse_together
from srch.syntax.tree import Claim, Expect, Module
from srch.system.arguments import budget_of
from srch.system.budget import Budget
from srch.system.worker import REASON

if TYPE_CHECKING:
    from srch.search.census import Exploration


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # the solver cannot tell


class Check(NamedTuple):
    """The verdict on one `expect` line; `detail` says why it did not pass."""

    span: Span
    verdict: Verdict
    detail: str


class FileReport(NamedTuple):
    file: str
    checks: list[Check]
    error: SrchError | None  # what kept the rest of its lines from being checked


def tally(reports: Sequence[FileReport]) -> Counter[Verdict]:
    return Counter(check.verdict for report in reports for check in report.checks)


Finding = tuple[Verdict, str]
_PASSED: Finding = (Verdict.PASSED, "")


def check_expectations(
    path: FilePath,
    params: Parameters | None = None,
    *,
    with_files: Given | None = None,
    solver: str = "auto",
    budget: Budget | None = None,
    **settings: Unpack[Settings],
) -> Iterator[Check]:
    """Check each `expect` line of a file in turn. The budget's clock starts again for each."""
    params, budget = with_files_read(params or {}), budget_of(budget)
    request(solver, Question.ONE, settings)  # a wrong request is an error even if no line needs a solver
    module = parsed((read_source(path), *additions(with_files)), budget)
    yield from checks_of(module, read_named, params, solver, budget, settings)


def parsed(sources: Sources, budget: Budget) -> Module:
    budget.restart()
    return parse_together(sources, budget.check)


def read_named(name: str, span: Span) -> str:
    """The text of an `@"file"`, which lies beside the file that names it."""
    return read_beside(span.source.name, name, span)


def expect_lines(module: Module) -> list[Expect]:
    return [statement for statement in module.statements if isinstance(statement, Expect)]


def checks_of(
    module: Module,
    read_file: Callable[[str, Span], str],
    params: Parameters,
    solver: str,
    budget: Budget,
    settings: Settings,
    first: int = 0,
    on_interim: Callable[[Finding], None] | None = None,
) -> Iterator[Check]:
    """Check the lines from the one numbered `first`, counting from 0.

    While a solver works on a line, `on_interim` is told how the line would stand if the run ended then.
    """

    def report(result: Result) -> None:
        if on_interim:
            with suppress(ModelError):  # the line may have no value in an answer that is not the last
                on_interim(_finding(expectation, lambda *_: result, budget))

    @lru_cache(maxsize=16)
    def solve(problem: Problem, question: Question) -> Result:
        watch = on_interim and Reporter(problem, *request(solver, question, settings), budget, report)
        return Model(problem).solve(solver, find=question, watch=watch, budget=budget, **settings)

    check_for_slips = lru_cache(maxsize=16)(partial(refuse_slips, budget=budget))
    lines = expect_lines(module)
    budget.restart()
    if not lines:
        with suppress(LimitReached):  # a model that claims nothing must still be a model
            check_for_slips(ground(module, params, budget))
    grounded = expectations(module, params, budget, read_file, first)
    for at, line in enumerate(lines[first:], first):
        try:
            if budget.interrupted:
                budget.check()
            expectation = next(grounded)
            # `expect solutions N with ...` may rely on invalid assignments being dropped.
            # So such a line is checked for slips only if it fails.
            is_count = line.claim is Claim.SOLUTIONS and expectation.problem.kind is Kind.CONSTRAINT
            if not (is_count and line.settings):
                check_for_slips(expectation.problem)
            finding = _finding(expectation, solve, budget)
            if finding[0] is Verdict.FAILED:
                check_for_slips(expectation.problem)
        except LimitReached as limit:
            finding = Verdict.SKIPPED, limit.message
            grounded = expectations(module, params, budget, read_file, at + 1)  # an error ends a generator
        yield Check(line.span, *finding)
        budget.restart()


def _finding(line: Expectation, solve: Callable[[Problem, Question], Result], budget: Budget) -> Finding:
    if line.claim is Claim.STATES:
        return _states(Model(line.problem).explore(budget=budget), cast(int, line.value))
    if line.claim is Claim.SOLUTIONS:
        return _solutions(solve(line.problem, Question.COUNT), cast(int, line.value))
    result = solve(line.problem, Question.ONE)
    if result.status is Status.UNSOLVABLE:
        return _PASSED if line.claim is Claim.UNSOLVABLE else (Verdict.FAILED, "The problem is unsolvable.")
    if result.game and (result.status is not Status.OPTIMAL or (line.holds and not result.game.ending)):
        return _unproved(result, f"`{result.solver}` has not solved the game.")
    if result.game and result.game.fraction == line.value:  # which may have more places than are printed
        return _PASSED
    if line.claim is Claim.COST:
        assert line.value is not None
        return _cost(result, line.value, line.problem.sign)
    if result.final is None:
        return _cannot_tell(result)
    if line.claim is Claim.UNSOLVABLE:
        return Verdict.FAILED, "The problem has an answer."
    assert line.holds is not None
    if line.holds(result.final.codes):
        return _PASSED
    if _is_proved(result):
        return Verdict.FAILED, "It is false in the answer."
    return _unproved(result, f"It is false in an answer that `{result.solver}` has not proved optimal.")


def _is_proved(result: Result) -> bool:
    """Whether the result is the last word: a proof, or a solution where there is no objective."""
    return result.cost is None if result.status is Status.SOLVED else result.status is not Status.UNKNOWN


def _cannot_tell(result: Result) -> Finding:
    return _unproved(result, "") if result.reason else (Verdict.SKIPPED, f"`{result.solver}` cannot tell.")


def _unproved(result: Result, found: str) -> Finding:
    """A skipped line. A run that a limit ended also says which limit, and how far it got."""
    if result.reason != REASON and result.stopped not in (Stop.TIME, Stop.MEMORY, Stop.CRASH):
        return Verdict.SKIPPED, found or result.reason or ""
    bound = [] if result.bound is None else [f"bound {written(result.bound)}"]
    counts = {"solutions": result.count, **result.stats, "seconds": None, "peak_mb": None}
    figures = ", ".join(bound + [f"{name.replace('_', ' ')} {n:,}" for name, n in counts.items() if n])
    return Verdict.SKIPPED, " ".join(filter(None, (found, result.reason, figures and f"So far: {figures}.")))


def _compared(noun: str, found: Cost | None, expected: Cost | None) -> Finding:
    if found == expected:
        return _PASSED
    return Verdict.FAILED, f"The {noun} is {written(found)}, not {written(expected)}."


def _cost(result: Result, expected: Cost, sign: int) -> Finding:
    cost, bound = result.cost, result.bound
    if result.status is Status.OPTIMAL or (cost is not None and cost == bound):
        return _compared("optimum", cost, expected)
    if cost is not None and beats(cost, expected, sign):
        return Verdict.FAILED, f"An answer of cost {written(cost)} is better than {written(expected)}."
    if bound is not None and not result.optimal_if and beats(expected, bound, sign):
        return (
            Verdict.FAILED,
            f"No answer is better than {written(bound)}, so none costs {written(expected)}.",
        )
    if cost is None:
        return _cannot_tell(result)
    found = f"Found cost {written(cost)}{', as expected' if cost == expected else ''}"
    if result.optimal_if:
        return Verdict.SKIPPED, f"{found}; it is optimal if {result.optimal_if.rstrip('.')}."
    return _unproved(result, f"{found}, but `{result.solver}` has not proved it optimal.")


def _solutions(result: Result, expected: int) -> Finding:
    if result.game and result.status is Status.SOLVED:
        return _cannot_tell(result)
    if _is_proved(result):
        return _compared("number of solutions", result.count, expected)
    if result.status is Status.SOLVED:
        return Verdict.SKIPPED, f"Counted {result.count}, which `{result.solver}` has not proved optimal."
    if result.cost is None and (result.count or 0) > expected:
        return Verdict.FAILED, f"There are at least {result.count} solutions, not {written(expected)}."
    return _cannot_tell(result)


def _states(found: Exploration, expected: int) -> Finding:
    if found.complete:
        return _compared("number of reachable states", found.states, expected)
    if found.states > expected:
        return Verdict.FAILED, f"There are at least {found.states} reachable states, not {written(expected)}."
    return Verdict.SKIPPED, found.reason or "Not every state was visited."
