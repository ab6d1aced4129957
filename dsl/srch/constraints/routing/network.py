"""A problem's tour as a network of arcs, and what its conditions say about each arc.

However a condition is written, it is read for each value of the variable that chooses an arc. What is left is
usually a difference, such as "the load at the head is at least the load at the tail plus 7".
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from srch.constraints.lowering.cases import Cases, Form, least
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, as_fact, postorder, variables_of
from srch.problem.globals.routes import DEPOT, Routes
from srch.problem.globals.tours import Circuit, Exits, HamiltonianPath
from srch.problem.rewrite import rebuild

Arc = tuple[int, int]  # its tail and its head
Graph = Circuit | HamiltonianPath | Routes


class Difference(NamedTuple):
    """`greater >= lesser + gap`, where None stands for 0."""

    greater: Var | None
    lesser: Var | None
    gap: int


class Network:
    """The nodes are those of the tour's cycle; for `routes`, they are the depot and the stops."""

    def __init__(self, tour: Graph, exits: list[Exits], check: Callable[[], None]) -> None:
        self.tour, self.check = tour, check
        self.has_depot = isinstance(tour, Routes)
        self.nodes = range(len(exits))
        self.arcs = {(tail, head) for tail, (_, heads) in enumerate(exits) for head in heads.values()}
        # For each variable that chooses arcs, the arc that each of its values stands for.
        self.choices = {
            var: {value: (tail, head) for value, head in heads.items()}
            for tail, (var, heads) in enumerate(exits)
            if var
        }
        self.chosen_by = {arc: (var, at) for var, arcs in self.choices.items() for at, arc in arcs.items()}
        self._ways_in: dict[int, set[Var]] = defaultdict(set)
        for (_, head), (var, _) in self.chosen_by.items():
            self._ways_in[head].add(var)
        # `routes` has no variables for the arcs out of the depot, so each gets one here.
        self.firsts: dict[int, Var] = {}
        always_entered = {head for _, head in self.arcs - self.chosen_by.keys()}
        for stop in self.nodes[1:] if self.has_depot else ():
            if stop not in always_entered:
                first = self.firsts[stop] = Var(-1, "first", Domain.between(0, 1))
                self.choices[first], self.chosen_by[DEPOT, stop] = {1: (DEPOT, stop)}, (first, 1)
                self.arcs.add((DEPOT, stop))

        self.on_arc: dict[Arc, list[Difference]] = defaultdict(list)  # they hold if the arc is used
        self.always: list[Difference] = []
        self.guarded: dict[Arc, list[Expr]] = defaultdict(list)  # conditions that bind only if it is used
        self.unguarded: list[Expr] = []  # all the others
        self.totals: list[Expr] = []  # those of the others that read several arcs' variables
        self.apart: list[Expr] = []  # and those that read none
        self.reserved: dict[frozenset[int], set[int]] = {}  # nodes, and the only ones that can lead to them
        self._with_firsts: dict[Expr, Expr] = {}

    def read(self, condition: Expr) -> None:
        self.check()
        if self._read_implication(condition):
            return
        condition = self.with_firsts(condition)
        self.unguarded.append(condition)
        read = [var for var in variables_of([condition]) if var in self.choices]
        if len(read) > 1:
            self.totals.append(condition)
        elif read:
            self._read_cases(condition, read[0], list(self.choices[read[0]]))
        else:
            self.apart.append(condition)
            self.always += differences(Cases().inequalities(condition)) or ()

    def _read_implication(self, condition: Expr) -> bool:
        """Read `next[a] == b implies ...`. A model may have one for each arc, so this must be quick."""
        tests = [arg for arg in condition.args if arg.sole in self.choices]
        if not (isinstance(condition, ir.Or) and len(tests) == 1 and (fact := as_fact(tests[0]))):
            return False
        var, spared = fact
        if var.domain.size - spared.size != 1:
            return False
        value = (var.domain - spared).lo
        if value in self.choices[var]:
            self.guarded[self.choices[var][value]].append(condition)
            rest = build.any_of(arg for arg in condition.args if arg is not tests[0])
            self._read_cases(rest, var, [value])
        return True

    def _read_cases(self, condition: Expr, var: Var, values: list[int]) -> None:
        cases = Cases(var, values)
        for value in cases:
            found = differences(cases.inequalities(condition))
            if found is None:
                self.arcs.discard(self.choices[var][value])
            elif found:
                self.on_arc[self.choices[var][value]] += found

    def with_firsts(self, root: Expr) -> Expr:
        """The same, with a stop's own variable wherever it tests all the arcs into that stop."""
        if not self.firsts:
            return root
        new = self._with_firsts
        for node in postorder([root], lambda node: node in new or node.sole is not None):
            if node.sole is None and node not in new:
                new[node] = self._joined(rebuild(node, [new.get(arg, arg) for arg in node.args]))
        return new.get(root, root)

    def _joined(self, node: Expr) -> Expr:
        if not isinstance(node, ir.Or | ir.And | ir.Sum):
            return node
        self.check()
        weights = node.weights if isinstance(node, ir.Sum) else [1] * len(node.args)
        tests: dict[tuple[int, int], dict[Var, Expr]] = defaultdict(dict)  # by the head, and by their weight
        for weight, arg in zip(weights, node.args, strict=True):
            if arg.sole in self.choices and (fact := as_fact(arg)):
                var, values = fact[0], fact[0].domain - fact[1] if isinstance(node, ir.And) else fact[1]
                if values.size == 1 and (arc := self.choices[var].get(values.lo)):
                    tests[arc[1], weight][var] = arg
        new: dict[Expr, Expr] = {}
        for (head, _), found in tests.items():
            if head in self.firsts and self._ways_in[head] and found.keys() >= self._ways_in[head]:
                one, *others = (test for var, test in found.items() if var in self._ways_in[head])
                is_and = isinstance(node, ir.And)
                new[one] = self.firsts[head] if is_and else build.negation(self.firsts[head])
                new.update(dict.fromkeys(others, build.const(is_and)))
        # A stop never leads to itself.
        for arg in node.args if new else ():
            if (fact := as_fact(arg)) and fact[0] in self.choices and fact[0].index >= 0:
                values = fact[0].domain - fact[1] if isinstance(node, ir.And) else fact[1]
                if values.size == 1 and values.lo not in self.choices[fact[0]]:
                    new[arg] = build.const(isinstance(node, ir.And))
        return rebuild(node, [new.get(arg, arg) for arg in node.args])

    def drop_rivals(self) -> None:
        """If some nodes have only as many successors as there are of them, no other arc enters those."""
        exits: dict[int, set[int]] = defaultdict(set)
        for tail, head in self.arcs:
            exits[tail].add(head)
        sharing: dict[frozenset[int], set[int]] = defaultdict(set)
        for tail, heads in exits.items():
            if not (self.has_depot and (tail == DEPOT or DEPOT in heads)):
                sharing[frozenset(heads)].add(tail)
        self.reserved = {heads: tails for heads, tails in sharing.items() if len(heads) == len(tails)}
        taken = {head: tails for heads, tails in self.reserved.items() for head in heads}
        self.arcs = {(tail, head) for tail, head in self.arcs if head not in taken or tail in taken[head]}

    def values(self, arcs: Iterable[Arc]) -> dict[Var, int] | None:
        """What the variables that choose arcs must be for these to be used; None if one is forbidden."""
        values = dict.fromkeys(self.firsts.values(), 0)
        for arc in arcs:
            if arc not in self.arcs:
                return None
            if arc in self.chosen_by:
                var, values[var] = self.chosen_by[arc]
        return values


def network_of(conditions: Sequence[Expr], objective: Expr, check: Callable[[], None]) -> Network | None:
    """That of the longest tour which must hold, and of equals the one on which the objective depends."""
    priced = set(variables_of([objective]))
    tours = [each for each in conditions if isinstance(each, Graph)]
    tour = max(tours, key=lambda each: (len(each.args), each.args[-1].sole in priced), default=None)
    exits = tour.exits(check) if tour else None
    if not tour or not exits or any(len(set(heads.values())) < len(heads) for _, heads in exits):
        return None
    network = Network(tour, exits, check)
    for condition in conditions:
        if condition is not tour:
            network.read(condition)
    network.drop_rivals()
    return network


def differences(forms: Iterable[Form]) -> list[Difference] | None:
    """The inequalities that are differences, or None if one of the inequalities cannot hold."""
    found = []
    for form in forms:
        if least(form) > 0:
            return None
        match form:
            case offset, ((weight, Var() as var),):
                gap = -(-offset // abs(weight))
                found.append(Difference(None, var, gap) if weight > 0 else Difference(var, None, gap))
            case offset, ((weight, Var() as var), (opposite, Var() as other)) if weight == -opposite:
                gap = -(-offset // abs(weight))
                found.append(Difference(other, var, gap) if weight > 0 else Difference(var, other, gap))
    return found
