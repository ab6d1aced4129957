"""A problem without what no goal depends on. It has the same least cost, but fewer states and plans."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from srch.problem.expr import Expr, Var, variables_of
from srch.problem.problem import Effect, PlanningProblem


def relevant(problem: PlanningProblem, check: Callable[[], None]) -> tuple[PlanningProblem, list[int]]:
    """The smaller problem, and where its operators stand in the whole. It takes what `encoding` makes."""
    writers: dict[Var, list[tuple[int, Effect]]] = defaultdict(list)
    for index, operator in enumerate(problem.operators):
        for effect in operator.effects:
            writers[effect.cells[0]].append((index, effect))
    used: set[int] = set()
    seen: set[Expr] = set()
    pending = [condition.expr for condition in problem.goal.conditions]
    while pending:
        if (expr := pending.pop()) in seen:
            continue
        seen.add(expr)
        check()
        for index, effect in (each for var in variables_of([expr]) for each in writers.pop(var, ())):
            pending.append(effect.when)
            if index not in used:
                used.add(index)
                operator = problem.operators[index]
                pending += [operator.cost, *(condition.expr for condition in operator.preconditions)]
    kept = sorted(used)
    operators = [problem.operators[index] for index in kept]
    if writers:  # of the variables that nothing needs
        operators = [
            operator._replace(
                effects=tuple(each for each in operator.effects if each.cells[0] not in writers)
            )
            for operator in operators
        ]
    return replace(problem, operators=operators), kept
