"""What users stored with srch 0.1.0 opens whole. `v1/manifest.toml` says how each file was written."""

import json
import shutil
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

import srch

STORED = Path(__file__).with_name("v1")
MANIFEST = tomllib.loads((STORED / "manifest.toml").read_text(), parse_float=Decimal)


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "v1"))


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("models/*")))
def test_a_model_passes_its_expect_lines(name, one_child):
    assert {check.verdict for check in srch.check_expectations(f"models/{name}")} == {"passed"}


@pytest.mark.parametrize("answer", MANIFEST["answers"], ids=lambda answer: answer["file"])
def test_an_answer_is_valid(answer, command):
    ran = command("validate", *answer["model"].split(), f"answers/{answer['file']}", "--json")
    assert (ran.code, ran.json["status"]) == (0, "valid")
    costs = [each.get("cost") for each in ran.json.get("answers", [ran.json])]
    assert costs == [answer.get("cost")] * answer.get("count", 1)


@pytest.mark.parametrize("model", MANIFEST["converted"], ids=lambda model: model["files"][-1])
def test_a_converted_model_keeps_its_optimum(model):
    result = srch.load(*(f"converted/{file}" for file in model["files"])).solve()
    assert (result.status, result.cost) == ("optimal", model["cost"])


def resumed(name, command):
    """What the journal's command prints today, and the lines that it adds."""
    journal = Path(f"journals/{name}.jsonl")
    before = journal.read_bytes()
    printed = command(*MANIFEST["journals"][name].split(), "--json", "--out", journal).json
    after = journal.read_bytes()
    assert after.startswith(before)
    return printed, [json.loads(line) for line in after[len(before) :].splitlines()]


def part_like(new, old):
    """`new` without the keys that `old` lacks. An error is tried again, so its wording may differ."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: old[key] if key == "message" else part_like(new[key], old[key]) for key in old}
    if isinstance(new, list) and isinstance(old, list):
        return [part_like(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize("name", MANIFEST["journals"])
def test_a_journal_resumes_with_only_its_errors_tried_again(name, command, monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", lambda _: "99.0")
    saved = [json.loads(line) for line in (STORED / f"journals/{name}.jsonl").read_text().splitlines()]
    old = json.loads((STORED / f"journals/{name}.json").read_text(), parse_float=Decimal)
    printed, added = resumed(name, command)
    assert [line["key"] for line in added] == [line["key"] for line in saved if "error" in line]
    assert part_like(printed, old) == old
