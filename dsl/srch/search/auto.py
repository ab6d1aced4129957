"""`auto`: which searches it runs on which problems. `scheduler.py` says when each gets its turn."""

from collections.abc import Mapping
from functools import partial
from pkgutil import resolve_name

from srch.analysis.relevance import on_relevant_part
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import Estimate, PlanningProblem
from srch.search.attempt import Attempt
from srch.search.heuristics import BEST, BLIND, HEURISTICS, Claim
from srch.search.heuristics.heuristic import Blind, Formula, Heuristic
from srch.search.scheduler import Row, Scheduler, Searchers
from srch.search.solving import conclude, search_with
from srch.system.budget import Budget

DECLARED = "the model's heuristic"
GUIDE = "the model's guide"


def _costs_are_equal(attempt: Attempt) -> bool:
    return attempt.step_cost is not None


def _costs_differ(attempt: Attempt) -> bool:
    return attempt.step_cost is None


def _is_tree_for_cluster(attempt: Attempt) -> bool:
    return attempt.options.remote_for(attempt.problem) is not None and attempt.derivation.is_tree_like


def _is_strips(attempt: Attempt) -> bool:
    """The model's own heuristic is far quicker to compute than a relaxation, so it has its chance first."""
    is_waiting = attempt.declared(Claim.DECLARED) is not None and attempt.outcome.cost is None
    return not is_waiting and attempt.derivation.suits_relaxation


def _is_puzzle(attempt: Attempt) -> bool:
    return not _is_strips(attempt)


def _is_tree_puzzle(attempt: Attempt) -> bool:
    return _is_puzzle(attempt) and attempt.derivation.is_tree_like


def _is_untangled_puzzle(attempt: Attempt) -> bool:
    return _is_puzzle(attempt) and not attempt.derivation.is_tangled


# Scouts look for any plan. A guide may rank a state's successors or all states, so it gets a search for each.
SCOUTS = (
    Row("dfs", GUIDE, share=1),
    Row("greedy", GUIDE, share=1),
    Row("greedy", "ff", share=2, when=_is_strips),  # it tends to succeed long before a proof does
)
# Provers look for a cheapest plan. Of those with one heuristic, the later is for when memory runs out.
PROVERS = (
    Row("bfs", BLIND, share=1, when=_costs_are_equal),
    Row("ucs", BLIND, share=1, when=_costs_differ),
    Row("idastar", DECLARED, share=1, when=_is_tree_for_cluster),
    Row("astar", DECLARED, share=1),
    Row("idastar", DECLARED, share=1),
    Row("astar", "lmcut", share=1, when=_is_strips),
    Row("idastar", "patterns", share=1, when=_is_tree_puzzle, least_work=2000),
    Row("astar", "patterns", share=1, when=_is_puzzle),
    Row("idastar", "patterns", share=1, when=_is_untangled_puzzle),
)

# If `--heuristic` names one of these, the schedule is just their rows.
_RELAXED = {row.heuristic for row in SCOUTS + PROVERS if row.when is _is_strips}


def solve(paths: Mapping[str, str], problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    """`paths` says where the class of each search solver lies."""
    has_heuristic = options.heuristic or any(not each.is_guide for each in problem.estimates)
    if options.weight != 1 and not has_heuristic and not options.searches_tree:
        options = options._replace(heuristic=BEST)  # so that there is something to weigh
    return on_relevant_part(partial(_solve, lambda name: resolve_name(paths[name])), problem, options, budget)


def _solve(searchers: Searchers, problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    return conclude(Attempt(problem, options, budget), partial(_find_plan, searchers))


def _find_plan(searchers: Searchers, attempt: Attempt) -> None:
    declared = attempt.declared(Claim.DECLARED) or attempt.declared(Claim.NOTHING)
    if solver := _sole_solver(attempt, declared):
        attempt.outcome.solver = solver
        search_with(searchers(solver), attempt)
        return
    estimates = attempt.problem.estimates
    if attempt.options.heuristic == BEST and all(each.is_guide for each in estimates):
        declared = next(iter(estimates), None)  # a derived heuristic does not replace a guide
    own = Formula(attempt.compiled, declared) if declared else None
    given: dict[str, Heuristic] = {BLIND: Blind()}
    if own:
        given[GUIDE if own.formula.is_guide else DECLARED] = own
    scouts, provers = _rows(SCOUTS, attempt, given), _rows(PROVERS, attempt, given)
    try:
        Scheduler(attempt, searchers, scouts, provers, given).run()
    finally:
        if own and not attempt.is_settled:  # a plan that is not proved may rest on the model's estimate
            attempt.outcome.guarantee = attempt.doubt_about(own)


def _sole_solver(attempt: Attempt, declared: Estimate | None) -> str | None:
    """The one search that the options call for, if they leave no room for a schedule."""
    options = attempt.options
    if options.weight != 1 or (attempt.is_asked_to_derive and options.heuristic not in (BEST, *_RELAXED)):
        return "astar"
    if options.searches_tree:
        return "ucs" if not declared else "greedy" if declared.is_guide else "astar"
    return None


def _rows(rows: tuple[Row, ...], attempt: Attempt, given: Mapping[str, Heuristic]) -> list[Row]:
    """Those that the model and `--heuristic` allow."""
    name = attempt.options.heuristic
    if attempt.is_asked_to_derive and name in _RELAXED:
        return [Row(row.solver, row.heuristic, row.share) for row in rows if row.heuristic in _RELAXED]
    return [row for row in rows if row.heuristic in given or (row.heuristic in HEURISTICS and name != BLIND)]
