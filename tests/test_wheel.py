"""The wheel, built from the source distribution as an installer would build it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PLACES = {"dsl/srch": "srch", "grammar": "srch/grammar", "models": "srch/models"}
SCRIPT = """
from decimal import Decimal
from typing import assert_type

import srch
from srch import Model, Plan, State

model: Model = srch.loads("", {"n": 2}, time_limit=1).with_params({"n": 3})
result = model.solve("astar", start={"x": 1}, heuristic="none")
assert_type(result.cost, int | Decimal | list[int | Decimal] | None)
assert_type(next(model.plans()), Plan)
assert_type(next(model.solutions()), State)
assert_type(model.space, srch.StateSpace)
model.solve(heuristik="none")  # type: ignore[call-arg]
srch.lode("")  # type: ignore[attr-defined]
"""


def python(*arguments, cwd, path=""):
    line, env = [sys.executable, *arguments], {**os.environ, "PYTHONPATH": str(path)}
    ran = subprocess.run(line, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A copy of the source, and its wheel unpacked."""
    source, unpacked = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("unpacked")
    for folder in PLACES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--no-isolation", cwd=source)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(unpacked)
    return source, unpacked


def test_it_holds_every_file_of_the_source(built):
    source, unpacked = built
    wanted = {f"{place}/{name}" for folder, place in PLACES.items() for name in files_in(source / folder)}
    assert wanted >= {"srch/py.typed", "srch/grammar/srch.lark", "srch/views/page/page.html"}
    assert wanted - files_in(unpacked) == set(), "Add these to [tool.setuptools] in pyproject.toml."


def test_a_users_script_passes_strict_type_checks(built, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    python("-m", "mypy", "--strict", "script.py", cwd=tmp_path, path=built[1])
