"""Counting arguments that show a global condition to be false, in words that a person can check."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from srch.analysis.effort import Effort, GaveUp
from srch.analysis.wording import listed
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, as_fact, conjuncts
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.tours import Tour
from srch.problem.problem import Problem
from srch.problem.rewrite import columns
from srch.problem.values import written

_LARGEST_LISTED = 4096  # values of one variable

Arcs = list[list[int]]  # the nodes that may follow each node


def find_obstacle(
    problem: Problem, conditions: Iterable[Expr], effort: Effort, kinds: tuple[type, ...] = (ir.Global,)
) -> str | None:
    """Why the conditions cannot all hold, if a global of these `kinds` fails on its variables' domains."""
    parts = conjuncts(conditions)
    suspects = [part for part in parts if isinstance(part, kinds)]
    if not suspects:
        return None
    reasoner = _Reasoner(problem, parts, effort)
    with suppress(GaveUp):
        return next(filter(None, map(reasoner.obstacle, suspects)), None)
    return None


class _Reasoner:
    def __init__(self, problem: Problem, conditions: Sequence[Expr], effort: Effort) -> None:
        self.problem = problem
        self.effort = effort
        self.domains: dict[Var, Domain] = {}
        for var, values in filter(None, map(as_fact, conditions)):
            self.domains[var] = self.domains.get(var, var.domain) & values

    def obstacle(self, condition: Expr) -> str | None:
        if not all(self.domains.values()):
            return None  # the conditions on single variables already contradict each other
        match condition:
            case AllDifferent():
                return self._crowding(condition.args)
            case Tour():
                return next(self._tour_obstacles(condition.successors, condition.first), None)
            case Cumulative():
                return self._overload(condition)
        return None

    def _values(self, expr: Expr) -> Domain:
        """A set that holds every value of an expression, given the conditions on single variables."""
        var = expr.sole
        domain = self.domains.get(var, var.domain) if var else None
        if domain and expr is var:
            return domain
        if not domain or domain.size > _LARGEST_LISTED:
            return build.values_of(expr)
        self.effort.spend(4 * domain.size)
        return Domain.of(columns([expr], list(domain))[0])

    def _crowding(self, items: Sequence[Expr]) -> str | None:
        choices = {}
        for at, values in enumerate(map(self._values, items)):
            if values.size < len(items):  # an item with more values can always be given one
                self.effort.spend(values.size)
                choices[at] = list(values)
        crowd, shared = _hall_set(choices, self.effort)
        if not crowd:
            return None
        count = f"only {len(shared):,} value{'s' * (len(shared) != 1)}"
        variables = [item for at in crowd if isinstance(item := items[at], Var)]
        owners = [each for each in self.problem.declarations if not set(variables).isdisjoint(each.cells)]
        if len(variables) < len(crowd):
            return f"{len(crowd):,} of the items that must differ share {count}."
        names = listed([f"`{var.name}`" for var in variables])
        texts = listed([written(owners[0].decode(value)) for value in shared]) if len(owners) == 1 else ""
        return (
            f"These {len(crowd):,} variables must differ but share {count}{texts and f' ({texts})'}: {names}."
        )

    def _tour_obstacles(self, successors: Sequence[Expr], first: Expr | None) -> Iterator[str]:
        """`first` is that of a path; a circuit has none."""
        nodes = Domain.between(0, len(successors) - 1)
        allowed = [self._values(each) & nodes for each in successors]
        self.effort.spend(4 * sum(values.size for values in allowed))
        arcs = [[to for to in values if to != node] for node, values in enumerate(allowed)]
        back: Arcs = [[] for _ in arcs]
        for node, targets in enumerate(arcs):
            for to in targets:
                back[to].append(node)
        starts = [0] if first is None else list(self._values(first) & nodes)
        for node in nodes:
            if not (arcs[node] if first is None else allowed[node]):
                yield f"There is no way out of {self._node(successors, node)}."
            if not back[node] and (first is None or node not in starts):
                yield f"There is no way into {self._node(successors, node)}."
        for links in (arcs, back) if first is None else (arcs,):
            depths = _depths(links, starts)
            for lost in (node for node in nodes if node not in depths):
                here = self._node(successors, starts[0]) if len(starts) == 1 else "the first node"
                ends = [here, self._node(successors, lost)][:: 1 if links is arcs else -1]
                yield f"The graph falls apart: no way leads from {ends[0]} to {ends[1]}."
        if imbalance := _imbalance(arcs, back, None if first is None else starts):
            yield imbalance

    def _node(self, successors: Sequence[Expr], node: int) -> str:
        for array in self.problem.declarations:
            if array.keys and len(array.cells) == len(successors):
                pairs = [
                    pair for pair in zip(successors, array.cells, strict=True) if pair[0].args or pair[0].sole
                ]
                if pairs and all(successor.sole is cell for successor, cell in pairs):
                    return written(array.keys[node])
        return f"node {node + 1} of {len(successors)}"

    def _overload(self, condition: Cumulative) -> str | None:
        capacity, tasks = self._values(condition.capacity).hi, []
        for task in condition.tasks:
            start, length, demand = map(self._values, task)
            if length.lo and demand.lo > capacity:
                return f"One task needs {demand.lo:,} at once, and the capacity is at most {capacity:,}."
            if work := length.lo * demand.lo:
                tasks.append((start.hi + length.lo, start.lo, work))
        tasks.sort()
        for opening in sorted({earliest for _, earliest, _ in tasks}):
            self.effort.spend(len(tasks))
            needed = 0
            for count, (closing, _, work) in enumerate((task for task in tasks if task[1] >= opening), 1):
                needed += work
                if needed > (room := capacity * (closing - opening)):
                    return (
                        f"{count:,} tasks must run between times {opening} and {closing}. "
                        f"They need {needed:,} units of work, and there is room for {room:,}."
                    )
        return None


def _hall_set(choices: dict[int, list[int]], effort: Effort) -> tuple[list[int], list[int]]:
    """Some items that outnumber their values, and those values. A bipartite matching fails on them."""
    holder: dict[int, int] = {}
    held: dict[int, int] = {}
    for item in choices:
        crowd, wanted_by, free = [item], {}, None
        for member in crowd:
            effort.spend(len(choices[member]))
            fresh = [value for value in choices[member] if value not in wanted_by]
            wanted_by.update(dict.fromkeys(fresh, member))
            if (free := next((value for value in fresh if value not in holder), None)) is not None:
                break
            crowd += [holder[value] for value in fresh]
        else:
            return sorted(crowd), sorted(wanted_by)
        while free is not None:
            member = holder[free] = wanted_by[free]
            held[member], free = free, held.get(member)
    return [], []


def _depths(arcs: Arcs, starts: Sequence[int]) -> dict[int, int]:
    depths, queue = dict.fromkeys(starts, 0), list(starts)
    for node in queue:
        for to in arcs[node]:
            if to not in depths:
                depths[to] = depths[node] + 1
                queue.append(to)
    return depths


def _imbalance(arcs: Arcs, back: Arcs, starts: Sequence[int] | None) -> str | None:
    """A tour of a two-coloured graph alternates colours. `starts` is None if the tour is closed."""
    depths = _depths([out + into for out, into in zip(arcs, back, strict=True)], [0])
    colour = {node: depth % 2 for node, depth in depths.items()}
    if len(colour) < len(arcs) or any(colour[node] == colour[to] for node in colour for to in arcs[node]):
        return None
    sizes = Counter(colour.values())
    many, few = sorted((sizes[0], sizes[1]), reverse=True)
    opening = (
        f"The nodes split into {many:,} of one colour and {few:,} of another, and every step changes colour."
    )
    if many == few:
        return None
    if starts is None:
        return f"{opening} A circuit needs as many of each."
    if many > few + 1:
        return f"{opening} Along a path the two differ by at most one."
    if all(sizes[colour[start]] == few for start in starts):
        return f"{opening} A path through all must start on the commoner colour, and this one does not."
    return None
