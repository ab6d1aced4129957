"""Searches that a course compares with the usual ones: tree search, dead-end filling and the reflex agent."""

from srch.problem.evaluator import describe
from srch.problem.outcome import DEPTH_LIMIT, Status
from srch.search.attempt import PATIENCE, Attempt
from srch.search.driver import Driver
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.filling import DeadEndFilling, Unfilled
from srch.search.kernels.kernel import GAVE_UP, PAUSED
from srch.search.kernels.nodes import NONE
from srch.search.kernels.reflex import Reflex
from srch.search.kernels.tree import TreeSearch


def search_tree(attempt: Attempt, algorithm: str) -> None:
    outcome, options, estimate = attempt.outcome, attempt.options, attempt.estimate
    if algorithm not in ("bfs", "ids", "ucs") and _refuses_heuristic(attempt, "Tree search"):
        return
    if algorithm == "auto":
        algorithm = outcome.solver = "ucs" if not estimate else "greedy" if estimate.is_guide else "astar"
    limit = DEPTH_LIMIT if options.depth_limit is None else options.depth_limit
    kernel = TreeSearch(attempt.model, algorithm, attempt.model.estimate, limit)
    driver = Driver(kernel)
    attempt.search(driver)
    outcome.stats["cut_off"] = kernel.cut_offs
    if driver.signal == GAVE_UP:
        outcome.reason = f"No plan lies within the depth limit of {limit}, and paths go on beyond it."
    if outcome.cost is None or algorithm in ("dfs", "greedy"):
        return
    unit = attempt.step_cost if kernel.counts_steps else 1
    if unit is None or kernel.is_weighted:
        return
    if unit * kernel.least_cut_off < outcome.cost:
        outcome.reason = f"The depth limit of {limit} may hide a cheaper plan."
    elif attempt.informed_unit:
        outcome.status = Status.OPTIMAL
    else:
        attempt.trust_heuristic()


def _refuses_heuristic(attempt: Attempt, who: str) -> bool:
    name = attempt.options.heuristic
    refuses = name not in (None, "none") and not attempt.estimate
    if refuses:
        attempt.outcome.reason = f"{who} takes only a declared heuristic or guide, not `{name}`."
    return refuses


def fill_and_search(attempt: Attempt) -> None:
    """`expanded` and `generated` count the search of what is left open; `listed` counts the whole graph."""
    filling = DeadEndFilling(attempt.model)
    driver = Driver(filling)
    try:
        if driver.run(PATIENCE) == PAUSED and attempt.refute():
            return
        driver.run()
    finally:
        attempt.outcome.stats |= filling.stats()
    try:
        attempt.search(Driver(BreadthFirst(Unfilled(filling))), attempt.step_cost)
    finally:
        if attempt.recorder:
            attempt.recorder.add_filling(filling)


def act_on_reflex(attempt: Attempt) -> None:
    if _refuses_heuristic(attempt, "The reflex agent"):
        return
    model = attempt.model
    agent = Reflex(model, model.estimate)
    driver = Driver(agent)
    attempt.search(driver)
    if driver.signal != GAVE_UP:
        return
    if not agent.nodes.count:
        attempt.outcome.reason = "The reflex agent has no state to start from."
        return
    steps = agent.nodes.count - 1
    where = describe(attempt.problem, model.unpack(agent.nodes.states, steps * model.width))
    after = f"After {steps:,} step{'' if steps == 1 else 's'} the reflex agent"
    if agent.chosen == NONE and not where:  # a constraint model, whose states are partial assignments
        attempt.outcome.reason = f"{after} is stuck: it can assign nothing more."
    elif agent.chosen == NONE:
        attempt.outcome.reason = f"{after} is stuck: no step applies where {where}."
    else:
        step = attempt.problem.operators[agent.chosen_operator()].label
        again = describe(attempt.problem, model.unpack(agent.successors, agent.chosen))
        attempt.outcome.reason = f"{after} loops for ever: where {where}, {step} leads back to {again}."
