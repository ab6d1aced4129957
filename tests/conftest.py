"""Fixtures for every test: a private cache, model files, and the command."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parent.parent
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        """Standard output, which must be exactly one JSON object."""
        return json.loads(self.out, parse_float=Decimal)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def one_child():
    """Serve a whole test from one process; starting one for each problem would take most of the time."""
    from srch.system.child import keeping_children

    with keeping_children():
        yield


@pytest.fixture
def force():
    """Send the rest of the test down some of the paths that `srch.system.paths` lists."""
    from srch.system.paths import forcing

    with ExitStack() as stack:
        yield lambda *paths: stack.enter_context(forcing(*paths))


@pytest.fixture
def gallery():
    return ROOT / "models"


@pytest.fixture
def write(tmp_path):
    """Save a text or bytes in the test's folder, and give the path."""

    def save(content, name="model.srch"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def command(capsys):
    """Run `srch` in this process."""
    from srch.cli.app import execute
    from srch.cli.session import Session

    def run(*arguments):
        capsys.readouterr()
        code = execute(Session(list(map(str, arguments))))
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Start `srch` as a process of its own, which does not outlive the test."""
    started = []

    def start(*arguments, env=(), **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        line = [sys.executable, "-m", "srch", *map(str, arguments)]
        started.append(subprocess.Popen(line, env={**os.environ, **dict(env)}, text=True, **streams))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH; on Debian, `apt-get install chromium`")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()
