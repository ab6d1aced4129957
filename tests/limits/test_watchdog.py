"""In the API, a limit stops the grounder even in a loop that has no check."""

import threading

import pytest

import srch
from srch.errors import Interrupted
from srch.system.watchdog import watched

# Each is one operation that takes many seconds and gigabytes.
LARGE = {
    "domain": ("var x: product(1..3000, 1..3000)", {}),
    "subsets": ("var x: 0..len(list(subsets(1..4000, 2)))", {}),
    "sample": ("var x: sample(1..9000000, 9000000, 1)", {}),
    "condition": ("var x: 0..1 constraint alldifferent(1..9000000)", {}),
    "parameter": ("param xs = [1] var x: 0..len(xs)", {"xs": range(9_000_000)}),
}


class Unheeded(srch.Budget):
    """It ends once a large collection is asked for. Its checks never raise, so only the watchdog can."""

    def __init__(self, end):
        super().__init__(megabytes=10**6)
        self.end = end

    def check(self):
        pass

    def reserve(self, size):
        if size:
            self.end(self)


@pytest.mark.parametrize(("text", "params"), LARGE.values(), ids=LARGE)
def test_time(text, params):
    with pytest.raises(srch.LimitReached, match="time limit"):
        srch.loads(text, params, budget=Unheeded(lambda budget: setattr(budget, "seconds", 0)))
    assert "srch watchdog" not in [thread.name for thread in threading.enumerate()]
    assert srch.loads("var x: product(1..3, 1..3)").solve(find="count").count == 9


@pytest.mark.parametrize(
    ("field", "value", "words"), [("byte_limit", 1, "memory limit"), ("interrupted", True, "Ctrl-C")]
)
def test_memory_and_interruption(field, value, words):
    with pytest.raises(srch.LimitReached, match=words):
        srch.loads(LARGE["domain"][0], budget=Unheeded(lambda budget: setattr(budget, field, value)))


@pytest.mark.parametrize(("module", "importing"), [("users_own", False), ("srch.ground.any", True)])
def test_other_code_and_imports_are_left_to_finish(module, importing):
    looks = []

    class Ended(srch.Budget):
        def shortage(self, size):
            looks.append(size)
            return Interrupted("Over.")

    scope = {"__name__": module, "looks": looks}
    exec("def spin():\n    while len(looks) < 4: pass\n    return 7", scope)
    work = (lambda: eval("spin()", scope)) if importing else scope["spin"]
    assert watched(Ended(), work) == 7
