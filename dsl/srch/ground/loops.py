"""`for ... if ...` clauses, and the early stop of `and`, `or`, `all` and `any`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import length_hint
from typing import Any, NamedTuple

from srch.ground.context import Code, Context, Frame, Site
from srch.ground.scope import Scope
from srch.ground.sequences import items_of, uncopied_elements, varies
from srch.ground.symbolic import Item, Term
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.values import Value, ValueSet
from srch.syntax import tree

Test = Callable[[Frame], bool | Expr]
Body = Callable[[Frame, Expr | None], Any]
Result = tuple[Expr | None, bool | Expr]  # a round's filters on variables, and what a test gave under them

_CHUNK = 1024  # rounds between checks of the budget
_CALL_STEPS = 5  # what it costs to enter a translated loop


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
        self.scope = scope
        self.outer = outer
        self.filters: Sequence[Test] = ()
        self.guard_slot = scope.layout.new_slot()  # holds the condition on which the round takes place
        self.bind = scope.pattern(site.context, pattern)
        self.slots = range(self.guard_slot + 1, scope.layout.size)
        self._left: Iterator[Value] = iter(())  # of the current collection
        self._later = 0  # rounds over the collections that are sure to follow it

    def over(self, collection: Value, guard: Expr | None, frame: Frame) -> Iterator[Value]:
        """The value of each round. It counts the steps, and refuses early if too many are sure to come."""
        is_filtered = varies(collection)
        values = items_of(self.site, collection) if is_filtered else uncopied_elements(self.site, collection)
        size = len(values)
        self._left = left = iter(values)
        if outer := self.outer:
            self._later = size * (outer._later + length_hint(outer._left))
            self.site.context.foresee(self._later, self.site.span)
        if is_filtered:
            return self._guarded(left, guard, frame)
        frame[self.guard_slot] = guard
        return left

    def _guarded(self, items: Iterator[Item], guard: Expr | None, frame: Frame) -> Iterator[Value]:
        for own, value in items:
            self.site.context.budget.check()
            frame[self.guard_slot] = both(guard, own)
            yield value

    def passing(self, frame: Frame, value: Value) -> Expr | bool | None:
        """Begin a round. Gives the condition on which it takes place: None if always, False if never."""
        self.bind(frame, value)
        guard: Expr | None = frame[self.guard_slot]
        for test in self.filters:
            result = test(frame) if guard is None else self.site.context.under(guard, test, frame)
            if result is False:
                return False
            guard = guard if result is True else both(guard, result)
        return guard


class LoopText(NamedTuple):
    """Loops as the model wrote them, for `translation`."""

    loops: Sequence[tree.Loop]
    scope: Scope  # outside them
    element: tree.Expr | None = None  # what each round gives
    goes_on: bool | None = None  # for `all` and `any`: they stop at the first element that is not this


# Takes a frame, the first loop's collection, a run of its values, and how many more follow the run.
# None leaves those values to the closures.
Translated = Callable[[Frame, Value, Sequence[Value], int], list[Value] | None]
Translate = Callable[[LoopText], Translated]


class Rounds:
    """Nested loops as an iterator. Each round binds its names in the frame, and gives what `body` does.

    That takes the frame and the round's filters on variables, or None if it has none; by default it gives
    those. With no loops, there is one round.
    """

    def __init__(
        self,
        translate: Translate,
        loops: Sequence[ForClause],
        text: LoopText,
        body: Body = lambda _, guard: guard,
    ) -> None:
        self.loops = loops
        self._translate, self._text, self._body = translate, text, body
        self._inner = None
        if loops[1:]:
            self._inner = Rounds(
                translate, loops[1:], text._replace(loops=text.loops[1:], scope=loops[0].scope), body
            )
        self._gain = 0  # about the steps that translating would have saved so far
        self._translations: list[tuple[LoopText, Translated]] | None = None  # that have not failed

    def giving(self, body: Body, element: tree.Expr, goes_on: bool | None = None) -> "Rounds":
        """The same loops with a body, which computes this element."""
        return Rounds(
            self._translate, self.loops, self._text._replace(element=element, goes_on=goes_on), body
        )

    def __call__(self, frame: Frame, guard: Expr | None = None) -> Iterator[Any]:
        return chain.from_iterable(self._batches(frame, guard)) if self.loops else iter((None,))

    def _batches(self, frame: Frame, guard: Expr | None) -> Iterator[Iterable[Any]]:
        first = self.loops[0]
        context = first.site.context
        collection = context.under(guard, first.source, frame)
        values = first.over(collection, guard, frame)
        if guard or context.sketch or not isinstance(collection, (list, tuple, dict, str, ValueSet)):
            yield self._plainly(frame, values)
            return
        self._gain = max(0, self._gain - _CALL_STEPS)
        if self._translations is None:
            yield self._plainly(frame, self._until_worthwhile(values))
        while self._translations and (some := list(islice(values, _CHUNK))):
            yield self._translated(frame, collection, some, length_hint(values))
            if len(some) == _CHUNK:
                context.budget.check()
        if self._translations is not None:
            yield self._plainly(frame, values)

    def _plainly(self, frame: Frame, values: Iterable[Value]) -> Iterator[Any]:
        first, inner, body = self.loops[0], self._inner, self._body
        for done, value in enumerate(values, 1):
            if not done % _CHUNK:
                first.site.context.budget.check()
            guard = first.passing(frame, value)
            if isinstance(guard, bool):
                continue
            if inner:
                yield from inner(frame, guard)
            else:
                yield body(frame, guard)

    def _until_worthwhile(self, values: Iterator[Value]) -> Iterator[Value]:
        """The first values, until the loops have run for long enough to be translated."""
        context = self.loops[0].site.context
        for value in values:
            before = context.steps
            yield value
            self._gain += 1 + context.steps - before
            if self._gain > context.translated_after:
                text = self._text  # if its element cannot be translated, its filters still may
                texts = [text] * bool(text.element)
                texts += [text._replace(element=None)] * any(loop.filters for loop in text.loops)
                self._translations = [(each, self._translate(each)) for each in texts]
                return

    def _translated(self, frame: Frame, collection: Value, values: list[Value], later: int) -> Iterable[Any]:
        while self._translations:
            text, run = self._translations[0]
            if (results := run(frame, collection, values, later)) is not None:
                return results if text.element else self._bound(frame, results)
            self._translations = self._translations[1:]
        return self._plainly(frame, values)

    def _bound(self, frame: Frame, rounds: list[tuple[Value, ...]]) -> Iterator[Any]:
        slots = [slot for loop in self.loops for slot in loop.slots]
        for values in rounds:
            for slot, value in zip(slots, values, strict=True):
                frame[slot] = value
            yield self._body(frame, None)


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
