"""The tasks of a `Cumulative` as optional intervals, which is how the solvers that schedule take them."""

from typing import NamedTuple

from srch.constraints.flat import TRUE, Linear, Literal
from srch.constraints.lowering.terms import Terms
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr
from srch.problem.globals.resources import Cumulative


class Interval(NamedTuple):
    """Its parts are affine, and `start + length == end`.

    One that is present has a positive length: CP-SAT would not let an empty one lie inside another.
    """

    start: Linear
    length: Linear
    end: Linear
    present: Literal


def on_one_machine(terms: Terms, machine: Cumulative, when: Literal) -> list[Interval]:
    """Each task's interval, which is present if `when` holds and the task's demand is 1."""
    return [
        _interval(terms, start, length, [when, terms.literal(demand)])
        for start, length, demand in machine.tasks
    ]


def with_demands(terms: Terms, resource: Cumulative, when: Literal) -> tuple[list[Interval], list[Linear]]:
    """Each task's interval, which is present only if `when` holds, and each task's affine demand.

    Even an absent task's demand is within the capacity: CP-SAT's presolve loses solutions otherwise.
    """
    intervals, demands = [], []
    for start, length, demand in resource.tasks:
        intervals.append(_interval(terms, start, length, [when]))
        present = intervals[-1].present
        if present == TRUE or demand.lo == demand.hi <= resource.capacity.lo:
            demands.append(terms.affine(demand))
        elif demand.lo == demand.hi:
            demands.append(Linear.of(present).times(demand.lo))
        else:
            demands.append(terms.choice(present, demand, build.ZERO, Domain.between(0, demand.hi)).number())
    return intervals, demands


def _interval(terms: Terms, start: Expr, length: Expr, needs: list[Literal]) -> Interval:
    """An interval that is present if all of `needs` hold and it has some length."""
    terms.check()
    switch, length = _switched(length)
    needs = [*needs, terms.literal(switch), terms.literal(build.less(build.ZERO, length))]
    begin, size = terms.affine(start), terms.affine(length)
    end = terms.affine(build.add(start, length)) if size.terms else Linear.sum(((1, begin), (1, size)))
    return Interval(begin, size, end, terms.model.conjunction(needs))


def _switched(length: Expr) -> tuple[Expr, Expr]:
    """A condition and a value, such that the length is that value if the condition holds, and otherwise 0."""
    args = length.args
    match length:
        case ir.If() if args[2] is build.ZERO:
            return args[0], args[1]
        case ir.If() if args[1] is build.ZERO:
            return build.negation(args[0]), args[2]
        case ir.Product() if args[0].is_condition or args[1].is_condition:
            return (args[0], args[1]) if args[0].is_condition else (args[1], args[0])
        case ir.Sum() if length.lo == 0 and len(args) == 1 and args[0].is_condition:
            return args[0] if length.weights[0] > 0 else build.negation(args[0]), build.const(length.hi)
    return (length, build.ONE) if length.is_condition else (build.TRUE, length)
