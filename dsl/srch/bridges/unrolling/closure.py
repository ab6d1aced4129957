"""A proof that there is no plan: the states within some number of steps hold no goal, and lead to no others.

The solver lists each layer's successors, from a path of one step. Nothing learnt here helps to find a plan.
"""

from itertools import islice

from srch.bridges.unrolling.frames import UnrolledPath, Unroller
from srch.bridges.unrolling.oracle import Oracle
from srch.problem.evaluator import Evaluator, Program
from srch.problem.initial import initial_states
from srch.problem.outcome import Question
from srch.problem.problem import RawState
from srch.system.paths import threshold

# The states worth listing grow with the horizon, so that this proof takes a bounded share of the work.
_FEWEST_STATES = 128
_STATES_PER_STEP = 12
_MOST_STARTS = 2000


class Closure:
    def __init__(self, unroller: Unroller, oracle: Oracle, seeks_faults: bool) -> None:
        problem = unroller.system.problem
        self.unroller = unroller
        self.oracle = oracle
        self.seeks_faults = seeks_faults
        self.evaluator = Evaluator(problem)
        self.layer = list(islice(initial_states(problem, oracle.budget.check), _MOST_STARTS + 1))
        self._cut_short = len(self.layer) > _MOST_STARTS
        self.seen = set(self.layer)
        self.depth = 0

    def is_too_large(self, horizon: int) -> bool:
        most = max(threshold(_FEWEST_STATES, large=2), _STATES_PER_STEP * horizon)
        return self._cut_short or len(self.seen) > most

    def closes(self, horizon: int, steps: int) -> bool:
        """Whether the layers, listed for up to `steps` steps, run out."""
        while self.layer and self.depth < steps and not self.is_too_large(horizon):
            if any(map(self.evaluator.is_goal, self.layer)):
                break
            self.layer = [state for state in self._successors() if state not in self.seen]
            self.seen.update(self.layer)
            self.depth += 1
        return not self.layer

    def _successors(self) -> list[RawState]:
        for state in self.layer if self.seeks_faults else ():
            self.oracle.budget.check()
            list(self.evaluator.successors(state))
        first = self.unroller.one_of(self.layer)
        second = self.unroller.after(first, may_stop=False)
        if second is None:
            return []
        reached = Program(second.state)
        reply = self.oracle.ask(UnrolledPath([first, second], []), Question.ALL).settled()
        return sorted({tuple(reached(solution)) for solution in reply.solutions})
