"""`srch convert`."""

import re

import pytest

import srch
from srch.system.paths import forcing


@pytest.mark.parametrize(("name", "cost"), [("hanoi", 7), ("missionaries", 11), ("sliding", 20)])
def test_the_gallery_becomes_plain_strips(name, cost, gallery, command, tmp_path):
    assert command("convert", gallery / f"{name}.srch", "-o", tmp_path).code == 0
    domain = (tmp_path / "domain.pddl").read_text()
    assert not re.search(r"\((when|or|forall|increase) |:precondition[^:]*\(not ", domain)
    assert command("run", tmp_path / "problem.pddl", "--json").json["cost"] == cost


def test_too_many_cases_become_conditional_effects(gallery):
    with forcing("large"):
        texts = srch.convert(gallery / "pancakes.srch")
    assert ":conditional-effects" in texts["domain"]
    assert (
        srch.loads("".join(texts.values())).solve("bfs").cost
        == srch.load(gallery / "pancakes.srch").solve().cost
    )


def test_there_and_back(gallery, command, write, tmp_path):
    both = write(command("convert", gallery / "hanoi.srch", "-p", "n=4", "--to", "pddl").out, "both.pddl")
    assert command("convert", both, "-o", tmp_path / "back.srch").code == 0
    assert srch.load(tmp_path / "back.srch").solve().cost == 15


@pytest.mark.parametrize(
    ("costs", "scale", "total"),
    [(("0.25", "1.5"), 100, 175), (("0.1", "0.1"), 10, 2), (("2.0", "1.50 * 2"), 1, 5), (("1.0", "1"), 1, 2)],
)
def test_decimal_costs_are_scaled_to_whole_numbers(costs, scale, total, command, write, tmp_path):
    operators = [
        f"operator step{at} pre x == {at} effect x += 1 cost {cost}" for at, cost in enumerate(costs)
    ]
    model = write("\n".join(["state x: 0..2 = 0", *operators, "goal x == 2"]))
    ran = command("convert", model, "-o", tmp_path)
    domain = (tmp_path / "domain.pddl").read_text()
    assert not re.search(r"\(total-cost\) [0-9]*\.", domain)
    assert srch.load(tmp_path / "problem.pddl").solve().cost == total
    for text in ran.out, domain:
        assert (f"multiplied by {scale} " in text) == (scale != 1)
    assert command("convert", model, "--json").json.get("cost_scale", 1) == scale


def test_costs_too_large_for_other_planners_are_named():
    text = "state x: bool = false operator go effect x := true cost 33.333333333 goal x"
    assert "; Some costs pass 32 bits" in srch.convert(srch.Source("model.srch", text))["domain"]


def task(effect="(done)", precondition="(and)", init="", objects="a b"):
    return f"""(define (domain d) (:predicates (done) (p ?x)) (:functions (total-cost) (price ?x))
        (:action go :parameters (?x) :precondition {precondition} :effect (and {effect})))
        (define (problem p) (:objects {objects}) (:init {init}) (:goal (done))
        (:metric minimize (total-cost)))"""


@pytest.mark.parametrize(
    "text",
    [
        task(objects=""),
        task("(done) (p ?x)", objects=""),
        task("", objects="unchanged"),
        task(precondition="(object ?x)", init="(object a)").replace("(p ?x)", "(object ?x)"),
        task("(done) (increase (total-cost) (price ?x))", init="(= (price a) 1e2)"),
    ],
)
def test_a_converted_task_loads_and_keeps_its_cost(text):
    converted = srch.convert(srch.Source("task.pddl", text))["model"]
    assert srch.loads(converted).solve().cost == srch.loads(text).solve().cost


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (task("(done) (increase (total-cost) 1e30)"), "passes 64 bits"),
        (
            task(precondition="(forall (?y) (or (p ?y) " * 60 + "))" * 60, objects="a"),
            "Run the PDDL as it is",
        ),
    ],
)
def test_no_model_is_written_that_does_not_load(text, words, command, write, tmp_path):
    ran = command("convert", write(text, "task.pddl"), "-o", tmp_path / "out.srch")
    assert (ran.code, "task.pddl:" in ran.err, words in ran.err) == (2, True, True), ran.err
    assert not (tmp_path / "out.srch").exists()


def test_no_file_is_lost(gallery, command, write):
    both = write(command("convert", gallery / "hanoi.srch").out, "both.pddl")
    mine, before = write("# mine"), both.read_text()
    assert "exists" in command("convert", both, "-o", mine).err
    assert "is an input" in command("convert", both, "-o", both, "--force").err
    assert (mine.read_text(), both.read_text()) == ("# mine", before)
    assert command("convert", both, "-o", mine, "--force").code == 0
    assert "operator" in mine.read_text()


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("\nvar x: 1..3", "`var`", 2),
        ("state x: 0..10**9 = 0\noperator up effect x += 1\ngoal x == 5", "too many to list", 2),
        ("\nstate x[1..20]: bool\noperator on effect x[1] := true\ngoal false", "initial state", 2),
    ],
)
def test_what_pddl_cannot_express(text, words, line):
    with pytest.raises(srch.ModelError) as caught:
        srch.convert(srch.Source("model.srch", text))
    assert words in caught.value.message and caught.value.span.line == line
