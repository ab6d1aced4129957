"""A smoke test in Firefox, driven by its Marionette protocol: JSON, each message after its length."""

import json
import shutil
import socket
import subprocess
import time

import pytest

# The port is the system's choice, and with no names to look up Firefox calls nowhere.
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": False,
}
_RIGHT = "\ue014"
_LOOK = """
    const film = document.querySelector("main > :not([hidden])");
    const box = (selector) => film.querySelector(selector).getBoundingClientRect();
    const [picture, window] = [box(".viewport > *"), box(".viewport")];
    return {
      caption: film.querySelector(".caption b").textContent,
      speed: film.querySelector(".transport select").value,
      filled: Math.max(picture.width / window.width, picture.height / window.height),
    };
"""


@pytest.fixture
def firefox(tmp_path):
    """Gives a function that sends one command."""
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH; on Debian, `apt-get install firefox-esr`")
    profile = tmp_path / "profile"
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items())
    )
    line = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            while not (port.exists() and port.read_text().strip()):
                assert process.poll() is None
                time.sleep(0.05)
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), 200) as link,
                link.makefile("rb") as replies,
            ):

                def receive():
                    return json.loads(
                        replies.read(int(b"".join(iter(lambda: replies.read(1) or b":", b":"))))
                    )

                def send(name, **parameters):
                    message = json.dumps([0, 0, f"WebDriver:{name}", parameters])
                    link.sendall(f"{len(message)}:{message}".encode())
                    *_, error, result = receive()
                    assert error is None, error
                    return result.get("value")

                receive()  # its greeting
                send("NewSession")
                yield send
        finally:
            process.terminate()


def test_the_pictures_fit_and_the_keys_step(firefox, written_page):
    for model, solver, view, expected in (
        ("romania", "astar", 2, "expand Sibiu"),
        ("sudoku", "ac3", 2, "row (r = 0) strikes 5"),
        ("job_shop", "ac3", 1, "finish 2.2"),
    ):
        firefox("Navigate", url=f"{written_page(model, '-s', solver).as_uri()}#view={view}&step=1")
        [speed] = firefox("FindElement", using="css selector", value=".transport select").values()
        assert firefox("GetComputedLabel", id=speed) == "Speed"
        firefox("ElementSendKeys", id=speed, text=_RIGHT)
        seen = firefox("ExecuteScript", script=_LOOK, args=[])
        assert (seen["caption"], seen["speed"]) == (expected, "1")
        assert 0.9 < seen["filled"] < 1.2
