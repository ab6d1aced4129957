"""The greatest of several saturated cost partitionings, which are made as the search goes on (Seipp, 2021).

Lazy A* pauses whenever `has_room` is false. The heuristic then makes an order for the state that was last
expanded, and keeps it if that raises the state's estimate. Now and then it first adds abstractions.
"""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from srch.analysis.patterns.factors import FactoredSystem
from srch.errors import OutOfMemory
from srch.native import I32, I64, U8, Array, inline, zeros
from srch.native.arrays import filled
from srch.problem.domain import INT_MAX
from srch.problem.problem import DEAD_END, PlanningProblem
from srch.search.compiled.runtime import copy, first_from, read
from srch.search.heuristics.abstractions.labels import NEVER, Labels
from srch.search.heuristics.abstractions.mutexes import Mutexes
from srch.search.heuristics.abstractions.partitioning import Partitioner
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.heuristic import CostlyHeuristic
from srch.system.paths import threshold

_FIRST_EFFORT = 20_000_000  # ticks for the first abstractions
_GROWTH = 4  # of the effort for abstractions, from one time to the next
_BACKING_OFF = 1.3  # of the pause between orders, after one that was no use
_TICKS_PER_UNIT = 150  # of a search's work
_NODE = 150  # ticks that a search takes for a node that it evaluates
_WRITING = 100  # ticks that Python takes for an entry of the program
_SAMPLES = 64
_SAMPLED = 16  # of so many states that are expanded, one is sampled
_TRIAL = 2000  # evaluations, after which an order that has decided none is dropped


class _Order(NamedTuple):
    abstractions: list[int]
    tables: bytes  # their distances, end to end
    born: int  # by the count of evaluations


def cost_partitioning(derivation: Derivation) -> "OnlinePartitioning | None":
    system = derivation.variables
    if not system or derivation.start is None or not (labels := Labels(system)).wanted:
        return None
    try:
        return OnlinePartitioning(derivation, system, labels, derivation.start)
    except OutOfMemory:
        return None  # a search may still fit


def _first_facts(problem: PlanningProblem, system: FactoredSystem, labels: Labels) -> Iterator[int]:
    """Those that an initial state may have."""
    for at, factor in enumerate(system.factors):
        [var] = factor.cells
        for fact, value in zip(labels.facts_of(at), var.domain, strict=True):
            if problem.first[var.index] in (None, value):
                yield fact


class OnlinePartitioning(CostlyHeuristic):
    """Its `program` has a part for each order: where its look-ups start and end, the abstractions that no
    earlier order has located, and the look-ups.
    """

    is_final: ClassVar[int] = 0

    def __init__(self, derivation: Derivation, system: FactoredSystem, labels: Labels, start: Array) -> None:
        self.budget, self.width = derivation.budget, derivation.compiled.width
        self.mutexes = Mutexes(labels, self.budget)
        pruned = self.mutexes.pruned(system, _first_facts(derivation.problem, system, labels))
        self.labels = labels = labels if pruned is system else Labels(pruned)
        self.partitioner = Partitioner(labels, self.mutexes, self.budget)
        self.store = self.partitioner.store
        self.highest = (DEAD_END - 1) // labels.unit
        variables = [factor.cells[0] for factor in system.factors]
        fields = [derivation.compiled.layout.fields[var.index] for var in variables]
        self.fields = filled(I64, (part for field in fields for part in (field.place, field.mask)))
        self.has_gaps = filled(U8, (var.domain.size <= var.hi - var.lo for var in variables))
        self.bits = filled(  # that stand for each fact in its field
            I64,
            (
                value - field.base
                for var, field in zip(variables, fields, strict=True)
                for value in var.domain
            ),
        )
        self.facts = zeros(I32, labels.factors)  # of the state at hand
        self.orders: list[_Order] = []
        self.samples = zeros(I64, _SAMPLES * self.width)
        self.latest = zeros(I64, self.width)
        self.latest[:] = start
        self.evaluations = self.expansions = self.reviewed = 0
        self.ticks = self.due = 0  # of the search, and when it next pauses
        self.effort = threshold(min(_FIRST_EFFORT, 20_000 * labels.size), derived=300_000)
        self.patience = 1.0
        self.wins = zeros(I64, 0)
        self._extend()
        self.compile_first = not labels.is_small
        self.setup = self.store.ticks

    @property
    def work(self) -> float:  # type: ignore[override]
        return (self.ticks + self.store.ticks - self.setup) / _TICKS_PER_UNIT / max(1, self.evaluations)

    def grow(self) -> None:
        if self.has_room():
            return
        try:
            if self.ticks >= self.effort and not self.store.is_full:
                self._extend()
            else:
                collections, chance = self.partitioner.collections, self.partitioner.random
                self._add_order(chance.choice(collections) if collections and chance.random() < 0.5 else ())
        except OutOfMemory:
            self.due = INT_MAX  # the orders that it has are still whole

    def _facts(self, states: Array, at: int) -> list[int]:
        self.look_at(states, at)
        return self.facts.tolist()

    def _extend(self) -> None:
        sampled = range(0, min(self.expansions // _SAMPLED, _SAMPLES) * self.width, self.width)
        samples = [self._facts(self.latest, 0), *(self._facts(self.samples, at) for at in sampled)]
        known = len(self.partitioner.collections)
        self.partitioner.extend(self.effort, samples)
        self.effort *= _GROWTH
        self._write_program()
        for first in (), *self.partitioner.collections[known:]:
            self.patience = 1
            self._add_order(first)

    def _add_order(self, first: Sequence[int]) -> None:
        """The search then goes on for about as long as this took, and for longer after failures."""
        store, partitioner, began = self.store, self.partitioner, self.store.ticks
        to_beat = self.estimate(self.latest, 0) // self.labels.unit if self.orders else -1
        useful = partitioner.partition(self._facts(self.latest, 0), to_beat, first)
        if useful is not None:
            self.budget.reserve(self.tables.nbytes + 8 * store.first_state[store.count])
            parts = [
                partitioner.table.cells[store.first_state[at] : store.first_state[at + 1]] for at in useful
            ]
            self._write_program(_Order(useful, b"".join(parts), self.evaluations))
        self.patience = max(1, self.patience / 2) if useful else self.patience * _BACKING_OFF
        self.due = self.ticks + int((store.ticks - began) * self.patience)

    def _write_program(self, *new: _Order) -> None:
        """The orders that have decided the most estimates come first. The last only looks for dead ends."""
        wins = self.wins.tolist()
        is_review = self.evaluations >= self.reviewed + _TRIAL
        ranked = sorted(zip(wins, self.orders, strict=False), key=lambda each: -each[0])
        if is_review:
            ranked = [(won // 2, order) for won, order in ranked if won or order.born > self.reviewed]
            self.reviewed = self.evaluations
        ranked += [(0, order) for order in new]
        orders = [order for _, order in ranked]
        store = self.store
        program: list[int] = []
        located: set[int] = set()
        table = 0

        def write(abstractions: list[int], looked_up: list[int]) -> None:
            nonlocal table
            fresh = [each for each in abstractions if each not in located]
            located.update(fresh)
            first = len(program) + 2 + len(fresh)
            program.extend((first, first + 2 * len(looked_up), *fresh))
            for each in looked_up:
                program.extend((each, table))
                table += store.states_of(each)

        for order in orders:
            write(order.abstractions, order.abstractions)
        write([each for each in range(store.count) if self.partitioner.has_dead_ends[each]], [])
        tables = bytearray().join([*(order.tables for order in orders), bytes(4)])  # which is never empty
        self.orders, self.tables = orders, memoryview(tables).cast(I32)
        self.wins = filled(I64, [*(won for won, _ in ranked), 0])
        self.program, self.program_end = filled(I32, program), len(program)
        store.ticks += _WRITING * len(program) + table // 4
        self.where = zeros(I32, store.count)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def has_room(self) -> int:
        return self.ticks < self.due

    @inline
    def look_at(self, states: Array, at: int) -> None:
        first = self.labels.first_fact
        for factor in range(self.labels.factors):
            bits = read(states, at, self.fields[2 * factor], self.fields[2 * factor + 1])
            if self.has_gaps[factor]:
                self.facts[factor] = first_from(self.bits, first[factor], first[factor + 1] - 1, bits)
            else:
                self.facts[factor] = first[factor] + bits

    @inline
    def estimate(self, states: Array, at: int) -> int:
        return self.estimate_beyond(states, at, INT_MAX)

    @inline
    def evaluate_beyond(self, node: int, enough: int) -> int:
        return self.estimate_beyond(self.nodes.states, self.nodes.offset(node), enough)

    def estimate_beyond(self, states: Array, at: int, enough: int) -> int:
        """It stops at the first order that gives more than `enough`."""
        self.look_at(states, at)
        program = self.program
        tables = self.tables
        where = self.where
        facts = self.facts
        best = winner = order = part = 0
        self.evaluations += 1
        self.ticks += _NODE + self.labels.factors * (1 + self.mutexes.has_fatal * self.mutexes.words // 2)
        if self.mutexes.has_fatal and self.mutexes.rules_out(facts):
            return DEAD_END
        ticks = 0
        while part < self.program_end and best <= enough:
            for entry in range(part + 2, program[part]):
                abstraction = program[entry]
                where[abstraction] = state = self.store.locate(abstraction, facts, 0)
                ticks += 5
                if self.partitioner.alone[self.store.first_state[abstraction] + state] == NEVER:
                    self.ticks += ticks
                    return DEAD_END
            total = 0
            for entry in range(program[part], program[part + 1], 2):
                total += tables[program[entry + 1] + where[program[entry]]]
            total = min(total, self.highest) * self.labels.unit
            if total > best:
                best = total
                winner = order
            ticks += (program[part + 1] - program[part]) >> 2
            part = program[part + 1]
            order += 1
        self.wins[winner] += 1
        self.ticks += ticks
        return best

    @inline
    def before_expansion(self, node: int) -> None:
        states = self.nodes.states
        copy(states, self.nodes.offset(node), self.latest, 0, self.width)
        if self.expansions % _SAMPLED == 0:
            copy(
                self.latest, 0, self.samples, self.expansions // _SAMPLED % _SAMPLES * self.width, self.width
            )
        self.expansions += 1
