"""The shift-reduce loop: tokens to a tree, in linear time and without recursion."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any, cast

from srch.errors import ModelError, Source, Span
from srch.syntax import tree
from srch.syntax.builder import Builder
from srch.syntax.lexer import CLOSERS, Token, tokens
from srch.syntax.tables import END, Rule, tables

LONGEST_TEXT = 32_000_000  # characters; parsing takes about a hundred bytes for each

# Later passes recurse over the tree, so its height is bounded here.
MAX_NESTING = 100
# They loop along a chain of `else`s, whose links therefore count for less.
_ELSE_HEIGHT = 1 / 16
_TOKENS_BETWEEN_CHECKS = 2000

_Parsed = tuple[Any, int, int, float]  # a token, a node or a list to splice; its start, end and height


def parse(source: Source, check: Callable[[], None] = lambda: None) -> tree.Module:
    """The tree of a whole model. Raises ModelError at the first syntax error, or what `check` raises."""
    return cast(tree.Module, _parse("module", Span(source, 0, len(source.text)), check))


def parse_from(source: Source, start: int) -> tree.Module:
    """The tree of the statements from an offset on, for whoever looks beyond a first error."""
    return cast(tree.Module, _parse("module", Span(source, start, len(source.text))))


def parse_expression(source: Source) -> tree.Expr:
    """The tree of a text that is one expression, such as a parameter's value."""
    return _expression(Span(source, 0, len(source.text)))


def _expression(span: Span) -> tree.Expr:
    return cast(tree.Expr, _parse("expr", span))


def _parse(goal: str, span: Span, check: Callable[[], None] = lambda: None) -> object:
    if span.end - span.start > LONGEST_TEXT:
        cause = f"The text is longer than {LONGEST_TEXT:,} characters."
        advice = "Keep large data in a file of its own, and read it with `-p name=@file` or `--data`."
        raise ModelError(cause, advice, Span(span.source, *[span.start + LONGEST_TEXT] * 2))
    _, rules, actions, first, last = tables()
    builder = Builder(span.source, _expression)
    states = [first[goal]]
    stack: list[_Parsed] = []
    brackets = 0
    for count, token in enumerate(tokens(*span), 1):
        kind = token.kind
        if not count % _TOKENS_BETWEEN_CHECKS:
            check()
        while (action := actions[states[-1]].get(kind)) is not None and action < 0:
            rule = rules[~action]
            if rule.length == 1 and rule.transparent:  # most reductions, and there is nothing to build
                states[-1] = actions[states[-2]][rule.name]
                continue
            base = len(stack) - rule.length
            before = stack[-1][2] if stack else span.start
            stack[base:] = [_reduce(rule, stack[base:], before, builder)]
            states[base + 1 :] = [actions[states[base]][rule.name]]
        if kind == END and states[-1] == last[goal]:
            break
        if action is None:
            raise _unexpected(goal, span, token)
        brackets += (kind in CLOSERS) - (kind in (")", "]", "}"))
        if brackets > MAX_NESTING:
            raise _too_deep(Span(span.source, token.start, token.end))
        states.append(action)
        stack.append((token, token.start, token.end, 0))
    return stack[0][0]


def _reduce(rule: Rule, parts: list[_Parsed], before: int, builder: Builder) -> _Parsed:
    start, end = (parts[0][1], parts[-1][2]) if parts else (before, before)
    children: list[Any] = []
    height = 0.0
    for at in rule.kept:
        child, _, _, child_height = parts[at]
        height = max(height, child_height)
        if type(child) is not list:
            children.append(child)
        elif children:
            children += child
        else:
            children = child  # taken over, not copied: a long list grows in linear time
    if not rule.builder:
        return children, start, end, height
    if rule.transparent and len(children) == 1:
        return children[0], start, end, height

    span = Span(builder.source, start, end)
    build: Callable[..., object] = getattr(builder, rule.builder)
    node = build(span, *children)
    if isinstance(node, tree.Conditional) and isinstance(node.otherwise, tree.Conditional):
        height = max(parts[0][3] + 1, parts[2][3] + 1, parts[4][3] + _ELSE_HEIGHT)
    elif not isinstance(node, _FLAT):
        height += 1
    if height > MAX_NESTING:
        raise _too_deep(span)
    return node, start, end, height


_FLAT = tree.Name | tree.Literal | tree.Statement | tree.Clause | tree.Module


def _too_deep(span: Span) -> ModelError:
    return ModelError(
        f"This expression is nested more than {MAX_NESTING} deep.",
        "Name its parts with `const` or `def`, or look the cases up in a list or dict.",
        span,
    )


def _unexpected(goal: str, span: Span, token: Token) -> ModelError:
    from srch.syntax.diagnosis import diagnose
    from srch.syntax.scene import Scene

    # LALR may reduce before it sees that a token is wrong, so return to the point just before this one.
    states = [tables().first[goal]]
    for each in takewhile(token.__ne__, tokens(*span)):
        _advance(states, each.kind)
    expected = {kind for kind in tables().actions[states[-1]] if _advance(states.copy(), kind)}
    return diagnose(Scene(span, token, expected))


def _advance(states: list[int], kind: str) -> bool:
    """Take one token without building anything; False if it cannot come next."""
    _, rules, actions, _, _ = tables()
    while (action := actions[states[-1]].get(kind)) is not None and action < 0:
        rule = rules[~action]
        del states[len(states) - rule.length :]
        states.append(actions[states[-1]][rule.name])
    if action is not None:
        states.append(action)
    return action is not None
