"""Lists and sets as the values of variables, and slices."""

from itertools import product

import pytest

import srch
from srch.errors import ModelError, UsageError

STACKS = """
state pile[p: 0..1]: lists({"a", "b"}, 2) = ["a", "b"] if p == 0 else []
state moved: subsets({"a", "b"}) = {}
state tag: lists(1..2, 1)
initially len(tag) == 1
operator move(p: 0..1)
    pre    len(pile[p]) > 0
    effect pile[p] := pile[p][:-1], pile[1 - p] += [pile[p][-1]], moved |= {pile[p][-1]}
operator grow effect tag += [1]
goal pile[1] == ["b", "a"] and tag == [2]
"""
CHOICES = """
var word: lists({"a", "b"}, 3)
var team[1..2]: subsets(1..3, 2)
constraint len(word) == 2 and word == reversed(word) and word[0] == "b"
constraint 3 not in team[1] and team[2] - team[1] == {3} and 1 in team[2]
"""
HEAD = """
const T = 1..3
state xs: lists(T, 3) = [1]
state S: subsets(T) = {}
state a[0..2]: T = 1
state x: T = 1
goal x == 2
"""


def count(text):
    return srch.loads(text).solve("backtrack", find="count").count


@pytest.mark.parametrize(
    ("domain", "size"),
    [
        ("lists(1..3, 3)", 40),
        ('lists("ab", 0)', 1),
        ("lists({}, 2)", 1),
        ("lists(product(0..1, 0..1), 2)", 21),
        ("subsets(1..5)", 32),
        ("subsets({})", 1),
        ("subsets(1..5, 2)", 10),
        ("subsets(1..2, 3)", 0),
        ("subsets(1..3, 1) | subsets(1..3, 2)", 6),
        ("[[1], [2, 1], [1]]", 2),
    ],
)
def test_equal_values_are_one_solution(domain, size):
    assert count(f"var v: {domain}") == size


def test_the_entries_of_an_array_may_have_domains_of_their_own():
    assert count("var v[i: 1..3]: lists(i..i + 1, i - 1)") == 1 * 3 * 7
    assert count("var v[i: 1..2]: subsets(i..2 * i)") == 4 * 8
    text = """
        state v[i: 0..1]: lists(i..2, 2 - i) = []
        state at: 0..1 = 0
        operator turn effect at := 1 - at
        operator push(k: 0..2) effect v[at] += [k]
        operator pop effect v[at] := v[at][:-1]
        goal false
    """
    assert srch.loads(text).explore().states == 13 * 3 * 2


def test_vast_domains_are_not_listed():
    text = "var s: subsets(1..200, 100) var xs: lists(0..10**9, 30) constraint sum(xs) == 7 and xs[:1] == [5]"
    solution = srch.loads(text).solve("ac3").solution
    assert (len(solution["s"]), sum(solution["xs"]), solution["xs"][0]) == (100, 7, 5)


@pytest.mark.parametrize("step", [1, 2, -1, -2])
def test_slices_with_variable_bounds_are_pythons(step):
    text = f"""
        var i, j: -4..4
        var xs: lists(1..3, 3)
        var t: words("a b c ab bc ac abc ba cb ca cba") + [""]
        constraint xs == [1, 2, 3][i:j:{step}] and t == "abc"[i:j:{step}]
    """
    found = srch.loads(text).solve("ac3", find="all").solutions
    assert sorted((each["i"], each["j"], each["xs"], each["t"]) for each in found) == [
        (i, j, [1, 2, 3][i:j:step], "abc"[i:j:step]) for i, j in product(range(-4, 5), repeat=2)
    ]


@pytest.mark.parametrize(
    "claim",
    [
        '[1, 2, 3][-1] == 3 and "abc"[-3] == "a" and (1, 2)[-2] == 1 and [[1, 2], [3, 4]][-1, -2] == 3',
        "{-1: 5}[-1] == 5 and (1, 2, 3)[1:] == (2, 3)",
        '[0] * 2 + [1] == [0, 0, 1] and "ab" * 2 == "abab" and list("ab") == ["a", "b"]',
        "{1} < {1, 2} and not {1} < {1} and not {1} < {2} and not {1} > {2} and {1} >= {}",
        "len(subsets(1..60)) == 2**60 and [2, 2] in lists(1..2, 2) and {1} not in subsets(1..2, 2)",
        "[xs for xs in lists({1}, 2)] == [[], [1], [1, 1]]",
    ],
)
def test_constants(claim, force):
    force("large")  # so that the loop is translated, as a long one is
    claim = f"all({claim} for _ in 1..3)"
    srch.loads(f"assert {claim}\nvar x: bool")
    with pytest.raises(ModelError, match="Assertion failed"):
        srch.loads(f"assert not ({claim})\nvar x: bool")


def test_a_string_variable_is_sliced_and_joined():
    text = """
        const Word = {"cold", "cord", "card", "ward", "warm", "worm", "a"}
        state w: Word = "cold"
        operator change(i: indices(w), c: "admorw") effect w := w[:i] + c + w[i + 1:]
        goal w[-1] == "m" and "ar" in w
    """
    assert [step.state["w"] for step in srch.loads(text).solve().plan][-3:] == ["card", "ward", "warm"]


def test_a_parameter_runs_over_what_a_variable_holds(command, write):
    text = """
        const time_of = {"Ann": 1, "Bob": 2, "Cy": 5, "Di": 10}
        state left: subsets(time_of) = keys(time_of)
        state torch: bool = true
        operator cross(pair: subsets(left, 2))
            pre torch effect left -= pair, torch := false cost max(time_of[p] for p in pair)
        operator back(p: keys(time_of) - left)
            pre not torch effect left += {p}, torch := true cost time_of[p]
        goal left == {}
    """
    assert srch.loads(text).solve().cost == 17
    ran = command("validate", write(text), write("cross({Ann, Bob})\nback(Cy)", "plan.txt"))
    assert '`p` cannot be "Cy": its domain is {"Ann", "Bob"}' in ran.out


@pytest.mark.parametrize("paths", [(), ("large",)])
def test_a_parameter_runs_over_the_neighbours_of_a_variable(force, paths):
    force(*paths)
    text = """
        const roads = {1: {2: 7, 3: 1}, 2: {4: 1}, 3: {2: 2, 4: 9}, 4: {1: 1}}
        state at: 1..4 = 1
        operator go(to: roads[at]) effect at := to cost roads[at][to]
        goal at == 4
    """
    assert srch.loads(text).solve().plan.labels == ["go(3)", "go(2)", "go(4)"]


def test_a_set_is_as_plain_to_the_heuristics_as_booleans_are():
    text = """
        state held: subsets(1..4) = {}
        operator take(k: 1..4) pre k == 1 or k - 1 in held effect held := held | {k}
        goal {2, 4} <= held
    """
    problem = srch.loads(text).problem
    assert [(len(each.effects), each.effects[0].value.lo) for each in problem.operators] == [(1, 1)] * 4
    assert srch.loads(text).solve("astar", heuristic="hmax").stats["expanded"] <= 5


def test_a_list_that_keeps_its_length_is_searched_as_an_array_is():
    text = """
        state ring: lists(1..7, 7) = [2, 1, 3, 4, 5, 6, 7]
        operator turn effect ring := ring[1:] + ring[:1]
        operator swap effect ring := ring[2:3] + ring[:2] + ring[3:]
        goal ring == sorted(ring)
    """
    model = srch.loads(text)
    assert model.solve("bidirectional").status == "unsolvable"
    assert model.solve("bfs", start={"ring": [3, 1, 2]}).cost == 1


@pytest.mark.parametrize("text", [STACKS, CHOICES])
@pytest.mark.parametrize("form", [(), ("--json",), ("--csv", "-")])
def test_what_run_prints_is_read_back(command, write, text, form):
    model = write(text)
    printed = command("run", model, *form).out
    assert command("validate", model, write(printed, "answer.txt")).out.startswith("valid")


def test_values_are_shown_whole(command, write):
    assert '1. move(0) | pile[0] = ["a"], pile[1] = ["b"], moved = {"b"}' in command("run", write(STACKS)).out
    assert "pile   7^2 = 49" in command("check", write(STACKS)).out
    unsolvable = write("var xs: lists(1..3, 2) constraint x > 3 for x in xs constraint xs != []")
    assert command("run", unsolvable).out.count("`xs` (line 1)") == 1
    solution = {"word": ["b", "b"], "team": {"1": [1, 2], "2": [1, 3]}}
    assert command("run", write(CHOICES), "--json").json["solution"] == solution
    assert dict(srch.loads(CHOICES).solve().solution) == {"word": ["b", "b"], "team": {1: {1, 2}, 2: {1, 3}}}


@pytest.mark.parametrize(
    ("text", "answer", "reason"),
    [
        (STACKS, "initial tag = [1]\ngrow", "`tag` would become [1, 1], outside its domain lists({1, 2}, 1)"),
        (STACKS, "initial tag = [1], moved = {a}", '`moved` starts as {}, not {"a"}'),
        (CHOICES, "word = [b, c]\nteam = [1..2, {1, 3}]", "`word` cannot be [b, c]"),
        (CHOICES, "word = [b, b, b, b]\nteam = [1..2, {1, 3}]", "`word` cannot be [b, b, b, b]"),
        (CHOICES, "word = [b, b]\nteam = [{1}, {1, 3}]", "`team[1]` cannot be {1}"),
        (CHOICES, "word = [b, b]\nteam[1] = {1, 2}", "No value is given to `team[2]`."),
    ],
)
def test_validate_says_why_not(command, write, text, answer, reason):
    assert reason in command("validate", write(text), write(answer, "answer.txt")).out


def test_a_start_is_given_as_python_holds_it():
    model = srch.loads(STACKS)
    assert model.solve(start={"pile": [["a"], ["b"]], "moved": {"b"}, "tag": [2]}).cost == 1
    with pytest.raises(UsageError, match="`moved` cannot be"):
        model.solve(start={"pile": [[], []], "moved": {"c"}, "tag": [2]})


@pytest.mark.parametrize(
    ("draft", "advice"),
    [
        ("state s: set = {}", "subsets(Key)"),
        ("state s: list = []", "lists(Card, 7)"),
        ("state s: [] = []", "lists(Card, 7)"),
        ("state s: T = []", "lists(T, 7)"),
        ("state s: lists(T) = []", "needs a greatest length"),
        ("state s: lists(subsets(T), 2) = []", "declare an array"),
        ("state s: lists(T, 2) = [1, 2, 3]", "outside its domain"),
        ("state s[0..1]: lists(T, 2) = [[1], [2]]", "cell by cell"),
        ("state s: subsets(1..10**12) = {}", "the limit is"),
        ('state s: subsets({"red"}) = {} goal "Red" in s', 'Did you mean "red"?'),
        ('state s: lists("ab", 3) = "ab" goal s == "ba"', "`list(x)`"),
        ("operator o effect xs += 1", "xs += [x]"),
        ("operator o effect xs -= [1]", "[y for y in xs if y != x]"),
        ("operator o effect xs := xs + 1", "xs + [x]"),
        ("operator o effect S := S + {1}", "S | {x}"),
        ("operator o effect S := set()", "An empty set is `{}`"),
        ("operator o effect S[1] := true", "S += {x}"),
        ("operator o effect x |= true", "x := x or y"),
        ("operator o effect x := pop(xs)", "xs[:-1]"),
        ("operator o effect x := xs[-2]", "len(xs) >= 2"),
        ("operator o effect x := xs[x - 2]", "the index is -1, and the length is 1"),
        ("operator o effect x := max(S)", "is of nothing"),
        ("operator o effect xs := [1], xs := [2]", "two values: [1]"),
        ("operator o effect xs := [1], xs[0] := 2", "both `xs` and an element"),
        ("goal a == [1, 2, 3]", "values(a) == [1, 2, 3]"),
        ("goal xs[::x] == []", "must be constant"),
    ],
)
def test_a_refused_draft_is_shown_what_to_write(draft, advice):
    with pytest.raises(ModelError) as refusal:
        srch.loads(HEAD + draft).solve("bfs")
    assert advice in refusal.value.message
