"""A small model on a fresh installation from a wheel, against importing three libraries."""

import shutil
import subprocess
import venv
from collections.abc import Iterator

from benchmarks.harness import ROOT, Bench, Command


def rows(bench: Bench) -> Iterator[str]:
    source, programs = bench.scratch / "source", bench.scratch / "venv" / "bin"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    venv.create(programs.parent, with_pip=True, symlinks=True)
    subprocess.run([programs / "pip", "install", "-qq", source], check=True)

    ours = Command([programs / "srch", "run", "models/hanoi.srch"], "optimal: cost 7,")
    peer = Command([programs / "python", "-c", "import lark, typer, rich.console"], "")
    bench.measure(ours)  # the first run on a machine builds and caches the parser's tables
    many = bench._replace(runs=4 * bench.runs)
    yield many.compare(
        "Start-up: Hanoi, 3 disks", ours, "importing lark, typer, rich", peer, "time ratio ≤ 2"
    )
