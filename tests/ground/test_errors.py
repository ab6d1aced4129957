"""A slip is refused at its line, with its cause and advice, and never gives a quietly different answer."""

import pytest

import srch
from srch.errors import ModelError

STATE = "state x: 0..3 = 0 goal x == 3\n"
VARS = (
    "enum Pet = {Cat, Dog} enum Size = {Big} var x, y, a[1..3]: 0..3 var p: Pet var q: product(0..1, 0..1)\n"
)
DOUBLING = " ".join(f"def f{n + 1}(i) = f{n}(2 * i) + f{n}(i)" for n in range(40))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (VARS + "constraint pp == Cat", "Did you mean `p`"),
        (VARS + "constraint true or nonesuch", "Unknown name `nonesuch`"),
        (VARS + "def unused() = nonesuch", "Unknown name `nonesuch`"),
        (VARS + "constraint True", "Write `true`"),
        (VARS + "constraint x in range(3)", "0..n - 1"),
        (VARS + "constraint a(1) == 0", "square brackets"),
        (VARS + "constraint alldifferent(x, y)", "one collection"),
        (VARS + "constraint x", "not a condition"),
        (VARS + "constraint x == 1 or 2", "not a condition"),
        (VARS + "constraint count(a) == 1", "not a condition"),
        (VARS + "constraint all([x, y])", "not a condition"),
        (VARS + "constraint (x > 0) & (y > 0)", "`and`"),
        (VARS + 'constraint p == "Cat"', "without quotes"),
        (VARS + 'constraint "Cat" in Pet', "without quotes"),
        (VARS + "constraint p in 1..3", "one kind"),
        (VARS + "constraint q == [0, 1]", "one kind"),
        (VARS + "constraint q == (0, 1, 2)", "one kind"),
        (VARS + "constraint q in {0, 1}", "one kind"),
        (VARS + "constraint q <= (1, 1)", "no order"),
        (VARS + "constraint p < Big", "one enum"),
        (VARS + "constraint {1} <= {1, 2}", "subset"),
        (VARS + "constraint a == [1, 2, 3]", "as a whole"),
        (VARS + "constraint a[0] == 1", "no key 0"),
        (VARS + "constraint a[i] < a[i + 1] for i in 1..3", "no key 4"),
        (VARS + "constraint x > 0 implies a[4] == 1", "no key 4"),
        (VARS + "constraint [1, 2][-1] == x", "from the end"),
        (VARS + "constraint a[1.0] == 1", "decimal"),
        (VARS + "constraint a[p] == 1", "symbol"),
        (VARS + "constraint x // 0 == 1", "zero"),
        (VARS + "constraint x // 0.5 == 1", "integer"),
        (VARS + "constraint alldifferent({x, y})", "only after `in`"),
        (VARS + "constraint a[i] == 0 for i in 1..x", "only after `in`"),
        (VARS + "constraint alldifferent({1: x, 2: y})", "values(...)"),
        (VARS + "minimize sum({1: x, 2: y})", "values(...)"),
        (VARS + "minimize max(v for v in a if v > 0)", "default"),
        (VARS + "minimize max([])", "default"),
        (VARS + "minimize product(a)", "does not multiply"),
        (VARS + "minimize x * 2**62", "64 bits"),
        (VARS + "minimize p", "must be a number"),
        (VARS + "minimize x maximize y", "at most one"),
        (VARS + "constraint sorted(a)[0] == 1", "constants only"),
        (VARS + 'constraint f"{x}" == "1"', "`show`"),
        (VARS + "constraint (1 if x > 0 else Cat) == 1", "one kind"),
        (VARS + "constraint no_overlap([(x, 1, 1)])", "(start, length)"),
        (VARS + "const total = sum(a)", "`def`"),
        (VARS + "const c = 9**9**9", "64 bits"),
        (VARS + "const c = [0] * 3", "comprehension"),
        (VARS + "const c = product(0..1, 0..1) - {1, 1}", "one kind"),
        (VARS + "const c = product(0..1, 0..1) - (1, 1)", "braces"),
        (VARS + "const c = (1, 2) + (3,)", "same length"),
        (VARS + "const c = zip([1], [1, 2])", "unequal"),
        (VARS + "const c = {k: v for (k, v) in [(1, 2), (1, 3)]}", "different values"),
        (VARS + "const c = {v for (k, v) in {1: 2}}", "items(d)"),
        (VARS + "const c = the([1, 2])", "exactly one"),
        (VARS + "const c = [i for i in 1..10**12]", "can be listed"),
        (VARS + "const c = subsets(1..1000, 500)", "can be listed"),
        (VARS + "const c = d const d = c", "c -> d -> c"),
        (VARS + "def f(i) = g(i) def g(i) = f(i)", "calls itself"),
        (VARS + f"def f0(i) = i {DOUBLING}", "unfolds"),
        (VARS + "const Cat = 1", "declared twice"),
        (VARS + 'assert 1 > 2, "too small"', "too small"),
        (VARS + "var z: {1, Cat}", "one kind"),
        (VARS + "var z: {0.5}", "decimals"),
        (VARS + "var z: 0..x", "must be constant"),
        (VARS + "var z: 5", "1..n"),
        (VARS + "var z: 0..1 = 0", "no first value"),
        (VARS + "var z[1..10**9]: bool", "limit"),
        (VARS + "goal x == 1", "does not belong"),
        (VARS + "expect solutions 1 with m = 2", "no parameter `m`"),
        (STATE + "state y: 0..3 = 4", "outside its domain"),
        (STATE + "state y[0..1]: 0..3 = [1, 2]", "cell by cell"),
        (STATE + "state b: bool = false operator f effect b := 2", "holds a condition"),
        (STATE + "operator f effect x := 0.5", "holds an integer"),
        (STATE + "operator f(i: 0..1) effect i := 1", "local name"),
        (STATE + "operator f(i: 0..x) effect x := i", "must be constant"),
        (STATE + "operator f effect x += 1 cost 1 cost 2", "one `cost`"),
        (STATE + "operator f effect x += 1 operator f effect x -= 1", "declared twice"),
        (STATE + "operator f(d: 1..10**12) effect x += d", "`f`"),
        (STATE + "operator f effect x := 1, x := 2", "two values"),
        (STATE + "operator f effect x := 2, x += 1", "two values"),
        (STATE + "operator f effect x += 1 cost x - 1", "negative"),
        (STATE + "operator f effect x += 1 cost 6 // x", "in the step f from the state x = 0"),
        (STATE + "state s[0..1]: bool = false operator f effect s[x] := true, x += 1", "the index is 2"),
        (STATE + "minimize x", "does not belong"),
        ("\nstate x: 0..3 = 0", "no goal"),
    ],
    ids=lambda value: value.rpartition("\n")[2][:50],
)
def test_refused(text, words):
    with pytest.raises(ModelError) as caught:
        srch.loads(text).solve()
    assert words in caught.value.message
    assert caught.value.span.line == 2
