"""`auto`: which searches it runs on which problems. `scheduler.py` says when each gets its turn."""

from collections.abc import Mapping
from functools import partial
from math import prod
from pkgutil import resolve_name
from typing import cast

from srch.analysis.relevance import on_relevant_part
from srch.problem.expr import conjuncts
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import Estimate, PlanningProblem
from srch.search.entry import conclude, search_with
from srch.search.heuristics import BEST, BLIND, HEURISTICS, Claim
from srch.search.schedule import DECLARED, GUIDE, UNMET, Schedule, ScheduleRow, Searchers
from srch.search.scheduler import Scheduler
from srch.search.searchers.best_first import BestFirst
from srch.search.searchers.searcher import Searcher
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget

_COMPILING = 2000  # the work after which a search is compiled; until then IDA* is no faster than A*
_REVERSING = 500_000  # the work of undoing a problem's steps
_RIVAL = 1_000_000  # the work of compiling one more search, and of giving it a trial
_LONGEST_ATTEMPT = 10_000  # steps; a plan that wanders for longer is of no use to anyone
_MOST_GOALS = 100  # states, from which a search backwards may start


def _has_no_estimate(run: SolverRun) -> bool:
    return not run.declared(Claim.DECLARED, Claim.NOTHING)


def _may_count_goals(run: SolverRun) -> bool:
    """The count is written out as code, which for a circuit takes too long."""
    return _has_no_estimate(run) and not run.compiled.gate_inputs


def _has_few_goals(run: SolverRun) -> bool:
    tested = {part.sole for part in conjuncts([run.problem.goal.holds])}
    return prod(var.domain.size for var in run.problem.variables if var not in tested) <= _MOST_GOALS


def _wanders(searcher: Searcher) -> bool:
    """Depth-first search's priority is minus the depth."""
    return -cast(BestFirst, searcher).frontier.last_priority > _LONGEST_ATTEMPT


def _costs_are_equal(run: SolverRun) -> bool:
    return run.step_cost is not None


def _costs_differ(run: SolverRun) -> bool:
    return run.step_cost is None


def _is_tree_for_cluster(run: SolverRun) -> bool:
    return run.options.remote_for(run.problem) is not None and run.derivation.is_tree_like


def _can_relax(run: SolverRun) -> bool:
    """The model's own heuristic is far quicker to compute than a relaxation, so it has its chance first."""
    is_waiting = run.declared(Claim.DECLARED) is not None and run.outcome.optimal_if is None
    return not is_waiting and run.derivation.has_relaxation


def _is_strips(run: SolverRun) -> bool:
    return _can_relax(run) and run.derivation.suits_relaxation


def _goals_share_steps(run: SolverRun) -> bool:
    return _is_strips(run) or run.derivation.databases.shares_steps


def _is_puzzle(run: SolverRun) -> bool:
    return not _is_strips(run)


def _is_tree_puzzle(run: SolverRun) -> bool:
    return _is_puzzle(run) and run.derivation.is_tree_like


def _is_puzzle_with_few_cycles(run: SolverRun) -> bool:
    return _is_puzzle(run) and not run.derivation.has_many_transpositions


# These are cheap, and on some models succeed at once, so each gets a small share from the start.
ATTEMPTS = (
    ScheduleRow("dfs", BLIND, share=1 / 4, when=_has_no_estimate, gives_up=_wanders),
    ScheduleRow("greedy", UNMET, share=1 / 8, later_share=1 / 32, when=_may_count_goals),
    ScheduleRow("greedy", DECLARED, share=1 / 4, later_share=1 / 16),
    ScheduleRow("beam", DECLARED, share=1 / 16, later_share=1 / 64),
    ScheduleRow("beam", GUIDE, share=1 / 16),
    ScheduleRow(
        "bidirectional", BLIND, share=1 / 4, later_share=1 / 16, when=_has_few_goals, setup=_REVERSING
    ),
)
# These look for any plan, and take turns until there is one.
# A guide may rank a state's successors or all states, so it gets a search for each. Where landmarks
# mislead LAMA, plain greedy search gets nearer to a goal with the same work, and so wins their race.
SATISFICING = (
    ScheduleRow("dfs", GUIDE, share=1),
    ScheduleRow("greedy", GUIDE, share=1),
    ScheduleRow("lama", "ff", share=6, later_share=2 / 5, when=_can_relax, races=True),
    ScheduleRow("greedy", "ff", share=6, when=_can_relax, races=True, setup=_RIVAL // 2),
    ScheduleRow("bfws", "ff", share=4, when=_can_relax),
)
# These look for a cheapest plan, one at a time. A later row takes over if its heuristic is clearly
# stronger. Of the rows with one heuristic, a later one takes over when memory runs out. Those
# that race go on side by side, since only a trial shows which of them suits a problem.
OPTIMAL = (
    ScheduleRow("bfs", BLIND, share=1, when=_costs_are_equal, races=True, setup=_RIVAL),
    ScheduleRow("ucs", BLIND, share=1, when=_costs_differ, races=True, setup=_RIVAL),
    ScheduleRow("idastar", DECLARED, share=1, when=_is_tree_for_cluster),
    ScheduleRow("astar", DECLARED, share=1),
    ScheduleRow("idastar", DECLARED, share=1),
    ScheduleRow("astar", "scp", share=1, when=_goals_share_steps, races=True),
    ScheduleRow("astar", "lmcut", share=1, when=_is_strips, races=True, setup=_RIVAL),
    ScheduleRow("idastar", "patterns", share=1, when=_is_tree_puzzle, least_work=_COMPILING),
    ScheduleRow("astar", "patterns", share=1, when=_is_puzzle),
    ScheduleRow("idastar", "patterns", share=1, when=_is_puzzle_with_few_cycles),
)

# If `--heuristic` names one of these, the schedule is just their rows.
_COSTLY = {"ff", "lmcut", "scp"}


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
    formulas = {GUIDE if declared.is_guide else DECLARED: declared} if declared else {}
    attempts = () if run.is_asked_to_derive else ATTEMPTS
    rows = (_rows(each, run, formulas) for each in (attempts, SATISFICING, OPTIMAL))
    schedule = Schedule(searchers, formulas, *rows)
    if (threads := run.options.threads or 1) > 1 and not run.options.trace:
        from srch.search.lanes import search_side_by_side

        search_side_by_side(run, schedule, threads)
    else:
        Scheduler(run, schedule).search()


def _sole_solver(run: SolverRun, declared: Estimate | None) -> str | None:
    """The one search that the options call for, if they leave no room for a schedule."""
    options = run.options
    if options.weight != 1 or (run.is_asked_to_derive and options.heuristic not in (BEST, *_COSTLY)):
        return "astar"
    if options.searches_tree:
        return "ucs" if not declared else "greedy" if declared.is_guide else "astar"
    return None


def _rows(
    rows: tuple[ScheduleRow, ...], run: SolverRun, formulas: Mapping[str, Estimate]
) -> list[ScheduleRow]:
    """Those that the model and `--heuristic` allow."""
    name = run.options.heuristic
    if run.is_asked_to_derive and name in _COSTLY:
        kept = "ff", "lmcut" if name == "ff" else name
        return [row._replace(when=lambda _: True, setup=0) for row in rows if row.heuristic in kept]
    allowed = [BLIND] if name == BLIND and not formulas else [BLIND, UNMET, *formulas, *HEURISTICS]
    return [row for row in rows if row.heuristic in allowed]
