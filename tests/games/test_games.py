"""Games as users meet them: the language, the textbook's counts, the answer, and the other commands."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest

import srch
from srch.editor.index import Index
from srch.problem.outcome import Options, Question
from srch.results.replay import replayed
from srch.solvers import SOLVERS
from srch.system.budget import Budget

STONES = """
param n = 7
state stones: 0..n = n
state mine: bool = true
operator take(k: 1..3) effect stones -= k, mine := not mine
opponent not mine
goal stones == 0
maximize -1 if mine else 1
"""
RETRY = """
state done: bool = false
operator miss odds 2
operator hit effect done := true
chance true
goal done
maximize done
"""
DRAW = """
state at: 0..2 = 0
operator there pre at == 0 effect at := 1
operator back pre at == 1 effect at := 0
operator resign effect at := 2
opponent false
goal at == 2
maximize -1
"""


def test_minimax_visits_the_whole_tree_of_noughts_and_crosses(gallery, force):
    force("impatient")
    result = srch.load(gallery / "noughts_and_crosses.srch").solve("minimax")
    assert (result.cost, result.stats["nodes"], result.stats["leaves"]) == (0, 549_946, 255_168)


def test_alphabeta_prunes_as_the_book_does(command, gallery):
    answer = command("run", gallery / "game_tree.srch", "-s", "alphabeta", "--trace", "--json").json
    nodes = {node["state"]["at"]: node for node in answer["trace"]}
    assert [name for name, node in nodes.items() if node["fate"] == "pruned"] == ["c2", "c3"]
    assert [nodes["C"][key] for key in ("value", "bound", "window", "last_window")] == [
        2,
        "upper",
        [3, None],
        [3, 2],
    ]
    assert (answer["cost"], answer["stats"]["nodes"], answer["stats"]["pruned"]) == (3, 11, 2)


@pytest.mark.parametrize("depth", [2, 5])
def test_a_trace_has_the_nodes_that_were_counted(depth):
    result = srch.loads(STONES + "guide g = 0.1 * (stones % 3)").solve(
        "alphabeta", depth_limit=depth, trace=True
    )
    fates = [node.fate for node in result.trace.events]
    assert (len(fates) - fates.count("pruned"), fates.count("pruned")) == (
        result.stats["nodes"],
        result.stats["pruned"],
    )


def test_the_new_words_stay_names():
    model = srch.loads(
        """opponent chance > 0 and not odds
        state chance, opponent: 0..2 = 0  state odds: bool = false
        operator chance effect chance += 1, odds := opponent == chance odds 1 + chance
        operator opponent pre odds effect opponent += 1,
        chance chance == 2 goal opponent == 1 expect that odds expect unsolvable chance false"""
    )
    assert [step.label for step in model.solve().plan] == ["chance", "opponent"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STONES.replace("bool = true", "bool"), "`mine` can start from several values"),
        (STONES + "constraint stones < 3", "this has none"),
        (STONES.replace("mine := not mine", "mine := not mine odds 2"), "no `chance` line"),
        (STONES.replace("else 1", "else 1, stones"), "A game has one objective"),
        (STONES.replace("opponent not mine", "opponent stones"), "not a condition"),
        (STONES.replace("opponent not mine", "oponent not mine"), "Did you mean `opponent`"),
        (STONES.replace("opponent not mine", "opponent 6 // (stones - 4) > 0"), "zero"),
        (
            STONES.replace("goal stones == 0", "goal stones == 0 and mine"),
            "Play is stuck in the state stones = 0",
        ),
        (RETRY, "Chance lies on a cycle: after `miss`"),
        (RETRY.replace("odds 2", "odds 0"), "The odds are not above 0"),
        ("var x: 0..1 opponent x == 0", "`opponent` does not belong in a constraint model"),
    ],
)
def test_slips_are_named(text, words):
    with pytest.raises(srch.ModelError, match=words):
        srch.loads(text).solve()


def test_lines_are_read_only_where_they_matter():
    text = STONES.replace("opponent not mine", "opponent not mine and 7 // stones > 0 chance false")
    assert srch.loads(text.replace("mine := not mine", "mine := not mine odds 0")).solve().cost == 1


def test_expectations_are_exact_beyond_64_bits_and_round_halves_up():
    model = srch.loads(RETRY)
    assert model.solve(depth_limit=50).game.fraction == 1 - Fraction(2, 3) ** 50
    assert model.solve("minimax", depth_limit=50).game.fraction == 1 - Fraction(2, 3) ** 50
    assert srch.loads(RETRY.replace("odds 2", "odds 127")).solve(depth_limit=1).cost == Decimal("0.007813")


def test_endless_play_is_a_draw_and_validates(command, write):
    ran = command("run", write(DRAW))
    assert "optimal: value 0, the line goes round for ever, best move there" in ran.out
    assert (
        "valid: 2 steps, which end with the value 0"
        in command("validate", write(DRAW), write(ran.out, "line")).out
    )


def test_validate_reads_a_line_and_stops_at_the_goal(command, write, gallery):
    model = gallery / "erratic_vacuum.srch"
    assert command("validate", model, write(command("run", model).out, "line")).code == 0
    assert (
        "with best play by both it is 1"
        in command("validate", write(STONES), write("take(3), take(1), take(1), take(2)", "l")).out
    )
    assert "Play has stopped" in command("validate", write(DRAW), write("resign, resign", "l")).out


def test_the_editor_knows_the_words_only_as_keywords():
    text = "state chance: bool = true  operator go odds 2  chance chance  goal true"
    roles = [
        Index(text).mention_at(text.index(part) + 1).role
        for part in ("chance:", "odds", "chance ch", "chance  g")
    ]
    assert roles == ["name", "keyword", "keyword", "name"]


def test_every_first_move_as_a_table(command, write):
    rows = command("run", write(STONES), "--all", "--csv", "-").out.lower().split()
    assert rows == ["move,value,best", "take(1),-1,false", "take(2),-1,false", "take(3),1,true"]


def test_the_best_move_in_any_state():
    model = srch.loads(STONES)
    for stones in range(7, 0, -1):
        for mine in True, False:
            move = model.best_move({"stones": stones, "mine": mine})
            assert stones % 4 == 0 or move.arguments == (stones % 4,)
    assert model.best_move({"stones": 0, "mine": True}) is None


def test_a_limit_leaves_a_move_and_bounds(force):
    """Either side can stop at any time, so a shallow search bounds the value."""
    force("python")
    model = srch.loads(
        """state x[1..30]: bool = false  state turn: 0..30 = 0  state stop: bool = false
        operator quit pre turn < 2 effect stop := true, turn += 1
        operator mark(i: 1..30) pre not x[i] effect x[i] := true, turn += 1
        opponent turn % 2 == 1  goal stop or turn == 20
        maximize 2 * turn - 3 if stop else sum(i * i * x[i] for i in 1..30) % 19 - 9"""
    )
    budget = Budget()

    def stop_after_a_while(outcome):
        budget.interrupted = outcome.stats.get("nodes", 0) > 1000

    result = model.solve(watch=stop_after_a_while, budget=budget)
    assert (result.status, result.stopped, result.cost) == ("solved", "interrupt", None)
    assert result.move and -1 <= result.game.bounds[0] <= result.game.bounds[1] <= 1


def test_mcts_is_seeded_finds_a_win_and_proves_nothing(force):
    def run(seed):
        result = srch.loads(STONES).solve("mcts", playouts=400, seed=seed)
        return result.status, result.cost, result.move.label, result.game.estimate

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRCH_PATHS", "native")
        compiled = run(1)
    force("python")
    assert run(1) == compiled != run(2) and compiled[:3] == ("solved", None, "take(3)")


def test_the_judge_refuses_a_wrong_value_and_a_wrong_strategy():
    game = srch.loads(STONES).problem
    outcome = SOLVERS["retrograde"].solve(game, Options(), Budget())
    assert replayed(game, outcome, Question.ONE, Budget()).game.is_strategy_checked
    for wrong in {"low": Fraction(-1)}, {"strategy": lambda state: 0}:
        with pytest.raises(srch.InternalError):
            replayed(
                game, replace(outcome, appraisal=replace(outcome.appraisal, **wrong)), Question.ONE, Budget()
            )


def test_solvers_say_what_they_do_not_take(gallery):
    assert "`astar` takes no games" in srch.loads(STONES).solve("astar").reason
    assert "`minimax` takes only games" in srch.load(gallery / "hanoi.srch").solve("minimax").reason


def test_check_finds_stuck_states_and_explore_stops_at_goals(command, write):
    stuck = STONES.replace("goal stones == 0", "goal stones == 0 and mine")
    ran = command("check", write(stuck))
    assert ran.code == 1 and "Play is stuck" in ran.out and "It is reached in 3 steps" in ran.out
    assert "warning: You lose in 1 state" in command("check", write(stuck.partition("maximize")[0])).out
    assert "warning: Chance lies on a cycle" in command("check", write(RETRY)).out
    assert srch.loads(STONES.replace("stones == 0", "stones <= 6")).explore().states == 4


def test_compare_sets_the_solvers_of_games_side_by_side(command, write):
    ran = command("compare", write(STONES), "--playouts", 200, "--json")
    assert [run["variant"] for run in ran.json["runs"]] == ["minimax", "alphabeta", "retrograde", "mcts"]
    assert ran.code == 0 and {run["move"] for run in ran.json["runs"]} == {"take(3)"}


def test_an_estimate_neither_passes_nor_fails_a_claim(write):
    path = write(STONES + "expect cost -1  expect that stones == 0  expect unsolvable")
    for settings in {"solver": "mcts", "playouts": 20}, {"depth_limit": 2}:
        assert {check.verdict for check in srch.check_expectations(path, **settings)} == {"skipped"}


@pytest.mark.parametrize("solver", ["auto", "alphabeta", "retrograde", "mcts"])
def test_every_solver_draws_its_tree(solver, command, write, tmp_path):
    files = [f"--{form}={tmp_path}/tree.{end}" for form, end in (("html", "html"), ("dot", "dot"))]
    ran = command("run", write(STONES), "-p", "n=5", "-s", solver, "--playouts", 50, "--trace", *files)
    assert "MAX" in ran.out and "take(1)" in (tmp_path / "tree.dot").read_text()
    assert '"kind":"gameTree"' in (tmp_path / "tree.html").read_text()
