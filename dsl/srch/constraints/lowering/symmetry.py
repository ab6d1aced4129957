"""An optional pass: where values are interchangeable, as a map's colours are, some variables are fixed."""

from collections.abc import Iterable
from dataclasses import replace

from srch.problem import build
from srch.problem.expr import Equal, Expr, Max, Not, Var, conjuncts, postorder
from srch.problem.globals.distinct import AllDifferent
from srch.problem.problem import Condition, ConstraintProblem

_MOST_SEEDS = 32


def break_value_symmetry(problem: ConstraintProblem) -> ConstraintProblem:
    """The problem with some variables fixed. It keeps a best solution, but not all of them.

    Where variables are only compared for equality with each other, renaming their values keeps a solution.
    So some variables that must all differ can be given the least values. That cannot raise a maximum either.
    """
    conditions = conjuncts(condition.expr for condition in problem.constraints)
    interchangeable = _interchangeable(problem, conditions)
    differs: dict[Expr, set[Expr]] = {var: set() for var in interchangeable}
    clique: list[Expr] = []
    for condition in conditions:
        if isinstance(condition, AllDifferent) and condition.args[0] in differs:
            clique = max(clique, list(condition.args), key=len)
        elif (
            isinstance(condition, Not)
            and isinstance(pair := condition.args[0], Equal)
            and pair.args[0] in differs
        ):
            a, b = pair.args
            differs[a].add(b)
            differs[b].add(a)
    by_degree = sorted(differs, key=lambda var: -len(differs[var]))
    clique = max([clique, *(_grown(seed, by_degree, differs) for seed in by_degree[:_MOST_SEEDS])], key=len)
    if not clique or not problem.constraints:
        return problem
    span = (problem.objective or problem.constraints[0]).span  # the new conditions have no text
    values = build.values_of(clique[0])
    fixed = [
        Condition(build.between(var, value, value), span) for var, value in zip(clique, values, strict=False)
    ]
    return replace(problem, constraints=(*problem.constraints, *fixed))


def _interchangeable(problem: ConstraintProblem, conditions: list[Expr]) -> list[Var]:
    """The variables compared with each other, if they have one domain and nothing else reads them."""
    goal = problem.objective
    roots, compared, read = list(conditions), dict[Var, None](), set[Expr]()
    largest: tuple[Expr, ...] = ()
    if goal and isinstance(goal.expr, Max) and not goal.maximize and _are_variables(goal.expr.args):
        largest = goal.expr.args
    elif goal:
        roots.append(goal.expr)
    read.update(roots)
    for node in postorder(roots):
        if isinstance(node, Equal | AllDifferent) and _are_variables(node.args):
            compared.update({var: None for var in node.args if isinstance(var, Var)})
        else:
            read.update(node.args)
    # Renaming could raise the maximum of only some of them.
    covered = set(largest) >= compared.keys() or compared.keys().isdisjoint(largest)
    alike = len({var.domain for var in compared}) == 1
    return list(compared) if covered and alike and read.isdisjoint(compared) else []


def _are_variables(nodes: Iterable[Expr]) -> bool:
    return all(isinstance(node, Var) for node in nodes)


def _grown(seed: Expr, candidates: list[Expr], differs: dict[Expr, set[Expr]]) -> list[Expr]:
    """A clique of variables that must differ, grown greedily."""
    clique, common = [seed], differs[seed]
    for var in candidates:
        if var in common:
            clique.append(var)
            common = common & differs[var]
    return clique
