"""Why a planning problem has no plan: what its reachable states do, and do not, achieve."""

from functools import reduce
from operator import or_

from srch.diagnosis.explaining.blockers import find_blockers
from srch.diagnosis.explaining.reasons import Reasons
from srch.diagnosis.explaining.subsets import minimal_subset
from srch.errors import InternalError
from srch.problem import build
from srch.problem.evaluator import Program
from srch.problem.expr import Expr, as_fact, conjuncts
from srch.problem.initial import some_initial_states
from srch.problem.problem import PlanningProblem
from srch.problem.values import Value
from srch.search.compiled.problem import Tolerant
from srch.search.graph import Values, list_states, scaled
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget
from srch.system.paths import threshold

# Effort is counted in states, so that runs repeat.
_MOST_STATES = 1 << 19
_STATES_AFTER_A_PROOF = 1 << 11
_FEW_STATES = 1 << 9  # a space this small is listed whole, and no proof is sought
_MOST_STARTS = 10_000
_MOST_TRIED = 100_000  # values, in the search for initial states
_FEW_OPERATORS = 500  # with more, finding invariants takes too long
_GOALS_IN_A_WORD = 62
_FAR = 1 << 32  # the weight of an unmet goal, which no sum of tie-breaking gaps reaches
_LARGEST_MEASURED = 1 << 16  # values of one variable


def explain_planning(problem: PlanningProblem, budget: Budget, reasons: Reasons) -> None:
    starts, has_all = some_initial_states(problem, _MOST_STARTS, _MOST_TRIED, budget.check)
    if not starts:
        _explain_no_start(problem, budget, reasons, is_known=has_all)
        return
    compiled = Tolerant(problem, budget)
    graph = StateGraph(compiled, keeps_steps=False)
    is_whole = list_states(graph, starts, _FEW_STATES)
    if not is_whole:
        reasons.proof = _proof(problem, budget)
        most = scaled(threshold(_MOST_STATES, impatient=1024), compiled)
        is_whole = list_states(graph, starts, _STATES_AFTER_A_PROOF if reasons.proof else most)
    if graph.goals:
        raise InternalError("A goal is reachable in a problem that the solver calls unsolvable.")
    reasons.states = graph.nodes.count
    reasons.saw_all = is_whole and has_all and not any(graph.faulty)
    if reasons.saw_all or not reasons.proof:
        _find_unmet_goals(graph, reasons)
    distances = Values(graph, _distance(problem)).values.tolist()
    node = distances.index(min(distances))
    reasons.nearest, goals = graph.nodes.path(node), problem.goal.conditions
    met = Program([goal.expr for goal in goals])(graph.nodes.state(node))
    reasons.missed = [goal for goal, holds in zip(goals, met, strict=True) if not holds]
    find_blockers(graph, reasons)


def _explain_no_start(problem: PlanningProblem, budget: Budget, reasons: Reasons, is_known: bool) -> None:
    from srch.diagnosis.explaining.conflicts import find_conflict
    from srch.diagnosis.explaining.learning_solver import LearningSolver

    solver = LearningSolver(problem, budget, problem.first)
    conditions = problem.initially.conditions + problem.constraints.conditions
    if is_known or solver.clash(conditions):
        reasons.states, reasons.saw_all = 0, True
        find_conflict(solver, conditions, reasons)
    else:
        reasons.stopped = solver.stopped or "No initial state was found within its budget."


def _proof(problem: PlanningProblem, budget: Budget) -> str | None:
    if len(problem.operators) > _FEW_OPERATORS:
        return None
    from srch.analysis.invariants import Invariants
    from srch.analysis.unsolvable import why_unsolvable

    return why_unsolvable(Invariants(problem, budget))


def _find_unmet_goals(graph: StateGraph, reasons: Reasons) -> None:
    """Find the goals that no state meets, alone or together. A state's met goals are held as a bit set."""
    goals, size = graph.problem.problem.goal.conditions, _GOALS_IN_A_WORD
    words = [
        Values(graph, build.linear((1 << bit, goal.expr) for bit, goal in enumerate(goals[at : at + size])))
        for at in range(0, len(goals), size)
    ]
    rows = set(zip(*(word.values for word in words), strict=True))
    met = [sum(word << size * at for at, word in enumerate(row)) for row in rows]

    def clash(some: list[int]) -> bool:
        graph.problem.budget.check()
        wanted = sum(1 << at for at in some)
        return all(bits & wanted != wanted for bits in met)

    ever = reduce(or_, met)
    reasons.never_met = [goal for at, goal in enumerate(goals) if not ever >> at & 1]
    others = [at for at in range(len(goals)) if ever >> at & 1]
    if clash(others):
        reasons.never_together = [goals[at] for at in minimal_subset(others, clash)]


def _distance(problem: PlanningProblem) -> Expr:
    """How far a state is from the goal: its unmet parts, then the first heuristic or else numeric gaps."""
    parts = conjuncts(goal.expr for goal in problem.goal.conditions)
    declared = [each.expr for each in problem.estimates if not each.is_guide]
    gaps = declared[:1] or [_gap(problem, part) for part in parts]
    most = (_FAR - 1) // max(1, len(gaps))
    return build.linear(
        [*((_FAR, build.negation(part)) for part in parts), *((1, build.clamp(gap, 0, most)) for gap in gaps)]
    )


def _gap(problem: PlanningProblem, part: Expr) -> Expr:
    """How far a number or a point lies from the one value that a goal asks of it."""
    var, wanted = as_fact(part) or (None, None)
    if var is None or wanted is None or wanted.size != 1 or not 2 < var.domain.size <= _LARGEST_MEASURED:
        return build.ZERO
    decode = next(each.decode for each in problem.declarations if var in each.cells)
    target = _coordinates(decode(wanted.lo))
    gaps = {
        code: min(_FAR, sum(abs(a - b) for a, b in zip(_coordinates(decode(code)), target, strict=False)))
        for code in var.domain
    }
    return build.tabulated(var, gaps)


def _coordinates(value: Value) -> list[int]:
    return [item for item in (value if isinstance(value, tuple) else (value,)) if isinstance(item, int)]
