"""The one table of solvers: what each proves, and where its code is."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from srch.budget import Budget
from srch.errors import UsageError, did_you_mean
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem

Entry = Callable[[Any, Options, Budget], Outcome]

KIND_NAMES: dict[type[Problem], str] = {PlanningProblem: "planning", ConstraintProblem: "constraint"}


class Solver(NamedTuple):
    name: str
    summary: str
    proves: str
    entries: dict[type[Problem], Entry]  # for each kind of problem
    complete: bool = True  # False for local search and the reflex agent, which prove nothing
    learns: bool = False  # it learns from dead ends, so a longer horizon costs it little

    def solve(self, problem: Problem, options: Options, budget: Budget) -> Outcome:
        outcome = self.entries[type(problem)](problem, options, budget)
        outcome.solver = outcome.solver or self.name
        if options.trace and outcome.trace is None:
            from srch.problem.trace import add_bare_trace

            add_bare_trace(problem, outcome)
        return outcome


def _entry(module: str, *arguments: str) -> Entry:
    """A module's `solve`, imported only when it is called: some take a second to import."""

    def solve(problem: Problem, options: Options, budget: Budget) -> Outcome:
        outcome: Outcome = import_module(module).solve(problem, *arguments, options, budget)
        return outcome

    return solve


def _delegate(name: str) -> Entry:
    return lambda problem, options, budget: SOLVERS[name].solve(problem, options, budget)


def _bridged(solver: Solver) -> Solver:
    """The solver, also taking the kind of problem that it has no code for, in translation."""

    def unroll(problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
        from srch.bridges import unrolling

        own = solver.entries[ConstraintProblem]
        options = options._replace(trace=False)  # its many problems have no names to show
        return unrolling.solve(problem, own, options, budget, complete=solver.complete, learns=solver.learns)

    def assign(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
        from srch.bridges import assigning

        own = solver.entries[PlanningProblem]
        return assigning.solve(problem, own, options, budget, counter=_delegate("ucs"))

    return solver._replace(entries={PlanningProblem: unroll, ConstraintProblem: assign, **solver.entries})


def _searcher(name: str, summary: str, proves: str) -> Solver:
    return Solver(name, summary, proves, {PlanningProblem: _entry("srch.search", name)})


def _constraint_solver(name: str, summary: str, package: str, *arguments: str) -> Solver:
    entry = _entry(f"srch.constraints.{package}", *arguments)
    return Solver(name, summary, "the optimum", {ConstraintProblem: entry})


def _backtracker(name: str, summary: str) -> Solver:
    return _constraint_solver(name, summary, "backtracking", name)


def _local(name: str, summary: str) -> Solver:
    return _constraint_solver(name, summary, "local", name)._replace(proves=_VALID, complete=False)


_FEWEST = "the optimum, if all steps cost the same"
_TRUSTING = "the optimum, if the heuristic never overestimates"
_VALID = "only that its answer is valid"
_ANY = "only that a plan exists, or that none does"

SOLVERS = {
    solver.name: _bridged(solver)
    for solver in (
        Solver(
            "auto",
            "picks a solver to suit the model",
            "the optimum, where a proof is within reach",
            {
                PlanningProblem: _entry("srch.search", "auto"),
                ConstraintProblem: _entry("srch.constraints.auto"),
            },
        ),
        _searcher("bfs", "breadth-first search", _FEWEST),
        _searcher("dfs", "depth-first search", _ANY),
        _searcher("ids", "iterative deepening", _FEWEST),
        _searcher("ucs", "uniform-cost search", "the optimum"),
        _searcher("astar", "A* with reopening", _TRUSTING),
        _searcher("idastar", "iterative-deepening A*", _TRUSTING),
        _searcher("greedy", "greedy best-first search", _ANY),
        _searcher("bidirectional", "search from the start and from the goals", "the optimum"),
        _searcher("nayfeth", "dead-end filling, then breadth-first search", _FEWEST),
        _searcher("reflex", "always the best-looking next step", _VALID)._replace(complete=False),
        _backtracker("backtrack", "chronological backtracking"),
        _backtracker("ac3", "backtracking that maintains arc consistency"),
        _constraint_solver("cpsat", "OR-Tools CP-SAT", "cpsat")._replace(learns=True),
        _constraint_solver(
            "python-constraint", "python-constraint's backtracking with forward checking", "python_constraint"
        ),
        _local("min-conflicts", "local search that repairs violated constraints"),
        _local("anneal", "simulated annealing"),
        _local("genetic", "a genetic algorithm with local improvement"),
    )
}


def solver_named(name: str) -> Solver:
    if name not in SOLVERS:
        advice = did_you_mean(name, SOLVERS) or f"The solvers are: {', '.join(SOLVERS)}."
        raise UsageError(f"There is no solver `{name}`.", advice)
    return SOLVERS[name]
