"""The live page's server, as its page and as strangers meet it."""

import json
import signal
from base64 import b64encode

import psutil
import pytest

LONG = {"parameters": {"target": "1999999999"}, "solver": "ucs", "trace": False}


def test_only_its_own_page_is_answered(server, write):
    assert server.parts.hostname == "127.0.0.1"
    listening = [each for each in psutil.Process(server.process.pid).net_connections() if not each.raddr]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    save = {"text": "lost", "version": json.load(server.request("GET", "/file"))["version"]}
    routes = [("GET", "/", None), ("GET", "/file", None), ("PUT", "/file", save), ("POST", "/jobs", save)]
    strangers = [
        {"query": ""},
        {"query": "token=guess%C3%A9"},
        {"headers": {"Host": f"elsewhere.example:{server.parts.port}"}},
        {"headers": {"Origin": "http://elsewhere.example"}},
        {"headers": {"Origin": "null"}},
    ]
    assert {server.request(*route, **stranger).status for route in routes for stranger in strangers} == {403}
    assert "lost" not in server.path.read_text()
    assert server.request("GET", "/").status == 200
    assert server.request("POST", "/jobs", ["no job"]).status == 400

    # No other file can be reached, by a path, a parameter or a PDDL problem's domain.
    secret = write("5", "secret.txt")
    assert server.request("GET", "/../secret.txt").status == 404
    assert "error" in server.outcome("run", parameters={"target": f"@{secret}"})
    write("(define (domain secret))", "domain.pddl")
    for task in "run", "compare":
        said = server.outcome(task, "(define (problem p) (:domain d))", name=str(server.path))
        assert "secret" not in said["error"]["message"]


def test_a_file_is_never_saved_over_a_change(server):
    first = json.load(server.request("GET", "/file"))
    second = json.load(server.request("PUT", "/file", {"text": "# Köln\n", "version": first["version"]}))
    assert server.path.read_text("utf-8") == "# Köln\n"
    server.path.write_text("# theirs\n")
    assert server.request("PUT", "/file", {"text": "# mine\n", "version": second["version"]}).status == 409
    assert server.path.read_text() == "# theirs\n"


def test_each_task(server):
    outline = server.outcome("inspect")["outline"]
    assert [(each["name"], each["help"]) for each in outline["parameters"]] == [
        ("target", "how far to count")
    ]
    assert server.outcome("run", parameters={"target": "7"})["page"]["summary"].startswith("cost 4")
    assert server.outcome("run", find="count")["page"]["summary"].startswith("2 solutions")
    assert "parameter target" in server.outcome("inspect", parameters={"target": "7 +"})["error"]["message"]

    def upload(name, content):
        return {"name": name, "bytes": b64encode(content).decode()}

    assert "cost 5" in server.outcome("run", data=upload("a.yaml", b"target: 9"))["page"]["summary"]
    pick = "param items: table(name: text, kg: int)\nvar at: 0..len(items) - 1\nmaximize items[at].kg"
    items = upload("items.csv", "name;kg\r\nKöln;4\r\nBonn;6\r\n".encode("cp1252"))
    assert "cost 6" in server.outcome("run", pick, parameters={"items": items})["page"]["summary"]

    small = "state x: 0..3 = 0\noperator up effect x := x + 1\ngoal x == 2\nheuristic h = 9"
    assert server.outcome("check", small)["page"]["status"] == "failed"
    assert "4 reachable states" in server.outcome("explore", small)["page"]["summary"]
    assert "page" in server.outcome("compare", small, solvers=["bfs", "dfs"])

    position = server.outcome("play", moves=["add(1)"], hint=True)["position"]
    assert position["hint"] == "add(2)" and not position["isDone"]
    assert "this is optimal" in server.outcome("play", moves=["add(1)", "add(2)"])["position"]["status"]
    pair = "var a, b: 1..2\nconstraint differ: a != b"
    assert server.outcome("play", pair, moves=["a = 1"], hint=True)["position"]["hint"] == "b = 2"
    assert "differ" in server.outcome("play", pair, moves=["a = 1", "b = 1"])["position"]["said"][0]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_it(server, ending):
    messages = server.job("run", **LONG)
    assert any("expanded" in message.get("progress", "") for message in messages)
    workers = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(ending)
    server.process.wait(30)
    _, alive = psutil.wait_procs(workers, timeout=0)
    for worker in alive:
        wait_until_dead(worker)
    assert workers and "Traceback" not in server.process.stderr.read()


def wait_until_dead(process):
    """An orphan may stay as a zombie, where nothing collects those."""
    for _ in range(600):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            process.wait(0.05)
        except psutil.TimeoutExpired:
            continue
        except psutil.NoSuchProcess:
            return
    raise AssertionError("The process lives on.")


def test_what_cannot_be_served_is_refused(command, write, tmp_path):
    pytest.importorskip("uvicorn")
    assert "There is no file" in command("serve", tmp_path / "absent.srch").err
    assert "srch convert" in command("serve", write("(define (domain d))", "d.pddl")).err
