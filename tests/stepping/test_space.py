"""Stepping through a model, against brute force."""

import heapq

import pytest

import srch
from random_models import planning_model
from srch.problem.evaluator import Evaluator
from srch.problem.families import Operators
from srch.problem.values import written

REFUSALS = """
enum Side = {Left, Right}
const weights = [1, 2]
state x: 0..3 = 2
state side: Side = Left
state cell[0..1]: 0..9 = 0
operator add(k: 1..3) effect x += k, x += k - 1
operator odd(k: 1..4) pre k % 2 == 1 effect x := 0
operator cross(to: Side) let far = x + 1 pre to != side and far < 3 effect side := to
operator fill pre all(cell[i] == i for i in 0..1) effect x := 1
operator clear effect x := 1
operator weigh pre weights[x] > 0 effect x := 0
operator name(s: ["a", "A"]) pre s != "a" effect x := 0
constraint safe: x != 1
goal x == 0
"""


def cells(state):
    values = state.problem.decode(state.codes).values()
    return tuple(written(v) for each in values for v in (each.values() if isinstance(each, dict) else [each]))


@pytest.mark.parametrize("seed", range(60))
def test_steps_and_refusals_match_brute_force(seed):
    truth = planning_model(seed)
    if truth.fault:
        truth = next(each for each in map(planning_model, range(1000 + seed * 9, 9999)) if not each.fault)
    space = srch.loads(truth.text).space
    pending = list(space.initial_states())
    assert set(map(cells, pending)) == truth.starts
    labels = {operator.label for operator in space.problem.operators}
    seen = set(pending)
    while pending:
        state = pending.pop()
        steps = space.successors(state)
        assert [(s.label, cells(s.state), s.cost) for s in steps] == truth.steps[cells(state)]
        assert space.is_goal(state) == (cells(state) in truth.goals) == (not space.unmet_goals(state))
        if len(pending) % 10 == 0:
            assert {label for label in labels if not space.why_not(state, label)} == {s.label for s in steps}
        pending += {step.state for step in steps} - seen
        seen |= {step.state for step in steps}
    assert len(seen) == truth.states


@pytest.mark.parametrize(
    ("label", "kind", "words"),
    [
        ("add(2)", "domain", "`x` would become 5, outside its domain {0, 1, 2, 3}"),
        ("odd(2)", "precondition", "`k % 2 == 1`, where k = 2"),
        ("odd(5)", "argument", "`k` cannot be 5"),
        ("odd", "argument", "takes 1 argument, but is given 0"),
        ("cross(Rihgt)", "argument", "Did you mean `Right`?"),
        ("cross(Right)", "precondition", "to = Right, far = 3, side = Left, x = 2"),
        ("fill", "precondition", "i = 1, cell[1] = 0"),
        ("clear", "constraint", "`safe` would be broken"),
        ("weigh", "fault", "out of range"),
        ("name(a)", "precondition", 's = "a"'),
        ("claer", "unknown", "Did you mean `clear`?"),
    ],
)
def test_why_a_step_is_not_allowed(label, kind, words):
    space = srch.loads(REFUSALS).space
    (start,) = space.initial_states()
    reason = space.why_not(start, label)
    assert reason.kind == kind and words in str(reason)
    with pytest.raises(srch.UsageError, match="not allowed"):
        space.apply(start, label)


def test_a_student_can_write_a_star(gallery):
    space = srch.load(gallery / "romania.srch").space
    frontier = [(0, 0, state) for state in space.initial_states()]
    while not space.is_goal(frontier[0][2]):
        _, cost, state = heapq.heappop(frontier)
        for step in space.successors(state):
            heapq.heappush(
                frontier, (cost + step.cost + space.estimate(step.state), cost + step.cost, step.state)
            )
    assert frontier[0][1] == 418


def test_a_family_of_operators_is_indexed():
    model = srch.loads(
        "const road = {(a, (a * 7 + k) % 3000) for a in 0..2999 for k in 1..2} state at: 0..2999 = 0 "
        "operator drive((a, b): road) pre at == a effect at := b cost b % 5 goal at == 77"
    )
    assert isinstance(model.problem.operators, Operators)
    space, judge = model.space, Evaluator(model.problem)
    (state,) = space.initial_states()
    state = space.apply(state, "drive(0, 2)").state
    assert len(space.stepper.candidates(state.codes)) == 2
    assert [(s.label, s.state.codes, s.cost) for s in space.successors(state)] == [
        (model.problem.operators[at].label, *judge.step(state.codes, at)) for at in (4, 5)
    ]
    assert "a = 0, at = 2" in str(space.why_not(state, "drive((0, 1))"))


def test_evaluating_and_solving_from_a_state(gallery):
    model = srch.load(gallery / "hanoi.srch")
    (start,) = model.space.initial_states()
    state = model.space.apply(start, "move(1, C)").state
    assert model.evaluate("[d for d in Disk if on[d] == A]", state) == [2, 3]
    assert model.starting_at(state).solve().cost == 6
    with pytest.raises(srch.UsageError, match="not a state of this model"):
        srch.load(gallery / "hanoi.srch", {"n": 2}).space.successors(state)
