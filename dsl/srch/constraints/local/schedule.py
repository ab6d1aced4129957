"""What local search knows of `cumulative` and `no_overlap`: their violation, and a move for start times.

Changing one start alone seldom helps, since the tasks around it must make way. So the move changes the order
of two tasks, and then starts every task as early as it can: the serial schedule generation scheme. The result
is judged like that of any other move, so the model may have further constraints.
"""

from collections.abc import Iterator, Sequence

from srch.constraints.local.assignment import ScoredAssignment
from srch.constraints.local.graph import ExpressionGraph
from srch.constraints.local.numbers import Rows, excess, graded, later, packed
from srch.constraints.local.operations import Operations
from srch.constraints.local.profiles import Profiles
from srch.native import I64, Array, wrap, zeros
from srch.native.chance import Chance
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.expr import AtMost, Expr, In, Not, Sum, Var
from srch.problem.globals.resources import Cumulative

_UNSEEN = 0
_OPEN = 1  # waiting for its predecessors
_PLACED = 2


def violation(graph: ExpressionGraph, resource: Cumulative) -> int:
    return graph.measured(_overload, resource.args, work=len(resource.args) ** 2 // 4)


def _overload(nodes: Operations, first: int, stop: int, data: int) -> int:
    """For each task that starts in an overload, the time until one of the tasks running then ends."""
    total = 0
    for task in range(first + 1, stop, 3):
        time = nodes.read(task)
        load = 0
        relief = INT_MAX
        for other in range(first + 1, stop, 3):
            end = wrap(nodes.read(other) + nodes.read(other + 1))
            if nodes.read(other) <= time and time < end:
                load += nodes.read(other + 2)
                relief = min(relief, end)
        if load > nodes.read(first):
            total += graded(excess(relief, time))
    return total


def resources(conditions: Sequence[Expr]) -> list[Cumulative]:
    return [condition for condition in conditions if isinstance(condition, Cumulative)]


class TaskNodes:
    """The start times among the free variables, with their resources and precedences, as nodes of a graph."""

    def __init__(self, graph: ExpressionGraph, conditions: Sequence[Expr], free: set[Var]) -> None:
        self.uses: list[list[int]] = [[] for _ in graph.variables]  # resource, length, demand
        self.after: list[list[int]] = [[] for _ in graph.variables]  # predecessor, lag
        self.users: list[list[int]] = []  # for each resource: start, length, demand
        self.capacities: list[int] = []
        starts: dict[Expr, None] = {}
        for resource in resources(conditions):
            tasks = [[graph.value(part) for part in task] for task in resource.tasks]
            for (start, _, _), (var, *needs) in zip(resource.tasks, tasks, strict=True):
                if start in free:
                    starts[start] = None
                    self.uses[var] += len(self.users), *needs
            self.users.append([node for task in tasks for node in task])
            self.capacities.append(graph.value(resource.capacity))
        followers: dict[Expr, None] = {}  # such as a makespan
        for condition in conditions if starts else ():
            for earlier, lag, follower in _precedences(condition):
                if earlier in starts and follower in free:
                    followers[follower] = None
                    self.after[graph.value(follower)] += graph.value(earlier), graph.value(lag)
        self.variables = [graph.value(var) for var in starts | followers]


def _precedences(condition: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    """The readings of a condition as `earlier + lag <= follower`, with a lag that is never negative."""
    match condition:
        case AtMost(args=(a, b)):
            gap = build.subtract(a, b)
        case Not(args=(AtMost(args=(b, a)),)):
            gap = build.shift(build.subtract(a, b), 1)
        case In(args=(a,)) if condition.domain.lo == a.lo:
            gap = build.shift(a, -condition.domain.hi)
        case In(args=(a,)):
            gap = build.linear([(-1, a)], condition.domain.lo)
        case _:
            return
    if isinstance(gap, Sum) and gap.weights.count(-1) == 1 and len(gap.args) <= 4:
        follower = gap.args[gap.weights.index(-1)]
        for weight, earlier in zip(gap.weights, gap.args, strict=True):
            lag = build.linear(((1, gap), (-1, earlier), (1, follower)))
            if weight == 1 and isinstance(earlier, Var) and lag.lo >= 0 and lag.hi <= INT_MAX:
                yield earlier, lag, follower


class Scheduler:
    def __init__(self, tasks: TaskNodes, current: ScoredAssignment, chance: Chance, lowest: Array) -> None:
        self.current = current
        self.chance = chance
        self.lowest = lowest
        self.uses = Rows(tasks.uses)
        self.after = Rows(tasks.after)
        self.users = Rows(tasks.users)
        self.capacity = packed(tasks.capacities)
        self.profiles = Profiles([len(row) // 3 for row in tasks.users])
        self.resources = len(tasks.capacities)
        self.size = len(tasks.variables)
        self.order = packed(tasks.variables)
        self.stack = zeros(I64, self.size)
        self.start = zeros(I64, current.variables)
        self.stage = zeros(I64, current.variables)
        self.is_task = zeros(I64, current.nodes)
        for var in tasks.variables:
            self.is_task[var] = 1

    def reorder(self, task: int) -> None:
        """Fill `start` with the schedule in which a task and one of its rivals change their order."""
        value = self.current.value
        rival = self._rival(task)
        early = task if value[task] < value[rival] else rival
        self._sort()
        self._clear()
        for at in range(self.size):
            if self.order[at] == early:
                self._place(task + rival - early)
            self._place(self.order[at])

    def _rival(self, task: int) -> int:
        """A task on the same resource: mostly the one just before."""
        uses = (self.uses.start[task + 1] - self.uses.start[task]) // 3
        if not uses:
            return task
        resource = self.uses.items[self.uses.start[task] + 3 * self.chance.below(uses)]
        first = self.users.start[resource]
        stop = self.users.start[resource + 1]
        rival = self.users.items[first + 3 * self.chance.below((stop - first) // 3)]
        value = self.current.value
        if self.chance.below(4):
            latest = INT_MIN
            for at in range(first, stop, 3):
                other = self.users.items[at]
                if latest < value[other] and value[other] < value[task]:
                    rival = other
                    latest = value[other]
        return rival if self.is_task[rival] else task

    def _sort(self) -> None:
        """Order the tasks by their starts. Insertion suits them, since they are nearly in order."""
        value = self.current.value
        for done in range(self.size):
            task = self.order[done]
            at = done
            while at > 0 and value[self.order[at - 1]] > value[task]:
                self.order[at] = self.order[at - 1]
                at -= 1
            self.order[at] = task

    def _clear(self) -> None:
        """Take all tasks off the resources. Whatever else uses them stays where it is."""
        value = self.current.value
        users = self.users.items
        for at in range(self.size):
            self.stage[self.order[at]] = _UNSEEN
        for resource in range(self.resources):
            self.profiles.clear(resource)
            for at in range(self.users.start[resource], self.users.start[resource + 1], 3):
                if not self.is_task[users[at]]:
                    self.profiles.occupy(
                        resource, value[users[at]], value[users[at + 1]], value[users[at + 2]]
                    )

    def _place(self, task: int) -> None:
        """Place a task, after those that must precede it."""
        depth = 1 if self.stage[task] == _UNSEEN else 0
        self.stack[0] = task
        while depth:
            task = self.stack[depth - 1]
            self.stage[task] = _OPEN
            time = self.lowest[task]
            missing = -1
            for at in range(self.after.start[task], self.after.start[task + 1], 2):
                earlier = self.after.items[at]
                if self.stage[earlier] == _UNSEEN:
                    missing = earlier
                elif self.stage[earlier] == _PLACED:
                    time = max(time, later(self.start[earlier], self.current.value[self.after.items[at + 1]]))
            if missing >= 0:
                self.stack[depth] = missing
                depth += 1
            else:
                self.start[task] = self._fit(task, time)
                self.stage[task] = _PLACED
                depth -= 1

    def _fit(self, task: int, time: int) -> int:
        """Put a task on all its resources, as soon from `time` on as they have room. Return when that is."""
        value = self.current.value
        uses = self.uses.items
        first = self.uses.start[task]
        stop = self.uses.start[task + 1]
        at = first
        while at < stop:
            room = value[self.capacity[uses[at]]] - value[uses[at + 2]]
            free = self.profiles.earliest(uses[at], time, value[uses[at + 1]], room)
            at = at + 3 if free == time or at == first else first
            time = free
        for at in range(first, stop, 3):
            self.profiles.occupy(uses[at], time, value[uses[at + 1]], value[uses[at + 2]])
        return time
