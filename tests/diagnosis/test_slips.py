"""Faults in constraint models and negative costs: each is an error unless it is ruled out."""

import subprocess
import sys

import pytest

import srch
from srch.editor.checking import findings

PRICE = "const price = [1, 4, 9]\n"
ROADS = """const km = {(1, 3): 2, (1, 2): 9, (2, 3): -8}
state at: 1..3 = %d
operator go((a, b): km) pre at == a effect at := b cost km[a, b]
goal at == 3
"""


def towns(n):
    return f"const Town = 1..{n}\nconst km = {{(a, b): a * b % 7 for a in Town for b in Town if a != b}}\n"


def refusal(text, params=None):
    with pytest.raises(srch.ModelError) as caught:
        srch.loads(text, params)
    return caught.value


@pytest.mark.parametrize(
    ("text", "place", "said"),
    [
        (PRICE + "var item: 1..3 minimize price[item]", "price[item]", ["item = 3", "`item in 0..2`"]),
        ("var a: -7..7 var b: {-3, 0} constraint a // b == 50", "a // b", ["b = 0", "not 0"]),
        ("var x: -2..2 constraint not (4 % x == 2)", "4 % x", ["zero"]),
        ("var x: 0..2 constraint 6 // x == 3 and x != 0", "6 // x", ["zero"]),
        # Neither of two constraints that meet a fault is broken.
        ("var x: 0..2 constraint 6 // x == 3 constraint 8 // x == 4", "6 // x", ["zero"]),
        ("var x: 0..2 constraint x == 1 for i in 1..2 if 6 // x >= 0 for j in 1..2", "6 // x", ["zero"]),
        ("var x: -1..2 constraint isqrt(x) == 1", "isqrt(x)", ["x = -1"]),
        (
            "var s, n: -1..2 constraint no_overlap([(0, 1), (s, n)])",
            "no_overlap([(0, 1), (s, n)])",
            ["n = -1"],
        ),
        ('var s: {"a", "b"} minimize {"a": 1}[s]', '{"a": 1}[s]', ['s = "b"']),
        ("var x, y: 0..10**9 constraint x <= y minimize 10 // (y - x)", "10 // (y - x)", ["zero"]),
        (
            towns(30) + "var next[Town]: Town constraint alldifferent(next) "
            "minimize sum(km[t, next[t]] for t in Town)",
            "km[t, next[t]]",
            ["next[1] = 1", "and 18 more", "`(t, next[t]) in keys(km)`"],
        ),
        (
            towns(6)
            + "var next[Town]: Town constraint path(next, 1) minimize sum(km[t, next[t]] for t in Town)",
            "km[t, next[t]]",
            ["out of range"],
        ),
        (ROADS % 1, "cost km[a, b]", ["go((2, 3))", "at = 2"]),
        # The step lies beyond the goal, and beyond many states.
        (
            "state x: 0..999 = 0 operator up effect x += 1 cost 900 - x goal x == 1",
            "cost 900 - x",
            ["x = 901"],
        ),
    ],
)
def test_a_slip_is_an_error_with_its_place_and_its_values(text, place, said):
    error = refusal(text)
    assert error.span.excerpt == place
    assert all(words in error.message for words in said), error.message
    assert [(each.start, each.end) for each in findings(text, lambda facts: None)] == [error.span[1:]]


TOUR = "var next[Town]: Town "
LEGS = " minimize sum(km[t, next[t]] for t in Town"
RULED_OUT = {
    "a later constraint": PRICE + "var i: 0..9 constraint price[i] > 1 constraint i < 3",
    "another round": "var x: 0..2 constraint (6 // x > 0 if i == 1 else x != 0) for i in 1..2",
    "a chain": PRICE
    + "var i, j, k: 0..9 minimize price[i] constraint i < j constraint j < k constraint k < 5",
    "implications": PRICE + "var i: 0..5 var b: bool minimize price[i] "
    "constraint b implies i < 2 constraint not b implies i == 2",
    "a wide chain": "var x, y, z: 0..10**9 constraint x < y constraint y <= z minimize 10 // (z - x)",
    "a long sum": "var x[1..500]: bool constraint count(x) > 0 minimize 1000 // count(x)",
    "a long sum, turned": "var x[1..500]: 0..9 var top: 0..99 constraint top >= sum(x) "
    "minimize isqrt(top - sum(x))",
    "a spread": "var x[1..40]: 0..10**6 minimize isqrt(max(x) - min(x))",
    "lengths": "var s[1..200], e[1..200]: 0..10**6 constraint s[i] < e[i] for i in 1..200 "
    "constraint no_overlap((s[i], e[i] - s[i]) for i in 1..200)",
    "a circuit": towns(300) + TOUR + "constraint circuit(next)" + LEGS + ")",
    "a path's end": towns(300) + TOUR + "constraint path(next, 1) and next[7] == 7" + LEGS + " if t != 7)",
    "an order": towns(300) + "var at[Town]: Town constraint alldifferent(at) "
    "minimize sum(km[at[i], at[i + 1]] for i in Town if i + 1 in Town)",
}
NEEDS_A_SEARCH = {
    "a path's chosen end": towns(200)
    + TOUR
    + "var last: Town constraint path(next, 1) and next[last] == last"
    + LEGS
    + " if t != last)",
    "a taken value": "var x[0..99]: 0..200 constraint alldifferent(x) and x[0] == 0 "
    "minimize sum(1000 // x[i] for i in 1..99)",
    "a long chain": "var x[0..99]: 0..200 constraint x[i] < x[i + 1] for i in 0..98 "
    "minimize sum(isqrt(x[i] - i) for i in 0..99)",
    "one of many": PRICE + "var x[0..39]: bool constraint count(x) <= 2 "
    "minimize price[count(x[i] for i in 0..19)]",
    "pigeons": PRICE + "var x[1..4]: 0..3 constraint alldifferent(x) minimize price[min(x) + 2]",
}
COSTS = {
    "a precondition": "state a: 0..10**6 = 900000 state b: 0..10**6 = 899990 "
    "operator close pre a >= b effect b += 5 cost a - b goal a == b",
    "a constraint": "state a, b: 0..10**9 = 0 constraint a >= b operator up effect a += 1 "
    "operator close effect b += 1 cost a - b goal b == 2",
    "a conserved sum": "state a: 0..10**9 = 10**8 state b: 0..10**9 = 0 "
    "operator move effect a -= 1, b += 1 cost 10**8 - b goal b == 2",
    "induction": "state a, b: 0..10**9 = 0 operator lead effect a += 3 "
    "operator follow effect a += 2, b += 1 cost a - b goal b == 2",
    "induction from many starts": "state a, b: 0..10**9 initially a >= b "
    "operator lead effect a += 3 cost a - b goal a == 2",
    "a listing": "state x: 0..9999 = 1 operator hop effect x := x * 2 % 9999 cost x % 3 - 1 goal x == 8",
    "a longer span": """
        const n = 12
        state step[1..n]: 0..n = 0 state ready[1..n], free[0..n - 1]: 0..200 = 0
        operator run(j: 1..n)
            pre step[j] < n
            let m = (j + step[j]) % n
            let end = max(ready[j], free[m]) + 1 + (j * step[j]) % 5
            effect step[j] += 1, ready[j] := end, free[m] := end
            cost max(max(free), end) - max(free)
        goal step[j] == n for j in 1..n""",
    "a gap to the top": "state h[1..30]: 0..99 = 0 state at: 1..30 = 1 "
    "operator pile(i: 1..30) effect h[i] += 1, at := i cost max(h) - h[at] goal h[1] == 2",
    "a road that no start leads to": ROADS % 3,
}


@pytest.mark.parametrize("name", [*RULED_OUT, *NEEDS_A_SEARCH, *COSTS])
def test_what_is_ruled_out_is_no_error(name):
    assert srch.loads({**RULED_OUT, **NEEDS_A_SEARCH, **COSTS}[name]).kind in ("constraint", "planning")


def test_plain_reasons_need_no_solver():
    texts = [text.replace("300", "30") for text in (*RULED_OUT.values(), COSTS["a precondition"])]
    code = f"import srch, sys; [*map(srch.loads, {texts!r})]; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"llvmlite", "ortools", "srch.constraints.backtracking"} & set(modules.split())


def test_a_fault_that_cannot_be_settled_is_an_error():
    error = refusal(
        "var x[1..12]: 0..11 constraint x[i] != x[j] for (i, j) in subsets(1..12, 2) "
        "minimize 5 // (1 - min(x))"
    )
    assert "cannot prove" in error.cause and "where x[1] = " in error.cause


def test_a_cost_that_cannot_be_settled_is_an_error():
    error = refusal("state x: 0..10**9 = 0 operator up effect x += 1 cost 10**8 - x goal x == 1")
    assert "may be negative" in error.cause and error.span.excerpt == "cost 10**8 - x"


def test_another_start_may_reach_a_negative_cost():
    model = srch.loads(ROADS % 3)
    assert model.solve(start={"at": 3}).cost == 0
    for attempt in (lambda: model.solve(start={"at": 1}), lambda: model.starting_at({"at": 1})):
        with pytest.raises(srch.ModelError, match="negative"):
            attempt()


def test_a_fault_elsewhere_in_the_listing_is_left_to_the_solver():
    text = "state x: 0..9 = 0 operator up effect x += 1 + 0 * (1 // (5 - x)) cost 7 - x goal x == 1"
    assert srch.loads(text).solve().cost == 7


@pytest.mark.parametrize("text", [ROADS % 1, PRICE + "var item: 1..3 minimize price[item] expect cost 4"])
@pytest.mark.parametrize("name", ["run", "check", "test", "compare", "validate"])
def test_each_command_refuses(command, write, text, name):
    answer = [write("item = 1", "answer.txt")] if name == "validate" else []
    ran = command(name, write(text), *answer)
    assert ran.code == 2
    assert "This happens in" in ran.out + ran.err


def test_an_expect_line_is_judged_with_its_own_parameters(command, write):
    text = PRICE + "param top = 2 var i: 0..top minimize price[i] expect cost 1 expect cost 1 with top = 3"
    assert "i = 3" in "".join(command("test", write(text))[1:])


def test_a_count_for_other_settings_stands_only_if_it_allows_for_the_faults(command, write):
    text = PRICE + "param top = 2 var i: 0..top constraint price[i] > 0 expect solutions %d with top = 3"
    assert command("test", write(text % 3)).code == 0
    assert "i = 3" in command("test", write(text % 4)).out
    assert command("run", write(text % 3), "-p", "top=3").code == 2
