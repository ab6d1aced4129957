"""Local names. Each has a slot of its own in the frame, so an inner name never captures an outer one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from srch.errors import ModelError, Span
from srch.ground.context import Code, Context, Frame, Site
from srch.ground.sequences import elements
from srch.ground.symbolic import NUMBER, SYMBOL, describe, kind_of
from srch.problem.values import Value
from srch.syntax import tree

Bind = Callable[[Frame, Value], None]


@dataclass
class FrameLayout:
    """What the scopes of one frame share."""

    size: int = 0
    slots_read: set[int] = field(default_factory=set)
    calls: int = 0  # of defs and lets, unfolded
    compile: Callable[[tree.Expr, Scope], Code] | None = None  # takes the compiler's place; see `lifting`
    is_definition: bool = False
    unrounded: Span | None = None  # a definition's `/` or `sqrt`, whose result its callers must round

    def frame(self) -> Frame:
        return [None] * self.size

    def new_slot(self) -> int:
        self.size += 1
        return self.size - 1


@dataclass(frozen=True)
class LetValue:
    code: Code
    calls: int


class Scope:
    def __init__(self, outer: Scope | None = None) -> None:
        self.layout: FrameLayout = outer.layout if outer else FrameLayout()
        self.names: dict[str, int | LetValue] = dict(outer.names) if outer else {}
        self.own: dict[str, int] = {}
        self.is_rounded: bool = outer.is_rounded if outer else False  # within `round`, `floor` or `ceil`

    def rounded(self) -> Scope:
        inner = Scope(self)
        inner.is_rounded = True
        return inner

    def require_rounding(self, span: Span, cause: str, advice: str) -> None:
        """Refuse a result that may be no decimal, unless it is sure to be rounded."""
        if not self.is_rounded:
            if not self.layout.is_definition:
                raise ModelError(cause, advice, span)
            self.layout.unrounded = span

    def declare(self, name: tree.Name) -> int:
        if name.name in self.own and name.name != "_":
            raise ModelError(f"`{name.name}` is declared twice.", "Give each its own name.", name.span)
        slot = self.names[name.name] = self.own[name.name] = self.layout.new_slot()
        return slot

    def pattern(self, context: Context, pattern: tree.Pattern) -> Bind:
        """Declare a pattern's names; the result puts a value in them."""
        start = self.layout.size
        if isinstance(pattern, tree.Name):
            self.declare(pattern)
            return lambda frame, value: frame.__setitem__(start, value)

        site = Site(context, pattern.span)
        binds = [self.pattern(context, item) for item in pattern.items]
        count, end = len(binds), self.layout.size
        flat = all(isinstance(item, tree.Name) for item in pattern.items)

        def bind(frame: Frame, value: Value) -> None:
            if flat and type(value) is tuple and len(value) == count:
                frame[start:end] = value
                return
            parts = () if kind_of(value) in (NUMBER, SYMBOL) else elements(site, value)
            if len(parts) != count:
                advice = "A dict gives its keys; `items(d)` gives (key, value) pairs."
                raise site.error(
                    f"`{site.span.excerpt}` needs {count} elements, but gets {describe(value)}.", advice
                )
            for bind_part, part in zip(binds, parts, strict=True):
                bind_part(frame, part)

        return bind
