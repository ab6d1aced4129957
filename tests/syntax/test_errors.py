"""Each slip is reported at its place, with advice that fits."""

import random

import pytest

from random_models import constraint_model, planning_model
from srch.errors import ModelError, Source
from srch.syntax import parse, parse_expression

# `§` marks the place to report; the message must contain the second string.
SLIPS = [
    ("operator up effect x §= x + 1", "`:=`"),
    ("operator up effect x §== 1", "`:=`"),
    ("goal x §= 3", "`==`"),
    ("goal all(x[i] §= 3 for i in A)", "`==`"),
    ("goal x §:= 3", "`effect`"),
    ("const n §:= 3", "`=`"),
    ("state x: 0..3 §:= 0", "`=`"),
    ("goal a §&& b", "`and`"),
    ("goal a §|| b", "`or`"),
    ("goal §!a", "`not`"),
    ("goal a §^ 2 == 1", "`**`"),
    ("goal a §-> b", "`implies`"),
    ("goal a §=> b", "`implies`"),
    ("goal a §<-> b", "`==`"),
    ("goal a §/\\ b", "`and`"),
    ("goal a §\\/ b", "`or`"),
    ("goal a §<> b", "`!=`"),
    ("goal a §=== b", "`==`"),
    ("goal a §=< b", "`<=`"),
    ("goal a§≤b", "`<=`"),
    ("goal a §<- b", "implies"),
    ("operator up effect x §<- 3", "`:=`"),
    ("goal a§;", "Remove"),
    ("goal f§（a)", "`(`"),
    ("goal a§\u200b", "U+200B"),
    ("goal a §\x1b", "U+001B"),
    ("operator up§:\n  effect x += 1", "heading"),
    ("operator up(d: D) §{ effect x += 1 }", "heading"),
    ("operator up(§d) effect x += d", "domain"),
    ("operator up(§d in D) effect x += d", "domain"),
    ("const s = §'a'", "double quotes"),
    ("const s = §“a”", "double quotes"),
    ("goal x[i, j] for i in A§, j in B", "for i in A for j in B"),
    ("goal all(x[i, j] for i in A§, j in B)", "for i in A for j in B"),
    ("goal x[i] for i in A §where i > 0", "`if`"),
    ("constraint §forall(i in 1..n)(x[i] > 0)", "all(x[i] for"),
    ("minimize §sum(i in 1..n)(x[i])", "sum(x[i] for"),
    ("constraint §forall i in A: x[i]", "all("),
    ("const a = §if c then a else b", "a if condition else b"),
    ("const a = b §if c\nconst d = 1", "no `else`"),
    ("const a = [b §if c for b in B]", "filter"),
    ("constraint a §if c", "implies"),
    ("operator up effect x := 1 §if c", "`when`"),
    ("operator up effect x := 1 when c §else 2", "no `if`"),
    ("goal x §is 3", "`==`"),
    ("goal x §mod 3 == 0", "`%`"),
    ("const f = §lambda x: x", "def "),
    ("def f(x) = §return x", "one expression"),
    ("def f(x)§:\n  return x", "def near"),
    ("def f(x§: int) = x", "types"),
    ("def f §= 3", "def f()"),
    ("const a = xs[1:2:3§:4]", "xs[1:3]"),
    ("operator o effect xs[1§:3] := []", "xs := xs[:i] + ys + xs[j:]"),
    ("operator o effect xs§.append(1)", "xs += [x]"),
    ("operator o effect y := xs§.pop()", "xs[:-1]"),
    ("const a = d§.keys()", "keys(x)"),
    ("const a = p§.0", "p[0]"),
    ("const a = §.5", "0.5"),
    ("operator up effect x §/= 2", "x := x // y"),
    ("operator up effect x§++", "x += 1"),
    ("operator up effect x[i]§[j] := 1", "x[i, j]"),
    ("operator up effect §done\ngoal done", ":= true"),
    ("operator up effect §not done", ":= false"),
    ("operator up effect x := 1 and y §:= 2", "comma"),
    ("operator up effect x := 1 when a§, y := 2", "another `effect`"),
    ("operator up effect x[i] := 1 when a §for i in A", "before `when`"),
    ("operator up effect x := 1\n  §y := 2", "`effect`"),
    ("operator up pre a §when b", "implies"),
    ("operator up pre (§and a b)", "between"),
    ("§(define (domain d))", "PDDL"),
    ("var §1..n: x", "var x[1..n]"),
    ("var x §in 1..n", "colon"),
    ("state x §= 0", "domain"),
    ("var x: 0..3 §= 1", "first value"),
    ("var x: 0..3§, y: 0..4", "one domain"),
    ("var x[§1: A]: B", "index"),
    ("§int: n = 8", "param n"),
    ("var x: 0..3\n§solve satisfy", "minimize"),
    ("§n = 8", "`const`"),
    ("const a = 1..2§..3", "step"),
    ("const a = 1§...3", "two dots"),
    ("const a = §1e3", "10**3"),
    ("const a = §007", "`7`"),
    ("const a = §2x", "2 * x"),
    ("const a = §1__0", "underscore"),
    ("const a = §" + "9" * 10_000, "64 bits"),
    ("const §cost = [5, 6]", "`cost` is a reserved"),
    ("enum Cell = {start, §goal}", "reserved"),
    ("var §show[1..3]: bool", "reserved"),
    ("operator go(§in: A)", "reserved"),
    ("goal at == §goal\nshow at", "reserved"),
    ("minimize sum(§cost[i] for i in A)", "reserved"),
    ("operator up effect §cost += 1", "reserved"),
    ("operator up cost §= 3", "cost 2"),
    ("var x: 0..3\n§constrant x > 0", "`constraint`"),
    ("var x: 0..3\n§minimise x", "`minimize`"),
    ("operator up\n  §efect x += 1", "`effect`"),
    ("goal a §AND b", "`and`"),
    ("state x: 0..3\n§pre x > 0", "operator"),
    ("§let n = 3", "`const`"),
    ("goal a§, b", "`and`"),
    ("const p = 1§, 2", "(a, b)"),
    ("const a = x §for x in A", "brackets"),
    ("const a = max(x for x in A§, default = 0)", "own brackets"),
    ("const a = max(A, default = 0, §3)", "last"),
    ("const a = max(A, default = 0, §default = 1)", "twice"),
    ("constraint alldifferent§(x[i] for i in A\n\nconstraint b", "`(` is never closed"),
    ("const a = §[1, 2,", "never closed"),
    ("state x§[1..3: bool = false", "never closed"),
    ("const a = §(1, 2]", "`)`"),
    ("const a = 1§)", "closes nothing"),
    ("const a = [1 §2]", "comma"),
    ("goal x §==\nshow x", "missing"),
    ("goal x == §not y", "brackets"),
    ("§heuristic", "heuristic distance"),
    ("heuristic abs§(x)", "heuristic distance"),
    ('const s = §"abc\nconst t = "d"', "never closed"),
    ('const s = §"""abc\nconst t = "d"', '`"""`'),
    ('const s = "a§\\qb"', "escape"),
    ('const s = f"a{x:§3q}"', "format"),
    ('const s = f"a{x§!r}"', "format"),
    ('const s = f"a§{x"', "never closed"),
    ('const s = f"a§}"', "}}"),
    ('const s = f"a§{}"', "no expression"),
    ('const s = f"a{x §y}"', "operator"),
    ('param maze = §@"maze.txt"', "-p name=@file"),
    ("expect §solution 3", "`solutions`"),
    ("expect §x == 3", "`that`"),
    ("expect §states", "needs a value"),
    ("expect cost §== 3", "expect cost 7"),
    ("expect unsolvable §3", "no value"),
    ("expect cost 1 with n = 1, §n = 2", "twice"),
    ("const a = §[1..5]", "Write `1..5`"),
    ("const a = §{1..n - 1}", "Write `1..n - 1`"),
    ("const a = {§1..3, 7}", "|"),
    ("§// the board size\nparam n = 8", "`#`"),
    ("param n = 8\n§% the board size", "`#`"),
    ("param n = 8 §// board size", "`#`"),
    ("§/* size */", "`#`"),
]


@pytest.mark.parametrize(("marked", "words"), SLIPS, ids=[marked[:50] for marked, _ in SLIPS])
def test_slip(marked, words):
    with pytest.raises(ModelError) as caught:
        parse(Source("m.srch", marked.replace("§", "")))
    error = caught.value
    assert words in error.message
    assert error.span.start == marked.index("§"), error.message
    assert error.advice


@pytest.mark.parametrize("text", ["", "1 2", "1 +", "goal", "Old Town", '@"file"', "(", ")", "a, b", "x = 1"])
def test_a_bad_expression_gets_advice(text):
    with pytest.raises(ModelError) as caught:
        parse_expression(Source("-p n", text))
    assert caught.value.advice


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "(" * n + "1" + ")" * n,
        lambda n: "[" * n + "1" + "]" * n,
        lambda n: "f(" * n + "1" + ")" * n,
        lambda n: "-" * n + "1",
        lambda n: "not " * n + "a",
        lambda n: "2 ** " * n + "1",
        lambda n: "a implies " * n + "b",
        lambda n: "a" + "[0]" * n,
        lambda n: "a" + ".b" * n,
    ],
)
def test_nesting_is_bounded(nest):
    parse(Source("m.srch", f"const a = {nest(100)}"))
    for depth in (101, 20_000):
        with pytest.raises(ModelError, match=r"m\.srch:2:.*nested"):
            parse(Source("m.srch", f"\nconst a = {nest(depth)}"))


def test_mangled_models_parse_or_get_advice():
    rng = random.Random(0)
    pieces = [
        *"()[]{},:=.\"'\\@#-<\n",
        " if ",
        " else ",
        " for ",
        " in ",
        " cost ",
        " expect ",
        ' f"{',
        "",
        "",
    ]
    refused = 0
    for seed in range(20):
        for text in (planning_model(seed).text, constraint_model(seed).text):
            for _ in range(15):
                at = rng.randrange(len(text))
                mangled = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 5, 10**6]) :]
                try:
                    parse(Source("m.srch", mangled))
                except ModelError as error:
                    refused += 1
                    assert error.advice, mangled
                    assert 0 <= error.span.start <= error.span.end <= len(mangled)
    assert refused > 300
