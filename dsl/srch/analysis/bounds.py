"""Interval arithmetic on expressions: the bounds of one, from bounds on the variables that it reads."""

from collections.abc import Callable, Sequence

from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, postorder
from srch.problem.rewrite import rebuild

Bounds = tuple[Expr, Expr]


def bounds(root: Expr, range_of: Callable[[Var], Bounds]) -> Bounds:
    """The least and the most that `root` can become. If each variable is its own range, both are `root`."""
    found: dict[Expr, Bounds] = {}
    for node in postorder([root]):
        args = [found[arg] for arg in node.args]
        if isinstance(node, Var):
            found[node] = range_of(node)
        elif all(pair == (arg, arg) for pair, arg in zip(args, node.args, strict=True)):
            found[node] = node, node
        else:
            found[node] = _partial(node, args)
    return found[root]


def loosest(node: Expr) -> Bounds:
    return build.const(node.lo), build.const(node.hi)


def _partial(node: Expr, args: Sequence[Bounds]) -> Bounds:
    lows, highs = zip(*args, strict=True)
    match node:
        case ir.Min() | ir.Max() | ir.And() | ir.Or():
            return rebuild(node, lows), rebuild(node, highs)
        case ir.Product() if all(arg.lo >= 0 for arg in node.args):
            return rebuild(node, lows), rebuild(node, highs)
        case ir.Not():
            return build.negation(highs[0]), build.negation(lows[0])
        case ir.Sum():
            ends = [
                pair if weight > 0 else pair[::-1] for weight, pair in zip(node.weights, args, strict=True)
            ]
            least, most = zip(*ends, strict=True)
            return rebuild(node, least), rebuild(node, most)
        case ir.AtMost():
            return build.at_most(highs[0], lows[1]), build.at_most(lows[0], highs[1])
        case ir.Equal():
            return build.FALSE, _overlap(*args)
        case ir.In():
            subject = node.args[0]
            outside = node.domain.complement(subject.lo, subject.hi)
            return build.negation(_overlap(args[0], _hull(outside))), _overlap(args[0], _hull(node.domain))
        case ir.If():
            surely, maybe = args[0]
            lower, higher = build.minimum(lows[1:]), build.maximum(highs[1:])
            return (
                build.if_else(surely, lows[1], build.if_else(maybe, lower, lows[2])),
                build.if_else(surely, highs[1], build.if_else(maybe, higher, highs[2])),
            )
        case ir.Global():
            return build.FALSE, node.relaxed(lows, highs) or build.TRUE
    return loosest(node)


def _hull(domain: Domain) -> Bounds:
    return build.const(domain.lo), build.const(domain.hi)


def _overlap(a: Bounds, b: Bounds) -> Expr:
    return build.all_of((build.at_most(a[0], b[1]), build.at_most(b[0], a[1])))
