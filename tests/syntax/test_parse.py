"""The tree that each form gives."""

import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from threading import Barrier

import pytest
from lark import Lark
from lark.lexer import Lexer

from random_models import constraint_model, planning_model
from srch.errors import OutOfTime, Source
from srch.syntax import KEYWORDS, parse, parse_expression, tree
from srch.syntax.lexer import GRAMMAR


def expression(text):
    return parse_expression(Source("e", text))


def statements(text):
    return parse(Source("m.srch", text)).statements


def shape(node):
    """A tree without its spans."""
    if not isinstance(node, tuple):
        return node
    names = getattr(node, "_fields", range(len(node)))
    return type(node).__name__, *(
        shape(part) for name, part in zip(names, node, strict=True) if name != "span"
    )


# The grammar without its short cuts from each level to `primary`, and without the priorities that they need.
PLAIN = re.sub(r"(?m)^(\?\w+)\.\d+:(?: +primary \|(?! power))?", r"\1:", GRAMMAR)


def test_the_grammar_has_no_conflicts_but_its_short_cuts():
    class NoLexer(Lexer):  # strict mode would otherwise want one more package, to compare token patterns
        def __init__(self, configuration):
            pass

        def lex(self, text):
            return iter(())

    Lark(PLAIN, parser="lalr", lexer=NoLexer, start=["module", "expr"], strict=True)


def test_the_short_cuts_change_no_tree():
    plain, quick = (Lark(each, parser="lalr", lexer="basic", start="module") for each in (PLAIN, GRAMMAR))
    signs = ["implies", "or", "and", "and not", "==", "not in", "|", "&", "+", "-", "*", "* -", "**"]
    texts = [f"goal a {one} b {other} c .. d if e else f" for one in signs for other in signs]
    texts += [model(seed).text for model in (planning_model, constraint_model) for seed in range(10)]
    for text in texts:
        text = text.replace("cost:", "price:")  # these parsers lack the lexer's corrections
        assert quick.parse(text) == plain.parse(text)


def test_the_reserved_words():
    reserved = """param assert const enum def state initially operator let pre effect cost goal constraint
        heuristic guide var minimize maximize show expect and or not implies in if else for when with
        true false"""
    assert set(reserved.split()) == KEYWORDS
    for word in ["solutions", "states", "unsolvable", "that", "default", "bool", "inner", "costs", "f"]:
        assert statements(f"const {word} = {word}")[0].value.name == word


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("a if p implies q else b if r else c", "a if (p implies q) else (b if r else c)"),
        ("a implies b implies c or d", "a implies (b implies (c or d))"),
        ("a or b and not c == d", "a or (b and (not (c == d)))"),
        ("x not in a | b & 1..n - 1", "x not in (a | (b & (1..(n - 1))))"),
        ("a + b * -c ** -d ** e", "a + (b * (-(c ** (-(d ** e)))))"),
        ("-x[1].cost", '-((x[1])["cost"])'),
        ("x[i, j]", "x[(i, j)]"),
        ("x<-3", "x < (-3)"),
        ("sum(x for a, b in ps)", "sum((x for (a, b) in ps))"),
        ("f([1, 2,], {3,}, {4: 5,}, (6, 7,), k = 8,)", "f([1, 2], {3}, {4: 5}, (6, 7), k = 8)"),
    ],
)
def test_precedence(text, bracketed):
    assert shape(expression(text)) == shape(expression(bracketed))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1_000", 1000),
        ("0", 0),
        ("12.50", Decimal("12.50")),
        ("true", True),
        (r'"a\n\t\"\\ # b"', 'a\n\t"\\ # b'),
        ('""', ""),
        ('"""a\\n "b"\r\n c"""', 'a\\n "b"\n c'),
    ],
)
def test_literals(text, value):
    parsed = expression(text).value
    assert (parsed, type(parsed)) == (value, type(value))


def test_brackets():
    kinds = {"(a)": tree.Name, "(a,)": tree.TupleOf, "{}": tree.SetOf, "[(1..5)]": tree.ListOf}
    assert {text: type(expression(text)) for text in kinds} == kinds


def test_fstrings_hold_expressions_with_their_places():
    parts = expression('f"{{{ row["a"] + 1 }}}\\n{ {1: 2}[k] != 3}"').parts
    assert [part.value if isinstance(part, tree.Literal) else part.span.excerpt for part in parts] == [
        "{",
        'row["a"] + 1',
        "}",
        "\n",
        "{1: 2}[k] != 3",
    ]


def test_names_in_any_script_are_normalised():
    names = [expression(text).name for text in ["बंदर", "ลิง", "猴子", "ri\u0301o", "µ", "μ"]]
    assert names == ["बंदर", "ลิง", "猴子", "r\u00edo", "µ", "μ"]


def test_an_operator():
    (operator,) = statements(
        "\ufeffoperator go((a, b): road, k: 1..2) let t = a pre p for i in A if q if r # note\r\n"
        "effect x[i, j] := 1, y -= 2 for i in A when w cost 3"
    )
    _, pre, effect, cost = operator.clauses
    assert [type(binder.pattern) for binder in operator.parameters] == [tree.TuplePattern, tree.Name]
    assert [each.name for each in pre.loops[0].filters] == ["q", "r"]
    assert [(each.target.name, each.op) for each in effect.assignments] == [
        ("x", None),
        ("y", tree.Op.SUBTRACT),
    ]
    assert (effect.when.name, effect.span.line, cost.span.excerpt) == ("w", 2, "cost 3")


def test_declarations_and_expectations():
    state, named, expect, unsolvable = statements(
        "state a[p: Cell, Row], b: 0..8 = first[p] constraint safe: a != b\n"
        'expect cost 7 with n = 8, maze = @"big.txt" expect unsolvable'
    )
    assert [binder.pattern and binder.pattern.name for binder in state.declared[0].binders] == ["p", None]
    assert (state.decision, state.first.span.excerpt, named.name.name) == (False, "first[p]", "safe")
    assert (expect.claim, expect.settings[1].value.path) == (tree.Claim.COST, "big.txt")
    assert (unsolvable.value, unsolvable.span.excerpt) == (None, "expect unsolvable")
    assert statements("# nothing\n") == ()


def test_long_flat_input():
    assert len(expression(" + ".join(["x"] * 5000)).links) == 4999
    assert len(expression(str(list(range(30_000)))).items) == 30_000
    node, length = expression("1 if p else " * 500 + "0"), 0
    while isinstance(node, tree.Conditional):
        node, length = node.otherwise, length + 1
    assert length == 500


def test_a_long_parse_can_be_stopped():
    def check():
        raise OutOfTime("Time is up.")

    with pytest.raises(OutOfTime):  # long before the slip at the end
        parse(Source("m.srch", f"const a = {list(range(5000))} ?"), check)


def test_threads_parse_at_once():
    sources = [Source(name, f'show {list(range(3000))} show f"{{{name}}}"') for name in ("a", "b")]
    in_step = Barrier(2, timeout=60)  # each parse waits for the other at every check
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda source: parse(source, in_step.wait), sources))
    assert together == [parse(source) for source in sources]
