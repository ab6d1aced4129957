import subprocess
import sys
from subprocess import PIPE

import pytest

from srch.errors import Interrupted, LimitReached, UsageError
from srch.system.budget import Budget
from srch.system.memory import cgroup_pools

MB = 1 << 20


def test_a_passed_deadline_is_named_until_it_is_extended():
    budget = Budget(seconds=0)
    with pytest.raises(LimitReached, match="time limit of 0 s"):
        budget.check()
    budget.extend_for_output()
    budget.check()


def test_interruption():
    budget = Budget()
    budget.check()
    budget.interrupted = True
    with pytest.raises(Interrupted):
        budget.check()


def test_own_memory_and_a_childs_both_count():
    budget = Budget(megabytes=Budget().peak_mb + 100)
    budget.reserve(60 * MB)
    program = f"held = b'x' * {60 * MB}; print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=PIPE, stdout=PIPE) as child:
        child.stdout.readline()
        with budget.including_process(child.pid), pytest.raises(LimitReached, match="memory limit"):
            budget.reserve(60 * MB)
        budget.reserve(60 * MB)
        child.kill()
    ballast = b"x" * (150 * MB)
    with pytest.raises(LimitReached, match="memory limit"):
        budget.reserve(0)
    del ballast
    assert budget.peak_mb > budget.megabytes


def test_a_further_condition_holds_only_within_its_block():
    def refuse():
        raise LimitReached("Enough.")

    budget = Budget()
    with budget.also_checking(refuse), pytest.raises(LimitReached, match="Enough"):
        budget.check()
    budget.check()


def test_there_is_a_memory_limit_by_default():
    with pytest.raises(LimitReached, match="most of what is free"):
        Budget().reserve(1 << 50)


def test_progress_is_throttled():
    seen = []
    budget = Budget(on_progress=seen.append)
    for expanded in range(10_000):
        budget.report(expanded=expanded)
    assert seen[0] == {"expanded": 0}
    assert len(seen) <= 2 + 10 * budget.elapsed


@pytest.mark.parametrize("limit", [-1, float("nan"), float("inf")])
def test_a_senseless_limit_is_refused(limit):
    with pytest.raises(UsageError):
        Budget(seconds=limit)


def test_container_limits_of_both_versions_and_of_parents_are_read(write, tmp_path):
    files = {
        "proc/self/cgroup": "4:memory:/job\n2:cpu:/\n0::/pod/box\n",
        "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "500\n",
        "sys/fs/cgroup/memory/job/memory.usage_in_bytes": "100\n",
        "sys/fs/cgroup/pod/box/memory.max": "max\n",
        "sys/fs/cgroup/pod/box/memory.current": "10\n",
        "sys/fs/cgroup/pod/memory.max": "1000\n",
        "sys/fs/cgroup/pod/memory.current": "900\n",
        "sys/fs/cgroup/pod/memory.stat": "anon 600\ninactive_file 250\n",
    }
    for name, text in files.items():
        write(text, name)
    assert list(cgroup_pools(tmp_path)) == [(400, 500), (350, 1000)]
    assert list(cgroup_pools(tmp_path / "elsewhere")) == []
