"""`auto`: which searches it runs on which problems. `scheduler.py` says when each gets its turn."""

from collections.abc import Mapping
from functools import partial
from pkgutil import resolve_name

from srch.analysis.relevance import on_relevant_part
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import Estimate, PlanningProblem
from srch.search.entry import conclude, search_with
from srch.search.heuristics import BEST, BLIND, HEURISTICS, Claim
from srch.search.heuristics.heuristic import Blind, Formula, Heuristic
from srch.search.scheduler import Scheduler, ScheduleRow, Searchers
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget

DECLARED = "the model's heuristic"
GUIDE = "the model's guide"
_COMPILING = 2000  # the work after which a search is compiled; until then IDA* is no faster than A*


def _costs_are_equal(run: SolverRun) -> bool:
    return run.step_cost is not None


def _costs_differ(run: SolverRun) -> bool:
    return run.step_cost is None


def _is_tree_for_cluster(run: SolverRun) -> bool:
    return run.options.remote_for(run.problem) is not None and run.derivation.is_tree_like


def _is_strips(run: SolverRun) -> bool:
    """The model's own heuristic is far quicker to compute than a relaxation, so it has its chance first."""
    is_waiting = run.declared(Claim.DECLARED) is not None and run.outcome.cost is None
    return not is_waiting and run.derivation.suits_relaxation


def _is_puzzle(run: SolverRun) -> bool:
    return not _is_strips(run)


def _is_tree_puzzle(run: SolverRun) -> bool:
    return _is_puzzle(run) and run.derivation.is_tree_like


def _is_puzzle_with_few_cycles(run: SolverRun) -> bool:
    return _is_puzzle(run) and not run.derivation.has_many_transpositions


# These look for any plan, and take turns until there is one.
# A guide may rank a state's successors or all states, so it gets a search for each.
SATISFICING = (
    ScheduleRow("dfs", GUIDE, share=1),
    ScheduleRow("greedy", GUIDE, share=1),
    ScheduleRow("greedy", "ff", share=2, when=_is_strips),  # it tends to succeed long before a proof does
)
# These look for a cheapest plan, one at a time. A later row takes over if its heuristic is clearly
# stronger. Of the rows with one heuristic, a later one takes over when memory runs out.
OPTIMAL = (
    ScheduleRow("bfs", BLIND, share=1, when=_costs_are_equal),
    ScheduleRow("ucs", BLIND, share=1, when=_costs_differ),
    ScheduleRow("idastar", DECLARED, share=1, when=_is_tree_for_cluster),
    ScheduleRow("astar", DECLARED, share=1),
    ScheduleRow("idastar", DECLARED, share=1),
    ScheduleRow("astar", "lmcut", share=1, when=_is_strips),
    ScheduleRow("idastar", "patterns", share=1, when=_is_tree_puzzle, least_work=_COMPILING),
    ScheduleRow("astar", "patterns", share=1, when=_is_puzzle),
    ScheduleRow("idastar", "patterns", share=1, when=_is_puzzle_with_few_cycles),
)

# If `--heuristic` names one of these, the schedule is just their rows.
_RELAXED = {row.heuristic for row in SATISFICING + OPTIMAL if row.when is _is_strips}


def solve(paths: Mapping[str, str], problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    """`paths` says where the class of each search solver lies."""
    has_heuristic = options.heuristic or any(not each.is_guide for each in problem.estimates)
    if options.weight != 1 and not has_heuristic and not options.searches_tree:
        options = options._replace(heuristic=BEST)  # so that there is something to weigh
    return on_relevant_part(partial(_solve, lambda name: resolve_name(paths[name])), problem, options, budget)


def _solve(searchers: Searchers, problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    return conclude(SolverRun(problem, options, budget), partial(_find_plan, searchers))


def _find_plan(searchers: Searchers, run: SolverRun) -> None:
    declared = run.declared(Claim.DECLARED) or run.declared(Claim.NOTHING)
    if solver := _sole_solver(run, declared):
        run.outcome.solver = solver
        search_with(searchers(solver), run)
        return
    estimates = run.problem.estimates
    if run.options.heuristic == BEST and all(each.is_guide for each in estimates):
        declared = next(iter(estimates), None)  # a derived heuristic does not replace a guide
    given: dict[str, Heuristic] = {BLIND: Blind()}
    if declared:
        given[GUIDE if declared.is_guide else DECLARED] = Formula(run.compiled, declared)
    satisficing, optimal = _rows(SATISFICING, run, given), _rows(OPTIMAL, run, given)
    Scheduler(run, searchers, satisficing, optimal, given).search()


def _sole_solver(run: SolverRun, declared: Estimate | None) -> str | None:
    """The one search that the options call for, if they leave no room for a schedule."""
    options = run.options
    if options.weight != 1 or (run.is_asked_to_derive and options.heuristic not in (BEST, *_RELAXED)):
        return "astar"
    if options.searches_tree:
        return "ucs" if not declared else "greedy" if declared.is_guide else "astar"
    return None


def _rows(rows: tuple[ScheduleRow, ...], run: SolverRun, given: Mapping[str, Heuristic]) -> list[ScheduleRow]:
    """Those that the model and `--heuristic` allow."""
    name = run.options.heuristic
    if run.is_asked_to_derive and name in _RELAXED:
        return [
            ScheduleRow(row.solver, row.heuristic, row.share) for row in rows if row.heuristic in _RELAXED
        ]
    return [row for row in rows if row.heuristic in given or (row.heuristic in HEURISTICS and name != BLIND)]
