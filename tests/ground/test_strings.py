"""Strings that are misspelt, and strings that are ordered where they spell times or numbers."""

from itertools import combinations
from random import Random

import pytest

import srch
from srch.ground.spelling import nearest

X = 'var x[1..3]: {"early", "night"} '
S = 'state s: {"early", "night"} = "early" '
DATA = 'param shifts = ["early", "night"] var x[1..3]: shifts '
PAIR = 'state p: product({"early", "night"}, 1..2) = ("early", 1) state n: 1..2 = 1 '


def refusal(text):
    with pytest.raises(srch.ModelError) as caught:
        srch.loads(text)
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        X + 'constraint x[p] != "Night" for p in 1..3',
        X + 'constraint "Night" != x[1]',
        X + 'var i: 1..3 maximize x[i] == "Night"',
        X + 'constraint x[1] in {"early", "Night"}',
        X + 'constraint x[1] not in ["Night"]',
        X + 'constraint x[1] in {"Night": 2}',
        X + 'constraint x[1] in {x[2], "Night"}',
        X + 'constraint "Night" in x',
        X + 'constraint count(v == "Night" for v in x) < 2',
        X + 'constraint (x[1], x[2]) != ("early", "Night")',
        X + 'constraint (x[1], x[2]) not in {("early", "Night")}',
        X + 'constraint [x[1]] != ["Night"]',
        X + 'constraint alldifferent([x[1], x[2], "Night"])',
        X + 'constraint regular(x, {(0, "early"): 0, (0, "Night"): 0}, 0, {0})',
        X + 'def on(p, s) = x[p] == s constraint not on(1, "Night")',
        X + 'const Late = "Night" constraint x[1] != Late',
        X + 'const Late = {"Night"} constraint x[1] not in Late',
        X + 'constraint x[1] != s for s in ["Night"]',
        X + 'const not_on = {1: "night", 2: "Night"} constraint x[p] != not_on[p] for p in not_on',
        X + 'const may = [{"early"}, {"Night"}] var i: 0..1 constraint x[1] in may[i]',
        X + 'expect that x[1] != "Night"',
        X + 'def late(p) = x[p] == "Night" expect that not late(1)',
        X + 'expect that len(sorted(x)) == 3 and x[1] != "Night"',
        X + 'show [p for p in 1..3 if x[p] == "Night"]',
        DATA + 'constraint x[1] != "Night"',
        'const kind = ["early", "night"] var i: 0..1 constraint kind[i] != "Night"',
        'const T = {"early", "night"} var next[T]: T constraint path(next, "Night")',
        S + 'goal s == "Night"',
        S + 'initially s != "Night" goal true',
        S + 'operator go pre s != "Night" effect s := "night" goal true',
        S + 'operator go effect s := "Night" goal true',
        S + 'operator go effect s := "Night" if s == "early" else "early" goal true',
        S + 'heuristic h = s != "Night" goal true',
        PAIR + 'goal p == ("Night", 2)',
        PAIR + 'goal p[0] == "Night"',
        PAIR + 'operator go effect p := ("Night", n) goal true',
    ],
)
def test_a_misspelt_string_is_an_error(text):
    error = refusal(text)
    assert (error.span.excerpt, error.advice) == ('"Night"', 'Did you mean "night"?')


@pytest.mark.parametrize(
    "text",
    [
        X + 'constraint x[1] != "off"',
        X + 'def on(p, s) = x[p] == s constraint not on(1, "off")',
        'const hours = {"early": 8} const Shift = keys(hours) | {"night"} var x: Shift constraint x != "off"',
    ],
)
def test_a_domain_that_is_written_out_takes_no_other_string(text):
    assert refusal(text).advice == 'Its values are {"early", "night"}.'


@pytest.mark.parametrize(
    "text",
    [
        DATA + 'constraint x[1] != "off"',
        'param late = false var x: {"a", "b"} if late else {"a"} constraint x != "b"',
        X + 'const All = ["early", "night", "off"] constraint count(v == s for v in x) < 3 for s in All',
        X + 'const Rest = {"off", "night"} constraint x[1] in Rest',
        X + 'var y: {"off", "on"} def rests(v) = v == "off" constraint rests(y) or rests(x[1])',
        X + 'constraint x[1] < "m"',
        X + 'var b: bool constraint (x[1] if b else "none") != x[2]',
        X + 'param banned = "off" constraint x[1] != banned',
        'var x[i: 1..2]: {"a"} if i == 1 else {"a", "b"} constraint x[i] != "b" for i in 1..2',
        'const maze = grid("a.#") var at: keys(maze) constraint maze[at] not in {"A", "*"}',
        'const Piece = ["k", "K"] var x: {"k"} constraint x == p or true for p in Piece',
        'param wards = ["Ward A", "P10"] var x: wards constraint x not in {"Ward B", "P11"}',
    ],
)
def test_a_string_that_may_be_meant_is_no_error(text):
    assert srch.loads(text).solve().solution is not None


def test_an_expect_line_is_judged_with_its_own_data(command, write):
    text = DATA + 'expect that x[1] == "Night" with shifts = ["Night", "day"]'
    assert srch.loads(text).kind == "constraint"
    assert command("test", write(text)).code == 0
    assert 'Did you mean "nigth"?' in command("test", write(text.replace('["Night"', '["nigth"'))).out


@pytest.mark.parametrize(
    ("text", "known", "is_near"),
    [
        *[(each, "night", True) for each in ("NIGHT", " night", "nigth", "nigt", "nights", "noght")],
        ("Koln", "Köln", True),
        ("old_town", "Old Town", True),
        ("Bukarest", "Bucharest", True),
        *[(a, b, False) for a, b in [("east", "west"), ("N", "E"), ("-", "+"), ("1.5", "15"), ("-1", "1")]],
        ("room 12", "room 13", False),
    ],
)
def test_near_spellings(text, known, is_near):
    assert nearest(text, [known]) == (known if is_near else None)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('const a = "8:30" < "10:00"', "time"),
        ('const a = "9:00 am" >= "1:00 pm"', "time"),
        ('const a = "9:00:30" > "10:00:00"', "time"),
        ('const a = "9" < "10"', "number"),
        ('const a = "-1" < "-2"', "number"),
        ('const a = "1.0" <= "1"', "number"),
        ('const a = sorted(["x", "9", "10"])', "number"),
        ('const a = sorted([(1, "9"), (1, "10")])', "number"),
        ('const a = max("9", "10")', "number"),
        ('const a = min([("8:30", 1), ("10:00", 2)])', "time"),
        ('const a = increasing(["9", "10"])', "number"),
        ('const T = [str(i) for i in 1..999] const a = [t for t in T if t < "50"]', "number"),
        ('var t: {"8:30", "17:00"} constraint t < "10:00"', "time"),
        ('var t[1..2]: {"9", "10"} constraint increasing(t)', "number"),
        ('var t[1..2]: {"9", "10"} constraint max(t) == "10"', "number"),
        ('const opens = ["8:30", "17:00"] var i: 0..1 constraint opens[i] < "10:00"', "time"),
    ],
)
def test_a_misleading_order_is_an_error(text, kind):
    assert f"`{kind}(" in refusal(text + " var unused: bool").advice


@pytest.mark.parametrize(
    "condition",
    [
        '"08:30" < "10:00"',
        '"9" < "a10"',
        '"10:00" < "9"',
        'sorted([(1, "9"), (2, "10")])[0][1] == "9"',
        'min("1", "9", "10") == "1"',
        't < "99"',
    ],
)
def test_an_order_that_misleads_nobody_stands(condition):
    assert srch.loads(f'var t: {{"9", "10"}} constraint {condition}').solve(find="count").count == 2


def test_an_order_is_refused_exactly_if_two_operands_can_disagree():
    refused = 0
    for rng in map(Random, range(150)):
        pool = rng.sample(["1", "01", "2", "9", "10", "11", "20", "100", "-3", "2.5", "x"], 5)
        domains = [rng.sample(pool, rng.randint(1, 2)) for _ in range(rng.randint(2, 4))]
        pairs = [sorted((a, b)) for one, other in combinations(domains, 2) for a in one for b in other]
        lines = [f"var v{at}: {domain}".replace("'", '"') for at, domain in enumerate(domains)]
        names = ", ".join(f"v{at}" for at in range(len(domains)))
        text = f"{' '.join(lines)} constraint max({names}) != v0"
        if any(a != b and "x" not in (a, b) and float(a) >= float(b) for a, b in pairs):
            refused += "orders numbers" in refusal(text).cause
        else:
            srch.loads(text)
    assert 30 < refused < 140
