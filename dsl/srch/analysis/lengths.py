"""Lists that no step lengthens or shortens, as in a stack of pancakes.

With their lengths written in, slices fall on fixed places, and the problem is the one that an array would
give: as quick to search, and as open to the analyses of permutations. Its states and steps stay the same.
"""

from collections.abc import Callable
from dataclasses import replace

from srch.problem import build
from srch.problem.declarations import Container
from srch.problem.expr import Expr, Var
from srch.problem.families import Family, Operators, expressions, grouped, templates, with_expressions
from srch.problem.problem import Condition, Fault, Operator, PlanningProblem, Requirement
from srch.problem.rewrite import substitute, tabulate

Lengths = dict[Var, Expr]


def with_steady_lengths(problem: PlanningProblem, check: Callable[[], None]) -> PlanningProblem:
    lengths = _steady(problem, check)
    if not lengths:
        return problem
    groups: list[Operator | Family] = []
    for _, group in grouped(problem.operators):
        check()
        if isinstance(group, Family):
            groups.append(group._replace(template=_operator(group.template, lengths)))
        else:
            groups.append(_operator(group, lengths))
    goal, span = _requirement(problem.goal, lengths), problem.declarations[0].span
    # A search that goes back from the goal must not start from lists of other lengths.
    kept = tuple(Condition(build.equal(length, value), span) for length, value in lengths.items())
    return replace(
        problem,
        operators=Operators(groups)
        if isinstance(problem.operators, Operators)
        else templates(Operators(groups)),
        constraints=_requirement(problem.constraints, lengths),
        goal=goal._replace(conditions=goal.conditions + kept),
        estimates=tuple(
            each._replace(expr=substitute([each.expr], lengths)[0], faults=_faults(each.faults, lengths))
            for each in problem.estimates
        ),
    )


def _steady(problem: PlanningProblem, check: Callable[[], None]) -> Lengths:
    """The largest set of lengths that no step changes so long as they all have their first values."""
    lengths: Lengths = {
        entry.length: build.const(first)
        for each in problem.named
        if isinstance(each, Container)
        for entry in each.entries
        if entry.length and (first := problem.first[entry.length.index]) is not None
    }
    while lengths:
        count = len(lengths)
        for operator in templates(problem.operators):
            check()
            for effect in operator.effects:
                for at, cell in enumerate(effect.cells):
                    if cell in lengths:
                        lands = build.between(effect.position, at, at)
                        differs = build.unequal(effect.value, lengths[cell])
                        changes = build.all_of((operator.guard, effect.when, lands, differs))
                        if tabulate(substitute([changes], lengths))[0] is not build.FALSE:
                            del lengths[cell]
        if len(lengths) == count:
            break
    return lengths


def _operator(operator: Operator, lengths: Lengths) -> Operator:
    operator = with_expressions(operator, substitute(expressions(operator), lengths))
    effects = []
    for effect in operator.effects:
        if effect.position.lo == effect.position.hi:
            effect = effect._replace(cells=(effect.cells[effect.position.lo],), position=build.ZERO)
        is_idle = len(effect.cells) == 1 and (effect.cells[0] in lengths or effect.value is effect.cells[0])
        if effect.when is not build.FALSE and not is_idle:
            effects.append(effect)
    return operator._replace(effects=tuple(effects), faults=_faults(operator.faults, lengths))


def _requirement(requirement: Requirement, lengths: Lengths) -> Requirement:
    exprs = substitute([each.expr for each in requirement.conditions], lengths)
    conditions = (each._replace(expr=expr) for each, expr in zip(requirement.conditions, exprs, strict=True))
    return Requirement(tuple(conditions), _faults(requirement.faults, lengths))


def _faults(faults: tuple[Fault, ...], lengths: Lengths) -> tuple[Fault, ...]:
    whens = substitute([fault.when for fault in faults], lengths)
    return tuple(
        fault._replace(when=when)
        for fault, when in zip(faults, whens, strict=True)
        if when is not build.FALSE
    )
