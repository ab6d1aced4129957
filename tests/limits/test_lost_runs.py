"""A run that has to be killed, or dies, keeps its best answer, its bound and its counts.

Every process of the command loads a module that makes the solver fail in a chosen way once it has reported
something worth keeping. So no test depends on how far a solver gets in a given time.
"""

import csv
import os
import signal

import pytest

from limits.support import DIALS, PATIENCE, SPREAD, finish, wait_until

SABOTAGE = """
import os, pickle, signal
from pathlib import Path
from srch.batch.interim import Reporter
from srch.cli.session import Session
from srch.system.worker import WorkerProcess

how, report = os.environ["HOW"], Reporter._report
if os.environ["FORKS"] == "no":
    del os.fork

def report_and_fail(self, outcome):
    report(self, outcome)
    if len(self._problem.variables) < 9 or not (outcome.answers or outcome.stats.get("expanded")):
        return
    if how == "time":
        self._budget.started -= self._budget.seconds
        self._budget.on_change()
    elif how == "memory":
        held = b"x" * (400 << 20)
    elif how != "stuck":
        os.kill(os.getpid(), getattr(signal, how))
    Path(__file__).with_name("stuck").touch()
    sum(range(10**15))

Reporter._report = report_and_fail

def offer_and_die(self, progress):
    offer(self, progress)
    if how == "figures" and progress.get("expanded"):
        os.kill(os.getpid(), signal.SIGKILL)

def check_and_tell(self):
    run = self._interim and pickle.loads(self._interim)
    if type(run) is tuple and "stats" in run[0] and run[0]["stats"].get("expanded"):  # a comparison's counts
        Path(__file__).with_name("seen").touch()
    return check(self)

offer, Session._on_progress = Session._on_progress, offer_and_die
check, WorkerProcess._check = WorkerProcess._check, check_and_tell
"""
LIMITS = ("--time-limit", 500, "--memory-limit", 350)
CAUSES = {
    "time": ("time", "time limit of 500 s"),
    "memory": ("memory", "memory limit of 350 MB"),
    "SIGKILL": ("crash", "signal 9"),
}


@pytest.fixture
def doomed(spawn, write):
    folder = write(SABOTAGE, "site/sitecustomize.py").parent

    def start(how, *arguments, forks="yes"):
        path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
        return spawn(*arguments, *LIMITS, env={"PYTHONPATH": path, "HOW": how, "FORKS": forks})

    return start


def objective(solution):
    x = {int(i): value for i, value in solution["x"].items()}
    return sum(x[i] != x[j] for i in x for j in range(1, i) if (i * j + i) % 3 == 0)


@pytest.mark.parametrize(("how", "forks"), [*((how, "yes") for how in CAUSES), ("time", "no")])
def test_run_keeps_its_best_answer(doomed, write, how, forks):
    code, answer = finish(doomed(how, "run", write(SPREAD), "-s", "ac3", "--json", forks=forks))
    assert (code, answer["status"], answer["stopped"]) == (0, "solved", CAUSES[how][0])
    assert CAUSES[how][1] in answer["reason"]
    assert answer["cost"] == objective(answer["solution"])
    assert len(answer["stats"]) > 2


def test_run_keeps_its_bound_and_counts_in_text(doomed, write):
    process = doomed("time", "run", write(DIALS), "-s", "bfs")
    out, err = process.communicate(timeout=PATIENCE)
    verdict, reason, figures = out.splitlines()
    assert (process.returncode, err) == (3, "")
    assert verdict.startswith("unknown: no answer found, none can be better than ")
    assert "time limit of 500 s" in reason and figures.startswith("bfs: expanded ")


def test_csv_keeps_its_rows_and_the_reason_goes_beside_it(doomed, write):
    process = doomed("time", "run", write(SPREAD), "-s", "ac3", "--csv", "-")
    out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, len(list(csv.DictReader(out.splitlines())))) == (0, 60)
    assert "time limit" in err


def test_a_file_that_was_not_written_is_no_success(doomed, write, tmp_path):
    code, answer = finish(
        doomed("time", "run", write(SPREAD), "-s", "ac3", "--json", "--csv", tmp_path / "best.csv")
    )
    assert (code, answer["status"]) == (3, "solved")
    assert "No file was written" in answer["reason"]


def test_a_fault_keeps_the_answer_and_is_still_a_fault(doomed, write):
    code, answer = finish(doomed("SIGSEGV", "run", write(SPREAD), "-s", "ac3", "--json"))
    assert (code, answer["stopped"], answer["cost"]) == (70, "crash", objective(answer["solution"]))


@pytest.mark.parametrize("forks", ["yes", "no"])
def test_ctrl_c_keeps_the_answer_of_a_solver_that_does_not_hear(doomed, write, tmp_path, forks):
    process = doomed("stuck", "run", write(SPREAD), "-s", "ac3", "--json", forks=forks)
    wait_until((tmp_path / "site/stuck").exists)
    process.send_signal(signal.SIGINT)
    code, answer = finish(process)
    assert (code, answer["stopped"], answer["cost"]) == (130, "interrupt", objective(answer["solution"]))


@pytest.mark.parametrize("how", ["time", "SIGKILL"])
def test_compare_keeps_figures_and_guarantees(doomed, write, how):
    code, answer = finish(doomed(how, "compare", write(DIALS), "-s", "ucs", "--json"))
    (run,) = answer["runs"]
    assert code == {"time": 0, "SIGKILL": 3}[how]
    assert (run["stopped"], run["complete"], run["optimal"]) == (CAUSES[how][0], "yes", "yes")
    assert CAUSES[how][1] in run["reason"]
    assert min(run["bound"] + 1, run["stats"]["expanded"], run["stats"]["peak_mb"]) > 0


def test_a_fault_in_compare_is_an_internal_error(doomed, write):
    code, answer = finish(doomed("SIGSEGV", "compare", write(DIALS), "-s", "ucs", "--json"))
    assert (code, answer["runs"][0]["stopped"]) == (70, "crash")


def test_ctrl_c_in_compare_shows_the_run_under_way_and_does_not_save_it(doomed, write, tmp_path):
    process = doomed("stuck", "compare", write(DIALS), "-s", "ucs,bfs", "--out", tmp_path / "runs.jsonl")
    wait_until((tmp_path / "site/seen").exists)
    process.send_signal(signal.SIGINT)
    title, row, *_ = process.communicate(timeout=PATIENCE)[0].splitlines()
    assert title.split()[:4] == ["solver", "status", "bound", "stopped"]
    assert row.split()[:4:3] == ["ucs", "interrupt"] and "expanded" in row
    assert (process.returncode, (tmp_path / "runs.jsonl").read_text().count("\n")) == (130, 1)


@pytest.mark.parametrize("command", [["explore"], ["run", "--each-start", "-s", "bfs"]], ids=str)
def test_other_work_keeps_its_live_figures(doomed, write, command):
    code, answer = finish(doomed("figures", *command, write(DIALS), "--json"))
    assert (code, answer["status"], answer["stopped"]) == (3, "unknown", "crash")
    assert answer["stats"]["expanded"] > 0


@pytest.mark.parametrize("forks", ["yes", "no"])
def test_a_killed_line_is_judged_by_its_last_report_and_the_next_is_checked(doomed, write, forks):
    most = objective({"x": {i: i for i in range(1, 61)}})  # which ten values cannot reach
    lines = f"expect cost 1\nexpect cost {most}\nexpect cost 0 with n = 1\n"
    model = write(f"param n = 60\n{SPREAD.replace('60', 'n')}{lines}")
    code, answer = finish(doomed("time", "test", model, "-s", "ac3", "--json", forks=forks))
    beaten, unproved, small = answer["files"][0]["checks"]
    assert (code, beaten["verdict"], small["verdict"]) == (1, "failed", "passed")
    assert "is better than 1" in beaten["detail"]
    assert unproved["verdict"] == "skipped"
    assert all(part in unproved["detail"] for part in ("Found cost", "time limit of 500 s", "So far: "))
