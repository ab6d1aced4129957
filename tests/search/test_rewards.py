"""The objective of a plan: its ceilings, dominance, and what every command makes of it."""

import io
import os
from decimal import Decimal

import pytest

import srch
from differential.allowance import Allowance
from differential.judge import Told, judge
from random_models.objectives import reward_model
from srch.analysis.rewards.ceilings import ceilings, merit
from srch.problem.evaluator import Evaluator, Program
from srch.problem.initial import initial_states
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "24"))

COINS = """
const coins = [0, 4, 0, 1, 9]
state at: indices(coins) = 2
state fuel: 0..4 = 4
state taken[indices(coins)]: bool = false
operator go(d: {-1, 1})
    pre    at + d in indices(coins)
    effect at += d, fuel -= 1, taken[at + d] := true
    cost   0.5
goal at == 2
maximize sum(coins[i] for i in indices(coins) if taken[i])
"""
# A higher score is not always better, since the domain may leave it no room for the last item.
SUBSET_SUM = """
const size = [6, 5, 5]
state i: 0..3 = 0
state load: 0..10 = 0
operator take pre i < 3 effect load += size[i], i += 1
operator skip pre i < 3 effect i += 1
goal i == 3
maximize load
"""
FACTORY = """
state left: 0..40 = 40
state money: 0..10**9 = 3
state machines: 0..99 = 1
operator wait effect left -= 1, money += machines
operator buy pre money >= 7 effect left -= 1, money += machines - 7, machines += 1
goal left == 0
maximize money
"""


@pytest.mark.parametrize("seed", range(SEEDS))
def test_reward_puzzles_agree_with_brute_force(seed):
    truth = reward_model(seed)
    print(truth.text)  # shown on failure
    model = srch.loads(truth.text)
    with forcing("python" if seed else "native", *[["derived"], ["impatient"], []][seed % 3]):
        assert judge(truth, model, "auto") is Told.VERDICT
    assert_ceilings_hold(model.problem)


def assert_ceilings_hold(problem):
    """In every reachable state, against every goal that can follow."""
    evaluator = Evaluator(problem)
    states, sources = list(initial_states(problem, lambda: None)), {}
    for state in states:
        for _, after, _ in evaluator.successors(state):
            states += [] if after in sources else [after]
            sources.setdefault(after, []).append(state)
    for rank, ceiling in zip(problem.ranks, ceilings(problem, lambda: None, True), strict=True):
        value, most, seen = Program([merit(rank)]), Program([ceiling]), set()
        for goal in sorted(filter(evaluator.is_goal, states), key=value, reverse=True):
            pending = [goal]
            for state in pending:
                if state not in seen:
                    seen.add(state)
                    assert most(state)[0] >= value(goal)[0]
                    pending += sources.get(state, ())


def test_a_plan_passes_through_goals_and_is_the_cheapest_of_the_best(write, command):
    model = write(COINS + "expect cost 10 expect solutions 1 expect that taken[4]")
    report = command("run", model, "--json").json
    assert (report["status"], report["cost"], report["total"]) == ("optimal", 10, 2)
    assert "optimal: cost 10, 4 steps costing 2\n" in command("run", model).out
    assert [check.verdict for check in srch.check_expectations(model)] == ["passed"] * 3
    twice = srch.loads(COINS.replace("[0, 4, 0, 1, 9]", "[0, 4, 0, 3, 0]")).solve(find="all")
    assert (twice.cost, [len(plan) for plan in twice.plans]) == (7, [4, 4])


def test_a_domain_may_make_a_lower_score_the_better_one():
    result = srch.loads(SUBSET_SUM).solve()
    assert (result.status, result.cost, result.plan.labels) == ("optimal", 10, ["skip", "take", "take"])


def test_dominance_and_ceilings_spare_most_states(force):
    force("python")
    result = srch.loads(FACTORY).solve()
    reached = {(3, 1)}
    for _ in range(40):
        reached = {(m + n - 7 * buys, n + buys) for m, n in reached for buys in (0, 1) if m >= 7 * buys}
    assert (result.status, result.cost) == ("optimal", max(reached)[0])
    assert result.stats["expanded"] < len(reached)  # which is only the last of 40 layers


def test_a_limit_leaves_the_best_plan_so_far_and_a_true_bound(gallery, force):
    force("python")
    result = srch.load(gallery / "valves.srch").solve(budget=Allowance(work=300))
    assert result.status == "solved" and 0 < result.cost <= 2062 <= result.bound


def test_a_staged_knapsack_is_bounded_by_its_linear_relaxation(force):
    force("python")
    weights = [(i * i * 37 + 11 * i) % 97 + 10 for i in range(40)]
    worths = [(i**3 * 13 + 7 * i) % 89 + 10 for i in range(40)]
    best = [0] * 701
    for weight, worth in zip(weights, worths, strict=True):
        best = [
            max(most, best[room - weight] + worth) if room >= weight else most
            for room, most in enumerate(best)
        ]
    model = srch.loads(f"""
        state i: 0..40 = 0  state load: 0..700 = 0  state worth: 0..9999 = 0
        operator take pre i < 40 effect load += {weights}[i], worth += {worths}[i], i += 1
        operator skip pre i < 40 effect i += 1
        goal i == 40
        maximize worth""")
    (ceiling,) = ceilings(model.problem, lambda: None, False)
    assert best[700] <= Program([ceiling])(model.problem.first)[0] < best[700] + max(worths)
    assert model.solve().cost == best[700]


def test_an_objective_is_judged_only_in_goals():
    text = "state x: 0..3 = 0 operator up effect x += 1 goal x >= {} maximize 6 // x"
    assert srch.loads(text.format(1)).solve().cost == 6
    with pytest.raises(srch.ModelError, match="zero"):
        srch.loads(text.format(0)).solve()


def test_a_plan_whose_total_passes_64_bits_is_an_error():
    text = "state x: 0..3 = 0 operator up effect x += 1 cost 2**62 goal true maximize x"
    with pytest.raises(srch.ModelError, match="64 bits"):
        srch.loads(text).solve()


def test_validate_sets_a_plan_against_the_best_value_and_total(write, command):
    model = write(COINS.replace("0..4 = 4", "0..8 = 8").replace("0, 4, 0", "0, 0, 0"))
    best = "go(1), go(1), go(-1), go(-1)"
    for plan, words in [
        (best, "cost 10, 4 steps costing 2; this is optimal"),
        ("go(1), go(-1)", "9 below the optimum of 10"),
        (f"{best}, go(1), go(-1)", "this is the best value, but steps costing 2 reach it too"),
    ]:
        assert words in command("validate", model, write(plan, "plan.txt")).out


def test_play_goes_on_beyond_a_goal(write, command, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(b"hint\ngo(1)\ngo(1)\ngo(-1)\ngo(-1)\nhint\n"))
    )
    out = command("play", write(COINS)).out
    assert "cost 0, 0 steps; 10 below the optimum of 10" in out and "begins with go(1)" in out
    assert "this is optimal" in out and "no better one" in out


def test_each_start_and_a_given_start_have_their_own_optima():
    model = srch.loads(COINS.replace("0..4 = 4", "0..4"))
    result = model.solve_each_start()
    assert [start.cost for start in result.starts] == [0, 0, 4, 4, 10] and result.cost == 0
    assert model.solve(start=result.starts[2].initial, share=True).cost == 4


def test_ranks_of_a_plan_keep_their_own_decimals():
    result = srch.loads(COINS.rstrip() + " > 0, 0.001 * fuel").solve()
    assert result.cost == [1, Decimal("0.002")]


def test_pddl_is_not_given_a_plan_without_its_objective(write):
    with pytest.raises(srch.ModelError, match="last state"):
        srch.convert(write(COINS))


def test_equivalent_states_that_both_get_cheaper_paths_do_not_rule_each_other_out():
    text = """
    state at: {0, 1, 2, 3, 7} = 0
    state hat: 0..2 = 0
    operator dear(h: 1..2) pre at == 0 effect at := 2, hat := h cost 11 - h
    operator detour pre at == 0 effect at := 1
    operator cheap(h: 1..2) pre at == 1 effect at := 2, hat := h
    operator finish pre at == 2 effect at := 3 cost 5
    operator direct pre at == 0 effect at := 3 cost 12
    goal at == 3
    maximize at
    """
    result = srch.loads(text).solve()
    assert (result.status, result.cost, result.total) == ("optimal", 3, 7)
