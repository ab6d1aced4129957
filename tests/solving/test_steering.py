"""`--hint`, an earlier answer as a parameter, `--gap`, `--watch` and `--with`."""

import json
from pathlib import Path

import pytest

import srch

RELEASED = Path(__file__).parent.parent / "released" / "v1"
ROSTER = """
param staff = {"Ann", "Bo", "7"}
param sick = {}
enum Shift = {Off, Early, Late}
var on[staff, 1..3]: Shift
constraint cover: count(on[p, d] == s for p in staff) == 1 for d in 1..3 for s in {Early, Late}
constraint on[p, d] == Off for (p, d) in sick
"""
STAY = "param old = {}\nminimize count(on[k] != old.on[k] for k in keys(old.on))\n"
BAG = """
const weight = [23, 31, 29, 44, 53, 38, 63, 85, 89, 82]
const worth = [92, 57, 49, 68, 60, 43, 67, 84, 87, 72]
var take[0..9]: bool
constraint sum(weight[i] * take[i] for i in 0..9) <= 165
maximize sum(worth[i] * take[i] for i in 0..9)
"""
ROTA = {("Ann", 1): "Late", ("Bo", 1): "Off", ("7", 1): "Early"}
WHOLE = {"on": {(p, d): shift for (p, _), shift in ROTA.items() for d in (1, 2, 3)}}


@pytest.mark.parametrize("solver", ["auto", "backtrack", "ac3", "dfs", "anneal"])
def test_a_valid_hint_stands_unless_it_is_beaten(solver):
    assert srch.loads(ROSTER).solve(solver, hint=WHOLE).solution == WHOLE
    bag = srch.loads(BAG)
    assert bag.solve(solver, hint=bag.solve()).cost == 309


@pytest.mark.parametrize("path", ["python", "native", "large"])
def test_the_backtracker_tries_a_partial_hint_first(path, force):
    force(path)
    result = srch.loads(ROSTER).solve("ac3", hint={"on": ROTA})
    assert ROTA.items() <= result.solution["on"].items() and "6 variables of 9" in result.note
    wide = srch.loads("var x, y: -10**9..10**9 constraint x - y == 5")
    assert wide.solve("ac3", hint={"x": 123_456}).solution == {"x": 123_456, "y": 123_451}


def test_a_hint_never_changes_what_is_proved():
    bag = srch.loads(BAG)
    for hint in [True] * 10, [False] * 10:
        result = bag.solve("ac3", hint={"take": hint})
        assert (result.status, result.cost) == ("optimal", 309)
    assert srch.loads(ROSTER).solve(hint=WHOLE, find="count").count == 216


@pytest.mark.parametrize("form", ["csv", "xlsx", "txt"])
def test_a_stale_row_costs_no_other(form, write, command, tmp_path):
    old = write('var day[{"Ann", "Cy", "Bo"}]: 1..3 var gone: 1..1 constraint d == 3 for d in day')
    hint = tmp_path / f"old.{form}"
    if form == "txt":
        hint.write_text(command("run", old).out)
    else:
        command("run", old, f"--{form}", hint)
    result = srch.loads('var day[{"Ann", "Bo", "Di"}]: 1..3').solve("ac3", hint=hint)
    assert result.solution["day"] == {"Ann": 3, "Bo": 3, "Di": 1} and "1 variable of 3" in result.note


def test_a_hint_stands_although_it_gives_no_helpers():
    model = srch.loads("var n: 2..20 helper a, b: 2..10 constraint a * b == n")
    assert model.solve("dfs", hint={"n": 15}).solution == {"n": 15}
    assert "breaks a constraint" in model.solve("dfs", hint={"n": 13}).note


def test_a_stale_hint_gives_what_still_fits(write, command):
    old = {"on": {'("Ann", 1)': "Late", '("Cy", 1)': "Off", '("Bo", 2)': "Night"}, "gone": 3}
    hint = write(json.dumps({"status": "solved", "solver": "ac3", "solution": old}), "old.json")
    report = command("run", write(ROSTER), "--hint", hint, "--json").json
    assert report["solution"]["on"]['("Ann", 1)'] == "Late" and "8 variables of 9" in report["note"]
    foreign = command("run", write(BAG), "--hint", hint)
    assert foreign.code == 2 and "No value in" in foreign.err
    assert command("run", write(ROSTER), "--hint", hint, "--csv", hint).code == 2


@pytest.mark.parametrize("name", ["bag.json", "bag.txt", "map_colouring.json", "hanoi.json", "stairs.json"])
def test_an_answer_of_the_release_is_a_hint(name):
    model, answer = RELEASED / "models" / f"{Path(name).stem}.srch", RELEASED / "answers" / name
    result = srch.load(model).solve(hint=answer)
    assert result.answer is not None and result.note is None


def test_a_plan_is_a_hint(gallery):
    model = srch.load(gallery / "romania.srch")
    best = model.solve("ucs")
    assert model.solve("greedy").cost > best.cost == model.solve("greedy", hint=best.plan).cost
    assert "step 1 is not allowed" in model.solve(hint={"plan": best.plan.labels[1:]}).note
    assert model.solve(hint={"plan": ["fly(1)"]}).cost == best.cost


def test_an_earlier_answer_is_a_parameter(write, command):
    model, stay = write(ROSTER), write(STAY, "stay.srch")
    hint = write("on = [Late, Late, Late, Off, Off, Off, Early, Early, Early]", "hint.txt")
    old = write(command("run", model, "--hint", hint, "--json").out, "old.json")
    again = command("run", model, "--with", stay, "-p", f"old=@{old}", "-p", 'sick={("7", 2)}', "--json").json
    assert again["cost"] == 2 and again["solution"]["on"]['("Bo", 2)'] == "Early"
    torn = write(old.read_text().replace("}}", "},}"), "torn.json")
    assert "This is not JSON" in command("run", model, "--with", stay, "-p", f"old=@{torn}").err
    # Someone has left, someone has come, and a shift has another name.
    changed = write(ROSTER.replace("Late", "Night").replace('"Bo"', '"Cy"'), "changed.srch")
    assert command("run", changed, "--with", stay, "-p", f"old=@{old}", "--json").json["cost"] == 0


def test_a_result_is_a_parameter_and_a_text_stays_a_text():
    first = srch.loads(ROSTER).solve(hint=WHOLE)
    for old in first, first.solution:
        assert srch.loads(ROSTER + STAY, {"old": old}).solve().solution == WHOLE
    text = json.dumps(first.as_dict())
    assert srch.loads('param t = "" var x: 0..len(t) maximize x', {"t": text}).solve().cost == len(text)
    with pytest.raises(srch.ModelError, match="holds no solution"):
        srch.loads(ROSTER + STAY, {"old": '{"status": "unsolvable", "solver": "ac3"}'})


def test_a_gap_stops_near_the_bound_and_claims_no_more(write, command):
    report = command("run", write(BAG.rstrip() + " + 2000"), "-s", "backtrack", "--gap", "20%", "--json").json
    assert (report["status"], report["stopped"]) == ("solved", "gap")
    assert report["cost"] <= 2309 <= report["bound"] <= 1.2 * report["cost"]
    exact = srch.loads(BAG).solve("backtrack", gap=0)
    assert (exact.status, exact.cost, exact.stopped) == ("optimal", 309, None)
    for bad in "5", "-1%", "nan", "much", "1e999999999%":
        assert "as in `1%`" in command("run", write(BAG), "--gap", bad).err
    assert command("run", write(BAG), "--gap", "1%", "--count").code == 2


def test_each_better_answer_can_be_watched(write, command):
    seen = []
    result = srch.loads(BAG).solve("backtrack", on_improve=seen.append, trace=True)
    costs = [each.cost for each in seen]
    assert len(costs) > 2 and costs == sorted(set(costs)) and seen[-1].solution == result.solution
    assert costs == list(dict.fromkeys(each.cost for each in result.history if each.cost is not None))
    ran = command("run", write(BAG), "-s", "backtrack", "--watch", "--json")
    assert [json.loads(line)["cost"] for line in ran.err.splitlines()] == costs and ran.json["cost"] == 309
    assert command("run", write(BAG), "-s", "backtrack", "--watch").err.count("take = ") == len(costs)


def test_a_watcher_s_error_reaches_its_caller(gallery):
    def refuse(_):
        raise KeyError("Mine.")

    with pytest.raises(KeyError, match="Mine"):
        srch.load(gallery / "romania.srch").solve(on_improve=refuse)


def test_with_adds_rules_and_replaces_the_objective(write, command):
    model = write(BAG + "expect cost 309")
    rule, aim = write("constraint not take[0]", "rule.srch"), write("maximize count(take)", "aim.srch")
    assert command("run", model, "--with", rule, "--json").json["cost"] == 234
    assert srch.load(model, with_files=[rule, aim]).solve().cost == 4
    assert (
        command("validate", model, write("take = [1,0,0,0,0,0,0,0,0,0]", "a.txt"), "--with", rule).code == 1
    )
    assert [check.verdict for check in srch.check_expectations(model, with_files=rule)] == ["failed"]


def test_with_names_the_right_file(write, command, gallery):
    model = write(BAG)
    for text, words in [
        ("\nconstraint tak[0]", "extra.srch:2:12"),
        ("constraint take[0] +", "extra.srch:1"),
        ("const worth = 3", f"the first is at line 3 of {model}"),
    ]:
        ran = command("run", model, "--with", write(text, "extra.srch"))
        assert ran.code == 2 and words in ran.err
    heavy = write("constraint take[8] and take[9]", "heavy.srch")
    assert f"line 1 of {heavy}" in command("run", model, "--with", heavy).out
    assert str(heavy) in command("run", model, "--with", heavy, "--json").out
    pddl = [RELEASED / "data" / f"ferry-{part}.pddl" for part in ("domain", "problem")]
    assert "no statements can be added" in command("run", *pddl, "--with", heavy).err


def test_workers_and_journals_see_an_added_file(write, command, tmp_path):
    model, journal = write(BAG + "expect cost 309"), tmp_path / "out.jsonl"
    for text, cost in ("constraint not take[0]", 234), ("maximize count(take)", 5):
        extra = write(f"{text}\nexpect cost {cost}\nexpect unsolvable", "extra.srch")
        runs = command("compare", model, "--with", extra, "-s", "ac3", "--out", journal, "--json").json[
            "runs"
        ]
        assert runs[0]["cost"] == cost
    for _ in range(2):  # the second is recalled
        out = command("test", model, "--with", extra, "--out", journal).out
        assert f"line 3 of {extra} failed: expect unsolvable" in out and "1 passed, 1 failed" in out


def test_lists_sets_and_helpers_come_back_from_an_answer():
    text = """
    enum C = {A, B, D}
    var s: subsets(C)
    var pile[1..2]: lists(C, 3)
    helper size: 0..3
    constraint A in s and len(pile[1]) == 2 and B in pile[2] and size == len(s)
    """
    first = srch.loads(text).solve("ac3", hint={"s": {"A", "D"}, "pile": {1: ["D", "B"], 2: ["B"]}})
    assert first.solution == {"s": {"A", "D"}, "pile": {1: ["D", "B"], 2: ["B"]}} and first.note is None
    stay = "param old = {} minimize (s != old.s) + count(pile[i] != old.pile[i] for i in 1..2)"
    again = srch.loads(text + stay, {"old": first}).solve()
    assert (again.cost, again.solution) == (0, first.solution)


def test_a_game_can_be_watched_and_given_a_gap():
    game = srch.loads("""
        state n: 0..5 = 5  state turn: bool = false
        operator take(k: 1..2) effect n -= k, turn := not turn
        opponent turn  goal n == 0  maximize turn""")
    seen = []
    assert game.solve(on_improve=seen.append, gap="5%").cost == seen[-1].cost == 1
