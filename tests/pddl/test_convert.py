"""`srch convert`."""

import re

import pytest

import srch


@pytest.mark.parametrize(("name", "cost"), [("hanoi", 7), ("missionaries", 11), ("sliding", 20)])
def test_the_gallery_becomes_plain_strips(name, cost, gallery, command, tmp_path):
    assert command("convert", gallery / f"{name}.srch", "-o", tmp_path).code == 0
    domain = (tmp_path / "domain.pddl").read_text()
    assert not re.search(r"\((when|or|forall|increase) |:precondition[^:]*\(not ", domain)
    assert command("run", tmp_path / "problem.pddl", "--json").json["cost"] == cost


def test_too_many_cases_become_conditional_effects(gallery, monkeypatch):
    monkeypatch.setattr("srch.pddl.splitting._MOST_CASES", 500)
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
