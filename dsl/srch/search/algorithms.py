"""Each algorithm by name: its kernel, the estimate that it uses, and what its plan proves."""

from collections.abc import Callable
from dataclasses import replace

from srch.budget import Budget
from srch.errors import LimitReached, UsageError, did_you_mean
from srch.problem.outcome import Options, Outcome, Question
from srch.problem.problem import Estimate, PlanningProblem
from srch.search import ALGORITHMS, NO_TREE_SEARCH, RELAXATIONS
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.deepening import Deepening
from srch.search.model.model import Model
from srch.search.strategies.auto import auto

_BLIND = ("bfs", "ids", "ucs", "bidirectional", "nayfeth")


def run(
    problem: PlanningProblem,
    algorithm: str,
    options: Options,
    budget: Budget,
    compiled: Callable[[Attempt], Model] | None = None,
) -> Outcome:
    """`compiled` supplies code that was generated before, for the same problem with other starts."""
    if algorithm not in ALGORITHMS:
        raise UsageError(f"There is no search called `{algorithm}`.", did_you_mean(algorithm, ALGORITHMS))
    if algorithm == "auto" and options.weight != 1 and options.question is Question.ONE:
        declares = any(not estimate.is_guide for estimate in problem.estimates)
        heuristic = options.heuristic or (None if declares else "auto")
        return replace(run(problem, "astar", options._replace(heuristic=heuristic), budget), solver="astar")
    estimate = chosen_estimate(problem, algorithm, options.heuristic)
    attempt = Attempt(problem, estimate if options.question is Question.ONE else None, options, budget)
    try:
        if compiled:
            attempt.model = compiled(attempt)
        _dispatch(attempt, algorithm)
    except LimitReached as limit:
        attempt.outcome.reason = limit.message
    if attempt.recorder:
        attempt.outcome.trace = attempt.recorder.chosen(attempt.outcome)
    return attempt.outcome


def chosen_estimate(problem: PlanningProblem, algorithm: str, name: str | None) -> Estimate | None:
    """The declared heuristic or guide that an algorithm uses, given the `name` of `--heuristic`."""
    declared = {estimate.name: estimate for estimate in problem.estimates}
    known = [*declared, "auto", "none", *RELAXATIONS]
    if name is not None and name not in known:
        advice = did_you_mean(name, known) or f"Choose from: {', '.join(known)}."
        raise UsageError(f"The model has no heuristic or guide called `{name}`.", advice)
    if algorithm in _BLIND or (name == "auto" and algorithm != "auto"):
        return None
    if name in declared or name in ("none", *RELAXATIONS):
        return declared.get(name)
    heuristics = [estimate for estimate in problem.estimates if not estimate.is_guide]
    defaults = {
        "dfs": [],
        "greedy": problem.estimates,
        "reflex": problem.estimates,
        "auto": heuristics or problem.estimates,
    }
    return next(iter(defaults.get(algorithm, heuristics)), None)


def _dispatch(attempt: Attempt, algorithm: str) -> None:
    """Some options call for a strategy of their own. Each is imported on demand, for a quick start."""
    options = attempt.options
    if options.question is not Question.ONE:
        from srch.search.strategies.counting import count_plans

        count_plans(attempt, algorithm)
    elif options.searches_tree and algorithm not in NO_TREE_SEARCH:
        from srch.search.strategies.textbook import search_tree

        search_tree(attempt, algorithm)
    elif algorithm == "reflex":
        from srch.search.strategies.textbook import act_on_reflex

        act_on_reflex(attempt)
    elif options.heuristic in RELAXATIONS and not attempt.estimate and algorithm not in _BLIND:
        from srch.search.strategies.relaxed import search_relaxed

        search_relaxed(attempt, algorithm, options.heuristic)
    elif options.heuristic == "auto" and algorithm not in (*_BLIND, "auto"):
        from srch.search.strategies.derived import search_with_derived

        search_with_derived(attempt, algorithm)
    else:
        _search(attempt, algorithm)


def _search(attempt: Attempt, algorithm: str) -> None:
    """Graph search for one plan, with a declared estimate or none."""
    model = attempt.model
    match algorithm:
        case "auto":
            auto(attempt)
        case "bfs":
            attempt.search(Driver(BreadthFirst(model)), attempt.step_cost)
        case "ids":
            attempt.search(Driver(Deepening(model, None, weighs_costs=False)), attempt.step_cost)
        case "dfs" | "greedy":
            attempt.search(Driver(attempt.informed(algorithm, model.estimate)))
        case "nayfeth":
            from srch.search.strategies.textbook import fill_and_search

            fill_and_search(attempt)
        case "bidirectional":
            from srch.search.strategies.bidirectional import search_both_ways

            search_both_ways(attempt)
        case _:  # ucs, astar and idastar
            attempt.search(Driver(attempt.informed(algorithm, model.estimate)), attempt.informed_unit)
            attempt.trust_heuristic()
