"""A row of the table of solvers, and all that follows from one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

from srch.errors import Refused
from srch.problem.families import uniform_cost
from srch.problem.outcome import USER_DEFAULTS, Options, Outcome
from srch.problem.problem import ConstraintProblem, Kind, PlanningProblem, Problem, per_kind
from srch.solvers.following import Follower
from srch.system.budget import Budget

STOPS = ("first", "gap")  # the options that end a run at an answer that is good enough


class Proves(StrEnum):
    OPTIMUM = "the optimum"
    OPTIMUM_IN_REACH = "the optimum, where a proof is within reach"
    OPTIMUM_IF_ADMISSIBLE = "the optimum, if the heuristic never overestimates"
    FEWEST_STEPS = "the optimum, if all steps cost the same"
    EXISTENCE = "only that a plan exists, or that none does"
    VALUE = "the value of a game"
    NOTHING = "only that its answer is valid"


@dataclass(frozen=True)
class Code:
    """Where a solver lies, as `module:name`. It is imported only to be run, since that can take a second."""

    function: str  # of a problem, the options and a budget; it gives an Outcome
    method: str | None = None  # passed first, to a function that serves several solvers
    choices: Mapping[str, str] | None = None  # passed first, to one that picks among other solvers' methods

    def __call__(self, problem: Problem, options: Options, budget: Budget) -> Outcome:
        first = [resolve_name(self.method)] if self.method else [self.choices] if self.choices else []
        outcome: Outcome = resolve_name(self.function)(*first, problem, options, budget)
        return outcome


class Solver(NamedTuple):
    name: str
    summary: str
    proves: Proves
    code: Mapping[Kind, Code]  # it gets any other kind of problem through a bridge
    options: tuple[str, ...] = ()  # the fields of Options that a user may set for its code
    splits: bool = False  # it can share one problem among a cluster's workers
    learns: bool = False  # it learns from dead ends, so a longer horizon costs it little
    misses: str = "local search may miss answers"  # why, if it proves nothing
    specialty: str | None = None  # the only constraint models that it takes; it then neither plans nor counts

    def accepts(self, option: str) -> bool:
        """Any solver can stop early. One for constraint problems may unroll a plan, up to a horizon."""
        return option in (*self.options, *STOPS) or (option == "horizon" and Kind.CONSTRAINT in self.code)

    def takes(self, kind: Kind) -> bool:
        """Bridges join plans and constraints, but none leads to games or from them."""
        return kind in self.code or Kind.GAME not in (kind, *self.code)

    def accepted_options(self, options: Options) -> Options:
        """The options without those that it ignores."""
        return options._replace(
            **{name: usual for name, usual in USER_DEFAULTS.items() if not self.accepts(name)}
        )

    def solve(self, problem: Problem, options: Options, budget: Budget) -> Outcome:
        follower = Follower(problem, options, budget)
        own = self.accepted_options(options)._replace(watch=follower.watch)
        with budget.also_checking(follower.check):
            outcome = follower.concluded(self._posed(problem, own, budget))
        outcome.solver = outcome.solver or self.name
        if options.trace:
            outcome.complete_trace(problem)
        return outcome

    def _posed(self, problem: Problem, options: Options, budget: Budget) -> Outcome:
        """Run its own code if it has some for this problem, and otherwise a bridge."""
        if self.specialty and (options.counting or problem.kind not in self.code):
            cause = f"`{self.name}` only looks for one best solution, and only of {self.specialty}."
            return Outcome().stopped_by(Refused(cause, "Use `auto`."))
        if not self.takes(problem.kind):
            return _unbridged(self, problem, options, budget)
        if options.incumbent and not problem.has_costs and not options.counting:
            return Outcome()  # the incumbent is as good as any
        is_ranked = problem.kind is Kind.CONSTRAINT and len(problem.ranks) > 1
        if problem.has_total or is_ranked:
            if options.counting and self.proves in (Proves.EXISTENCE, Proves.NOTHING):
                return Outcome(count=0).stopped_by(_KINDS[next(iter(self.code))].cannot_count(self.name))
            return (_by_ranks if is_ranked else _by_targets)(self, problem, options, budget)
        if options.counting and problem.helpers:
            return _projected(self, problem, options, budget)
        return self._directly(problem, options, budget)

    def _directly(self, problem: Problem, options: Options, budget: Budget) -> Outcome:
        if problem.kind in self.code:
            return self._run(problem, options, budget)
        return _KINDS[problem.kind].bridge(self, problem, options, budget)

    def _run(self, problem: Problem, options: Options, budget: Budget) -> Outcome:
        if options.counting and not self.finds_optimum(problem):
            return Outcome().stopped_by(self._cannot_count(problem))
        return self.code[problem.kind](problem, options, budget)

    def finds_optimum(self, problem: Problem) -> bool:
        """Whether its answers are best ones, given a sound heuristic."""
        if self.proves is Proves.FEWEST_STEPS:
            return _KINDS[problem.kind].has_equal_steps(problem)
        return self.proves not in (Proves.EXISTENCE, Proves.NOTHING)

    def _cannot_count(self, problem: Problem) -> Refused:
        return _KINDS[problem.kind].cannot_count(self.name)


def _by_ranks(solver: Solver, problem: Any, options: Options, budget: Budget) -> Outcome:
    from srch.bridges import ranks

    return ranks.solve(problem, solver.solve, options, budget)


def _projected(solver: Solver, problem: Any, options: Options, budget: Budget) -> Outcome:
    from srch.bridges import projection

    return projection.solve(problem, solver._directly, options, budget)


def _by_targets(solver: Solver, problem: Any, options: Options, budget: Budget) -> Outcome:
    """`auto` has a search of its own for this, unless an option asks for one of the others."""
    from srch.bridges import targets

    is_steered = options.heuristic or options.weight != 1 or options.searches_tree
    if solver.proves is not Proves.OPTIMUM_IN_REACH or is_steered:
        return targets.solve(problem, solver.solve, options, budget)
    from srch.search.rewards import optimize

    return targets.solve(problem, solver.solve, options, budget, partial(optimize, solver.solve))


def _unrolled(solver: Solver, problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    from srch.bridges import unrolling

    if options.counting and not solver.finds_optimum(problem):
        return Outcome(count=0).stopped_by(solver._cannot_count(problem))
    options = options._replace(trace=False)  # its many problems have no names to show
    is_complete = solver.proves is not Proves.NOTHING
    return unrolling.solve(problem, solver._run, options, budget, complete=is_complete, learns=solver.learns)


def _assigned(solver: Solver, problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    from srch.bridges import assigning

    # With no objective every solution is a best one, so any search may count them.
    if problem.objective is None:
        return assigning.solve(problem, solver.code[Kind.PLANNING], options, budget)
    return assigning.solve(problem, solver._run, options, budget)


def _unbridged(solver: Solver, problem: Problem, options: Options, budget: Budget) -> Outcome:
    if problem.kind is Kind.GAME:
        advice = "Use `auto`, `minimax`, `alphabeta`, `retrograde` or `mcts`."
        return Outcome().stopped_by(Refused(f"`{solver.name}` takes no games.", advice))
    advice = "A planning model becomes one with an `opponent` or a `chance` line."
    return Outcome().stopped_by(Refused(f"`{solver.name}` takes only games.", advice))


class _OfKind(NamedTuple):
    bridge: Callable[[Solver, Any, Options, Budget], Outcome]  # runs a solver that has no code for this kind
    has_equal_steps: Callable[[Any], bool]  # whether the fewest steps make a best answer
    cannot_count: Callable[[str], Refused]  # from the name of a solver that may miss best answers


_KINDS = per_kind(
    planning=_OfKind(
        _unrolled,
        lambda problem: uniform_cost(problem.operators) is not None,
        lambda name: Refused(f"`{name}` may miss cheapest plans, so it cannot count them.", "Use `ucs`."),
    ),
    game=_OfKind(
        _unbridged,
        lambda _: False,
        lambda name: Refused(f"`{name}` only estimates, so it cannot give each move's value.", "Use `auto`."),
    ),
    constraint=_OfKind(
        _assigned,
        lambda _: False,
        lambda name: Refused(f"`{name}` is a local search, which cannot count or list."),
    ),
)
