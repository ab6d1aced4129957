"""`--trace`, the diagrams, and what `compare` says of each algorithm."""

import csv
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from srch import load
from srch.views.terminal import Terminal, width
from srch.views.text.traces import trace_lines

ROMANIA = [
    ("Arad", 366),
    ("Sibiu", 393),
    ("Rimnicu Vilcea", 413),
    ("Fagaras", 415),
    ("Pitesti", 417),
    ("Bucharest", 418),
]
ODD_NAME = 'a"];\\N <b>&amp;</b> `$$x$$` | %%{ fa:fa-car \x1b[2J'
ODD = """
param name = ""
state at: {name, "end"} = name
operator go(to: {name, "end"}) effect at := to
goal at == "end"
"""


@pytest.fixture
def odd(write):

    return write(ODD), "--data", write(json.dumps({"name": ODD_NAME}), "data.json")


def test_astar_on_romania(command, gallery):
    arguments = "run", gallery / "romania.srch", "-s", "astar", "--trace"
    rows = re.findall(r"^ +\d  ([A-Za-z ]+) (\d+)", command(*arguments).out, re.MULTILINE)
    assert [(name, int(f)) for name, f in rows] == ROMANIA
    steps = command(*arguments, "--json").json["trace"]
    assert [(step["node"], step["f"]) for step in steps] == ROMANIA
    assert [(each["node"], each["g"], each["h"]) for each in steps[0]["frontier"]] == [
        ("Sibiu", 140, 253),
        ("Timisoara", 118, 329),
        ("Zerind", 75, 374),
    ]
    assert steps[0]["reached"] == ["Arad", "Sibiu", "Timisoara", "Zerind"]


def test_tree_search_unrolls_the_cycle(command, gallery):
    ran = command("run", gallery / "graph.srch", "-s", "dfs", "--tree-search", "--trace", "--json")
    assert "".join(step["node"] for step in ran.json["trace"]).startswith("SABCABCABC")
    assert command("run", gallery / "hanoi.srch", "-s", "bfs", "--depth-limit", 3).code == 3


@pytest.mark.parametrize("columns", [80, 120])
@pytest.mark.parametrize(
    ("name", "solver"),
    [
        ("romania", "idastar"),
        ("sliding", "astar"),
        ("missionaries", "bidirectional"),
        ("maze", "nayfeth"),
        ("blocks", "bfs"),
        ("queens", "dfs"),
        ("sudoku", "ac3"),
        ("job_shop", "ac3"),
    ],
)
def test_tables_fit_the_terminal(gallery, name, solver, columns):
    lines = trace_lines(load(gallery / f"{name}.srch").solve(solver, trace=True).trace, Terminal(columns))
    assert len(lines) > 5 and max(map(width, lines)) <= columns


def test_the_state_graph_marks_the_plan(command, gallery):
    text = command("explore", gallery / "graph.srch", "--mermaid", "-").out
    assert text.startswith("flowchart") and 'n0(["S"])' in text and '[["G"]]' in text
    assert (text.count("==>"), text.count("-->")) == (4, 10)


def test_a_large_diagram_is_capped_and_says_so(command, gallery):
    text = command("explore", gallery / "hanoi.srch", "-p", "n=6", "--dot", "-").out
    assert "Only 150 of 729 states" in text and len(re.findall("->.*penwidth", text)) == 63
    text = command("run", gallery / "hanoi.srch", "-p", "n=6", "-s", "bfs", "--dot", "-").out
    assert "Only 150 of the" in text and len(re.findall("->.*penwidth", text)) == 63


def test_files_are_written_but_never_over_an_input(command, odd, tmp_path):
    ran = command("run", *odd, "--mermaid", tmp_path / "a.mmd", "--dot", tmp_path / "a.dot", "--json")
    assert ran.code == 0 and "trace" not in ran.json
    assert (tmp_path / "a.dot").read_text().startswith("digraph")
    labels = re.findall('"(.*?)"', (tmp_path / "a.mmd").read_text())
    assert labels and not re.search(r"[<>&`$|%\\\x1b]|fa:", "".join(labels).replace("<br>", ""))
    before = odd[2].read_text()
    for name in "run", "explore":
        assert command(name, *odd, "--dot", odd[2]).code == 2
        assert command(name, *odd, "--dot", "-", "--json").code == 2
    assert odd[2].read_text() == before
    assert "\x1b" not in command("run", *odd, "--trace").out


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_a_string_as_it_is(command, odd):
    source = command("explore", *odd, "--dot", "-").out
    picture = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, text=True, check=True)
    texts = [element.text for element in ElementTree.fromstring(picture.stdout).iter()]
    assert ODD_NAME.replace("\x1b", "\\x1b") in texts


def test_compare_says_what_each_algorithm_guarantees(command, gallery):
    expected = {
        "bfs": ("yes", "no"),
        "ucs": ("yes", "yes"),
        "astar:octile": ("yes", "yes"),
        "astar:manhattan": ("yes", "unproved"),
        "ucs:depth-limit=2": ("bounded", "bounded"),
        "reflex": ("no", "no"),
    }
    maze = 'maze="S..\\n...\\n..T"'
    text = command("compare", gallery / "maze.srch", "-p", maze, "-s", ",".join(expected), "--csv", "-").out
    assert {
        row["variant"]: (row["complete"], row["optimal"]) for row in csv.DictReader(text.splitlines())
    } == expected
    runs = command("compare", gallery / "hanoi.srch", "-s", "bfs,ac3", "--json").json["runs"]
    assert [run["optimal"] for run in runs] == ["yes", "bounded"]
    runs = command("compare", gallery / "queens.srch", "-s", "ac3,anneal", "--json").json["runs"]
    assert [(run["complete"], run.get("optimal")) for run in runs] == [("yes", None), ("no", None)]
