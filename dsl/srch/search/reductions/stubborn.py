"""Partial-order reduction by strong stubborn sets (Wehrle and Helmert), kept by fact (Röger and others).

A stubborn set starts with the operators that could bring about one missing part of the goal. For a member
that does not apply, it takes in those that could bring about one missing precondition. For one that applies,
it takes in all that may not commute with it. Some cheapest plan then begins with a member.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain
from random import Random
from typing import Final, NamedTuple

from srch.native import I32, I64, Array, Element, inline, zeros
from srch.native.arrays import filled
from srch.problem import build
from srch.problem.expr import Expr, Var, as_fact, conjuncts, variables_of
from srch.problem.problem import Condition, Effect, PlanningProblem
from srch.search.compiled.problem import CompiledProblem
from srch.search.compiled.runtime import copy, read
from srch.system.paths import threshold

_WINDOW = 1000  # states, after which it stops for good unless it has pruned enough of their successors
_LEAST_PRUNED = 5  # one successor in so many
_TRIAL = 20_000  # operators that Python may look at to see whether it prunes at all
_WALK = 32  # states of that trial, at most
_TEST = 4  # words: a field's place and mask, the bits that it must hold, and the requests if it does not


class _Access(NamedTuple):
    """What an operator, or the goal, has to do with the variables."""

    needs: list[tuple[Var, int]]
    reads: list[Var]  # in any other way
    writes: list[tuple[Var, int | None]]  # None unless the value is constant


# The operators that write a variable, if True, or else read it; except those that do so with one given value.
_Request = tuple[bool, Var, int | None]


def _accesses(problem: PlanningProblem) -> Iterator[_Access]:
    """Those of the operators, and then the goal's. A step reads each constraint that it could break."""
    read_by = cache(lambda expr: variables_of([expr]))
    constrained = defaultdict[Var, dict[Var, None]](dict)
    for constraint in conjuncts([problem.constraints.holds]):
        for var in read_by(constraint):
            constrained[var] |= dict.fromkeys(read_by(constraint))

    def access(tests: Iterable[Condition], effects: Iterable[Effect], cost: Expr) -> _Access:
        needs, others, reads, writes = [], [cost], dict[Var, None](), []
        for test in conjuncts(each.expr for each in tests):
            if (fact := as_fact(test)) and fact[1].size == 1:
                needs.append((fact[0], fact[1].lo))
            else:
                others.append(test)
        for cells, position, value, when, _ in effects:
            others += position, value, when
            for cell in cells[position.lo : position.hi + 1]:
                writes.append((cell, value.lo if value.lo == value.hi else None))
                reads |= constrained.get(cell, ())
        return _Access(needs, list(reads | {var: None for each in others for var in read_by(each)}), writes)

    for operator in problem.operators:
        yield access(operator.preconditions + operator.domain_checks, operator.effects, operator.cost)
    yield access(problem.goal.conditions, (), build.ZERO)


class _Tables:
    """Operators are filed in *slots*, by a variable that they write or read and its value."""

    def __init__(self, accesses: Sequence[_Access]) -> None:
        filed = defaultdict[tuple[bool, Var], dict[int | None, list[int]]](lambda: defaultdict(list))
        for operator, (needs, reads, writes) in enumerate(accesses):
            for var, value in chain(needs, ((var, None) for var in reads)):
                filed[False, var][value].append(operator)
            for var, value in writes:
                filed[True, var][value].append(operator)
        self.slots: list[list[int]] = []
        self._numbers = defaultdict[tuple[bool, Var], dict[int | None, int]](dict)
        for key, by_value in filed.items():
            self._numbers[key] = {value: at for at, value in enumerate(by_value, len(self.slots))}
            self.slots += by_value.values()
        self.ranges: dict[
            tuple[int, int, int], int
        ] = {}  # of slots: the first, the end, and one to leave out
        self.lists: list[list[int]] = []  # of ranges
        self._range_of = cache(self._all_but)

    def _achieving(self, var: Var, value: int) -> list[int]:
        numbers = self._numbers[True, var]
        return [numbers[each] for each in (value, None) if each in numbers]

    def size(self, var: Var, value: int) -> int:
        """How many operators may give a variable a value."""
        return sum(len(self.slots[slot]) for slot in self._achieving(var, value))

    def add_achievers(self, var: Var, value: int) -> int:
        """List those operators, and return the list's number."""
        self.lists.append([self._range(slot, slot + 1, -1) for slot in self._achieving(var, value)])
        return len(self.lists) - 1

    def add_list(self, requests: Iterable[_Request]) -> None:
        self.lists.append(list(dict.fromkeys(map(self._range_of, requests))))

    def _all_but(self, request: _Request) -> int:
        numbers, but = self._numbers[request[:2]], request[2]
        first = next(iter(numbers.values()), 0)
        return self._range(first, first + len(numbers), -1 if but is None else numbers.get(but, -1))

    def _range(self, first: int, end: int, but: int) -> int:
        return self.ranges.setdefault((first, end, but), len(self.ranges))


def _conflicts(access: _Access) -> Iterator[_Request]:
    """The operators that may disable an operator, be disabled by it, or change what either of them does."""
    yield from ((True, var, value) for var, value in chain(access.needs, access.writes))
    yield from ((True, var, None) for var in access.reads)
    yield from ((False, var, value) for var, value in access.writes)


def _packed(lists: Sequence[Sequence[int]], element: Element = I32) -> tuple[Array, Array]:
    """Where each list starts, and their items."""
    return filled(I32, accumulate(map(len, lists), initial=0)), filled(element, chain.from_iterable(lists))


class StubbornSets:
    """`expand` takes the place of the problem's own. It has scratch space, so it serves one thread."""

    summary = "It tried only one order of steps that do not affect each other (stubborn sets)."
    width: Final[int]
    stride: Final[int]

    def __init__(self, compiled: CompiledProblem) -> None:
        self.every_successor, self.width, self.stride = compiled.expand, compiled.width, compiled.stride
        accesses = list(_accesses(compiled.problem))
        self.goal = len(accesses) - 1
        tables, achievers, tests = _Tables(accesses[:-1]), dict[tuple[Var, int], int](), []
        # Each operator has two lists: for when it applies, and for when something else than a fact stops it.
        for access in accesses:
            compiled.budget.check()
            tables.add_list(_conflicts(access))
            tables.add_list((True, var, None) for var in access.reads)
        for access in accesses:
            own = []
            for var, value in sorted(access.needs, key=lambda fact: tables.size(*fact)):
                if (var, value) not in achievers:
                    achievers[var, value] = tables.add_achievers(var, value)
                field = compiled.layout.fields[var.index]
                own += [field.place, field.mask, value - field.base, achievers[var, value]]
            tests.append(own)
        self.first_test, self.tests = _packed(tests, I64)
        self.first_range, self.listed = _packed(tables.lists)
        self.first_member, self.members = _packed(tables.slots)
        self.ranges = filled(I32, chain.from_iterable(tables.ranges))
        # Each of these holds the number of the last state for which it was true.
        self.applies, self.is_in = zeros(I64, len(accesses)), zeros(I64, len(accesses))
        self.has_list, self.has_range = zeros(I64, len(tables.lists)), zeros(I64, len(tables.ranges))
        self.has_slot = zeros(I64, len(tables.slots))
        self.queue = zeros(I32, len(accesses))
        self.state = self.queued = self.left_out = self.seen = self.pruned = 0
        self.window, self.is_on = threshold(_WINDOW, impatient=3), 1

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def expand(self, states: Array, at: int, out: Array, start: int) -> int:
        end = self.every_successor(states, at, out, start)
        if not self.is_on or end - start <= self.stride:
            return end
        self.state += 1
        self.left_out = 0
        for child in range(start, end, self.stride):
            self.applies[out[child + self.width]] = self.state
            self.left_out += 1
        self.seen += self.left_out
        self.close(states, at)
        self.pruned += self.left_out
        if self.state == self.window:
            self.is_on = self.pruned * _LEAST_PRUNED >= self.seen
        kept = start
        for child in range(start, end, self.stride):
            if self.is_in[out[child + self.width]] == self.state:
                copy(out, child, out, kept, self.stride)
                kept += self.stride
        return kept

    def close(self, states: Array, at: int) -> None:
        """Grow the set until it is stubborn, or holds every operator that applies."""
        self.queue[0] = self.goal
        self.queued = 1
        done = 0
        while done < self.queued and self.left_out:
            operator = self.queue[done]
            done += 1
            self.take(
                2 * operator if self.applies[operator] == self.state else self.enablers(operator, states, at)
            )

    @inline
    def enablers(self, operator: int, states: Array, at: int) -> int:
        """A list of operators of which one must come before this one; if possible, one taken already."""
        tests = self.tests
        best = -1
        for test in range(self.first_test[operator], self.first_test[operator + 1], _TEST):
            if read(states, at, tests[test], tests[test + 1]) != tests[test + 2]:
                if self.has_list[tests[test + 3]] == self.state:
                    return tests[test + 3]
                if best < 0:
                    best = tests[test + 3]
        return best if best >= 0 else 2 * operator + 1

    @inline
    def take(self, number: int) -> None:
        """Add a list's operators to the set."""
        if self.has_list[number] == self.state:
            return
        self.has_list[number] = self.state
        for entry in range(self.first_range[number], self.first_range[number + 1]):
            slots = self.listed[entry]
            if self.has_range[slots] != self.state:
                self.has_range[slots] = self.state
                for slot in range(self.ranges[3 * slots], self.ranges[3 * slots + 1]):
                    if slot != self.ranges[3 * slots + 2] and self.has_slot[slot] != self.state:
                        self.take_slot(slot)

    @inline
    def take_slot(self, slot: int) -> None:
        self.has_slot[slot] = self.state
        for member in range(self.first_member[slot], self.first_member[slot + 1]):
            operator = self.members[member]
            if self.is_in[operator] != self.state:
                self.is_in[operator] = self.state
                self.left_out -= self.applies[operator] == self.state
                self.queue[self.queued] = operator
                self.queued += 1


def stubborn_sets(compiled: CompiledProblem) -> StubbornSets | None:
    """None unless they prune along a random walk. None with faults, which some orders may avoid."""
    problem = compiled.problem
    if compiled.steps_may_fault or problem.goal.faults or (state := next(compiled.starts(), None)) is None:
        return None
    sets, chance, out = StubbornSets(compiled), Random(0), zeros(I64, compiled.branching * compiled.stride)
    for _ in range(min(_WALK, 2 + _TRIAL // (1 + len(problem.operators)))):
        compiled.budget.check()
        if compiled.is_goal(state, 0) or not (end := sets.expand(state, 0, out, 0)):
            break
        child = chance.randrange(0, end, compiled.stride)
        state = filled(I64, out[child : child + compiled.width])
    is_promising = sets.is_on and 2 * sets.pruned * _LEAST_PRUNED > sets.seen
    return sets if threshold(is_promising, reduced=True) else None
