"""Hill climbing on the estimate, by steepest descent, with sideways moves and random restarts."""

from random import Random

from srch.errors import LimitReached
from srch.native import inline
from srch.native.chance import Chance
from srch.native.pace import GAVE_UP, PAUSED, RESTART
from srch.problem.initial import initial_states, random_initial_state
from srch.problem.trace import Fate, SearchTrace
from srch.search.records.nodes import NONE
from srch.search.records.observer import Observer
from srch.search.records.space import Child
from srch.search.searchers.walker import Walker


class HillClimbing(Walker):
    """Among equally good steps it draws lots, unless `--ties` says which to take.

    A restart begins at a random initial state. Where that is the first climb's, it wanders a little first,
    one step further each time, since the same start would often lead to the same local minimum.
    """

    rule = "it takes the step to the least h, unless h would rise, and starts again when it is stuck"

    def assemble(self) -> None:
        super().assemble()
        self.chance = Chance(self.options.seed)
        self.restarts = -1
        self.equals = self.sideways = self.wandering = 0
        problem = self.problem
        self.first = next(initial_states(problem.problem, problem.budget.check), None)

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return RESTART if self.restarts < self.options.restarts and self.nodes.count else GAVE_UP
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node)
            self.best = NONE
            for child in self.space.successors(node):
                self.consider(child, node < self.wandering)
            if node < self.wandering or self.is_progress():
                self.move_to_best()
        return PAUSED

    @inline
    def consider(self, child: Child, is_wandering: int) -> None:
        """Keep the best child that is not on the path. Each of n equal ones is kept with chance 1 / n."""
        h = self.estimate(child)
        self.drop(Fate.PASSED)
        if self.heuristic.is_dead_end(h) or self.nodes.find(child.states, child.at) != NONE:
            return
        if self.best == NONE or (h < self.best_h and not is_wandering):
            self.equals = 0
        elif not is_wandering and (h > self.best_h or self.options.ties):
            return
        self.equals += 1
        if not self.chance.below(self.equals):
            self.best = child.at
            self.best_h = h

    @inline
    def is_progress(self) -> int:
        """Whether the best child is better, or is as good and a sideways move is still allowed."""
        self.sideways = self.sideways + 1 if self.best_h == self.h else 0
        return self.best_h <= self.h and self.sideways <= self.options.sideways

    def begin(self) -> None:
        self.restarts += 1
        problem, start = self.problem, self.first
        if self.restarts:
            start = random_initial_state(problem.problem, Random(self.chance.bits(60)), problem.budget.check)
            self.nodes.clear()
            self.frontier.clear()
            self.sideways = 0
            if self.observer:
                self.observer.restarted()
        self.wandering = self.restarts if start == self.first else 0
        if start is not None:
            self.seed(problem.pack(start))

    def stats(self) -> dict[str, int]:
        return super().stats() | {"restarts": max(0, self.restarts)}

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:
        if self.restarts:
            trace.note = "A restart from the same state begins with random steps, one more each time."

    def why_stopped(self) -> LimitReached | None:
        if self.goal != NONE:
            return None
        if self.first is None:
            return LimitReached("Hill climbing has no state to start from.")
        climbs = f"all {self.restarts + 1:,} climbs" if self.restarts else "its one climb"
        cause = f"Hill climbing got stuck short of a goal in {climbs}."
        return LimitReached(cause, "Raise `--restarts` or `--sideways`, or use a complete search.")
