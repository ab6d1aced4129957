"""`xs[start:stop:step]`, as in Python. The start and the stop may read variables."""

from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.lookup import components, mapped
from srch.ground.sequences import backwards, elements, gap, positional, simplest
from srch.ground.symbolic import ARRAY, LIST, SET, STRING, Coded, Positional, Store, Term, describe, kind_of
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Value

_ADVICE = {
    ARRAY: "Its indexes are not 0, 1, 2, ... Write `[x[i] for i in 2..3]`, or by position `values(x)[1:3]`.",
    SET: "A set has no positions; `sorted(S)` makes a list of it.",
}


def sliced(site: Site, xs: Value, start: Value, stop: Value, step: Value) -> Value:
    """A bound that is left out is None."""
    step = 1 if step is None else numbers.constant_integer(site, step, "The step of a slice")
    if not step:
        raise site.error("The step of a slice cannot be 0.")
    bounds = [each for each in (start, stop) if each is not None]
    for bound in bounds:
        numbers.require_integer(site, bound, "A bound of a slice")
    if isinstance(xs, Store) and xs.keys and xs.keys.values == list(range(xs.size)):
        xs = list(elements(site, xs))  # its indexes are a list's, so a slice can mean only one thing
    kind, are_constant = kind_of(xs), Term not in map(type, bounds)
    if isinstance(kind, tuple):
        if not are_constant:
            advice = "Make it a list first, as in `list(t)[i:]`."
            raise site.error("The length of a tuple cannot depend on variables.", advice)
        xs = components(site, xs)
    if are_constant and isinstance(xs, list | tuple | str):
        site.context.spend(len(xs) // 8, site.span)
        return xs[start:stop:step]
    if kind == STRING:
        reach = max(map(len, xs.book.values if isinstance(xs, Coded) else [xs])) + 1
        start, stop = (_within(bound, reach) for bound in (start, stop))
        return mapped(site, lambda text, start, stop: text[start:stop:step], xs, start, stop)
    if kind != LIST:
        advice = _ADVICE.get(str(kind), "")
        raise site.error(f"`{site.span.excerpt}` slices {describe(xs)}, not a list or a string.", advice)
    whole = positional(site, backwards(site, xs) if step < 0 else xs)
    ends = []
    for bound, default in ((start, build.ZERO), (stop, whole.length)):
        if bound is not None:
            given = numbers.as_expr(site, _within(bound, whole.most + 1))
            default = _place(build.linear([(-1, given)], -1) if step < 0 else given, whole.length)
        ends.append(default)
    return _part(whole, ends[0], ends[1], abs(step))


def _within(bound: Value, reach: int) -> Value:
    """A bound that lies further out than `reach` means the same as one that lies there."""
    if isinstance(bound, Term):
        return Term(build.clamp(bound.expr, -reach, reach))
    return bound and max(-reach, min(bound, reach))


def _place(bound: Expr, length: Expr) -> Expr:
    """A bound as a place from 0 to the length. A negative one counts from the end."""
    from_end = build.subtract(length, build.minimum((length, build.absolute(bound))))
    from_start = build.minimum((length, build.maximum((bound, build.ZERO))))
    return simplest(build.if_else(build.less(bound, build.ZERO), from_end, from_start))


def _part(whole: Positional, start: Expr, stop: Expr, step: int) -> Positional:
    length, origin = gap(start, stop), None
    if start is not build.ZERO and stop is not whole.length:
        length = build.maximum((length, build.ZERO))
    if step > 1:
        step = min(step, whole.most + 1)
        length = build.quotient(build.shift(length, step - 1), build.const(step))
    elif start is build.ZERO and whole.origin:
        kept = whole.origin.kept
        kept = stop if kept is whole.length else simplest(build.minimum((kept, stop)))
        origin = whole.origin._replace(kept=kept)
    # An element is read only if the list reaches it, so a start that is cut short at the end need not be.
    latest = build.const(start.hi)
    first = latest if start is simplest(build.minimum((whole.length, latest))) else start
    return Positional(
        simplest(length),
        whole.most - max(first.lo, 0),
        lambda place: whole.at(simplest(build.linear([(1, first), (step, place)]))),
        origin,
    )
