"""In these texts `$` marks the cursor, and `^` the declaration that it should lead to."""

import random

import pytest

from srch.editor.checking import findings
from srch.editor.completion import candidates
from srch.editor.hover import note_on
from srch.editor.index import Index
from srch.editor.outline import outline


def marked(text):
    return Index(text.replace("^", "").replace("$", "")), text.replace("^", "").index("$")


@pytest.mark.parametrize(
    "text",
    [
        "goal $n > 0 param ^n = 1",
        "param ^grid = 1 def grid(x) = x show $grid",
        "param grid = 1 def ^grid(x) = x show $grid(1)",
        "param grid = 1 show $grid(1)",
        "operator go effect x := 1 show $go",
        "const i = 1 show [$i for ^i in 1..2]",
        "const ^i = 1 show [i for i in 1..$i]",
        "const ^i = 1 show [i for i in 1..2] + [$i]",
        "goal all($i > 0 for ^i in 1..i) for i in 1..3",
        "goal all(i > 0 for i in 1..$i) for ^i in 1..3",
        "show [1 for ^i in 1..2 for i in 1..$i]",
        "show {$b: a for a, ^b in pairs if a}",
        "show [1 for (a, (^b, c)) in xs if $b]",
        "const a = 1 def f((^a, b)) = $a",
        "const ^a = 1 def f(a) = a show $a",
        "const ^d = 1 operator go(d: 1..$d)",
        "operator go(^d: 1..2, e: {1, $d})",
        "operator go(^d: D) let d = $d + 1 pre d",
        "operator go(d: D) let ^d = d + 1 pre $d",
        "operator go let (a, ^b) = p pre $b",
        "const ^e = 1 operator go pre e for e in E effect x := $e",
        "operator go effect x[$e] := 1, y := 2 for ^e in E when e",
        "operator go effect x := 1 for ^e in E when $e",
        "state x[^p: Cell]: 0..8 = first[$p]",
        "const ^p = 1 state x[p: Cell], y[1..$p]: bool",
        "state x[A], ^y: bool goal $y",
        'show [f"{{a}} {d["k"] + $a}" for ^a in xs]',
        "const default = 1 show max(xs, $default = 0)",
        "param ^n = 1 expect cost 1 with m = 2, $n = 3",
        "const states = 1 expect $states 3",
        "enum E = {A, ^B} show B$",
        "operator go(^d: D) pre (on[$d ==  effect",
    ],
)
def test_definition(text):
    index, cursor = marked(text)
    declaration = index.mention_at(cursor).declaration
    assert (declaration.word.start if declaration else -1) == text.replace("$", "").find("^")


def test_every_name_of_a_valid_model_is_understood(gallery):
    texts = [path.read_text(encoding="utf-8") for path in gallery.glob("*.srch")]
    for text in texts:
        index = Index(text)
        for words, _ in index.statements:
            for word, following in zip(words, [*words[1:], None], strict=True):
                if word.kind == "NAME" and not (following and following.kind == "="):
                    assert note_on(index.mention_at(word.start), index, {}), (word, text)


def test_half_written_texts_break_nothing(gallery):
    chance = random.Random(1)
    for path in sorted(gallery.glob("*.srch")):
        text = path.read_text(encoding="utf-8")
        for _ in range(12):
            cut = chance.randrange(len(text))
            index = Index(text[:cut] + text[cut + chance.choice([1, 5, 30, len(text)]) :])
            for heading in outline(index):
                assert heading.extent[0] <= heading.selection[0] < heading.selection[1] <= heading.extent[1]
            for cursor in range(max(0, cut - 8), cut + 1):
                words = [each.word for each in candidates(index, cursor)]
                assert all(word.isidentifier() for word in words)
                if mention := index.mention_at(cursor):
                    note_on(mention, index, {})


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("$", "param", ""),
        ("enum E = {A} def f(x) = x goal $", "A E f sum bool true", "x"),
        ("operator go(d: D) let a = 1 pre $ let b = 2", "d a", "b go"),
        ("goal all(x[$ for i in S) const later = 1", "later", ""),
        ("goal all($ for i in S)", "i", ""),
        ("goal all(x[i] for i in S if $", "i", ""),
        ("operator go(costly: D) pre x > cost$", "costly", ""),
        ("operator go(goal_at: D) pre x > goal$", "goal_at", ""),
        ("param n = 1 expect $", "solutions that", "n"),
        ("param n = 1 const c = 1 expect cost 1 with $", "n", "c"),
        ("param n = 1 # a $", "", "n"),
        ('param n = 1 show "a $ b"', "", "n"),
        ('param n = 1 show f"a {n$}"', "n", ""),
    ],
)
def test_completion(text, present, absent):
    words = {each.word for each in candidates(*marked(text))}
    assert words >= set(present.split()) and words.isdisjoint(absent.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("const $c = {k: (k,) for k in 1..2}", "value: {1: (1,), 2: (2,)}\n# a dict of 2 elements"),
        ("const $c = 1..10**15", "value: 1..1000000000000000"),
        ("const $c = sorted(1..100000)", "...\n# a list of 100,000 elements"),
        ("enum E = {A} show $A", "value: A, of E"),
        ("state $b: bool", "domain: {false, true}, 2 values"),
        ("var $x[i: 1..2]: 1..i * 9", "2 cells\n# domains differ; x[1] has 1..9, 9 values"),
        ("const D = 1..9 operator go(d: D) pre $d > 1", "operator's parameter\n\nd: D\n# D = 1..9"),
        ("const a = 1 # of a\n# of b\nconst $b = 2", "constant\n\n# of b\nconst b"),
        ("# the title\n\nconst $b = 2", "constant\n\nconst b"),
        ("show $enumerate(xs)", "enumerate(xs, "),
        ("expect $cost 1", "cheapest plan's cost"),
    ],
)
def test_hover(text, expected):
    (index, cursor), facts = marked(text), {}
    list(findings(index.text, facts.update))
    assert expected in note_on(index.mention_at(cursor), index, facts).plain()


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("const a = 1 +* 2\nconst b = 2\nvar x: 1..2 $\n", ["+", "$"]),
        ("const goal = 2\nvar x: 1..2", ["goal"]),
        ("const a = p\nconst b = a\nvar x: 1..2\nconstraint x > q\nshow r", ["p", "q", "r"]),
        ("def f() = p\nvar x: 1..2\nconstraint f()\nconstraint f()", ["p"]),
        ("state x: bool\noperator a pre p\noperator b pre q\ngoal x", ["p", "q"]),
        ("param n = 0\nassert n > 0\nvar x: 1..9 // n", ["n > 0"]),
    ],
)
def test_independent_errors_are_each_reported_once(text, places):
    assert [text[each.start : each.end] for each in findings(text, lambda _: None)] == places
