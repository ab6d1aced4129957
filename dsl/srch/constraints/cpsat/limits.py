"""How large a model's numbers may be, for CP-SAT to read it and for its proofs to hold."""

from collections.abc import Iterator
from itertools import pairwise

from srch.constraints import flat
from srch.constraints.adapter import Unfit
from srch.constraints.cpsat.forms import ConstraintProto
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
    products = (each.largest_product for each in model.constraints if isinstance(each, ConstraintProto))
    if max(products, default=0) > LARGEST:
        return False
    bound = max(max(-domain.lo, domain.hi) for domain in model.domains)
    return bound * max(map(abs, _coefficients(model)), default=1) <= LARGEST


def _coefficients(model: flat.FlatModel) -> Iterator[int]:
    """The model's coefficients, and the numbers that presolve is apt to turn into coefficients."""
    for domain in set(model.domains):
        yield from (start - end for (_, end), (start, _) in pairwise(domain.intervals))
    for constraint in (model.objective, *model.constraints):
        if isinstance(constraint, flat.IsProduct):
            for factor in map(model.span, (constraint.left, constraint.right)):
                yield from (factor.lo, factor.hi)
        if not isinstance(constraint, flat.Clause | flat.ExactlyOne):
            yield from _weights(constraint)


def _weights(part: object) -> Iterator[int]:
    if isinstance(part, Linear | flat.LinearIn):
        yield from (weight for _, weight in part.terms)
    elif isinstance(part, ConstraintProto):
        yield from _weights(list(part.expressions.values()))
    elif isinstance(part, tuple | list):
        for inner in part.items if isinstance(part, flat.InTable) else part:
            yield from _weights(inner)
