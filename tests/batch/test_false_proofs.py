"""Release 0.1.0 wrote the journals in `false_proof`, where CP-SAT calls -10 optimal. The optimum is -21."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("false_proof"), tmp_path / "copy"))


def resumed_twice(command, journal, *words):
    """What is printed. The false record is kept, a true one is added, and a further run adds nothing."""
    before = Path(journal).read_text()
    assert "-10" in before
    printed = [command(*words, "large_decimals.srch", "--json", "--out", journal).json for _ in range(2)]
    added = Path(journal).read_text().removeprefix(before)
    assert added.count("\n") == 1 and printed[0] == printed[1]
    return printed[0]


def test_compare_corrects_it(command):
    assert resumed_twice(command, "compare.jsonl", "compare", "-s", "cpsat")["runs"][0]["cost"] == -21


@pytest.mark.parametrize("solver", ["auto", "cpsat"])
def test_test_corrects_it(command, solver):
    printed = resumed_twice(command, f"{solver}.jsonl", "test", "-s", solver)
    assert (printed["passed"], printed["failed"]) == (1, 0)
