"""Text to a tree. Lark parses, `Builder` makes the nodes, and this module adds places and limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast, get_args

import lark

from srch.errors import ModelError, Source, Span
from srch.syntax import tree
from srch.syntax.builder import Builder
from srch.syntax.grammars import END, building
from srch.syntax.lexer import NESTING, after_byte_order_mark, kind_of, model_parser, normal

# Later passes recurse over the tree, so its height is bounded here.
MAX_NESTING = 100
# They follow a chain of `else`s in a loop, so each of its links counts for less than a level.
_ELSE_HEIGHT = 1 / 16
_TOKENS_BETWEEN_CHECKS = 2000
LONGEST_TEXT = 32_000_000  # characters; parsing takes about a hundred bytes for each

_WITH_SIGNS = {"arithmetic", "comparison"}
_STATEMENTS = set(get_args(tree.Statement | tree.Clause))  # they add nothing to the height


def parse(source: Source, check: Callable[[], None] = lambda: None, start: int = 0) -> tree.Module:
    """The tree of a model. Raises ModelError at the first syntax error, or what `check` raises.

    The editor gives a `start`, an offset in the text, to look beyond a first error.
    """
    return cast(tree.Module, _Parse("module", Span(source, start, len(source.text)), check).run())


def parse_expression(source: Source) -> tree.Expr:
    """The tree of a text that is one expression, such as a parameter's value."""
    return _expression(Span(source, 0, len(source.text)))


def _expression(span: Span) -> tree.Expr:
    return cast(tree.Expr, _Parse("expr", span).run())


@dataclass(slots=True)
class _Subtree:
    """What a rule has built. As a token does, it knows where its text lies, with any brackets round it."""

    node: object
    start_pos: int
    end_pos: int
    height: float


class _Parse:
    """One run of the parser, from the rule `start`, over a span."""

    def __init__(self, start: str, span: Span, check: Callable[[], None] = lambda: None) -> None:
        if span.end - span.start > LONGEST_TEXT:
            cause = f"The text is longer than {LONGEST_TEXT:,} characters."
            advice = "Keep large data in a file of its own, and read it with `-p name=@file` or `--data`."
            raise ModelError(cause, advice, Span(span.source, *[span.start + LONGEST_TEXT] * 2))
        self.start, self.whole, self.check = start, span, check
        self.source = span.source
        self.offset = after_byte_order_mark(span.source, span.start)  # Lark counts positions from here
        self.text = span.source.text[self.offset : span.end]
        self.builder = Builder(span.source, _expression)

    def run(self) -> object:
        with building(self._build):
            try:
                return self._parts([self._fed().feed_eof()])[0]
            except lark.UnexpectedToken as error:
                position = len(self.text) if error.token.type == END else error.token.start_pos
            # An LALR parser may reduce before it notices that a token is wrong, and so forget some of what
            # could have come instead. A second run stops just before the token.
            expected = set(map(kind_of, self._fed(until=position).accepts()))
        from srch.syntax.diagnosis import diagnose
        from srch.syntax.error_site import ErrorSite

        raise diagnose(ErrorSite(self.whole, self.offset + position, expected))

    def _fed(self, until: int | None = None) -> Any:
        """Lark's interactive parser, once it has taken all the tokens, or those before the one at `until`."""
        parser = model_parser().parse_interactive(self.text, self.start)
        depth = 0
        for count, token in enumerate(parser.iter_parse(), 1):
            if token.start_pos == until:
                break
            if not count % _TOKENS_BETWEEN_CHECKS:
                self.check()
            depth += NESTING.get(token.value, 0)
            if depth > MAX_NESTING:
                raise _too_deep(self._span(token))
        return parser

    def _build(self, rule: str, children: list[Any]) -> _Subtree:
        """Call the builder's method for a rule, and refuse a tree that grows too high."""
        parts = self._parts(children, with_signs=rule in _WITH_SIGNS)
        if rule == "module":  # the only rule that may be empty, and so have no span
            return _Subtree(self.builder.module(*parts), 0, len(self.text), 0)
        start, end = children[0].start_pos, children[-1].end_pos
        span = Span(self.source, self.offset + start, self.offset + end)
        node = getattr(self.builder, rule)(span, *parts)
        if not parts:
            return _Subtree(node, start, end, 0)
        heights = [child.height if type(child) is _Subtree else 0 for child in children]
        if type(node) is tree.Conditional and type(node.otherwise) is tree.Conditional:
            heights[-1] += _ELSE_HEIGHT - 1
        height = max(heights) + (rule != "bracketed" and type(node) not in _STATEMENTS)
        if height > MAX_NESTING:
            raise _too_deep(span)
        return _Subtree(node, start, end, height)

    def _parts(self, children: list[Any], with_signs: bool = False) -> list[Any]:
        """What the builder needs of a rule's children: nodes and names, and perhaps the places of signs."""
        parts: list[object] = []
        for child in children:
            if type(child) is _Subtree:
                parts.append(child.node)
            elif child.type == "NAME":
                parts.append(tree.Name(self._span(child), normal(child.value)))
            elif with_signs:
                parts.append(self._span(child))
        return parts

    def _span(self, token: Any) -> Span:
        return Span(self.source, self.offset + token.start_pos, self.offset + token.end_pos)


def _too_deep(span: Span) -> ModelError:
    return ModelError(
        f"This expression is nested more than {MAX_NESTING} deep.",
        "Name its parts with `const` or `def`, or look the cases up in a list or dict.",
        span,
    )


def parse_together(sources: Sequence[Source], check: Callable[[], None] = lambda: None) -> tree.Module:
    """A model and the texts that are added to it. A later text's objective or `expect` lines replace all."""
    module = parse(sources[0], check)
    for source in sources[1:]:
        added = parse(source, check).statements
        replaced = {tree.Objective, tree.Expect} & set(map(type, added))
        kept = (each for each in module.statements if type(each) not in replaced)
        module = module._replace(statements=(*kept, *added))
    return module
