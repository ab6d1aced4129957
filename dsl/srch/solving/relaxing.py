"""Named constraints made soft for one run."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import cast

from srch.errors import UsageError, did_you_mean
from srch.problem import build
from srch.problem.problem import ConstraintProblem, Kind, Objective, Problem, SoftConstraint
from srch.syntax import tree


def relaxed(problem: Problem, rules: Mapping[str, tree.Constraint], names: Iterable[str]) -> Problem:
    """Breaking the fewest cases of these rules ranks before the model's own objective.

    A case that meets a fault has no value to break, so the faults stay ruled out.
    """
    if problem.kind is not Kind.CONSTRAINT:
        advice = "`--with FILE` tries a variant of a plan's rules, and a `param` can switch one off."
        raise UsageError("Only a constraint model's rules can be relaxed.", advice)
    problem, names = cast(ConstraintProblem, problem), list(names)
    for name in names:
        _check(name, rules)
    kept, cases = [], []
    for condition in problem.constraints:
        if condition.name in names and not condition.fault:
            cases.append(SoftConstraint(condition, 1))
        else:
            kept.append(condition)
    broken = build.total(build.negation(case.condition.expr) for case in cases)
    objective = Objective(broken, False, rules[names[0]].span, later=problem.ranks)
    soft = (*cases, *problem.soft)
    return replace(problem, constraints=tuple(kept), objective=objective, digits=0, soft=soft)


def _check(name: str, rules: Mapping[str, tree.Constraint]) -> None:
    hard = [each for each, rule in rules.items() if not rule.cost]
    listed = f"These can be relaxed: {', '.join(hard)}." if hard else "Name one: `constraint cover: ...`."
    if name not in rules:
        raise UsageError(f"The model has no constraint named `{name}`.", did_you_mean(name, hard) or listed)
    if name not in hard:
        raise UsageError(f"The constraint `{name}` is soft already.", listed)
