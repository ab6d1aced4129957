"""The symmetries of a problem, sorted into sets of interchangeable things and the rest."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from srch.analysis.symmetry.automorphisms import Generator
from srch.analysis.symmetry.circuit import Circuit
from srch.analysis.wording import listed
from srch.problem.expr import Var
from srch.problem.problem import RawState
from srch.problem.values import Value, ValueSet, written


class Move(NamedTuple):
    """Where a permutation puts one variable's value."""

    target: Var
    renamed: Mapping[int, int]  # a value that is not here stays as it is


class Permutation(dict[Var, Move]):
    """A variable that is not here stays as it is."""

    def image(self, state: RawState) -> RawState:
        image = list(state)
        for var, (target, renamed) in self.items():
            image[target.index] = renamed.get(state[var.index], state[var.index])
        return tuple(image)


class Interchangeable(NamedTuple):
    """Things that may be put in any order."""

    swaps: list[Permutation]  # of each with the next
    names: str | None  # the model's own, if its steps take the things as arguments


class Group(NamedTuple):
    """The permutations here generate it."""

    sets: list[Interchangeable]  # no two move the same fact
    others: list[Permutation]
    order: int  # how many symmetries there are, at least
    values: Mapping[Var, Sequence[int]]  # that the variables whose values may be renamed can have

    @property
    def swaps(self) -> list[Permutation]:
        return [swap for each in self.sets for swap in each.swaps]

    @property
    def cosets(self) -> int:
        """How many times more symmetries there are than the swaps make."""
        return self.order // math.prod(math.factorial(len(each.swaps) + 1) for each in self.sets)

    def composed(self, first: Permutation, then: Permutation) -> Permutation:
        both = Permutation(then)
        for var, (middle, one) in first.items():
            target, two = then.get(middle, (middle, {}))
            steps = ((value, one.get(value, value)) for value in self.values.get(var, ()))
            both[var] = Move(target, {old: two.get(new, new) for old, new in steps})
        return both


def group_of(circuit: Circuit, found: Sequence[Generator]) -> Group:
    facts = [{leaf for leaf in each.images if leaf < circuit.leaves} for each in found]
    permutations = [
        _permutation(circuit, each.images, moved) for each, moved in zip(found, facts, strict=True)
    ]
    # Two swaps of neighbours have one thing in common, which is half of what each moves.
    chains: list[list[int]] = []
    for at, moved in enumerate(facts):
        if all(found[at].images[found[at].images[leaf]] == leaf for leaf in moved):
            ends = (
                each
                for each in chains
                if 2 * len(facts[each[-1]] & moved) == len(moved) == len(facts[each[-1]])
            )
            if chain := next(ends, None):
                chain.append(at)
            else:
                chains.append([at])
    sets, taken, others = [], set[int](), dict(enumerate(permutations))
    for chain in sorted(chains, key=lambda chain: (-len(chain), len(facts[chain[0]]))):
        if taken.isdisjoint(moved := set[int]().union(*(facts[at] for at in chain))):
            taken |= moved
            swaps = [others.pop(at) for at in chain]
            sets.append(Interchangeable(swaps, _names(circuit, [found[at].images for at in chain])))
    return Group(sets, list(others.values()), found[-1].order if found else 1, circuit.known.values)


def _permutation(circuit: Circuit, images: Mapping[int, int], moved: Iterable[int]) -> Permutation:
    targets: dict[Var, Var] = {}
    renamed: dict[Var, dict[int, int]] = {}
    for leaf in sorted(moved):
        (var, value), (targets[var], new) = circuit.facts[leaf], circuit.facts[images[leaf]]
        if value is not None and new is not None and new != value:
            renamed.setdefault(var, {})[value] = new
    return Permutation({var: Move(target, renamed.get(var, {})) for var, target in targets.items()})


def _names(circuit: Circuit, swaps: Iterable[Mapping[int, int]]) -> str | None:
    """The things in a list, if each swap exchanges just two names among the arguments of the steps."""
    things: set[Value] = set()
    for images in swaps:
        steps = (
            (circuit.operators[node], circuit.operators[images[node]])
            for node in images.keys() & circuit.operators.keys()
        )
        pair = {thing for a, b in steps for thing in {*_atoms(a.arguments)} ^ {*_atoms(b.arguments)}}
        if len(pair) != 2 or any(isinstance(thing, int) for thing in pair):  # a number alone says too little
            return None
        things |= pair
    return listed(sorted(map(written, things), key=lambda name: (len(name), name)))


def _atoms(value: Value) -> Iterator[Value]:
    if isinstance(value, tuple | list | ValueSet):
        for part in value:
            yield from _atoms(part)
    else:
        yield value
