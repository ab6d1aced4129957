"""Forms that a Python programmer writes in a first draft. Where it can, Python itself gives the answer."""

from itertools import product

import pytest

import srch

WORDS = ["".join(letters) for n in range(4) for letters in product("ab", repeat=n)]
TESTS = [
    '{} == "ab"',
    '"aba" != {}',
    '{} == ""',
    '{} in ["a", "ab", "aab", "bbb", "abc"]',
    '{} not in ["ab"]',
    '"ab" in {}',
    '"" in {}',
    '{} in "abb"',
    '"abab" not in {}',
]


def count(model):
    return len(list(model.solutions("ac3")))


@pytest.mark.parametrize("test", TESTS)
def test_a_joined_list_compares_as_its_text(test):
    for declared, words in [('xs: lists("ab", 3)', WORDS), ('xs[1..3]: {"a", "b"}', WORDS[7:])]:
        model = srch.loads(f"var {declared} constraint {test.format('join(xs)')}")
        assert count(model) == sum(eval(test.format(repr(word))) for word in words)


@pytest.mark.parametrize("sign", ["==", "in"])
def test_two_joined_lists(sign):
    model = srch.loads(f'var xs, ys: lists("ab", 3) constraint join(xs) {sign} join(ys[::-1], "")')
    wanted = sum(eval(f"{a!r} {sign} {b!r}") for a in WORDS for b in WORDS)
    assert count(model) == wanted


@pytest.mark.parametrize(
    "test",
    [
        "str(x * y) == str(x * y)[::-1]",
        '"1" in f"{x}{y:02}"',
        'int(f"{x}{y}") % 7 == 0',
        "sum(int(c) for c in str(x * y)) == 9",
        'join([str(x), str(y)]) == "111"',
        'join([str(x % 10), str(y % 10)]) in ["12", "00"]',
        'upper("aBcDeFgHiJkLm"[x]) == "aBcDeFgHiJkLm"[y]',
        'x < 3 and int("123#"[x]) == y',
    ],
)
def test_text_made_from_variables(test):
    known = {"join": "".join, "upper": str.upper}
    wanted = sum(eval(test, {**known, "x": x, "y": y}) for x in range(13) for y in range(13))
    assert count(srch.loads(f"var x, y: 0..12 constraint {test}")) == wanted


WALK = 'const road = "12#4" state at: 0..3 = 0 goal at == 3 operator go(d: 1..2) pre at + d <= 3 '


def test_a_text_that_cannot_be_read_is_a_fault_only_where_it_is_met():
    step = "effect at += d cost int(road[at + d])"
    assert srch.loads(WALK + 'pre road[at + d] != "#" ' + step).solve().cost == 6
    with pytest.raises(srch.ModelError, match='cannot read "#"'):
        srch.loads(WALK + step).solve("ucs")


def test_patterns_and_parallel_assignment():
    model = srch.loads("""
        const jumps = [(1, (0, 2)), (3, (0, 5))]
        state i: 0..2 = 0
        state a, b: 0..20 = 1
        operator go
            let k, (_, price) = jumps[i]   # out of range at 2, but not used there
            pre i < 2
            effect a, b, i := b + k, a, i + 1
            cost price
        goal (a, b) == (4, 2)
    """)
    assert model.solve().cost == 7


def test_an_array_that_counts_from_zero_is_sliced_as_a_list():
    model = srch.loads("var x[0..3]: 0..1 constraint sum(x[i:i + 2]) <= 1 for i in 0..2")
    assert count(model) == 8


@pytest.mark.parametrize(
    ("draft", "advice"),
    [
        ("operator o effect x, y := 1", "`x, y := 1, 2`"),
        ("operator o effect x, y := 1, 2, a[1] := 0", "Start another `effect`"),
        ("operator o let (p, q) = (1, 2, 3) pre p == x", "needs 2 elements"),
        ("operator o let (p, q) = (1, 2) let p = 3", "declared twice"),
        ("goal a[2:] == [1]", "[x[i] for i in 2..3]"),
        ('goal f"{x}{y}" == "11"', "n // 10 ** i % 10"),
        ("goal join([a[1], a[2]]) == 11", "compares"),
        ("goal index(a, 1) == 0", "xs[i] == x"),
        ("goal count(a, 1) == 0", "count(y == x for y in xs)"),
        ("goal x & 1 == 0", "x // 2 ** i % 2"),
        ('goal ord("a") == 0', "enumerate"),
        ("goal [*a, 1] == []", "xs + [y]"),
        ("goal len(product(0..1, repeat = 2)) == 4", "product(S, S, S)"),
        ("const (p, q) = (1, 2)", "const a = pair[0]"),
        ("operator o(i: 0..2, j: 0..2 if i < j)", "pre i < j"),
        ("operator o effect (x, y) := (y, x)", "x, y := y, x"),
    ],
)
def test_advice(draft, advice):
    with pytest.raises(srch.ModelError) as refusal:
        srch.loads("state x, y: 0..999 = 0 state a[1..3]: 0..1 = 0 goal true " + draft)
    assert advice in refusal.value.message
