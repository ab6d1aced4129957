"""`for ... if ...` clauses, and the early stop of `and`, `or`, `all` and `any`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from operator import length_hint
from typing import Any

from srch.ground import templates
from srch.ground.context import Code, Context, Frame, Site
from srch.ground.scope import Scope
from srch.ground.sequences import elements, items_of, varies
from srch.ground.symbolic import Item, Term
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Value
from srch.syntax import tree
from srch.system.paths import threshold

Test = Callable[[Frame], bool | Expr]
Result = tuple[Expr | None, bool | Expr]  # a round's filters on variables, and what a test gave under them

_CHUNK = 1024  # rounds between checks of the budget
_INLINED_AFTER = 1000  # rounds; by then the calls have cost about as much as compiling does
_MOST_NESTED = 16  # loops in one function; Python allows 20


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


class ForClause:
    """One `for` clause, with the `if`s that follow it."""

    def __init__(
        self, site: Site, source: Code, pattern: tree.Pattern, scope: Scope, outer: "ForClause | None"
    ) -> None:
        """Declares the pattern's names in `scope`. `outer` is given if it is sure to run this loop over the
        same collection in each of its own rounds.
        """
        self.site = site
        self.source = source
        self.pattern = pattern
        self.outer = outer
        self.filters: Sequence[Test] = ()
        self.guard_slot = scope.layout.new_slot()  # holds the condition on which the round takes place
        self.bind = scope.pattern(site.context, pattern)
        self.slots = range(self.guard_slot + 1, scope.layout.size)
        self.rounds = 0  # over all the collections that it has begun
        self._left: Iterator[Value] = iter(())  # of the current collection
        self._later = 0  # rounds over the collections that are sure to follow it

    def over(self, collection: Value, guard: Expr | None, frame: Frame) -> Iterator[Value]:
        """The value of each round. It counts the steps, and refuses early if too many are sure to come."""
        is_filtered = varies(collection)
        values = items_of(self.site, collection) if is_filtered else elements(self.site, collection)
        self.rounds += (size := len(values))
        self._left = left = iter(values)
        if outer := self.outer:
            self._later = size * (outer._later + length_hint(outer._left))
            self.site.context.foresee(self._later, self.site.span)
        if is_filtered:
            return self._guarded(left, guard, frame)
        frame[self.guard_slot] = guard
        return left if size <= _CHUNK else chain.from_iterable(self._chunks(left, size))

    def _guarded(self, items: Iterator[Item], guard: Expr | None, frame: Frame) -> Iterator[Value]:
        for own, value in items:
            self.site.context.budget.check()
            frame[self.guard_slot] = both(guard, own)
            yield value

    def _chunks(self, values: Iterator[Value], size: int) -> Iterator[Iterator[Value]]:
        for _ in range(0, size, _CHUNK):
            self.site.context.budget.check()
            yield islice(values, _CHUNK)

    def lines(self, values: str, part: Callable[[object], str]) -> Iterator[str]:
        """A `for` statement, up to the point where a round has passed its filters. `part` names a part."""
        pattern = self.pattern
        if isinstance(pattern, tree.Name):
            yield f"for frame[{part(self.slots[0])}] in {values}:"
        else:
            yield f"for value in {values}:"
            bind = f"{part(self.bind)}(frame, value)"
            if pattern.items and all(isinstance(item, tree.Name) for item in pattern.items):
                cells = "".join(f"frame[{part(slot)}], " for slot in self.slots)
                yield f" if type(value) is tuple and len(value) == {len(self.slots)}: {cells}= value"
                bind = "else: " + bind
            yield " " + bind
        yield f" guard = frame[{part(self.guard_slot)}]"
        for test in self.filters:
            yield f" if (t := {under_guard(part(test))}) is not True:"
            yield "  if t is False: continue"
            yield "  guard = both(guard, t)"


def under_guard(part: str) -> str:
    """The template that evaluates a part in a round, which takes place only where `guard` holds."""
    return f"({part}(frame) if guard is None else under(guard, {part}, frame))"


class Rounds:
    """Nested loops as a generator. Each round binds its names in the frame, and runs the statement `body`.

    There `guard` is the round's filters on variables, or None if it has none. With no loops, there is one
    round, which yields None.
    """

    def __init__(self, loops: Sequence[ForClause], body: str = "yield guard", **parts: object) -> None:
        self.loops = loops
        self._body = body
        self._parts = parts
        self._inlined: Callable[..., Iterator[Any]] | None = None

    def __call__(self, frame: Frame, guard: Expr | None = None) -> Iterator[Any]:
        if not self.loops:
            return iter((None,))
        first = self.loops[0]
        values = first.over(first.site.context.under(guard, first.source, frame), guard, frame)
        return (
            self._inlined(frame, values) if self._inlined else chain.from_iterable(self._warm(frame, values))
        )

    def _warm(self, frame: Frame, values: Iterator[Value]) -> Iterator[Iterator[Any]]:
        """Take the first loop's rounds one by one, until the loops have run long enough to be inlined."""
        enough = threshold(_INLINED_AFTER, large=0)
        for value in values:
            if sum([loop.rounds for loop in self.loops]) > enough:
                self._inlined = templates.function("frame, values", *templates.inlined(*self._source))
                yield self._inlined(frame, chain([value], values))
                return
            yield self._plain(frame, [value])

    @cached_property
    def _plain(self) -> Callable[..., Iterator[Any]]:
        return templates.function("frame, values", *self._source)

    @cached_property
    def _source(self) -> tuple[str, dict[str, object]]:
        """The statements and their parts, given the `values` of the first loop."""
        parts = {**self._parts, "both": both, "under": self.loops[0].site.context.under}

        def part(value: object) -> str:
            parts[name := f"part{len(parts)}"] = value
            return name

        lines, body = [], self._body
        for depth, loop in enumerate(self.loops[:_MOST_NESTED]):
            values = (
                f"{part(loop.over)}({under_guard(part(loop.source))}, guard, frame)" if depth else "values"
            )
            lines += [" " * depth + line for line in loop.lines(values, part)]
        if deeper := self.loops[_MOST_NESTED:]:
            body = f"yield from {part(Rounds(deeper, body, **self._parts))}(frame, guard)"
        return "\n".join([*lines, " " * (depth + 1) + body]), parts


def in_turn(context: Context, results: Iterable[Result], goes_on: bool) -> Iterator[bool | Expr]:
    """Draw the results of tests, so that each is evaluated only where those before it came out as `goes_on`.

    Yields those that read variables, and last a constant that ends the run, if one does.
    The guards stay in force afterwards.
    """
    for guard, result in results:
        if result is goes_on:
            continue
        if guard is not None:
            expr = build.const(result) if isinstance(result, bool) else result
            result = build.implies(guard, expr) if goes_on else build.all_of((guard, expr))
        yield result
        if isinstance(result, bool):
            return
        context.assume(result if goes_on else build.negation(result))


def junction(context: Context, tested: Iterable[Result], is_and: bool) -> Value:
    """The `and` or the `or` of tests, which are evaluated as they are drawn."""
    outer = context.guards
    results = list(in_turn(context, tested, is_and))
    context.guards = outer
    exprs = [result for result in results if not isinstance(result, bool)]
    if len(exprs) < len(results):
        return not is_and  # a constant settles it, so `x > 0 and i < n` guards what follows as `i < n` does
    if not exprs:
        return is_and
    return Term(build.all_of(exprs) if is_and else build.any_of(exprs), bool)
