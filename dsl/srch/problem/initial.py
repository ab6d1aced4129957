"""The initial states of a planning problem."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from random import Random

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Evaluator, Program
from srch.problem.expr import Expr, Var, as_fact, conjuncts, variables_of
from srch.problem.problem import PlanningProblem, RawState, Requirement, any_fault
from srch.problem.rewrite import substitute, without_globals


class _TooManyTrials(Exception):
    pass


def starting_at(problem: PlanningProblem, start: RawState) -> PlanningProblem:
    return replace(problem, first=start, initially=Requirement())


def some_initial_states(
    problem: PlanningProblem, most: int, trials: int, check: Callable[[], None]
) -> tuple[list[RawState], bool]:
    """At most `most` initial states, found by trying at most `trials` values; and whether those are all."""
    states: list[RawState] = []
    tried = count(1)

    def try_another() -> None:
        check()
        if next(tried) > trials:
            raise _TooManyTrials

    with suppress(_TooManyTrials):
        for state in initial_states(problem, try_another):
            if len(states) == most:
                return states, False
            states.append(state)
        return states, True
    return states, False


def random_initial_state(
    problem: PlanningProblem, chance: Random, check: Callable[[], None]
) -> RawState | None:
    """The first initial state that is found when each variable's values are tried from a random one on."""

    def rotated(values: Iterable[int]) -> Iterator[int]:
        if isinstance(values, Domain) and values:
            later = values & Domain.between(chance.randint(values.lo, values.hi), values.hi)
            return chain(later, values - later)
        listed = list(values)
        return iter(chance.sample(listed, len(listed)))

    return next(initial_states(problem, check, rotated), None)


def initial_states(
    problem: PlanningProblem,
    check: Callable[[], None],
    ordered: Callable[[Iterable[int]], Iterator[int]] = iter,
) -> Iterator[RawState]:
    """Each initial state, with later variables changing fastest. `check` is called as the work goes on.

    It backtracks over the variables that have no first value, and tests each condition as soon as its
    variables are set, so a narrow `initially` on a vast space is quick.
    """
    evaluator = Evaluator(problem)
    state = [first or 0 for first in problem.first]
    free = [var for var in problem.variables if problem.first[var.index] is None]
    if not free:
        yield from filter(evaluator.is_initial, [tuple(state)])
        return

    values, tests = _narrow(free, _necessary(problem))
    pending = [ordered(values[0])]
    while pending:
        depth = len(pending) - 1
        for value in pending[depth]:
            check()
            state[free[depth].index] = value
            if 0 in tests[depth](state):
                continue
            if depth + 1 < len(free):
                pending.append(ordered(values[depth + 1]))
                break
            if evaluator.is_initial(candidate := tuple(state)):
                yield candidate
        else:
            pending.pop()


def _necessary(problem: PlanningProblem) -> list[Expr]:
    """Conditions met by every initial state, and by every candidate in which a fault must be reported."""
    allowed = build.any_of((problem.constraints.holds, any_fault(problem.constraints.faults)))
    whole = build.any_of(
        (build.all_of((problem.initially.holds, allowed)), any_fault(problem.initially.faults))
    )
    firsts = zip(problem.variables, problem.first, strict=True)
    fixed: dict[Var, Expr] = {var: build.const(first) for var, first in firsts if first is not None}
    return conjuncts(without_globals(substitute([whole], fixed)))


def _narrow(free: list[Var], conditions: list[Expr]) -> tuple[list[Iterable[int]], list[Program]]:
    """For each free variable, the values to try and the conditions to test once it is set."""
    depth = {var: at for at, var in enumerate(free)}
    domains = {var: var.domain for var in free}
    due: list[list[Expr]] = [[] for _ in free]
    for condition in conditions:
        if fact := as_fact(condition):
            domains[fact[0]] &= fact[1]
        else:
            due[max((depth[var] for var in variables_of([condition])), default=0)].append(condition)
    return [var.in_order(domains[var]) for var in free], [Program(tests) for tests in due]
