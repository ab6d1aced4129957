"""Ranked objectives, soft constraints and `--relax`, through the command and the API."""

from decimal import Decimal

import pytest

import srch

WISHES = """
const wish = [(1, 1, 5), (2, 1, 3), (3, 1, 4), (1, 2, 2), (2, 3, 1), (3, 2, 2)]
var on[1..4]: 1..3
constraint wishes: on[d] != p for (p, d, w) in wish cost w
constraint rest: on[d] != on[d + 1] for d in 1..3
"""
RANKED = WISHES + "minimize penalty(), max(count(on[d] == p for d in 1..4) for p in 1..3)\n"
SHORT = """
var on[1..3]: bool
constraint cover: on[d] for d in 1..3
constraint hours: count(on) <= 1
maximize sum(1.5 * d * on[d] for d in 1..3)
"""


def test_the_answer_lists_the_broken_cases(write, command):
    model = write(RANKED + "expect cost (4, 2)\nexpect solutions 4\nexpect that penalty() == 4")
    assert command("test", model).out.endswith("3 passed in 1 file\n")
    report = command("run", model, "--json").json
    (case,) = report["broken"]
    assert report["cost"] == report["bound"] == [4, 2]
    assert (case["name"], case["line"], case["values"], case["cost"]) == (
        "wishes",
        4,
        {"p": 3, "d": 1, "w": 4},
        4,
    )
    printed = command("run", model).out
    assert "# broken: wishes, in 1 case, at a cost of 4\n#   p = 3, d = 1, w = 4: 4\n" in printed
    assert "this is optimal" in command("validate", model, write(printed, "answer.txt")).out
    worse = command("validate", model, write("on = [1, 2, 1, 2]", "worse.txt"))
    assert worse.code == 0 and "cost [5, 2]; the optimum is [4, 2]" in worse.out and "p = 1" in worse.out
    invalid = srch.loads(RANKED).validate("on = [1, 1, 2, 3]").answer
    assert [reason.span.line for reason in invalid.reasons] == [5]


def test_with_no_objective_the_penalty_is_minimized():
    result = srch.loads("var x: 1..3 constraint x > n for n in 0..4 cost 0.5 * n").solve()
    assert (result.status, result.cost) == ("optimal", Decimal("3.5"))
    assert [(case.values, case.cost) for case in result.broken] == [({"n": 3}, 1.5), ({"n": 4}, 2)]
    assert srch.loads("var x: 1..3 minimize x + penalty()").solve().broken is None


@pytest.mark.parametrize("solver", ["auto", "ac3", "cpsat"])
def test_ranks_are_right_where_their_weighted_sum_passes_64_bits(solver, one_child):
    text = "var x, y, z: 0..10**15 constraint x + y + z == 10**15 + 7 and x >= 3 minimize x, -y, z + 0.5"
    result = srch.loads(text).solve(solver)
    assert (result.status, result.cost) == ("optimal", [3, -(10**15), Decimal("4.5")])


def test_a_rank_with_no_proof_leaves_time_for_the_next(force):
    force("python", "stepwise")
    model = srch.loads("var x[1..12]: 0..9 constraint x[1] + x[2] >= 3 minimize x[1] + x[2], -sum(x)")
    result = model.solve("min-conflicts", budget=Ticking(seconds=1000 * Ticking.HOUR))
    assert (result.status, result.stopped, result.cost[0]) == ("solved", "time", 3) and result.cost[1] < -85


class Ticking(srch.Budget):
    """An hour passes whenever a solver reports its figures, so that the real clock does not matter."""

    HOUR = 3600

    def report(self, **figures):
        self.started -= self.HOUR


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WISHES + "minimize on[1]", "`minimize penalty(), on[1]`"),
        (WISHES + "maximize on[1]", "`maximize -penalty(), on[1]`"),
        (WISHES + "def penalty() = 1 minimize penalty()", "hides it"),
        ("var x: 1..3 constraint x > 1 cost x", "must be constant"),
        ("var x[1..2]: 1..3 constraint y > 1 for y in x cost y", "must be constant"),
        ("var x: 1..3 constraint x > 1 cost -1", "negative"),
        ('var x: 1..3 constraint x > 1 cost "high"', "must be a number"),
        ("var x: 1..3 constraint penalty() < x cost 1", "cannot read `penalty()`"),
        ("var x: 1..3 const most = penalty()", "must be constant"),
        ("var x: 0..3 constraint 6 // x == 3 cost 1", "zero"),
        ('var x: 1..3 minimize x, "a"', "must be a number"),
        ("var x: 1..3 minimize x maximize x", "Rank them"),
        ("state x: 0..3 = 0 operator up effect x += 1 cost -1 goal x == 3", "`maximize score`"),
    ],
)
def test_slips_are_refused_with_advice(text, words):
    with pytest.raises(srch.ModelError) as caught:
        srch.loads(text)
    assert words in caught.value.message and caught.value.span


def test_an_expected_cost_has_a_value_for_each_rank(write, command):
    assert "The objective ranks 2 values" in command("test", write(RANKED + "expect cost 4")).out
    assert "The optimum is [4, 2], not [4, 1]" in command("test", write(RANKED + "expect cost (4, 1)")).out


def test_penalty_may_be_read_through_a_def():
    assert srch.loads(WISHES + "def loss() = 2 * penalty() maximize -loss()").solve().cost == -8


def test_relax_breaks_the_fewest_cases_and_then_optimizes(write, command):
    assert command("run", write(SHORT)).code == 1
    report = command("run", write(SHORT), "--relax", "cover", "--json").json
    assert (report["status"], report["cost"]) == ("optimal", [2, Decimal("4.5")])
    assert [case["values"] for case in report["broken"]] == [{"d": 1}, {"d": 2}]
    model = srch.loads(SHORT)
    assert model.solve(relax="hours").cost == model.solve(relax=["cover", "hours"]).cost == [1, 9]
    assert model.solve().status == "unsolvable"


def test_relax_keeps_the_cases_after_one_that_is_plainly_false():
    model = srch.loads("param n = 3 var x[1..n]: 0..2 constraint big: x[i] == 4 - i for i in 1..n").relaxed(
        "big"
    )
    result = model.solve(find="count")
    assert (result.cost, result.count) == (1, 3)
    assert model.with_params({"n": 6}).solve().cost == 3


def test_relax_does_not_allow_a_fault():
    model = srch.loads("var x: 0..3 constraint small: x == 7 constraint x == 0 or 6 // x > 2 minimize 6 // x")
    assert model.solve(relax="small").cost == [1, 3]


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        (SHORT, "covers", "Did you mean `cover`?"),
        (WISHES, "wishes", "soft already"),
        ("var x: 1..2 constraint x > 1", "x", "Name one"),
        ("state x: 0..1 = 0 constraint low: x < 1 goal x == 1", "low", "Only a constraint model"),
    ],
)
def test_only_a_hard_named_rule_can_be_relaxed(text, name, words, write, command):
    ran = command("run", write(text), "--relax", name)
    assert ran.code == 2 and words in ran.err
