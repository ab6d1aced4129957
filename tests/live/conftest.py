"""A real `srch serve`, on a file of the test's own."""

import http.client
import json
from urllib.parse import urlsplit

import pytest

COUNTER = """\
param target = 3  # how far to count
state x: 0..2000000000 = 0
operator add(n: 1..2)
    effect x := x + n
goal x == target
"""


class Server:
    def __init__(self, process, path):
        self.process, self.path = process, path
        self.address = process.stdout.readline().strip()
        self.parts = urlsplit(self.address)

    def request(self, method, path, body=None, headers=(), query=None):
        connection = http.client.HTTPConnection(self.parts.hostname, self.parts.port, timeout=60)
        target = f"{path}?{self.parts.query if query is None else query}"
        connection.request(method, target, body and json.dumps(body), dict(headers))
        return connection.getresponse()

    def job(self, task, text=COUNTER, **order):
        """Its messages, as they come."""
        reply = self.request("POST", "/jobs", {"task": task, "name": "m.srch", "text": text, **order})
        return map(json.loads, reply)

    def outcome(self, task, text=COUNTER, **order):
        """The last of each kind of message, with a page's own data in place of its name."""
        last = {key: value for message in self.job(task, text, **order) for key, value in message.items()}
        if "page" in last:
            page = self.request("GET", f"/pages/{last['page']}").read().decode()
            last["page"] = json.loads(page.partition('id="data">')[2].partition("</script>")[0])
        return last


@pytest.fixture
def server(spawn, write):
    pytest.importorskip("uvicorn")
    path = write(COUNTER, "counter.srch")
    return Server(spawn("serve", path, "--no-open"), path)
