"""`--out`: results are saved as they arrive, and a rerun does only what is missing."""

import json

import pytest

MODEL = "param n = 2\nvar x: 1..n\nminimize x * 0.1\nexpect cost 0.1\n"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results.jsonl"


def saved(out):
    return len(out.read_bytes().splitlines()) - 1


def test_a_comparison_redoes_only_what_changed(command, write, out):
    line = "compare", write(MODEL), "--json", "--out", out, "-s"
    first = command(*line, "ac3", "--sweep", "n=2,3")
    assert json.loads(out.read_text().splitlines()[0]) == {"format": "srch results", "version": 1}
    assert command(*line, "ac3", "--sweep", "n=2,3") == first and saved(out) == 2
    changes = ("ac3", "--sweep", "n=3,4"), ("backtrack", "-p", "n=2"), ("ac3", "-p", "n=2", "--time-limit", 9)
    for count, change in enumerate(changes, 3):
        assert command(*line, *change).code == 0 and saved(out) == count
    write(MODEL.replace("0.1", "0.2"))
    assert str(command(*line, "ac3", "-p", "n=2").json["runs"][0]["cost"]) == "0.2"


def test_a_file_that_is_cut_anywhere_resumes(command, write, out):
    line = "test", write(MODEL, "a.srch"), write(MODEL + "expect cost 1\n", "b.srch"), "--json", "--out", out
    first, whole = command(*line), out.read_bytes()
    header = whole.index(b"\n")
    for length in 0, header, *range(header + 1, len(whole), 47), len(whole) - 1:
        out.write_bytes(whole[:length])
        assert command(*line) == first
        mended = out.read_bytes()
        assert mended.startswith(whole[:length]) and command(*line) == first and out.read_bytes() == mended


def test_a_changed_text_is_checked_again(command, write, out):
    model = write('param w = "a"\nvar x: 1..len(w)\nexpect solutions 3 with w = @"word.txt"')
    for word, code in ("abc", 0), ("abcd", 1), ("abc", 0):
        write(word, "word.txt")
        assert command("test", model, "--out", out).code == code
    assert saved(out) == 2


@pytest.mark.parametrize("verb", ["test", "compare"])
@pytest.mark.parametrize("text", ["my notes\n", '{"format": "srch results", "version": 2}\n', "\0" * 99])
def test_another_file_is_left_alone(verb, text, command, write, out):
    out.write_text(text)
    ran = command(verb, write(MODEL), "--out", out)
    assert ran.code == 2 and "left as it is" in ran.err and out.read_text() == text


def test_an_input_is_left_alone_even_if_empty(command, write):
    model, empty = write('param w = "a"\nvar x: 0..1\nexpect solvable with w = @"e.txt"'), write("", "e.txt")
    for line in ("test", model), ("compare", model, "-p", f"w=@{empty}"):
        assert "it is an input" in command(*line, "--out", empty).err and empty.read_text() == ""
