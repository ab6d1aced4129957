"""How large a model's numbers may be, for CP-SAT to read it and for its proofs to hold."""

from collections.abc import Iterator
from itertools import pairwise

from srch.constraints import flat
from srch.constraints.adapter import Unfit
from srch.constraints.flat import Linear

LARGEST = 2**62 - 1


class TooWide(Unfit):
    def __init__(self, purpose: str = "hold them") -> None:
        super().__init__(
            f"The model's numbers are too large for CP-SAT to {purpose}.",
            "Narrow the widest domains, or use smaller constants.",
        )


def proofs_hold(model: flat.FlatModel) -> bool:
    """Whether CP-SAT may be believed when it says that there is no other solution, or no better one.

    OR-Tools 9.15 loses solutions, yet reports a complete search, where one variable's coefficient times
    another's bound overflows: `x != 10**17 * y` with x in -150..150 and y in 0..3 loses half of them.
    It does the same where a resource's load times a span of time overflows.
    """
    if any(_energy(model, each) > LARGEST for each in model.constraints if isinstance(each, flat.Cumulative)):
        return False
    bound = max(max(-domain.lo, domain.hi) for domain in model.domains)
    return bound * max(map(abs, _coefficients(model)), default=1) <= LARGEST


def _energy(model: flat.FlatModel, resource: flat.Cumulative) -> int:
    """The most that a load times a span of time can be."""
    load = sum(model.span(amount).hi for amount in (resource.capacity, *resource.demands))
    origin = min(task.start.offset for task in resource.tasks)  # `format` counts time from here
    first = min(origin, *(model.span(task.start).lo for task in resource.tasks))
    last = max(origin, *(model.span(task.end).hi for task in resource.tasks))
    return load * (last - first)


def _coefficients(model: flat.FlatModel) -> Iterator[int]:
    """The model's coefficients, and the numbers that presolve is apt to turn into coefficients."""
    for domain in set(model.domains):
        yield from (start - end for (_, end), (start, _) in pairwise(domain.intervals))
    for constraint in (model.objective, *model.constraints):
        if isinstance(constraint, flat.Product):
            for factor in map(model.span, (constraint.left, constraint.right)):
                yield from (factor.lo, factor.hi)
        if not isinstance(constraint, flat.Clause | flat.ExactlyOne | flat.Circuit):
            yield from _weights(constraint)


def _weights(part: object) -> Iterator[int]:
    if isinstance(part, Linear | flat.LinearIn):
        yield from (weight for _, weight in part.terms)
    elif isinstance(part, tuple | list):
        for inner in part.items if isinstance(part, flat.Table | flat.Automaton) else part:
            yield from _weights(inner)
