"""`expect` lines: what each claims, and of which problem."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from srch.errors import ModelError, Span
from srch.ground import numbers
from srch.ground.grounder import Grounder
from srch.ground.parameters import Written
from srch.problem.problem import ConstraintProblem, Cost, PlanningProblem
from srch.syntax import tree
from srch.syntax.tree import Claim
from srch.system.budget import Budget

_WHAT = "What is expected"

AnyProblem = PlanningProblem | ConstraintProblem


class Expectation(NamedTuple):
    span: Span
    claim: Claim
    problem: AnyProblem
    value: Cost | None
    holds: Callable[[Sequence[int]], bool] | None  # for `expect that`


def expectations(
    module: tree.Module,
    parameters: Mapping[str, object],
    budget: Budget,
    read_file: Callable[[str, Span], str],
    first: int = 0,
) -> Iterator[Expectation]:
    """One for each line from the `first`, in order. Lines with the same settings share one problem."""
    grounded: dict[tuple[tuple[str, str], ...], tuple[Grounder, AnyProblem]] = {}
    lines = [statement for statement in module.statements if isinstance(statement, tree.Expect)]
    for line in lines[first:]:
        key = tuple(sorted((name.name, value.span.text) for name, value in line.settings))
        if key not in grounded:
            settings = {
                name.name: read_file(value.path, value.span)
                if isinstance(value, tree.FileReference)
                else Written(value)
                for name, value in line.settings
            }
            grounder = Grounder(module, {**parameters, **settings}, budget)
            grounded[key] = grounder, grounder.problem()
        yield _expectation(line, *grounded[key])


def _expectation(line: tree.Expect, grounder: Grounder, problem: AnyProblem) -> Expectation:
    if line.claim is Claim.STATES and not problem.has_states:
        raise ModelError(f"A {problem.kind} model has no states.", "Use `expect solutions`.", line.span)
    if line.claim is Claim.COST and not problem.has_costs:
        raise ModelError(
            "The model has no objective, so it has no cost.", "Add `minimize` or `maximize`.", line.span
        )
    if line.value is None:
        return Expectation(line.span, line.claim, problem, None, None)
    site = grounder.compiler.site(line.value)
    if line.claim is Claim.THAT:
        grounder.check_spelling([line.value])
        read = grounder.in_known_state(line.value)
        return Expectation(
            line.span, line.claim, problem, None, lambda state: numbers.truth(site, read(state)) is True
        )
    value = grounder.constant(line.value, _WHAT)
    if line.claim is not Claim.COST:
        value = numbers.require_integer(site, value, _WHAT)
    elif (ranks := len(problem.ranks)) <= 1:
        value = numbers.require_number(site, value, _WHAT)
    elif type(value) in (tuple, list) and len(value) == ranks:
        value = [numbers.require_number(site, each, _WHAT) for each in value]
    else:
        advice = f"Write one for each, as in `expect cost ({', '.join(['0'] * ranks)})`."
        raise site.error(f"The objective ranks {ranks} values.", advice)
    return Expectation(line.span, line.claim, problem, value, None)
