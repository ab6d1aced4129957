"""`as_dict()` is what the json module reads from the command's output, and can write again."""

import json
from decimal import Decimal

import pytest

import srch

STAIRS = """
state floor: 0..2
operator down pre floor > 0 effect floor -= 1 cost 0.123456789012345678
goal floor == 0
initially floor > 0
heuristic hasty = 1.5 * floor
"""
NO_ANSWER = "var x: 1..2 constraint x * d > 3 for d in [1.5]"


def without_stats(document):
    return {key: value for key, value in document.items() if key != "stats"}


@pytest.mark.parametrize(
    ("text", "line", "call"),
    [
        (STAIRS, "run -s astar --trace", lambda model: model.solve("astar", trace=True)),
        (STAIRS, "run --each-start", lambda model: model.solve_each_start()),
        (STAIRS, "check", lambda model: model.check()),
        ("var x: 1..3 maximize 0.1 * x", "validate plan.txt", lambda model: model.validate("x = 1")),
        (NO_ANSWER, "run", lambda model: model.solve(explain=True)),
    ],
)
def test_it_matches_the_command(text, line, call, command, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("x = 1", "plan.txt")
    path, (verb, *options) = write(text), line.split()
    found, ran = call(srch.load(path)), command(verb, path, *options, "--json")
    assert without_stats(json.loads(json.dumps(found.as_dict()))) == without_stats(json.loads(ran.out))
    with pytest.raises(TypeError, match="Decimal"):
        json.dumps(found.as_dict(exact=True))


def test_the_parts_of_a_result():
    assert json.dumps(srch.loads(STAIRS).solve_each_start().worst.as_dict()).endswith("0.24691357802469135}")
    why = srch.loads(NO_ANSWER).solve(explain=True).explanation
    assert json.dumps(why.conflict[0].as_dict()) in json.dumps(why.as_dict())


def test_only_plain_data_is_rounded(command, write):
    path, cost = write(STAIRS), Decimal("0.123456789012345678")
    (run,) = srch.compare(path, ["ucs"]).runs
    assert json.loads(json.dumps(run.report))["cost"] == float(cost)
    assert run.cost == cost == command("run", path, "--json").json["cost"]
    assert command("compare", path, "-s", "ucs", "--json").json["runs"][0]["cost"] == cost
    assert str(cost) in command("compare", path, "-s", "ucs", "--csv", "-").out
