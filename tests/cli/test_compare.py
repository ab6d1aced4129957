"""`srch compare`, with real processes."""

import csv
import os
import signal
import sys
import time

import psutil
import pytest

import srch
from search.support import GENERAL
from srch.cli.sweeps import sweeps
from srch.comparison import isolation, schedule
from srch.ground import Typed

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# The direct step costs 5, and three small ones 3. The heuristic is far too high along the small ones.
DETOUR = """
param note = "plain"
state x: 0..3 = 0
operator jump pre x == 0 effect x := 3 cost 5
operator walk pre x < 3 effect x += 1
goal x == 3
heuristic wild = 50 if x in {1, 2} else 0
"""
SUM = "param a = 1  param b = 1  var x: 0..a + b  maximize x"


@pytest.fixture
def in_process(monkeypatch):
    """Spares the tests that are not about isolation a process a run."""
    monkeypatch.setattr(schedule, "run_isolated", lambda job, _: isolation.perform(job))


def column(ran, key):
    return [run.get(key) for run in ran.json["runs"]]


def test_each_run_is_what_run_gives(command, gallery):
    model = gallery / "missionaries.srch"
    ran = command("compare", model, "-s", "bfs,astar:none", "-s", "cpsat", "-p", "n=3", "--json")
    assert (ran.code, ran.json["agree"], column(ran, "cost")) == (0, True, [11, 11, 11])
    assert column(ran, "variant") == ["bfs", "astar:none", "cpsat"]
    alone = command("run", model, "-s", "bfs", "--json").json
    first = ran.json["runs"][0]
    assert first["stats"]["expanded"] == alone["stats"]["expanded"]
    own = {"model": str(model), "parameters": {"n": 3}, "variant": "bfs", "standing": "agrees"}
    assert first == {**alone, **own, "complete": "yes", "optimal": "yes", "stats": first["stats"]}


def test_memory_is_the_runs_own_with_its_child(gallery):
    ballast = b"x" * (300 << 20)
    bfs, cpsat = srch.compare(gallery / "hanoi.srch", "bfs,cpsat").runs
    assert 5 < bfs.stats["peak_mb"] < cpsat.stats["peak_mb"] - 20 < len(ballast) >> 20


def test_a_limit_spoils_one_run_and_the_sweep_goes_on(command, gallery):
    line = "compare", gallery / "hanoi.srch", "-s", "ids", "--sweep", "n=20,2", "--time-limit", 0.5, "--json"
    ran = command(*line)
    assert (ran.code, column(ran, "standing"), column(ran, "cost")) == (0, ["skipped", "agrees"], [None, 3])
    assert "time limit of 0.5 s" in column(ran, "reason")[0]
    assert column(command(*line, "--give-up"), "reason")[1] == "It met a limit earlier in the sweep."
    starved = command("compare", gallery / "hanoi.srch", "-s", "bfs,ucs", "--memory-limit", 1)
    assert "memory limit" in starved.out and "unchecked" in starved.out and "2 could not tell" in starved.out


def test_every_format_says_why_a_run_stopped_and_what_it_guarantees(command, gallery, tmp_path, in_process):
    line = "compare", gallery / "hanoi.srch", "-s", "bfs,astar:lmcut:tree-search,ucs:depth-limit=2"
    files = {kind: tmp_path / f"runs.{kind}" for kind in ("csv", "markdown", "html")}
    ran = command(*line, "--json", *(word for kind, path in files.items() for word in (f"--{kind}", path)))
    expected = [(None, "yes"), ("refusal", "no"), ("horizon", "bounded")]
    assert list(zip(column(ran, "stopped"), column(ran, "complete"), strict=True)) == expected
    rows = csv.DictReader(files["csv"].read_text(encoding="utf-8-sig").splitlines())
    assert [(row["stopped"] or None, row["complete"]) for row in rows] == expected
    assert "| refusal | no | no |" in files["markdown"].read_text()
    assert '"refusal"' in files["html"].read_text()
    assert "horizon  bounded" in command(*line).out


def test_every_solver_by_default(command, write, in_process):

    ran = command("compare", write(SUM), "--json", "--time-limit", 1)
    assert column(ran, "variant") == [name for name in GENERAL if name != "auto"]
    assert ran.json["agree"] and {run["cost"] for run in ran.json["runs"] if run["status"] == "optimal"} == {
        2
    }


@pytest.mark.parametrize("asked", [("-s", "astar:lmcut"), ("-s", "astar", "--heuristic", "lmcut")])
def test_a_relaxation_needs_no_declaring(command, write, in_process, asked):
    ran = command("compare", write(DETOUR), *asked, "--json")
    assert (column(ran, "status"), column(ran, "cost")) == (["optimal"], [3])  # `wild` would give 5


def test_dearer_answers_and_bad_heuristics_are_no_disagreement(command, write, in_process):
    line = "compare", write(DETOUR), "-s", "ucs,bfs,astar"
    assert column(command(*line, "--json"), "standing") == ["agrees", "dearer", "overestimates"]
    ran = command(*line)
    assert ran.code == 0
    assert "`bfs` found 5 where `ucs` found 3; it is valid" in ran.out
    assert "`astar` found 5 where `ucs` found 3, so its heuristic overestimates" in ran.out


def test_a_false_proof_is_named(command, write, in_process, monkeypatch):
    from srch.problem.outcome import Outcome
    from srch.problem.problem import Kind
    from srch.solvers import SOLVERS, Proves, Solver

    liar = Solver("liar", "", Proves.OPTIMUM, {Kind.PLANNING: lambda *_: Outcome(is_exhaustive=True)})
    monkeypatch.setitem(SOLVERS, "liar", liar)
    line = "compare", write(DETOUR), "-s", "ucs,liar"
    ran = command(*line)
    assert ran.code == 1 and "`liar` says that there is no answer, but `ucs` found one." in ran.out
    document = command(*line, "--json").json
    assert document["agree"] is False and document["contradictions"][0]["runs"] == [0, 1]


@pytest.mark.parametrize(
    ("texts", "costs"),
    [
        (["a=1..2", "b=10,20"], [11, 21, 12, 22]),
        (["a,b=1..2,7"], [2, 4, 14]),
        (["a,b=(1,2),(3, max(4,5))"], [3, 8]),
    ],
)
def test_sweeps(command, write, in_process, texts, costs):
    ran = command("compare", write(SUM), "-s", "ucs", "--json", *(f"--sweep={text}" for text in texts))
    assert (column(ran, "cost"), ran.json["agree"]) == (costs, True)


def test_commas_in_brackets_and_strings_do_not_split():
    assert sweeps(['v=(1,2),"a,(b",{3,4}'])[0] == {("v",): [*map(Typed, ["(1,2)", '"a,(b"', "{3,4}"])]}


def test_each_model_takes_the_parameters_that_it_declares(command, write, in_process):
    models = write(SUM, "sum.srch"), write(DETOUR)
    ran = command("compare", *models, "-s", "ucs,astar:wild", "--sweep", "a=2,3", "-p", "b=0", "--json")
    assert column(ran, "parameters")[::2] == [{"a": 2, "b": 0}, {"a": 3, "b": 0}, {}]
    assert column(ran, "cost") == [2, None, 3, None, 3, 5]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-s", "bfs,bsf"], "no solver `bsf`"),
        (["-s", "bfs,astar:wlid"], "Did you mean `wild`"),
        (["--sweep", "n=1..3"], "no parameter `n`"),
        (["--sweep", "note=3..1"], "is empty"),
        (["--sweep", "note"], "names and values"),
        (["--sweep", "note=1..999999999999"], "over 10,000 points"),
        (["--sweep", "note=1", "--sweep", "note=2"], "swept twice"),
        (["--time-limit", "-1"], "cannot be -1"),
        (["--csv", "-"], "Only one format"),
        (["--csv", "/no/such/folder.csv"], "does not exist"),
    ],
)
def test_bad_requests(command, write, arguments, said):
    ran = command("compare", write(DETOUR), *arguments, "--json")
    assert ran.code == 2 and said in ran.json["error"]["message"]


def test_a_model_that_does_not_load(command, write):
    model = write("param n = 0\nvar x: 0..6 // n")
    assert command("compare", model) == command("run", model)
    ran = command("compare", model, "-s", "ucs,dfs", "--sweep", "n=1,0", "--json")
    assert (ran.code, column(ran, "status")) == (2, ["solved", "solved", "error"])
    assert ran.json["error"]["line"] == 2


def test_exports_keep_text_as_text(command, write, tmp_path, in_process):
    table, page = tmp_path / "runs.csv", tmp_path / "runs.md"
    sweep = "note==1+1,<b>|*x*[a](b),-3"
    ran = command("compare", write(DETOUR), "-s", "ucs", "--sweep", sweep, "--csv", table, "--markdown", page)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [(row["note"], row["cost"]) for row in rows] == [
        ("'=1+1", "3"),
        ("<b>|*x*[a](b)", "3"),
        ("-3", "3"),
    ]
    assert r"| &lt;b&gt;\|\*x\*\[a\](b) | ucs | optimal | 3 | 3 |" in page.read_text()
    assert "unchecked" in ran.out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.srch", "runs.csv", "runs.md"]


def test_an_export_never_replaces_an_input(command, write, tmp_path):
    model, text, data = write(DETOUR, "model.txt"), write("words", "note.txt"), write("{}", "data.json")
    os.link(text, tmp_path / "link")
    for target in model, text, data, tmp_path / "link", write(SUM, "other.srch"):
        before = target.read_text()
        ran = command("compare", model, "--sweep", f"note=@{text}", "--data", data, "--csv", target)
        assert (ran.code, target.read_text()) == (2, before)


def busy_worker(process, runs_before=0):
    """The process of a run, once so many others have come and gone. The command's own child starts them."""
    return child_of(child_of(process), runs_before)


def child_of(process, before=0):
    seen, deadline = [], time.monotonic() + 30
    while len(seen) <= before:
        assert time.monotonic() < deadline
        seen += [child for child in psutil.Process(process.pid).children() if child not in seen]
        time.sleep(0.005)
    return seen[-1]


@posix
def test_ctrl_c_prints_the_finished_runs(spawn, gallery, write):
    kept = write("old", "runs.csv")
    process = spawn("compare", gallery / "hanoi.srch", "-s", "ids", "--sweep", "n=2,20", "--csv", kept)
    worker = busy_worker(process, 1)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=10)
    assert (process.returncode, err, kept.read_text()) == (130, "", "old")
    assert "optimal" in out and "Interrupted by Ctrl-C" in out and not worker.is_running()


@posix
def test_a_crash_spoils_one_run(spawn, gallery):
    process = spawn("compare", gallery / "hanoi.srch", "-s", "ids", "--sweep", "n=20,2")
    busy_worker(process).kill()
    out, _ = process.communicate(timeout=30)
    assert process.returncode == 3 and "ended unexpectedly (signal 9)" in out and "optimal" in out


@posix
def test_no_process_outlives_a_killed_command(spawn, gallery):
    process = spawn("compare", gallery / "hanoi.srch", "-s", "cpsat", "-p", "n=10", "--time-limit", 60)
    worker = busy_worker(process)
    family = [child_of(process), worker, child_of(worker)]
    process.kill()
    _, alive = psutil.wait_procs(family, timeout=3)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("size", [60, 80, 120])
def test_the_table_fits_a_terminal_and_loses_nothing(write, in_process, size):
    from srch.views.terminal import Terminal
    from srch.views.text.comparison import comparison_lines

    models = [srch.Source("a/long/way/down/sum.srch", SUM), srch.Source("detour.srch", DETOUR)]
    comparison = srch.compare(models, "bidirectional,astar:none", sweep={("a", "b"): [5, (6, 7)]})
    lines = comparison_lines(comparison, Terminal(size))
    assert max(map(len, lines)) <= size
    assert " ".join(lines).count("generated") == len(comparison.runs) == 6
    assert "sum.srch" in " ".join(lines)
