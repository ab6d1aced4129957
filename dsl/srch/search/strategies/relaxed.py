"""The kernel for each algorithm and heuristic of the relaxation, and how `auto` combines them."""

from srch.analysis.strips import NoRelaxation, relax
from srch.analysis.strips.task import Task
from srch.problem.domain import INT_MAX
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.kernels.best_first import DepthFirst
from srch.search.kernels.deepening import Deepening
from srch.search.kernels.kernel import Kernel
from srch.search.model.model import Model, StateFunction
from srch.search.relaxation.deferred import DeferredAStar, DeferredGreedy, HelpfulGreedy, LandmarkAStar
from srch.search.relaxation.exploration import FF, HMax
from srch.search.relaxation.lmcut import LandmarkCut

_LARGEST_IN_PYTHON = 2000  # a task's size
_FIRST_TURN = 4000  # expansions of A*
_GREEDY_SHARE = 4  # its expansions are about this much quicker


def search_relaxed(attempt: Attempt, algorithm: str, name: str) -> None:
    """Run an informed algorithm with one of RELAXATIONS, or give the reason why it cannot be done."""
    try:
        task = relax(attempt.problem, attempt.budget.check)
    except NoRelaxation as refusal:
        attempt.outcome.reason = f"`{name}` does not suit this model: {refusal}. Try `--heuristic auto`."
        return
    search_task(attempt, task, algorithm, name)


def search_task(attempt: Attempt, task: Task, algorithm: str, name: str) -> None:
    if algorithm == "auto":
        if name != "hmax":
            settle(attempt, task)
            return
        algorithm = attempt.outcome.solver = "astar"
    proves = name != "ff" and algorithm in ("astar", "idastar")
    attempt.search(_driver(attempt.model, task, algorithm, name), 1 if proves else None)


def settle(attempt: Attempt, task: Task, most: int = INT_MAX) -> None:
    """A* with LM-cut, for at most `most` expansions.

    Until there is some plan, greedy search with FF takes turns with it.
    """
    outcome, model = attempt.outcome, attempt.model
    greedy = None if outcome.answers else _driver(model, task, "greedy", "ff")
    astar = None
    expansions = _FIRST_TURN
    while not attempt.is_settled:
        if greedy:
            outcome.solver, outcome.heuristic = "greedy", "ff"
            if attempt.search(greedy, expansions=_GREEDY_SHARE * expansions):
                greedy = None  # frees its memory
                continue
        astar = astar or _driver(model, task, "astar", "lmcut")
        cost = outcome.cost
        ended = attempt.search(astar, 1, min(expansions, most))
        if outcome.cost != cost or not outcome.answers:
            outcome.solver, outcome.heuristic = "astar", "lmcut"
        if ended or expansions >= most:  # with a weight, A* can end short of a proof
            return
        expansions += expansions // 2


def estimator(model: Model, task: Task, name: str) -> StateFunction:
    kind = HMax if name == "hmax" else FF if name == "ff" else LandmarkCut
    return kind(task, model.layout, model.budget).estimate


def _driver(model: Model, task: Task, algorithm: str, name: str) -> Driver:
    return Driver(_kernel(model, task, algorithm, name), hasty=task.size > _LARGEST_IN_PYTHON)


def _kernel(model: Model, task: Task, algorithm: str, name: str) -> Kernel:
    match algorithm, name:
        case "astar", "lmcut":
            return LandmarkAStar(model, task)
        case "greedy", "ff":
            return HelpfulGreedy(model, task)
    estimate = estimator(model, task, name)
    if algorithm == "idastar":
        return Deepening(model, estimate, weighs_costs=True)
    return {"astar": DeferredAStar, "greedy": DeferredGreedy, "dfs": DepthFirst}[algorithm](model, estimate)
