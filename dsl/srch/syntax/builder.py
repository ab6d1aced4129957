"""One method for each rule of the grammar: from its span and children to a node of the tree.

Slips that the grammar lets through, but that would quietly mean something else, are refused here.
"""

import re
from collections.abc import Callable
from typing import Any

from srch.errors import ModelError, Source, Span, did_you_mean
from srch.syntax import literals, tree
from srch.syntax.habits import TABLE_FORM
from srch.syntax.lexer import Token, normal
from srch.syntax.tables import KEYWORDS
from srch.syntax.tree import Expr, Loop, Op, Pattern, Setting

_ASSIGNMENTS = {":=": None, "+=": Op.ADD, "-=": Op.SUBTRACT}
_OPENERS = {*KEYWORDS} - {"and", "or", "not", "implies", "in", "if", "else", "for", "when", "with"}


class Builder:
    def __init__(self, source: Source, parse_expression: Callable[[Span], Expr]) -> None:
        self.source = source
        self._parse_expression = parse_expression

    def _span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def _name(self, token: Token) -> tree.Name:
        return self.name(self._span(token), token)

    def several(self, span: Span, *items: object) -> tuple[object, ...]:
        return items

    # Statements

    def module(self, span: Span, *statements: tree.Statement) -> tree.Module:
        return tree.Module(Span(self.source, 0, len(self.source.text)), statements)

    def param(self, span: Span, name: Token, value: Expr) -> tree.Param:
        return tree.Param(span, self._name(name), value)

    def table(
        self,
        span: Span,
        name: Token,
        word: Token,
        columns: tuple[tree.Column, ...],
        value: Expr | None = None,
    ) -> tree.Table:
        if word.text != "table":
            advice = did_you_mean(word.text, ["table"]) or f"Write it as in `{TABLE_FORM}`."
            raise ModelError("Only `table` can follow a parameter's colon.", advice, self._span(word))
        _distinct(tuple(Setting(column.name, column.kind) for column in columns))
        return tree.Table(span, self._name(name), columns, value)

    def column(self, span: Span, name: Token, kind: Expr, default: Expr | None = None) -> tree.Column:
        text = literals.string(self._span(name)) if name.kind == "STRING" else name.text
        return tree.Column(tree.Name(self._span(name), normal(text)), kind, default)

    def const(self, span: Span, name: Token, value: Expr) -> tree.Const:
        return tree.Const(span, self._name(name), value)

    def assertion(self, span: Span, condition: Expr, message: Expr | None = None) -> tree.Assert:
        return tree.Assert(span, condition, message)

    def enum(self, span: Span, name: Token, *symbols: Token) -> tree.EnumDef:
        return tree.EnumDef(span, self._name(name), tuple(map(self._name, symbols)))

    def definition(self, span: Span, name: Token, *rest: Any) -> tree.Def:
        return tree.Def(span, self._name(name), rest[:-1], rest[-1])

    def state(
        self, span: Span, declared: tuple[tree.Declared, ...], domain: Expr, first: Expr | None = None
    ) -> tree.Variables:
        return tree.Variables(span, False, declared, domain, first)

    def var(self, span: Span, declared: tuple[tree.Declared, ...], domain: Expr) -> tree.Variables:
        return tree.Variables(span, True, declared, domain, None)

    def declared(self, span: Span, name: Token, *binders: tree.Binder) -> tree.Declared:
        return tree.Declared(self._name(name), binders)

    def index(self, span: Span, first: Expr, domain: Expr | None = None) -> tree.Binder:
        return tree.Binder(None, first) if domain is None else tree.Binder(_as_pattern(first), domain)

    def operator(
        self, span: Span, name: Token, parameters: tuple[tree.Binder, ...], *clauses: tree.Clause
    ) -> tree.Operator:
        return tree.Operator(span, self._name(name), parameters, clauses)

    def parameter(self, span: Span, pattern: Pattern, domain: Expr) -> tree.Binder:
        return tree.Binder(pattern, domain)

    def let(self, span: Span, name: Token, value: Expr) -> tree.Let:
        return tree.Let(span, self._name(name), value)

    def pre(self, span: Span, condition: Expr, *loops: Loop) -> tree.Pre:
        return tree.Pre(span, condition, loops)

    def effect(
        self,
        span: Span,
        assignments: tuple[tree.Assignment, ...],
        loops: tuple[Loop, ...],
        when: Expr | None = None,
    ) -> tree.Effect:
        return tree.Effect(span, assignments, loops, when)

    def assignment(self, span: Span, target: Token, *rest: Any) -> tree.Assignment:
        *key, sign, value = rest
        return tree.Assignment(
            span, self._name(target), key[0] if key else None, _ASSIGNMENTS[sign.text], value
        )

    def cost(self, span: Span, value: Expr) -> tree.Cost:
        return tree.Cost(span, value)

    def initially(self, span: Span, condition: Expr, *loops: Loop) -> tree.Initially:
        return tree.Initially(span, condition, loops)

    def goal(self, span: Span, condition: Expr, *loops: Loop) -> tree.Goal:
        return tree.Goal(span, condition, loops)

    def constraint(self, span: Span, condition: Expr, *loops: Loop) -> tree.Constraint:
        return tree.Constraint(span, None, condition, loops)

    def named_constraint(self, span: Span, name: Token, condition: Expr, *loops: Loop) -> tree.Constraint:
        return tree.Constraint(span, self._name(name), condition, loops)

    def heuristic(self, span: Span, name: Token, value: Expr) -> tree.Estimate:
        return tree.Estimate(span, False, self._name(name), value)

    def guide(self, span: Span, name: Token, value: Expr) -> tree.Estimate:
        return tree.Estimate(span, True, self._name(name), value)

    def minimize(self, span: Span, value: Expr) -> tree.Objective:
        return tree.Objective(span, False, value)

    def maximize(self, span: Span, value: Expr) -> tree.Objective:
        return tree.Objective(span, True, value)

    def show(self, span: Span, value: Expr) -> tree.Show:
        return tree.Show(span, value)

    def expect(self, span: Span, word: Token, settings: tuple[Setting, ...]) -> tree.Expect:
        return self.expect_value(span, word, None, settings)

    def expect_value(
        self, span: Span, word: Token, value: Expr | None, settings: tuple[Setting, ...]
    ) -> tree.Expect:
        claim = claim_named(word.text, self._span(word))
        if claim is tree.Claim.UNSOLVABLE and value is not None:
            advice = "To set parameters, write `expect unsolvable with n = 4`."
            raise ModelError("`expect unsolvable` takes no value.", advice, value.span)
        if claim is not tree.Claim.UNSOLVABLE and value is None:
            example = "x > 0" if claim is tree.Claim.THAT else "7"
            advice = f"Write it as in `expect {word.text} {example}`."
            raise ModelError(f"`expect {word.text}` needs a value.", advice, self._span(word))
        return tree.Expect(span, claim, value, _distinct(settings))

    def setting(self, span: Span, name: Token, value: Expr) -> Setting:
        return Setting(self._name(name), value)

    def file(self, span: Span, path: Token) -> tree.FileText:
        return tree.FileText(span, literals.string(self._span(path)))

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

    def not_in(self, span: Span) -> Token:
        return Token("not in", "not in", span.start, span.end)

    def comparison(self, span: Span, first: Expr, *rest: Any) -> tree.Comparison:
        links = self._links(rest)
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
        links = self._links(rest)
        if links[-1].op in (Op.DIVIDE, Op.MODULO):
            _refuse_comment(links[-2].operand if len(links) > 1 else first, links[-1])
        return tree.Arithmetic(span, first, links)

    def _links(self, rest: tuple[Any, ...]) -> tuple[tree.Link, ...]:
        pairs = zip(rest[::2], rest[1::2], strict=True)
        return tuple(tree.Link(self._span(sign), Op(sign.text), operand) for sign, operand in pairs)

    def call(self, span: Span, function: Token, *given: Expr | Setting) -> tree.Call:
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
        return tree.Call(span, self._name(function), tuple(arguments), _distinct(tuple(keywords)))

    def subscript(self, span: Span, target: Expr, key: Expr) -> tree.Subscript:
        return tree.Subscript(span, target, key)

    def field(self, span: Span, target: Expr, field: Token) -> tree.Subscript:
        key = tree.Literal(Span(self.source, field.start + 1, field.end), normal(field.text[1:]))
        return tree.Subscript(span, target, key)

    # Atoms

    def name(self, span: Span, token: Token) -> tree.Name:
        return tree.Name(span, normal(token.text))

    def number(self, span: Span, token: Token) -> tree.Literal:
        return tree.Literal(span, literals.number(span, token.text))

    def string(self, span: Span, token: Token) -> tree.Literal:
        return tree.Literal(span, literals.string(span))

    def fstring(self, span: Span, token: Token) -> tree.FString:
        return literals.fstring(span, self._parse_expression)

    def true(self, span: Span) -> tree.Literal:
        return tree.Literal(span, True)

    def false(self, span: Span) -> tree.Literal:
        return tree.Literal(span, False)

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


def claim_named(word: str, span: Span) -> tree.Claim:
    """The claim that `word` makes after `expect`."""
    words = [claim.value for claim in tree.Claim]
    if word not in words:
        advice = "It takes `cost`, `solutions`, `states`, `unsolvable`, or `that` and a condition."
        raise ModelError(
            f"`expect` does not know `{span.excerpt}`.", did_you_mean(word, words) or advice, span
        )
    return tree.Claim(word)


def _as_pattern(expr: Expr) -> Pattern:
    """An array's index is read as an expression until a colon shows it to be a pattern."""
    if isinstance(expr, tree.Name):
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
    """A one-word comment in the manner of C or MiniZinc reads as a division. Only its layout tells."""
    source, start, end = link.span
    text, word = source.text, link.operand
    if not isinstance(word, tree.Name) or text[end : word.span.start] not in ("", " "):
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
