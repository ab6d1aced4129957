"""One model solved from many starts, and with other parameters."""

import random

import pytest

import srch

# From the declared start `lift` stays 0, and there `far` is exact. With the lift it overestimates.
LIFT = """
state x: 0..9 = 0
state lift: 0..1 = 0
operator walk effect x := x + 1
operator back pre x == 1 and lift == 1 effect x := 0, lift := 1
operator ride pre x == 0 and lift == 1 effect x := 9
goal x == 9
heuristic far = 50 if x == 0 and lift == 1 else 9 - x
"""
# Steps keep the sum, so the declared start is unsolvable, and others are not.
POUR = """
state a: 0..5 = 3
state b: 0..5 = 0
operator pour effect a := a - 1, b := b + 1
constraint a + b != 1
goal b == 5
"""


def board(tiles, width):
    return {"tile": tiles, "blank": divmod(tiles.index(0), width)}


@pytest.mark.parametrize("solver", ["auto", "astar", "idastar", "bfs", "astar:auto", "bidirectional"])
def test_starts_agree_with_fresh_loads(gallery, solver):
    model = srch.load(gallery / "sliding.srch", {"start": [[1, 2, 3], [4, 0, 5]]})
    shuffler, statuses = random.Random(1), set()
    for _ in range(4 if solver == "idastar" else 8):
        tiles = shuffler.sample(range(6), 6)
        fresh = model.with_params({"start": [tiles[:3], tiles[3:]]}).solve("bfs")
        if solver == "idastar" and fresh.plan is None:
            continue
        result = model.solve(solver, start=board(tiles, 3))
        assert (result.status, result.cost) == (fresh.status, fresh.cost)
        assert result.plan is None or list(result.initial["tile"].values()) == tiles
        statuses.add(result.status)
    assert "optimal" in statuses


def test_a_proof_is_not_trusted_outside_its_invariants():
    model = srch.loads(LIFT)
    for x in (0, 1):
        assert model.solve("astar", start={"x": x, "lift": 0}).status == "optimal"
    misled = model.solve("astar", start={"x": 1, "lift": 1})
    assert (misled.status, misled.cost) == ("solved", 8) and misled.optimal_if
    assert model.solve(start={"x": 1, "lift": 1}).cost == 2


def test_a_proof_is_made_once_inside_its_invariants(gallery, monkeypatch):
    from srch.analysis import consistency

    proofs, prove = [], consistency.is_consistent
    monkeypatch.setattr(consistency, "is_consistent", lambda *given: proofs.append(1) or prove(*given))
    model = srch.load(gallery / "sliding.srch")
    for step in model.solve("bfs").plan[-4:]:
        assert model.solve("astar", start=step.state).status == "optimal"
    assert len(proofs) == 1


def test_a_search_is_shared_only_on_request():
    model = srch.loads(POUR)
    assert {model.solve(start={"a": 4, "b": 1}).solver for _ in range(70)} == {"bfs"}
    assert model.solve(start={"a": 4, "b": 1}, share=True).solver == "backward ucs"
    assert model.solve(start={"a": 4, "b": 1}).solver == "bfs"


def test_shared_starts_agree_with_single_searches(gallery):
    model = srch.load(gallery / "sliding.srch", {"start": [[1, 2, 3], [4, 0, 5]]})
    shuffler, statuses = random.Random(2), set()
    for _ in range(12):
        start = board(shuffler.sample(range(6), 6), 3)
        shared, alone = model.solve(start=start, share=True), model.solve("bfs", start=start)
        assert (shared.solver, shared.status, shared.cost) == ("backward ucs", alone.status, alone.cost)
        assert shared.initial == alone.initial
        statuses.add(shared.status)
    assert statuses == {"optimal", "unsolvable"}


def test_sharing_gives_way_where_a_fault_lies_beyond_the_goal():
    model = srch.loads("state x: 0..5 = 1  operator up pre 6 // (4 - x) > 0 effect x := x + 1  goal x == 2")
    result = model.solve(start={"x": 0}, share=True)
    assert (result.solver, result.cost) == ("bfs", 2)


def test_a_limit_does_not_end_sharing_for_good():
    model = srch.loads(POUR)
    assert model.solve(start={"a": 4, "b": 1}, share=True, time_limit=0).status == "unknown"
    assert model.solve(start={"a": 4, "b": 1}, share=True).solver == "backward ucs"


@pytest.mark.parametrize(
    "request_", [{"start": None}, {"solver": "bfs"}, {"find": "count"}, {"trace": True}, {"weight": 2}]
)
def test_what_sharing_does_not_go_with(request_):
    with pytest.raises(srch.UsageError, match="`share`"):
        srch.loads(POUR).solve(**{"start": {"a": 4, "b": 1}, "share": True, **request_})


def test_a_shared_search_grows_to_cover_each_start():
    model = srch.loads(POUR)
    result = model.solve(start={"a": 3, "b": 0}, share=True)
    assert (result.status, result.solver) == ("unsolvable", "backward ucs")
    result = model.solve(start={"a": 4, "b": 1}, share=True)
    assert (result.cost, result.solver) == (4, "backward ucs")
    assert model.solve(start={"a": 5, "b": 3}, find="count").count == 1
    assert [len(plan) for plan in model.plans(start={"a": 2, "b": 3})] == [2]
    assert model.solve().status == "unsolvable"


def test_an_old_limit_or_fault_does_not_reach_the_next_start():
    model = srch.loads("state x: 0..5 = 1  operator up pre 6 // x > 0 effect x := x + 1  goal x == 5")
    assert model.solve("bfs", start={"x": 1}, time_limit=0).status == "unknown"
    assert model.solve("bfs", start={"x": 1}).cost == 4
    with pytest.raises(srch.ModelError):
        model.solve("bfs", start={"x": 0})
    assert model.solve("bfs", start={"x": 2}).cost == 3


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"a": 3}, "No value is given to `b`"),
        ({"a": 3, "b": 9}, "`b` cannot be 9"),
        ({"a": 3, "b": None}, "`b` cannot be"),
        ({"a": 3, "b": 1.5}, "`b` cannot be"),
        ({"a": 3, "b": object()}, "`b` cannot be"),
        ({"a": 3, "b": 0, "c": 1}, "no variable `c`"),
        ({"a": 1, "b": 0}, "breaks a constraint"),
        ([3, 0], "`start` cannot be"),
    ],
)
def test_a_bad_start(start, message):
    with pytest.raises(srch.UsageError, match=message):
        srch.loads(POUR).solve(start=start)


def test_a_state_of_another_model_is_read_by_its_values(gallery):
    state = srch.load(gallery / "hanoi.srch").solve().plan[2].state
    assert srch.load(gallery / "hanoi.srch").solve(start=state).cost == 4


def test_with_params_keeps_the_others_and_does_not_parse(monkeypatch):
    model = srch.loads("param a = 1  param b = 1  var x: 0..99  constraint x == a + b", {"a": 10})
    monkeypatch.setattr("srch.frontends.language.parse_together", None)
    assert model.with_params({"b": 5}).with_params({}).solve().solution == {"x": 15}
    assert model.solve().solution == {"x": 11}
    with pytest.raises(srch.SrchError, match="`c`"):
        model.with_params({"c": 1})


def test_with_params_keeps_a_given_start():
    text = """param n = 10  enum Colour = {red, blue}
        state x: 0..n = 0  state c: Colour = red  operator up effect x += 1  goal x == n"""
    started = srch.loads(text).starting_at({"x": 9, "c": "blue"})
    assert started.with_params({}).solve().cost == 1
    result = started.with_params({"n": 12}).with_params({}).solve()
    assert (result.cost, result.initial) == (3, {"x": 9, "c": "blue"})
    with pytest.raises(srch.UsageError, match="9"):
        started.with_params({"n": 5})


def test_a_broken_constraint_is_named_once():
    model = srch.loads("state x: 0..3 = 0  constraint x != 2  operator up effect x += 1  goal x == 1")
    with pytest.raises(srch.UsageError) as caught:
        model.starting_at({"x": 2})
    assert caught.value.cause == "The start breaks a constraint."
