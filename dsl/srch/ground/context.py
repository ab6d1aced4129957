"""What evaluation carries along: whether variables are known, the guards passed, and the faults met."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from srch.data.files import FileText
from srch.errors import ModelError, Span
from srch.ground import limits
from srch.ground.symbolic import Codebook, Coded, Filtered, Membership, Picked, Store, Term
from srch.problem import build
from srch.problem.expr import And, Expr
from srch.problem.problem import Fault, Reader
from srch.problem.rewrite import tabulate
from srch.problem.values import Symbol, Value, ValueSet
from srch.system.budget import Budget
from srch.system.paths import threshold

T = TypeVar("T")
Frame = list[Value]  # the local names of one statement or call
Code = Callable[[Frame], Value]
Meeting = tuple[Span, Codebook, Value]  # a variable's values, and a constant or a book of them

_STEPS_BETWEEN_CHECKS = 1000
_TRANSLATED_AFTER = 2000  # steps of a loop; by then its closures have cost about as much as translating does


class ReadsVariable(ModelError):
    """What must be constant is not."""


class Guards:
    """The conditions on variables under which evaluation has come this far, as a linked list."""

    __slots__ = ("_whole", "last", "rest")

    def __init__(self, last: Expr, rest: Guards | None) -> None:
        self.last = last
        self.rest = rest
        self._whole = None if rest else last

    def conjunction(self) -> Expr:
        """Built on demand, since most guards guard nothing that can fault."""
        pending, link = [], self
        while link._whole is None and link.rest:
            pending.append(link.last)
            link = link.rest
        self._whole = build.all_of([link._whole or link.last, *reversed(pending)])
        return self._whole


class Sketch:
    """An evaluation for the sake of a value's shape, which takes only the start of each collection."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.is_whole = True


class Context:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.origins: dict[str, FileText] = {}  # the file that each parameter's text came from
        self.unrounded = ""  # says which given number has very many decimals, and so may cause an overflow
        self.sketch: Sketch | None = None
        self.symbols: dict[str, Symbol] = {}
        self.guards = Guards(build.TRUE, None)
        self.faults: list[Fault] = []
        self.risks = 0  # faults met so far, those that guards rule out included
        self.meetings: dict[Meeting, None] = {}  # see `spelling`
        self.constant_only = ""  # what is being evaluated, if it may read no variable
        self.state: Sequence[int] | None = None  # the variables' values, for `show` and `expect that`
        self.reads: dict[str, Value] | None = None  # the cells read in that state, if someone is asking
        self.measures: dict[int, tuple[Value, tuple[int, int]]] = {}  # see `nesting`
        self.penalty: Value | None = 0  # what the broken soft constraints cost; None while they are grounded
        self.shapes: dict[int, tuple[Value, Any]] = {}  # see `translation`
        self.translated_after = threshold(_TRANSLATED_AFTER, large=0)
        self.steps = 0
        self._next_check = 0
        self._lock = threading.Lock()
        self._derived: dict[tuple[int, object], tuple[object, Any]] = {}

    def assume(self, guard: Expr) -> None:
        """Add a guard; the caller puts `guards` back afterwards."""
        self.guards = Guards(guard, self.guards)

    def under(self, guard: Expr | None, code: Callable[[Frame], T], frame: Frame) -> T:
        """Run code that is reached only if `guard` holds."""
        if guard is None:
            return code(frame)
        outer = self.guards
        self.assume(guard)
        result = code(frame)
        self.guards = outer
        return result

    def take_faults(self) -> tuple[Fault, ...]:
        """End a statement: hand over its faults and drop its guards."""
        faults = tuple({fault.when: fault for fault in reversed(self.faults)}.values())[::-1]
        self.faults = []
        self.guards = Guards(build.TRUE, None)
        return faults

    @contextmanager
    def constant(self, what: str) -> Iterator[None]:
        outer, self.constant_only = self.constant_only, what
        try:
            yield
        finally:
            self.constant_only = outer

    @contextmanager
    def sketching(self, sketch: Sketch | None) -> Iterator[None]:
        outer, self.sketch = self.sketch, sketch
        try:
            yield
        finally:
            self.sketch = outer

    def note_unrounded(self, sentence: str) -> None:
        self.unrounded = self.unrounded or sentence

    @contextmanager
    def knowing(self, state: Sequence[int] | None) -> Iterator[None]:
        """Evaluate after loading, in a known state or in none, one thread at a time.

        The run's budget may be long spent, unless it was lifted for this.
        """
        with self._lock:
            own = self.budget
            self.state, self.budget = state, own if own.is_extended else Budget()
            self.steps = self._next_check = 0
            kept = dict(self._derived)
            try:
                yield
            finally:
                self.state, self.budget, self._derived = None, own, kept
                self.reads = None
                self.take_faults()

    def spend(self, steps: int, span: Span) -> None:
        self.steps += steps
        if self.steps >= self._next_check:
            self._next_check = self.steps + _STEPS_BETWEEN_CHECKS
            self.budget.check()
            self.foresee(0, span)

    def foresee(self, steps: int, span: Span) -> None:
        """Refuse now if steps that are sure to come will pass the limit."""
        if self.steps + steps > limits.STEPS:
            cause = f"Working out this model takes more than {limits.STEPS:,} steps."
            raise ModelError(cause, "Use smaller ranges, or filter earlier in nested loops.", span)

    def derived(self, collection: Value, make: Callable[[Value], T], name: object = None) -> T:
        """`make(collection)`, worked out once. Values never change, so identity is a sound key.

        A `make` that is a new object each time is known by a `name`.
        """
        key = (id(collection), name or make)
        if key not in self._derived:
            self._derived[key] = (collection, make(collection))
        result: T = self._derived[key][1]
        return result

    def codebook(self, collection: Iterable[Value]) -> Codebook:
        return self.derived(collection, Codebook)


class Site(NamedTuple):
    """A place in the model where an operation is carried out."""

    context: Context
    span: Span

    def error(self, cause: str, advice: str = "") -> ModelError:
        return ModelError(cause, advice, self.span)

    def fault(self, when: Expr, cause: Callable[[Reader], str], advice: str) -> None:
        """Record that evaluation fails here if `when` holds. With no variables about, fail now."""
        if when is build.FALSE:
            return
        context = self.context
        if context.constant_only or context.state is not None:
            raise self.error(cause(lambda expr: expr.lo), advice)
        context.risks += 1
        guarded = build.all_of((context.guards.conjunction(), when))
        if guarded is not build.FALSE and not _contradicts(guarded, when):
            context.faults.append(Fault(guarded, self.span, cause, advice))

    def read(self, store: Store, at: int | Expr) -> Value:
        """The value of a cell, given its place in the store."""
        context = self.context
        if context.constant_only:
            advice = "Use a `def` to name an expression that reads variables."
            raise ReadsVariable(
                f"{context.constant_only} must be constant, but it reads `{store.name}`.", advice, self.span
            )
        if store.container:
            return store.container.read(self, at)
        if not isinstance(at, int):
            return store.wrap(build.element(at, store.cells))
        cell = store.cells[at]
        if context.state is not None:
            value = store.decode(context.state[cell.index])
            if context.reads is not None:
                context.reads[cell.name] = value
            return value
        return store.wrap(cell if cell.lo < cell.hi else build.const(cell.lo))

    def check_size(self, size: int, beside: int = 0) -> None:
        """Call before making a collection, or before adding `size` elements to one that has `beside`."""
        if (total := size + beside) > limits.COLLECTION:
            many = f"{total:,}" if total < 2**64 else "too many"
            cause = f"`{self.span.excerpt}` has {many} elements; at most {limits.COLLECTION:,} can be listed."
            raise self.error(cause, "So large a set may be a variable's domain or follow `in`, but no more.")
        if size > 100_000:
            self.context.budget.reserve(size * 100)
        self.context.spend(size, self.span)


def _contradicts(guarded: Expr, when: Expr) -> bool:
    """Whether the guards rule a fault out, as far as trying the values of one variable can tell."""
    parts = guarded.args if isinstance(guarded, And) else (guarded,)
    suspects = {part.sole for part in (when.args if isinstance(when, And) else (when,))} - {None}
    relevant = build.all_of(part for part in parts if part.sole in suspects)
    return tabulate([relevant], largest=256)[0] is build.FALSE


def known(value: Value, read: Reader) -> Value:
    """What a value comes to in a known state, for a fault's message."""
    if isinstance(value, Picked):
        return known(value.options[read(value.index)], read)
    if isinstance(value, Filtered | Membership):
        found = [known(item, read) for guard, item in value.items if guard is None or read(guard)]
        return found if isinstance(value, Filtered) else ValueSet.of(found)
    if isinstance(value, Coded):
        return value.book.values[read(value.expr)]
    if isinstance(value, Term):
        return value.type(f"{read(value.expr)}e-{value.digits}" if value.digits else read(value.expr))
    return type(value)(known(part, read) for part in value) if isinstance(value, tuple | list) else value
