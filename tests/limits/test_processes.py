"""Time, memory and Ctrl-C, on real processes. The tight figures are in `benchmarks/cases/limits.py`."""

import resource
import signal
import subprocess
import sys

import pytest

from limits.support import DEAF, DIALS, FAMILIES, HUNGRY, SPREAD, at_work, family, finish, is_gone, wait_until

each_family = pytest.mark.parametrize(("text", "solver"), FAMILIES.values(), ids=FAMILIES)
PADDING = "state pad[1..300]: 0..10**15 = 0  operator keep(i: 1..300) pre x[1] > 3 effect pad[i] := 1"
GOOD = "var x: 0..1  expect solutions 2"


@each_family
def test_the_time_limit(spawn, write, text, solver):
    code, answer = finish(spawn("run", write(text), "-s", solver, "--time-limit", 1, "--json"))
    assert (code, answer["status"]) == ((0, "solved") if "solution" in answer else (3, "unknown"))
    assert "time limit of 1 s" in answer["reason"]


@each_family
def test_the_memory_limit(spawn, write, text, solver):
    """States are made wide, so that they fill it soon. Solvers that keep none meet it in the model."""
    if solver in ("ids", "ac3", "anneal"):
        text += HUNGRY.replace("var x: 0..1", "")
    elif solver in ("ucs", "astar:auto"):
        text += PADDING
    code, answer = finish(spawn("run", write(text), "-s", solver, "--memory-limit", 62, "--json"))
    assert (code, answer["status"]) == ((0, "solved") if "solution" in answer else (3, "unknown"))
    assert "memory limit of 62 MB" in answer["reason"]
    assert answer.get("stats", {}).get("peak_mb", 0) < 1.5 * 62


@each_family
def test_ctrl_c(spawn, write, text, solver):
    process = spawn("run", write(text), "-s", solver, "--time-limit", 500, "--json")
    members = at_work(process, 1.2)
    process.send_signal(signal.SIGINT)
    code, answer = finish(process)
    assert (code, answer["status"]) == (130, "solved" if "solution" in answer else "unknown")
    assert "Ctrl-C" in answer["reason"]
    assert "solution" in answer or solver != "ac3"
    wait_until(lambda: all(map(is_gone, members)))


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_loop_within_c_is_ended(spawn, write, command):
    code, answer = finish(spawn(command, write(DEAF), "--time-limit", 1, "--json"))
    assert (code, answer["status"]) == (3, "unknown")
    assert "time limit of 1 s" in answer["reason"]


def test_one_ctrl_c_ends_a_loop_within_c(spawn, write):
    process = spawn("run", write(DEAF), "--json")
    at_work(process, 1.2)
    process.send_signal(signal.SIGINT)
    code, answer = finish(process)
    assert (code, answer["status"], answer["reason"]) == (130, "unknown", "Interrupted by Ctrl-C.")


@pytest.mark.parametrize(("text", "solver"), [(DEAF, "auto"), (SPREAD, "cpsat")], ids=["deaf", "cpsat"])
def test_nothing_outlives_a_killed_command(spawn, write, text, solver):
    process = spawn("run", write(text), "-s", solver)
    members = at_work(process, 1.2)
    process.kill()
    wait_until(lambda: all(map(is_gone, members)))


def test_a_child_that_holds_the_interpreter_dies_with_its_parent(write):
    write("def serve(channel):\n    channel.send(0)\n    sum(range(10**15))\n", "stuck.py")
    program = """
from srch.system.budget import Budget
from srch.system.worker import WorkerProcess
child = WorkerProcess("stuck:serve", Budget())
child.receive()
child.receive()
"""
    with subprocess.Popen([sys.executable, write(program, "parent.py")]) as parent:
        (child,) = at_work(parent, 0.5)
        parent.kill()
    try:
        wait_until(lambda: is_gone(child))
    finally:
        if not is_gone(child):
            child.kill()


@pytest.mark.parametrize(("number", "code"), [(signal.SIGKILL, 3), (signal.SIGSEGV, 70)])
def test_a_crash_gives_one_object(spawn, write, number, code):
    process = spawn("run", write(DIALS), "-s", "ids", "--json")
    at_work(process, 0.4)[0].send_signal(number)
    ended, answer = finish(process)
    assert ended == code
    assert f"signal {int(number)}" in str(answer)


@pytest.mark.parametrize("solver", ["cpsat", "python-constraint"])
def test_a_solver_that_crashes_leaves_its_best_answer(spawn, write, solver):
    process = spawn("run", write(SPREAD), "-s", solver, "--json")
    wait_until(lambda: len(family(process)) == 2)
    at_work(process, 1.0)[1].kill()
    code, answer = finish(process)
    assert (code, answer["status"]) == ((0, "solved") if "solution" in answer else (3, "unknown"))
    assert "ended unexpectedly" in answer["reason"]


@pytest.mark.parametrize(("solver", "megabytes"), [("bfs", 90), ("bfs", 450), ("cpsat", 150)])
def test_a_limit_on_addresses_ends_as_unknown(spawn, write, solver, megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    code, answer = finish(spawn("run", write(DIALS + PADDING), "-s", solver, "--json", preexec_fn=limit))
    assert (code, answer["status"]) == (3, "unknown")


def test_a_folder_is_tested_whatever_one_model_does(spawn, write, tmp_path):
    for name, text in {"a": DEAF, "b": HUNGRY, "c": "const x = 9**9**9", "d": GOOD}.items():
        write(text, f"{name}.srch")
    write(b"#" * 40_000_000, "big.srch")
    _, answer = finish(spawn("test", tmp_path, "--time-limit", 6, "--memory-limit", 70, "--json"))
    *others, good = answer["files"]
    assert len(others) == 4
    assert "passed" not in str(others)
    assert [check["verdict"] for check in good["checks"]] == ["passed"], good
