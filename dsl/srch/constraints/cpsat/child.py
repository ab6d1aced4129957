"""The child process's side of the CP-SAT adapter, and the only module that imports OR-Tools.

It uses the bindings under `cp_model`, which import in a tenth of the time because they need no pandas.
"""

import threading
from array import array
from hashlib import blake2b

from ortools.sat.python import cp_model_helper as sat

from srch.child import Channel
from srch.constraints.cpsat.messages import News, Request
from srch.errors import InternalError

_NEWS_SECONDS = 0.02
_MOST_UNSENT = 2000  # solutions; then the solver waits for a parent that is slow to read


class _Listener(sat.SolutionCallback):
    """Gathers what the solver's threads find, to be sent in batches."""

    def __init__(self, wanted: str) -> None:
        super().__init__()
        self.wanted = wanted
        self.lock = threading.Condition()
        self.solutions: list[list[int]] = []
        self.seen: set[bytes] = set()
        self.branches = self.conflicts = 0
        self.bound: float | None = None

    def OnSolutionCallback(self) -> None:
        solution = list(self.Response().solution)  # type: ignore[no-untyped-call]
        digest = blake2b(array("q", solution), digest_size=16).digest()
        with self.lock:
            self.branches, self.conflicts = self.NumBranches(), self.NumConflicts()
            if digest in self.seen:  # CP-SAT can list one solution twice
                return
            self.seen.add(digest)
            if self.wanted == "latest":
                self.solutions.clear()
            if self.wanted != "first" or len(self.seen) == 1:
                self.solutions.append(solution)
            self.lock.wait_for(lambda: len(self.solutions) < _MOST_UNSENT)

    def on_bound(self, bound: float) -> None:
        self.bound = bound

    def news(self) -> News:
        with self.lock:
            solutions, self.solutions = self.solutions, []
            self.lock.notify_all()
            return News(solutions, len(self.seen), self.bound, self.branches, self.conflicts)


def serve(channel: Channel) -> None:
    while True:
        channel.send(_solve(channel.receive(), channel))


def _solve(request: Request, channel: Channel) -> News:
    model, parameters = sat.CpModelProto(), sat.SatParameters()
    if not (model.parse_text_format(request.model) and parameters.parse_text_format(request.parameters)):
        raise InternalError("CP-SAT could not read the model that it was given.")
    listener = _Listener(request.wanted)
    solver = sat.SolveWrapper()
    solver.set_parameters(parameters)
    solver.add_solution_callback(listener)
    solver.add_best_bound_callback(listener.on_bound)
    done = threading.Event()

    def keep_posted() -> None:
        while not done.wait(_NEWS_SECONDS):
            channel.send(listener.news())

    reporter = threading.Thread(target=keep_posted, daemon=True)
    reporter.start()
    response = solver.solve(model)  # type: ignore[no-untyped-call]
    done.set()
    reporter.join()
    news = listener.news()._replace(branches=response.num_branches, conflicts=response.num_conflicts)
    if request.wanted == "latest" and len(response.solution):
        news = news._replace(solutions=[list(response.solution)])
    return news._replace(status=response.status.name, complaint=response.solution_info)
