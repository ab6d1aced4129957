"""The child process's side of the CP-SAT adapter, and the only module that imports OR-Tools.

It uses the bindings under `cp_model`, which import in a tenth of the time because they need no pandas.
"""

import threading
from array import array
from hashlib import blake2b
from queue import SimpleQueue

from ortools.sat.python import cp_model_helper as sat

from srch.constraints.cpsat.request import STOP, Request
from srch.constraints.updates import UPDATE_SECONDS, SearchMode, Update
from srch.errors import InternalError
from srch.system.channel import Channel

_MOST_UNSENT = 2000  # solutions; then the solver waits for a parent that is slow to read


class _Listener(sat.SolutionCallback):
    """Gathers what the solver's threads find, to be sent in batches."""

    def __init__(self, mode: SearchMode) -> None:
        super().__init__()
        self.mode = mode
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
            if self.mode is SearchMode.BEST:
                self.solutions.clear()
            if self.mode is not SearchMode.COUNT or len(self.seen) == 1:
                self.solutions.append(solution)
            self.lock.wait_for(lambda: len(self.solutions) < _MOST_UNSENT)

    def on_bound(self, bound: float) -> None:
        if self.mode is SearchMode.BEST:
            self.bound = bound

    def update(self) -> Update:
        with self.lock:
            solutions, self.solutions = self.solutions, []
            self.lock.notify_all()
            stats = {"branches": self.branches, "conflicts": self.conflicts}
            return Update(solutions, len(self.seen), stats, bound=self.bound)


def serve(channel: Channel) -> None:
    jobs: SimpleQueue[tuple[Request, sat.SolveWrapper]] = SimpleQueue()

    def take_orders() -> None:
        solver = sat.SolveWrapper()
        while True:
            if (order := channel.receive()) == STOP:
                solver.stop_search()
            else:
                solver = sat.SolveWrapper()
                jobs.put((order, solver))

    threading.Thread(target=take_orders, daemon=True).start()
    while True:
        channel.send(_solve(*jobs.get(), channel))


def _solve(request: Request, solver: sat.SolveWrapper, channel: Channel) -> Update:
    model, parameters = sat.CpModelProto(), sat.SatParameters()
    if not (model.parse_text_format(request.model) and parameters.parse_text_format(request.parameters)):
        raise InternalError("CP-SAT could not read the model that it was given.")
    listener = _Listener(request.mode)
    solver.set_parameters(parameters)
    solver.add_solution_callback(listener)
    solver.add_best_bound_callback(listener.on_bound)
    done = threading.Event()

    def keep_posted() -> None:
        while not done.wait(UPDATE_SECONDS):
            channel.send(listener.update())

    reporter = threading.Thread(target=keep_posted, daemon=True)
    reporter.start()
    response = solver.solve(model)  # type: ignore[no-untyped-call]
    done.set()
    reporter.join()
    listener.branches, listener.conflicts = response.num_branches, response.num_conflicts
    update = listener.update()._replace(
        finished=True, core=list(response.sufficient_assumptions_for_infeasibility)
    )
    if request.mode is SearchMode.BEST and len(response.solution):
        update = update._replace(solutions=[list(response.solution)], bound=response.best_objective_bound)
    if response.status.name not in ("OPTIMAL", "INFEASIBLE"):
        update = update._replace(failure=(response.status.name, response.solution_info))
    return update
