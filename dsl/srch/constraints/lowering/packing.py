"""Bin packing in a model: variables put items in bins, and a sum limits what each bin holds.

A solver that looks at one bin at a time does not see that together they must hold everything. The pass
`with_totals` says so. It takes any system, and keeps the solutions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import accumulate
from typing import NamedTuple

from srch.constraints.lowering.cases import Cases
from srch.constraints.lowering.system import ConstraintSystem
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, as_fact, conjuncts, postorder
from srch.problem.rewrite import terms_of

_MOST_RESOURCES = 8  # of one item, among which a bin looks for its own
_MOST_SUMS = 1 << 16  # the largest room for which all the sums of items are listed


class Bin(NamedTuple):
    weights: dict[Var, int]  # of each item, if its variable has this bin's value
    limit: Expr  # on their sum

    @property
    def room(self) -> int:
        return self.limit.hi


class Packing(NamedTuple):
    """The bins of one resource, by their values. An item weighs the same in each bin that counts it."""

    bins: dict[int, Bin]
    weights: dict[Var, int]

    @property
    def counted(self) -> list[Var]:
        """The items that count wherever they go."""
        return [
            item
            for item in self.weights
            if all(value in self.bins and item in self.bins[value].weights for value in item.domain)
        ]

    def too_large_to_pair(self, heaviest_first: Sequence[Var]) -> list[Var]:
        """The first few items, of which no two fit in one bin."""
        room, counted, found = max(each.room for each in self.bins.values()), set(self.counted), list[Var]()
        for item in filter(counted.__contains__, heaviest_first):
            if found and self.weights[found[-1]] + self.weights[item] <= room:
                break
            found.append(item)
        return found


def packings(conditions: Iterable[Expr], check: Callable[[], None]) -> list[Packing]:
    found: list[Packing] = []
    holding: dict[Var, list[Packing]] = defaultdict(list)  # those that have an item
    for condition in conditions:
        check()
        for value, new in _bins(condition):
            known = next((holding[item] for item in new.weights if item in holding), [])
            packing = next(
                (each for each in reversed(known[-_MOST_RESOURCES:]) if _belongs(value, new, each)), None
            )
            if packing is None:
                found.append(packing := Packing({}, {}))
            for item in new.weights.keys() - packing.weights.keys():
                holding[item].append(packing)
            packing.bins[value] = new
            packing.weights.update(new.weights)
    return [packing for packing in found if len(packing.bins) > 1]


def _bins(condition: Expr) -> Iterator[tuple[int, Bin]]:
    test = condition.args[0] if isinstance(condition, ir.Not) else condition
    is_comparison = isinstance(test, ir.AtMost | ir.In | ir.Equal)
    if not (is_comparison and any(len(side.args) > 1 and side.sole is None for side in test.args)):
        return
    for offset, terms in Cases().inequalities(condition):
        values, weights, rest = set(), defaultdict[Var, int](int), []
        for weight, term in terms:
            if weight > 0 and (placing := _placing(term)):
                weights[placing[0]] += weight
                values.add(placing[1])
            else:
                rest.append((-weight, term))
        if len(values) == 1 and len(weights) > 1 and (rest or sum(weights.values()) + offset > 0):
            yield values.pop(), Bin(dict(weights), build.linear(rest, -offset))


def _placing(term: Expr) -> tuple[Var, int] | None:
    """The item and the bin, if a term says that the one is in the other."""
    fact = as_fact(term) if isinstance(term, ir.In) else None
    return (fact[0], fact[1].lo) if fact and fact[1].size == 1 else None


def _belongs(value: int, new: Bin, packing: Packing) -> bool:
    agrees = all(packing.weights.get(item, weight) == weight for item, weight in new.weights.items())
    return agrees and value not in packing.bins


def with_totals(system: ConstraintSystem, check: Callable[[], None]) -> ConstraintSystem:
    found = [(packing, items) for packing in packings(system.conditions, check) if (items := packing.counted)]
    nodes = postorder([*system.conditions, system.objective]) if found else []
    totals = []
    for packing, items in found:
        check()
        total, bins = build.const(sum(packing.weights[item] for item in items)), packing.bins
        totals.append(build.at_most(total, build.total(each.limit for each in bins.values())))
        if used := _signs_of_use(packing, nodes, system.conditions):
            rooms = [(max(0, each.room), used.get(value, build.TRUE)) for value, each in bins.items()]
            totals.append(build.at_most(total, build.linear(rooms)))
        # The bins up to the last one that is used must have room enough.
        rooms_so_far = zip(sorted(bins), accumulate(bins[value].room for value in sorted(bins)), strict=True)
        last = build.const(next((value for value, room in rooms_so_far if room >= total.lo), min(bins)))
        maxima = [node for node in nodes if isinstance(node, ir.Max) and set(node.args) >= set(items)]
        totals += [build.at_most(last, top) for top in (*maxima, *ceilings(system.conditions, set(items)))]
    return system._replace(conditions=conjuncts([*system.conditions, *totals])) if found else system


def ceilings(conditions: Iterable[Expr], items: Set[Var]) -> dict[Expr, list[Expr]]:
    """Each expression that none of the variables may exceed, and the conditions that say so."""
    below: dict[Expr, dict[Expr, Expr]] = defaultdict(dict)
    found: dict[Expr, list[Expr]] = {}
    for condition in conditions:
        match condition:
            case ir.AtMost(args=(ir.Max() as top, limit)) if set(top.args) == items:
                found[limit] = [condition]
            case ir.AtMost(args=(item, limit)) if item in items:
                below[limit][item] = condition
    return found | {limit: list(each.values()) for limit, each in below.items() if len(each) == len(items)}


def _signs_of_use(packing: Packing, nodes: list[Expr], conditions: list[Expr]) -> dict[int, Expr]:
    """For some bins, a condition of the model's that holds unless the bin is empty."""
    implied: dict[tuple[int, Expr], set[Var]] = defaultdict(set)  # by any of these items being in the bin
    loads = {each.limit: value for value, each in packing.bins.items()}
    for node in nodes:
        is_positive = isinstance(node, ir.In) and node.domain.intervals == ((1, node.args[0].hi),)
        total = node.args[0] if is_positive else node
        if is_positive and total in loads:
            implied[loads[total], node].update(packing.weights)
        elif isinstance(node, ir.Or) or (
            is_positive and isinstance(total, ir.Sum) and total.lo == total.offset == 0 < min(total.weights)
        ):
            for item, value in filter(None, map(_placing, total.args)):
                implied[value, node].add(item)
    for condition in conditions:
        for test, sign in (condition.args, condition.args[::-1]) if _is_pair(condition) else ():
            if placing := _placing(build.negation(test)):
                implied[placing[1], sign].add(placing[0])
    return {
        value: sign
        for (value, sign), items in implied.items()
        if value in packing.bins and items >= packing.bins[value].weights.keys()
    }


def _is_pair(condition: Expr) -> bool:
    return isinstance(condition, ir.Or) and len(condition.args) == 2


def tightly_packed(
    packing: Packing, order: Sequence[Var], check: Callable[[], None]
) -> dict[Var, int] | None:
    """The place of each item's bin among equal bins, or None if they do not suffice or have no fixed size.

    Each bin gets the first item that is left, and the other items that fill it best.
    """
    some = next(iter(packing.bins.values()))
    if not all(term.is_condition for term in terms_of(some.limit)):
        return None
    left, places = {item: packing.weights.get(item, 0) for item in order}, {}
    for place in range(len(packing.bins)):
        if left:
            check()
            if (room := some.room - left.pop(first := next(iter(left)))) < 0:
                return None
            for item in [first, *_best_filling(left, room)]:
                places[item] = place
                left.pop(item, None)
    return None if left else places


def _best_filling(weights: dict[Var, int], room: int) -> list[Var]:
    """Items that come nearest to filling the room. It prefers the earlier, which are harder to place."""
    unit = room // _MOST_SUMS + 1
    sizes, room = [(item, -(-weight // unit)) for item, weight in weights.items()], room // unit
    # Bit n of `sums[k]` says whether some of the items from place k on add up to n.
    sums, fitting = [1], (2 << room) - 1
    for _, size in reversed(sizes):
        sums.append(sums[-1] | (sums[-1] << size & fitting if size <= room else 0))
    chosen, wanted = [], sums.pop().bit_length() - 1
    for (item, size), later in zip(sizes, reversed(sums), strict=True):
        if size <= wanted and later >> (wanted - size) & 1:
            chosen.append(item)
            wanted -= size
    return chosen
