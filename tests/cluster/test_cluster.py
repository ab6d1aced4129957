"""Problems, sweeps and folders on a cluster."""

import asyncio
import json
import operator
import queue
import signal
import socket
import sys
import threading
from random import Random

import psutil
import pytest

import srch
from srch.cluster import joined, worker
from srch.constraints.backtracking import sharing

FIFTEEN = {
    "start": [[14, 1, 9, 6], [4, 8, 12, 5], [7, 2, 3, 0], [10, 11, 13, 15]],  # Korf's twelfth: 45 moves
    "target": [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]],
}


@pytest.fixture
def eager(force):
    """Share even small problems."""
    force("split", "forgetful")


def work(result):
    return result.plan.labels, result.stats["expanded"], result.stats["generated"]


def towns(count):
    chance = Random(count)
    return {"km": [[chance.randint(1, 99) * (a != b) for a in range(count)] for b in range(count)]}


def test_counting_listing_and_optimising(dask, eager, gallery):
    queens = srch.load(gallery / "queens.srch")
    counted = queens.solve(find="count", cluster=dask.client)
    assert (counted.status, counted.count, counted.note) == ("solved", 92, None)
    assert counted.stats["subproblems"] > 2
    listed = queens.solve("backtrack", find="all", cluster=dask.client)
    assert sorted(listed.solutions) == sorted(queens.solve(find="all").solutions)
    tour = srch.load(gallery / "salesman.srch", towns(10))
    for find in "one", "count":
        alone, spread = tour.solve("ac3", find=find), tour.solve(find=find, cluster=dask.address)
        assert (spread.status, spread.cost, spread.count) == ("optimal", alone.cost, alone.count)
        assert spread.stats["subproblems"]


@pytest.mark.parametrize("heuristic", ["manhattan", "auto"])
def test_idastar_gives_the_plan_of_one_machine(heuristic, dask, eager, gallery):
    model = srch.load(gallery / "sliding.srch", {"start": [[8, 6, 7], [2, 5, 4], [3, 0, 1]]})
    spread = model.solve("idastar", heuristic=heuristic, cluster=dask.client)
    assert (spread.status, spread.cost) == ("optimal", 31) and spread.stats["subproblems"]
    assert spread.plan.labels == model.solve("idastar", heuristic=heuristic).plan.labels


def test_a_task_that_is_cancelled_as_its_result_is_fetched_spoils_no_other(dask, monkeypatch):
    client, budget = dask.client, srch.Budget(120)
    gather, cancelled, submitted = client._gather_remote, threading.Event(), queue.SimpleQueue()

    async def cancel_and_gather(*arguments):
        if not cancelled.is_set():
            (await asyncio.to_thread(submitted.get)).cancel()
            await asyncio.sleep(0.05)
            cancelled.set()
        return await gather(*arguments)

    with joined(client, budget) as cluster:
        pool = cluster.pool(budget)
        monkeypatch.setattr(client, "_gather_remote", cancel_and_gather)
        submitted.put(pool.submit(operator.is_not, 1))
        assert cancelled.wait(60)
        assert list(pool.results(operator.is_not, [2])) == [True]


@pytest.mark.parametrize("kind", ["count", "plan"])
def test_a_worker_that_dies_loses_nothing(kind, dask, eager, gallery):
    if kind == "count":
        model, options = srch.load(gallery / "queens.srch", {"n": 13}), {"find": "count"}
    else:
        model, options = srch.load(gallery / "sliding.srch", FIFTEEN), {"solver": "idastar"}
    ended, workers = [], dask.workers()

    def observe(_, receipt):
        """The solver waits for this, so the worker dies midway on any machine."""
        if not ended:
            workers[receipt.worker].kill()
        ended.append(1)

    with joined(dask.client, srch.Budget()) as cluster:
        cluster.observer = observe
        result = model.solve(cluster=cluster, time_limit=120, **options)
    dask.until(lambda: len(dask.client.nthreads()) == 1)
    assert len(ended) > 1
    if kind == "count":
        assert (result.status, result.count) == ("solved", 73_712)
    else:
        assert result.cost == 45 and work(result) == work(model.solve("idastar"))


def test_a_limit_gives_the_best_so_far_and_leaves_the_cluster_idle(dask, eager, gallery):
    budget, fruitful = srch.Budget(120), []

    def observe(_, receipt):
        """A task is seen here just before it is counted, so one is not enough."""
        fruitful.append(receipt.result.found > 0)
        if sum(fruitful) >= 8:
            budget.seconds = 0

    with joined(dask.client, budget) as cluster:
        cluster.observer = observe
        result = srch.load(gallery / "queens.srch", {"n": 18}).solve(
            find="count", cluster=cluster, budget=budget
        )
    assert result.status == "unknown" and result.count > 0 and "time limit" in result.reason
    dask.until(lambda: not dask.busy(), 10)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_ending_the_command_cancels_running_tasks(how, dask, spawn, gallery):
    endless = "-p", "n=30", "--count", "-s", "ac3", "--time-limit", 600
    process = spawn("compare", gallery / "queens.srch", *endless, "--cluster", dask.address, "--json")
    dask.until(dask.busy)
    process.send_signal(getattr(signal, how))
    out, err = process.communicate(timeout=20)
    if how == "SIGINT":
        assert (process.returncode, err) == (130, "") and "Ctrl-C" in json.loads(out)["reason"]
    dask.until(lambda: not dask.busy(), 10)


def test_other_methods_say_that_they_ran_on_one_machine(dask, command, gallery):
    ran = command("run", gallery / "hanoi.srch", "-s", "bfs", "--cluster", dask.address)
    assert ran.code == 0 and "It ran on one machine: `bfs` does not split" in ran.out
    small = command("run", gallery / "queens.srch", "--count", "--cluster", dask.address, "--json").json
    assert small["count"] == 92 and "before it had a part worth sharing" in small["note"]


def test_a_worker_that_differs_is_refused(dask, eager, gallery, monkeypatch):
    model = srch.load(gallery / "queens.srch")
    monkeypatch.setattr(sharing, "fingerprint_of", lambda _: "another")
    with pytest.raises(srch.UsageError, match="translates the model differently"):
        model.solve(find="count", cluster=dask.client)
    monkeypatch.setattr(worker, "version", lambda: "0.0")
    with pytest.raises(srch.UsageError, match=r"has srch .*, not 0\.0"):
        model.solve(cluster=dask.client)


def test_a_sweep_runs_as_tasks_and_resumes(dask, command, gallery, tmp_path):
    line = (
        "compare",
        gallery / "queens.srch",
        "-s",
        "ac3",
        "--count",
        "--json",
        "--out",
        tmp_path / "runs.jsonl",
    )
    first = command(*line, "--sweep", "n=4..6", "--cluster", dask.address).json
    assert [each["count"] for each in first["runs"]] == [2, 10, 4]
    assert command(*line, "--sweep", "n=4..6").json == first


def test_a_folder_travels_with_its_files(dask, command, write, tmp_path, monkeypatch):
    write("abc", "suite/word.txt")
    write('param w = "a"\nvar x: 1..len(w)\nexpect solutions 3 with w = @"word.txt"', "suite/a.srch")
    write('var x: 1..2\nparam w = ""\nexpect solutions 5\nexpect solvable with w = @"no.txt"', "suite/b.srch")
    write("var x: 1..2 constraint y", "suite/c.srch")
    monkeypatch.chdir(tmp_path)
    spread = command("test", "suite", "--json", "--cluster", dask.address)
    assert spread == command("test", "suite", "--json") and spread.json["passed"] == 1


@pytest.mark.parametrize("address", ["local:0", "local:x", "local", "http://127.0.0.1:1", ""])
def test_a_bad_address(address, command, gallery):
    ran = command("run", gallery / "queens.srch", "--cluster", address, "--json")
    assert ran.code == 2 and f"`{address}`" in ran.json["error"]["message"]


def test_an_unreachable_scheduler(command, gallery, force):
    force("impatient")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        ran = command(
            "run", gallery / "queens.srch", "--cluster", f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        )
    assert ran.code == 2 and "Cannot reach a scheduler" in ran.err


def test_a_missing_extra(command, gallery, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = command("run", gallery / "queens.srch", "--cluster", "local:1")
    assert ran.code == 2 and "`cluster` extra" in ran.err and "pip install" in ran.err


def test_a_local_cluster_keeps_to_the_loopback_and_dies_with_the_command(scheduler, spawn, gallery):
    process = spawn("run", gallery / "queens.srch", "-p", "n=30", "--count", "--cluster", "local:1")

    def ports():
        family = psutil.Process(process.pid).children(recursive=True)
        found = [link.laddr for each in family for link in each.net_connections() if link.status == "LISTEN"]
        return len(found) == 4 and (family, found)

    family, found = scheduler.until(ports)
    assert {address.ip for address in found} == {"127.0.0.1"}
    process.kill()
    scheduler.until(lambda: not any(map(is_alive, family)), 10)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
