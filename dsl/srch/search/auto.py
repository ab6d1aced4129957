"""`auto`: find a plan early with the model's estimate, then prove or improve it without."""

from srch.errors import LimitReached
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.kernels.best_first import BestFirst, DepthFirst, Greedy
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.deepening import Deepening

# Effort is counted in states, never in seconds, so that runs repeat.
_FIRST_TURN = 500  # expansions
_PROOF_TURN = 2000  # expansions
PROOF_EFFORT = 3_000_000  # states generated, and fewer if they are wide
_NARROW = 4  # words
_FEW_OPERATORS = 500  # invariants of more take a while, so they wait until the search has proved long


def auto(attempt: Attempt) -> None:
    proof = _Proof(attempt)
    if proof.advance(_FIRST_TURN) or (len(attempt.problem.operators) <= _FEW_OPERATORS and attempt.refute()):
        return
    if attempt.estimate is None:
        while not proof.advance(max(_FIRST_TURN, proof.driver.kernel.expanded)):
            pass
        return
    if attempt.estimate.is_guide:
        _follow_guide(attempt, proof)
    else:
        _follow_heuristic(attempt)
    effort = PROOF_EFFORT // max(1, attempt.model.width // _NARROW)
    while not attempt.is_settled and proof.driver.kernel.generated < effort:
        proof.advance(_PROOF_TURN)


class _Proof:
    """The search that trusts no estimate."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        uniform = attempt.step_cost is not None
        self.name = attempt.outcome.solver = "bfs" if uniform else "ucs"
        self.unit = attempt.step_cost if uniform else 1
        self.driver = Driver(BreadthFirst(attempt.model) if uniform else BestFirst(attempt.model))

    def advance(self, expansions: int) -> bool:
        """Search on; return whether that settles the problem."""
        outcome = self.attempt.outcome
        cost = outcome.cost
        self.attempt.search(self.driver, self.unit, self.driver.kernel.expanded + expansions)
        if self.attempt.is_settled and (cost is None or outcome.cost != cost):
            outcome.solver = self.name
        return self.attempt.is_settled


def _follow_heuristic(attempt: Attempt) -> None:
    model = attempt.model
    try:
        attempt.outcome.solver = "astar"
        attempt.search(Driver(BestFirst(model, model.estimate)), attempt.informed_unit)
    except LimitReached:
        pass  # leaving this block frees A*'s memory; if it was time that ran out, the check says so again
    if attempt.outcome.cost is None and not attempt.is_settled:
        attempt.budget.check()
        attempt.outcome.solver = "idastar"
        attempt.search(Driver(Deepening(model, model.estimate, weighs_costs=True)), attempt.informed_unit)
    attempt.trust_heuristic()


def _follow_guide(attempt: Attempt, proof: _Proof) -> None:
    """Some guides rank a state's successors, and others all states: try both, in ever longer turns."""
    model = attempt.model
    drivers = {
        "dfs": Driver(DepthFirst(model, model.estimate)),
        "greedy": Driver(Greedy(model, model.estimate)),
    }
    expansions = _FIRST_TURN
    while True:
        for name, driver in drivers.items():
            attempt.outcome.solver = name
            if attempt.search(driver, expansions=expansions):
                return
        if proof.advance(expansions):
            return
        expansions *= 2
