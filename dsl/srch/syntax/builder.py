"""One method for each rule of the grammar: from its span and parts to a node of the tree.

Slips that the grammar lets through, but that would quietly mean something else, are refused here.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from srch.errors import ModelError, Source, Span, did_you_mean
from srch.syntax import literals, tree
from srch.syntax.lexer import KEYWORDS, SOFT_KEYWORDS, normal
from srch.syntax.mistakes import TABLE_FORM
from srch.syntax.tree import Expr, Loop, Name, Op, Pattern, Setting

T = TypeVar("T")

_ASSIGNMENTS = {":=": None, "+=": Op.ADD, "-=": Op.SUBTRACT, "|=": Op.UNION, "*=": None}
_SIGNS = {op.value: op for op in Op}
_OPENERS = {*KEYWORDS, *SOFT_KEYWORDS} - {
    "and",
    "or",
    "not",
    "implies",
    "in",
    "if",
    "else",
    "for",
    "when",
    "with",
}


class Builder:
    def __init__(self, source: Source, parse_expression: Callable[[Span], Expr]) -> None:
        self.source = source
        self._parse_expression = parse_expression

    def several(self, span: Span, *items: object) -> tuple[object, ...]:
        return items

    def sign(self, span: Span, *_: Name) -> Span:
        return span

    # Statements

    def module(self, *statements: tree.Statement) -> tree.Module:
        return tree.Module(Span(self.source, 0, len(self.source.text)), statements)

    def param(self, span: Span, name: Name, value: Expr) -> tree.Param:
        return tree.Param(span, name, value)

    def table(
        self, span: Span, name: Name, word: Name, columns: tuple[tree.Column, ...], value: Expr | None = None
    ) -> tree.Table:
        if word.name != "table":
            advice = did_you_mean(word.name, ["table"]) or f"Write it as in `{TABLE_FORM}`."
            raise ModelError("Only `table` can follow a parameter's colon.", advice, word.span)
        _distinct(tuple(Setting(column.name, column.kind) for column in columns))
        return tree.Table(span, name, columns, value)

    def column(self, span: Span, name: Name, kind: Expr, default: Expr | None = None) -> tree.Column:
        return tree.Column(name, kind, default)

    def quoted_name(self, span: Span) -> Name:
        return Name(span, normal(literals.string(span)))

    def const(self, span: Span, name: Name, value: Expr) -> tree.Const:
        return tree.Const(span, name, value)

    def assertion(self, span: Span, condition: Expr, message: Expr | None = None) -> tree.Assert:
        return tree.Assert(span, condition, message)

    def enum(self, span: Span, name: Name, *symbols: Name) -> tree.EnumDef:
        return tree.EnumDef(span, name, symbols)

    def definition(self, span: Span, name: Name, *rest: Any) -> tree.Def:
        return tree.Def(span, name, rest[:-1], rest[-1])

    def state(
        self, span: Span, declared: tuple[tree.Declared, ...], domain: Expr, first: Expr | None = None
    ) -> tree.Variables:
        return tree.Variables(span, False, declared, domain, first)

    def var(self, span: Span, declared: tuple[tree.Declared, ...], domain: Expr) -> tree.Variables:
        return tree.Variables(span, True, declared, domain, None)

    def helper(self, span: Span, declared: tuple[tree.Declared, ...], domain: Expr) -> tree.Variables:
        return tree.Variables(span, True, declared, domain, None, is_helper=True)

    def declared(self, span: Span, name: Name, *binders: tree.Binder) -> tree.Declared:
        return tree.Declared(name, binders)

    def index(self, span: Span, first: Expr, domain: Expr | None = None) -> tree.Binder:
        return tree.Binder(None, first) if domain is None else tree.Binder(_as_pattern(first), domain)

    def operator(self, span: Span, name: Name, *rest: tree.Binder | tree.Clause) -> tree.Operator:
        return tree.Operator(span, name, *_split(tree.Binder, rest))

    def parameter(self, span: Span, pattern: Pattern, domain: Expr) -> tree.Binder:
        return tree.Binder(pattern, domain)

    def let(self, span: Span, pattern: Pattern, value: Expr) -> tree.Let:
        return tree.Let(span, pattern, value)

    def pre(self, span: Span, condition: Expr, *loops: Loop) -> tree.Pre:
        return tree.Pre(span, condition, loops)

    def effect(self, span: Span, assignments: tuple[tree.Assignment, ...], *rest: Loop | Expr) -> tree.Effect:
        loops, when = _split(Loop, rest)
        return tree.Effect(span, assignments, loops, when[0] if when else None)

    def assignment(self, span: Span, target: Name, *rest: Any) -> tree.Assignment:
        *key, sign, value = rest
        if sign.text == "*=":
            written = span._replace(end=self.source.text.rfind("]", 0, sign.start) + 1)
            old = tree.Subscript(written, target, key[0]) if key else target
            value = tree.Arithmetic(span, old, (tree.Link(sign, Op.MULTIPLY, value),))
        return tree.Assignment(span, target, key[0] if key else None, _ASSIGNMENTS[sign.text], value)

    def place(self, span: Span, target: Name, key: Expr | None = None) -> tree.Assignment:
        """A target of `a, b := x, y`. Its value is a stand-in until `parallel` gives it one."""
        return tree.Assignment(span, target, key, None, target)

    def parallel(self, span: Span, *parts: tree.Assignment | Expr) -> tuple[tree.Assignment, ...]:
        places, values = _split(tree.Assignment, parts)
        if len(values) == 1 and isinstance(values[0], tree.TupleOf):
            values = values[0].items
        if len(places) != len(values):
            raise ModelError(
                f"This effect has {len(places)} targets, but {len(values)} value{'s' * (len(values) != 1)}.",
                "Give each its own, as in `x, y := 1, 2` or `flag := true, y := 2`. "
                "To take a tuple apart, write `let (a, b) = pair` first.",
                span,
            )
        return tuple(place._replace(value=value) for place, value in zip(places, values, strict=True))

    def cost(self, span: Span, value: Expr) -> tree.Cost:
        return tree.Cost(span, value)

    def odds(self, span: Span, value: Expr) -> tree.Odds:
        return tree.Odds(span, value)

    def opponent(self, span: Span, condition: Expr) -> tree.Turn:
        return tree.Turn(span, False, condition)

    def chance(self, span: Span, condition: Expr) -> tree.Turn:
        return tree.Turn(span, True, condition)

    def initially(self, span: Span, condition: Expr, *loops: Loop) -> tree.Initially:
        return tree.Initially(span, condition, loops)

    def goal(self, span: Span, condition: Expr, *loops: Loop) -> tree.Goal:
        return tree.Goal(span, condition, loops)

    def constraint(self, span: Span, condition: Expr, *rest: Loop | tree.Cost) -> tree.Constraint:
        loops, cost = _split(Loop, rest)
        return tree.Constraint(span, None, condition, loops, cost[0].value if cost else None)

    def named_constraint(self, span: Span, name: Name, *rest: Any) -> tree.Constraint:
        return self.constraint(span, *rest)._replace(name=name)

    def heuristic(self, span: Span, name: Name, value: Expr) -> tree.Estimate:
        return tree.Estimate(span, False, name, value)

    def guide(self, span: Span, name: Name, value: Expr) -> tree.Estimate:
        return tree.Estimate(span, True, name, value)

    def minimize(self, span: Span, *ranks: Expr) -> tree.Objective:
        whole = span._replace(start=ranks[0].span.start)
        return tree.Objective(span, False, ranks[0] if len(ranks) == 1 else tree.TupleOf(whole, ranks))

    def maximize(self, span: Span, *ranks: Expr) -> tree.Objective:
        return self.minimize(span, *ranks)._replace(maximize=True)

    def show(self, span: Span, value: Expr, *settings: Setting) -> tree.Show:
        for name, _ in settings:
            if name.name not in tree.PICTURE_WORDS:
                advice = (
                    did_you_mean(name.name, tree.PICTURE_WORDS) or f"It has {', '.join(tree.PICTURE_WORDS)}."
                )
                raise ModelError(f"A picture has no `{name.name}`.", advice, name.span)
        return tree.Show(span, value, _distinct(settings))

    def expect(self, span: Span, word: Span, *rest: Expr | Setting) -> tree.Expect:
        settings, values = _split(Setting, rest)
        claim, value = claim_named(word), values[0] if values else None
        if claim is tree.Claim.UNSOLVABLE and value is not None:
            advice = "To set parameters, write `expect unsolvable with n = 4`."
            raise ModelError("`expect unsolvable` takes no value.", advice, value.span)
        if claim is not tree.Claim.UNSOLVABLE and value is None:
            example = "x > 0" if claim is tree.Claim.THAT else "7"
            advice = f"Write it as in `expect {word.text} {example}`."
            raise ModelError(f"`expect {word.text}` needs a value.", advice, word)
        return tree.Expect(span, claim, value, _distinct(settings))

    def setting(self, span: Span, name: Name, value: Expr) -> Setting:
        return Setting(name, value)

    def file(self, span: Span, path: tree.Literal) -> tree.FileReference:
        return tree.FileReference(span, str(path.value))

    # Operators

    def conditional(self, span: Span, then: Expr, condition: Expr, otherwise: Expr) -> tree.Conditional:
        return tree.Conditional(span, condition, then, otherwise)

    def implies(self, span: Span, premise: Expr, conclusion: Expr) -> tree.Implies:
        return tree.Implies(span, premise, conclusion)

    def disjunction(self, span: Span, *operands: Expr) -> tree.Or:
        return tree.Or(span, operands)

    def conjunction(self, span: Span, *operands: Expr) -> tree.And:
        return tree.And(span, operands)

    def logical_not(self, span: Span, operand: Expr) -> tree.Not:
        return tree.Not(span, operand)

    def negate(self, span: Span, operand: Expr) -> tree.Negate:
        return tree.Negate(span, operand)

    def comparison(self, span: Span, first: Expr, *rest: Any) -> tree.Comparison:
        links = _links(rest)
        for link in links:
            at = link.span.start
            if self.source.text.startswith("<-", at) and self.source.text[at + 2 : at + 3].isspace():
                raise ModelError(
                    "`<-` is not an operator; it would be read as `<` and a minus sign.",
                    "Write `b implies a` for an implication, or `x < -3` for a comparison.",
                    Span(self.source, at, at + 2),
                )
        return tree.Comparison(span, first, links)

    def arithmetic(self, span: Span, first: Expr, *rest: Any) -> tree.Arithmetic:
        links = _links(rest)
        if links[-1].op in (Op.DIVIDE, Op.MODULO):
            _refuse_comment(links[-2].operand if len(links) > 1 else first, links[-1])
        return tree.Arithmetic(span, first, links)

    def call(self, span: Span, function: Name, *given: Expr | Setting) -> tree.Call:
        arguments: list[Expr] = []
        keywords: list[Setting] = []
        for item in given:
            if isinstance(item, Setting):
                keywords.append(item)
            elif keywords:
                advice = f"Put `{keywords[0].name.name} = ...` last; to compare, write `==`."
                raise ModelError("A plain argument follows a named one.", advice, item.span)
            else:
                arguments.append(item)
        return tree.Call(span, function, tuple(arguments), _distinct(tuple(keywords)))

    def subscript(self, span: Span, target: Expr, key: Expr) -> tree.Subscript:
        return tree.Subscript(span, target, key)

    def sliced(self, span: Span, target: Expr, parts: tuple[Expr | Span, ...]) -> tree.Slice:
        bounds: list[Expr | None] = [None, None, None]
        colons = 0
        for part in parts:
            if isinstance(part, Span):
                colons += 1
            else:
                bounds[colons] = part
        return tree.Slice(span, target, *bounds)

    def field(self, span: Span) -> tree.Literal:
        return tree.Literal(span._replace(start=span.start + 1), normal(span.text[1:]))

    # Atoms

    def number(self, span: Span) -> tree.Literal:
        return tree.Literal(span, literals.number(span))

    def string(self, span: Span) -> tree.Literal:
        return tree.Literal(span, literals.string(span))

    def fstring(self, span: Span) -> tree.FString:
        return literals.fstring(span, self._parse_expression)

    def true(self, span: Span) -> tree.Literal:
        return tree.Literal(span, True)

    def false(self, span: Span) -> tree.Literal:
        return tree.Literal(span, False)

    def bracketed(self, span: Span, inside: T) -> T:
        return inside

    def tuple_of(self, span: Span, *items: Expr) -> tree.TupleOf:
        return tree.TupleOf(span, items)

    def list_of(self, span: Span, *items: Expr) -> tree.ListOf:
        _refuse_spread_range(span, items)
        return tree.ListOf(span, items)

    def set_of(self, span: Span, *items: Expr) -> tree.SetOf:
        _refuse_spread_range(span, items)
        return tree.SetOf(span, items)

    def dict_of(self, span: Span, *pairs: tuple[Expr, Expr]) -> tree.DictOf:
        return tree.DictOf(span, pairs)

    def generator(self, span: Span, element: Expr, *loops: Loop) -> tree.Generator:
        return tree.Generator(span, element, loops)

    def list_comprehension(self, span: Span, element: Expr, *loops: Loop) -> tree.ListComprehension:
        return tree.ListComprehension(span, element, loops)

    def set_comprehension(self, span: Span, element: Expr, *loops: Loop) -> tree.SetComprehension:
        return tree.SetComprehension(span, element, loops)

    def dict_comprehension(self, span: Span, pair: tuple[Expr, Expr], *loops: Loop) -> tree.DictComprehension:
        return tree.DictComprehension(span, *pair, loops)

    def loop(self, span: Span, pattern: Pattern, source: Expr, *filters: Expr) -> Loop:
        return Loop(span, pattern, source, filters)

    def tuple_pattern(self, span: Span, *items: Pattern) -> tree.TuplePattern:
        return tree.TuplePattern(span, items)


def claim_named(span: Span) -> tree.Claim:
    """The claim that the word at `span` makes after `expect`."""
    word, words = span.text, [claim.value for claim in tree.Claim]
    if word not in words:
        advice = "It takes `cost`, `solutions`, `states`, `unsolvable`, or `that` and a condition."
        raise ModelError(
            f"`expect` does not know `{span.excerpt}`.", did_you_mean(word, words) or advice, span
        )
    return tree.Claim(word)


def _split(kind: type[T], parts: tuple[Any, ...]) -> tuple[tuple[T, ...], tuple[Any, ...]]:
    """The parts of one kind, and the others."""
    return tuple(p for p in parts if type(p) is kind), tuple(p for p in parts if type(p) is not kind)


def _links(parts: tuple[Any, ...]) -> tuple[tree.Link, ...]:
    """From signs and operands in turn. Only `not in` has two words, and a comment may lie between them."""
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return tuple(tree.Link(sign, _SIGNS.get(sign.text, Op.NOT_IN), operand) for sign, operand in pairs)


def _as_pattern(expr: Expr) -> Pattern:
    """An array's index is read as an expression until a colon shows it to be a pattern."""
    if isinstance(expr, Name):
        return expr
    if isinstance(expr, tree.TupleOf) and expr.items:
        return tree.TuplePattern(expr.span, tuple(map(_as_pattern, expr.items)))
    advice = "Write `x[i: 1..n]`, `x[(r, c): Cell]` or just `x[1..n]`."
    raise ModelError(f"`{expr.span.excerpt}` cannot name an index.", advice, expr.span)


def _distinct(settings: tuple[Setting, ...]) -> tuple[Setting, ...]:
    seen = set()
    for (span, name), _ in settings:
        if name in seen:
            raise ModelError(f"`{name}` is given twice.", "Keep one of the two.", span)
        seen.add(name)
    return settings


def _refuse_comment(left: Expr, link: tree.Link) -> None:
    """A one-word comment in the manner of C or MiniZinc parses as a division. Its layout gives it away."""
    source, start, end = link.span
    text, word = source.text, link.operand
    if not isinstance(word, Name) or text[end : word.span.start] not in ("", " "):
        return
    gap = text[left.span.end : start]
    set_apart = gap.endswith("\n") or (isinstance(left, tree.Literal) and re.fullmatch(r" {2,}|\t+", gap))
    following = re.compile(r"[ \t\r]*+(?:\n\s*+(\w*+)|\Z)").match(text, word.span.end)
    if set_apart and following and (following[1] in _OPENERS or following.end() == len(text)):
        sign, before = link.op.value, left.span.excerpt
        raise ModelError(
            f"`{sign}` does not start a comment; this would be read as `{before} {sign} {word.name}`.",
            "A comment starts with `#`. To divide, write it on one line, with single spaces.",
            link.span,
        )


def _refuse_spread_range(span: Span, items: tuple[Expr, ...]) -> None:
    """Other languages read `[1..5]` and `{1..3, 7}` as several numbers; here a range is one item."""
    ranges = (item for item in items if isinstance(item, tree.Arithmetic) and item.links[0].op is Op.RANGE)
    first = next(ranges, None)
    if first is None:
        return
    text = first.span.excerpt
    if len(items) == 1 and "(" not in span.source.text[span.start : first.span.start]:
        raise ModelError(
            f"`{span.excerpt}` would hold one item, the whole range.",
            f"Write `{text}` with no brackets, or `sorted({text})` for a list. "
            f"For one item that is a range, write `({text})` inside them.",
            span,
        )
    if any(isinstance(item, tree.Literal | tree.Negate) for item in items):
        raise ModelError(
            f"The range `{text}` would be one item here, beside single values.",
            f"Join them with `|`, as in `({text}) | {{9}}`.",
            first.span,
        )
