"""The page as a file: where it may be written, and what it holds."""

import json
import os
import random
import re
from contextlib import suppress

import pytest

import srch
from random_models import constraint_model, planning_model
from srch.syntax.tree import PICTURE_WORDS
from srch.views import page


def data_of(text):
    return json.loads(re.search('id="data">(.*?)</script>', text)[1])


@pytest.mark.parametrize("verb", ["run", "compare", "explore"])
def test_an_input_is_never_overwritten(command, write, gallery, verb):
    maze = write("S.T", "maze.html")
    ran = command(verb, gallery / "maze.srch", "-p", f"maze=@{maze}", "--html", maze)
    assert (ran.code, maze.read_text()) == (2, "S.T")


def test_the_page_leaves_the_printed_answer_alone_and_forbids_requests(command, gallery, tmp_path):
    answer = command("run", gallery / "hanoi.srch", "--json", "--html", tmp_path / "page.html").json
    text = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert (answer["cost"], "trace" in answer) == (7, False)
    assert "default-src 'none'" in text
    assert str(gallery) not in text


def test_a_page_shrinks_until_it_fits():
    # Each of the 301 frames has 4,000 characters that take six bytes each in JSON.
    model = f'state n: 0..300 = 0\noperator up effect n += 1\ngoal n == 300\nshow f"{{n}}{"é" * 4000}"'
    small = page.page(srch.loads(model).solve())
    assert len(small.encode()) < page.MOST_BYTES
    assert "Sampled" in data_of(small)["views"][0]["notes"][0]


@pytest.mark.parametrize(
    ("model", "kinds"),
    [
        ("var x: 1..2\nshow [[x, 2], [3, 9]]", ["board"]),
        ("var bin[1..3]: 1..2\nshow {b: [i for i in 1..3 if bin[i] == b] for b in 1..2}", ["stacks"]),
        ("var next[0..3]: 0..3\nconstraint path(next, 2)", ["graph"]),
        ("var next[0..3]: 0..3\nconstraint next[i] == (i + 1) % 4 for i in 0..3", ["table"]),
        ("var x: 1..2\nshow {}\nshow []", ["text", "text", "table"]),
        (
            "state p: product(0..2, 0..2) = (0, 0)\noperator go effect p += (1, 1)\ngoal p == (2, 2)",
            ["board"],
        ),
        ("state a, b: bool = false\ngoal not a", ["table"]),
    ],
)
def test_the_picture_follows_the_shape(model, kinds):
    answer, *_ = data_of(page.page(srch.loads(model).solve(trace=True)))["views"]
    assert [picture["kind"] for picture in answer["pictures"]] == kinds


def test_show_may_fail_in_a_state_that_only_the_search_met():
    model = """
        state a, b: 0..2 = 0
        operator up effect a += 1
        operator over effect b += 1
        goal a == 2
        show 1 // (1 - b)
        """
    views = data_of(page.page(srch.loads(model).solve("bfs", trace=True)))["views"]
    assert "a = 0\nb = 1" in views[1]["pictures"][0]["nodes"]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (
            'places = {"A": (1, "b")}',
            '`places` takes a dict from nodes to two numbers, but here it meets `(1, "b")`',
        ),
        ("edges = {1, 2}", "`edges` takes pairs"),
        ('colours = "red"', '`colours = {"R": "red"}`'),
        ("walls = [[1, 2]]", "`walls` takes a mark or a square"),
        ("goals = 0..10 ** 12", "`goals` takes"),
    ],
)
def test_a_picture_of_the_wrong_form_is_refused_before_solving(command, write, tmp_path, setting, words):
    model = write(f"var x: 1..2\nshow x with {setting}")
    ran = command("run", model, "--html", tmp_path / "page.html")
    assert (ran.code, ran.out) == (2, "") and words in ran.err and ":2:" in ran.err
    assert command("run", model).code == 0


def test_data_is_counted_and_not_shown():
    model = srch.loads("param pay = [] var x: 1..2", {"pay": list(range(7001, 7100))})
    text = page.page(model.solve())
    assert data_of(text)["given"] == ["pay = 99 items"] and "7001" not in json.dumps(data_of(text))


@pytest.mark.parametrize("seed", range(24))
def test_any_model_has_a_page(seed):
    truth = (constraint_model, planning_model)[seed % 2](seed)
    with suppress(srch.ModelError):  # some have a fault
        model = srch.loads(truth.text)
        result = model.solve(("ac3", "astar", "backtrack", "ids")[seed % 4], trace=True, time_limit=1)
        for view in data_of(page.page(result))["views"]:
            tapes = [each["tape"]["changes"] for each in view.get("pictures", ()) if "tape" in each]
            assert all(len(changes) in (1, len(view["captions"])) for changes in tapes)


VALUES = [
    "x", '"#"', "(x, 1)", "[x, 3]", "[[x], [1, 2]]", "[[x, 1], [1, 2]]", "{x, 5}", "{(x, 0), (1, 1)}",
    "{}", "[]",
    "cell", '{1: x, 2: "red"}', '{(0, 1): x, (1, 2): 2.5}', '{("a", x): true}', "{0: [x], 1: []}", "next",
    "{i: (i, x) for i in 0..2}", '[{"a": x}]', "{(0, 0): [x], (0, 1): {1: 2}}", "{((0, 0), (x, 0.5))}",
]  # fmt: skip
MODELS = [
    "state x: 0..2 = 0 const next = [1, 2, 0] operator up effect x += 1 goal x == 2",
    "state p: keys(cell) = (0, 0) def f() = p[1] const next = [] "
    "operator up effect p += (0, 1) goal p == (0, 2)",
    "var x: 0..2 var next[0..2]: 0..2 constraint circuit(next) minimize sum(i * next[i] for i in 0..2)",
    "var x: 0..2 var next[0..1]: 0..2 constraint no_overlap((next[i], 1) for i in 0..1)",
    "var x: 0..2 var next[0..2]: 0..2 constraint next[0] != next[1]",
]


def test_any_settings_give_a_page_or_an_error_and_change_no_answer():
    for seed in range(int(os.environ.get("SRCH_SEEDS", "40"))):
        dice, text = random.Random(seed), MODELS[seed % len(MODELS)]
        words = dice.sample(PICTURE_WORDS, dice.randint(1, 2))
        settings = ", ".join(f"{word} = {dice.choice(VALUES)}" for word in words)
        line = f"show {dice.choice(VALUES)} with {settings}"
        line = re.sub(r"\bx\b", "f()", line) if "def f" in text else line
        text, solver = f'const cell = grid("...\\n.#.") {text}', "bfs" if "state" in text else "backtrack"
        result = srch.loads(f"{text} {line}").solve(solver, trace=True)
        assert result.final == srch.loads(text).solve(solver).final
        try:
            assert data_of(page.page(result))["views"], line
        except srch.ModelError as error:
            assert " takes " in error.cause, line
