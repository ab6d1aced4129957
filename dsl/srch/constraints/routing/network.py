"""A problem's tour as a network of arcs, and what its conditions say about each arc.

However a condition is written, it is read for each value of the variable that chooses an arc. What is left is
usually a difference, such as "the load at the head is at least the load at the tail plus 7".
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from srch.constraints.lowering.cases import Cases, Form, least
from srch.constraints.lowering.definitions import definitions
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, as_fact, conjuncts, postorder, variables_of
from srch.problem.globals.routes import DEPOT, Routes
from srch.problem.globals.tours import Circuit, Exits, HamiltonianPath
from srch.problem.rewrite import rebuild, substitute

Arc = tuple[int, int]  # its tail and its head
Graph = Circuit | HamiltonianPath | Routes

_DEEPEST_DEFINITION = 3  # as when a cost is computed from a total, which is computed from the legs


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
        self.computed: dict[Expr, Expr] = {}  # the variables that only depend on the arcs, and their values
        self.reserved: dict[frozenset[int], set[int]] = {}  # nodes, and the only ones that can lead to them
        self._with_firsts: dict[Expr, Expr] = {}

    def read(self, condition: Expr) -> None:
        self.check()
        if self._read_implication(condition):
            return
        condition = self.with_firsts(condition)
        self.unguarded.append(condition)
        parts = self._parts_on_arcs(condition)
        read = {part.sole for part in parts}
        if len(read) > 1:
            self.totals.append(condition)
            self._read_sum_of_arrivals(condition)
        elif read and (var := read.pop()):
            # An inequality with a test for one arc in it, as with a "big M", says little of the others.
            arc = self._tested_arc(parts[0]) if len(parts) == 1 and isinstance(condition, ir.AtMost) else None
            self._read_cases(condition, var, [self.chosen_by[arc][1]] if arc else list(self.choices[var]))
        else:
            self.apart.append(condition)
            self.always += differences(Cases().inequalities(condition)) or ()

    def _parts_on_arcs(self, root: Expr) -> list[Expr]:
        """The largest parts of an expression that read only a variable that chooses arcs."""
        return [
            node
            for node in postorder([root], lambda node: node.sole is not None)
            if node.sole in self.choices
        ]

    def _tested_arc(self, test: Expr) -> Arc | None:
        """The arc, if a condition says only that it is used."""
        fact = as_fact(test) if test.is_condition else None
        return self.choices.get(fact[0], {}).get(fact[1].lo) if fact and fact[1].size == 1 else None

    def _read_sum_of_arrivals(self, condition: Expr) -> None:
        """Read `load[c] >= sum(load[a] for a in Stop if next[a] == c)`, where one term at most counts."""
        sums = [arg for arg in condition.args if isinstance(arg, ir.Sum)]
        total = max(sums, key=lambda each: len(each.args), default=None)
        rest: list[tuple[int, Expr]] = []
        own: dict[Arc, list[tuple[int, Expr]]] = defaultdict(list)
        for weight, term in zip(total.weights, total.args, strict=True) if total else ():
            tests = self._parts_on_arcs(term)
            if not tests:
                rest.append((weight, term))
            elif len(tests) > 1 or substitute([term], {tests[0]: build.FALSE}) != [build.ZERO]:
                return
            elif arc := self._tested_arc(tests[0]):
                own[arc].append((weight, term))
            elif not self._is_never(tests[0]):
                return
        heads = {head for _, head in own}
        if total is None or len(heads) != 1 or (self.has_depot and DEPOT in heads):  # many arcs enter a depot
            return
        for arc in [(tail, head) for head in heads for tail in self.nodes if (tail, head) in self.chosen_by]:
            [case] = substitute([condition], {total: build.linear([*rest, *own[arc]], total.offset)})
            self._read_cases(case, self.chosen_by[arc][0], [self.chosen_by[arc][1]])

    def _is_never(self, test: Expr) -> bool:
        """Whether it tests for a value that stands for no arc, as when a stop would lead to itself."""
        fact = as_fact(test) if test.is_condition else None
        return bool(
            fact and fact[0].index >= 0 and fact[1].size == 1 and fact[1].lo not in self.choices[fact[0]]
        )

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
        is_and = isinstance(node, ir.And)
        weights = node.weights if isinstance(node, ir.Sum) else [1] * len(node.args)
        tests: dict[tuple[int, int], dict[Var, Expr]] = defaultdict(dict)  # by the head, and by their weight
        new: dict[Expr, Expr] = {}
        for weight, arg in zip(weights, node.args, strict=True):
            if arg.sole and arg.sole in self.choices and arg.is_condition and arg.sole.index >= 0:
                test = build.negation(arg) if is_and else arg
                if arc := self._tested_arc(test):
                    tests[arc[1], weight][arg.sole] = arg
                elif self._is_never(test):
                    new[arg] = build.const(is_and)
        for (head, _), found in tests.items():
            if head in self.firsts and found.keys() == self._ways_in[head]:
                one, *others = found.values()
                new[one] = self.firsts[head] if is_and else build.negation(self.firsts[head])
                new.update(dict.fromkeys(others, build.const(is_and)))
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
    others = [each for each in conditions if each is not tour]
    others, network.computed = _with_definitions(others, set(network.choices), check)
    network.unguarded += [build.equal(var, value) for var, value in network.computed.items()]
    for condition in others:
        network.read(condition)
    network.drop_rivals()
    return network


def _with_definitions(
    conditions: list[Expr], known: set[Var], check: Callable[[], None]
) -> tuple[list[Expr], dict[Expr, Expr]]:
    """Replace each variable that an equation computes from the `known` ones, as it might a `total`."""
    computed: dict[Expr, Expr] = {}
    for _ in range(_DEEPEST_DEFINITION):
        found: dict[Expr, Expr] = {}
        for condition in conditions:
            check()
            for var, value in islice(definitions(condition, lambda var: var not in known), 1):
                if (read := variables_of([value])) and known.issuperset(read):
                    found.setdefault(var, value)
        if not found:
            break
        limits = [build.member(value, build.values_of(var)) for var, value in found.items()]
        conditions = conjuncts([*substitute(conditions, found), *limits])
        computed |= found
    return conditions, computed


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
