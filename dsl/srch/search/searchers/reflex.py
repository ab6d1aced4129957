"""The reflex agent: it takes the best-looking step, and never goes back on it."""

from itertools import islice

from srch.errors import LimitReached
from srch.native import inline
from srch.native.pace import GAVE_UP, PAUSED
from srch.problem.evaluator import describe
from srch.problem.trace import Fate
from srch.search.records.nodes import NONE
from srch.search.records.space import Child
from srch.search.searchers.walker import Walker


class Reflex(Walker):
    """Its choice depends on the state alone, so a state met again would be met for ever."""

    rule = "it takes the best-looking step, and forgets the others"
    accepts_derived = False

    best_cost = 0

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return GAVE_UP
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node)
            self.best = NONE
            for child in self.space.successors(node):
                self.consider(child)
            self.move_to_best()
        return PAUSED

    @inline
    def consider(self, child: Child) -> None:
        """The least estimate wins, then the least cost, then the first."""
        h = self.estimate(child)
        self.drop(Fate.PASSED)
        if self.best == NONE or h < self.best_h or (h == self.best_h and child.cost < self.best_cost):
            self.best = child.at
            self.best_h = h
            self.best_cost = child.cost

    def begin(self) -> None:
        for state in islice(self.problem.starts(), 1):
            self.seed(state)

    def why_stopped(self) -> LimitReached | None:
        if self.goal != NONE:
            return None
        if not self.nodes.count:
            return LimitReached("The reflex agent has no state to start from.")
        problem, steps, child = self.problem.problem, self.nodes.count - 1, self.space.child
        where = describe(problem, self.nodes.state(steps))
        after = f"After {steps:,} step{'' if steps == 1 else 's'} the reflex agent"
        if self.best == NONE and not where:  # a constraint model, whose states are partial assignments
            return LimitReached(f"{after} is stuck: it can assign nothing more.")
        if self.best == NONE:
            return LimitReached(f"{after} is stuck: no step applies where {where}.")
        step, again = problem.operators[child.operator].label, describe(problem, self.nodes.state(child.node))
        return LimitReached(f"{after} loops for ever: where {where}, {step} leads back to {again}.")
