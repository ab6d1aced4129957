"""The page as a file: where it may be written, and what it holds."""

import json
import re

import pytest

import srch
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
