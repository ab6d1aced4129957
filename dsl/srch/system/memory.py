"""What the system says about memory: how much is left, and the most that this process has held."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_KEPT_FREE = 0.05  # of a machine or a container, below which a run stops growing
_MOST_KEPT_FREE = 1 << 29
_ADDRESSES_KEPT_FREE = 1 << 25  # for the answer; an allocation that fails may be one that cannot be caught
_M_ARENA_MAX = -8  # from glibc's malloc.h
_FASTEST_GROWTH = 4 << 30  # bytes a second; no process fills memory much faster
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.02

# Where each version of cgroups is mounted, its files of limit and use, and its name for cache it can drop.
_CGROUP_FILES = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        "total_inactive_file",
    ),
}


def resident_bytes(processes: Iterable[int]) -> int:
    """The sizes of the processes with these ids, added up."""
    total = 0
    for pid in processes:
        with suppress(psutil.Error):  # it may end at any moment
            total += psutil.Process(pid).memory_info().rss
    return total


def pause_for(room: float) -> float:
    """The seconds for which a process that may take `room` more bytes can go unwatched."""
    return min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, room / _FASTEST_GROWTH))


def spare_bytes() -> int:
    """How much more may be taken now, before the machine or a container nearly runs out."""
    machine = psutil.virtual_memory()
    pools = [(machine.available, machine.total), *cgroup_pools()]
    return int(min(free - min(_MOST_KEPT_FREE, _KEPT_FREE * total) for free, total in pools))


def address_limit() -> int | None:
    """The bytes that this process should map at most, if `ulimit -v` is set."""
    if sys.platform == "win32":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit - _ADDRESSES_KEPT_FREE


def conserve_addresses() -> None:
    """Under `ulimit -v`, stop glibc from mapping a heap of 64 MB for each thread, even an idle one."""
    if sys.platform == "linux" and address_limit() is not None:
        import ctypes

        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def high_water_mark() -> int:
    """The kernel's record of this process's largest resident size."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    # Linux starts `ru_maxrss` at the parent's size, so its status file is the better source.
    if mark := re.search(r"VmHWM:\s*(\d+)", _system_file(Path("/proc/self/status"))):
        return int(mark[1]) << 10
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def cgroup_pools(root: Path = Path("/")) -> Iterator[tuple[int, int]]:
    """The bytes free, and in all, under each container limit on this process. psutil sees none of them."""
    for line in _system_file(root / "proc/self/cgroup").splitlines():
        _, controller, group = line.split(":", 2)
        if controller not in _CGROUP_FILES:
            continue
        mount, limit_file, use_file, cache_key = _CGROUP_FILES[controller]
        own = Path(group.lstrip("/"))
        for folder in (root / mount / ancestor for ancestor in (own, *own.parents)):
            limit, used = _system_file(folder / limit_file), _system_file(folder / use_file)
            if limit.isdigit() and used.isdigit():
                words = _system_file(folder / "memory.stat").split()
                cache = int(words[words.index(cache_key) + 1]) if cache_key in words else 0
                yield max(0, int(limit) - int(used) + cache), int(limit)


def _system_file(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
