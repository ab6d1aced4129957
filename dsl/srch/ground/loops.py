"""`for ... if ...` clauses, and the early stop of `and`, `or`, `all` and `any`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from srch.ground.context import Code, Context, Frame, Site
from srch.ground.scope import Bind
from srch.ground.sequences import elements
from srch.ground.symbolic import Filtered, Term
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Value
from srch.syntax import tree

Test = Callable[[Frame], bool | Expr]

_CHUNK = 1024


class Loop(NamedTuple):
    site: Site
    source: Code
    bind: Bind
    filters: Sequence[Test]
    repeats: bool  # whether it is sure to run over the same collection in every round of the loop around it


def both(a: Expr | None, b: Expr | None) -> Expr | None:
    return build.all_of((a, b)) if a and b else a or b


def sure_loops(node: tree.Expr) -> Iterator[Sequence[tree.Loop]]:
    """Loops of comprehensions that run whenever an expression is evaluated."""
    parts: Sequence[tree.Expr] = ()
    match node:
        case tree.Generator() | tree.ListComprehension() | tree.SetComprehension() | tree.DictComprehension():
            yield node.loops
        case tree.Call():
            parts = node.arguments
        case tree.Arithmetic():
            parts = [node.first, *(link.operand for link in node.links)]
        case tree.Comparison():
            parts = [node.first, node.links[0].operand]
        case tree.TupleOf():
            parts = node.items
    for part in parts:
        yield from sure_loops(part)


class Rounds:
    """Calling it binds each round's names in the frame, and yields that round's filters on variables."""

    def __init__(self, loops: Sequence[Loop], outer: "Rounds | None" = None) -> None:
        """These loops run in every round of `outer`."""
        self.loops = loops
        self.outer = outer
        self.to_come = 0  # rounds that are sure to follow the current one

    def later(self) -> int:
        """How many more times these loops are sure to run."""
        return self.outer.to_come if self.outer and self.loops[0].repeats else 0

    def __call__(self, frame: Frame) -> Iterator[Expr | None]:
        """With no loops there is one round."""
        return self.over(self.loops[0].source(frame), frame) if self.loops else iter((None,))

    def over(
        self, collection: Value, frame: Frame, depth: int = 0, outer: Expr | None = None, to_come: int = 0
    ) -> Iterator[Expr | None]:
        """`to_come` counts the later rounds of the loops around this one."""
        site, _, bind, filters, repeats = self.loops[depth]
        context = site.context
        inner = self.loops[depth + 1].source if depth + 1 < len(self.loops) else None
        if isinstance(collection, Filtered):
            batches = [(both(outer, guard), [value]) for guard, value in collection.items]
        else:
            values = list(elements(site, collection))
            batches = [(outer, values[at : at + _CHUNK]) for at in range(0, len(values), _CHUNK)]
        size = sum(len(batch) for _, batch in batches)
        to_come = (to_come if depth else self.later()) * size if repeats else 0
        context.foresee(to_come, site.span)
        to_come += size
        for present, batch in batches:
            if len(batches) > 1:
                context.budget.check()
            for value in batch:
                bind(frame, value)
                guard = present
                to_come -= 1
                for test in filters:
                    passed = test(frame) if guard is None else context.under(guard, test, frame)
                    if passed is False:
                        break
                    if passed is not True:
                        guard = both(guard, passed)
                else:
                    if inner:
                        source = context.under(guard, inner, frame)
                        yield from self.over(source, frame, depth + 1, guard, to_come)
                    else:
                        self.to_come = to_come
                        yield guard


def tests_in_turn(
    context: Context, tests: Iterable[tuple[Expr | None, Test]], frame: Frame, goes_on: bool
) -> Iterator[bool | Expr]:
    """Evaluate filtered tests, each only where those before it came out as `goes_on`.

    Yields those that read variables, and last a constant that ends the run, if one does.
    The guards stay in force afterwards.
    """
    for guard, test in tests:
        result = test(frame) if guard is None else context.under(guard, test, frame)
        if result is goes_on:
            continue
        if guard is not None:
            expr = build.const(result) if isinstance(result, bool) else result
            result = build.implies(guard, expr) if goes_on else build.all_of((guard, expr))
        yield result
        if isinstance(result, bool):
            return
        context.assume(result if goes_on else build.negation(result))


def junction(
    context: Context, tests: Iterable[tuple[Expr | None, Test]], frame: Frame, is_and: bool
) -> Value:
    outer = context.guards
    results = list(tests_in_turn(context, tests, frame, is_and))
    context.guards = outer
    exprs = [result for result in results if not isinstance(result, bool)]
    if len(exprs) < len(results):
        return not is_and  # a constant settles it, so `x > 0 and i < n` guards what follows as `i < n` does
    if not exprs:
        return is_and
    return Term(build.all_of(exprs) if is_and else build.any_of(exprs), bool)
