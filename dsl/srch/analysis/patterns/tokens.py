"""Where steps only rearrange an array, a factor follows each value (a token) instead of each cell."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from srch.analysis.cases import Case
from srch.analysis.effort import Effort
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.patterns.factors import Factor, FactoredSystem, Label, decoupled, of_variables
from srch.problem.domain import Domain
from srch.problem.expr import Const, Var, variables_of
from srch.problem.problem import RawState


class _Shuffle(NamedTuple):
    target: list[int]  # where each cell's value goes
    assumed: dict[int, int]  # for some tokens, the cell that must hold it, though the case does not test that


def of_tokens(
    task: FiniteDomainTask, cells: tuple[Var, ...], starts: Sequence[RawState], effort: Effort
) -> FactoredSystem | None:
    """The system with a factor for each value in `cells`, if every step provably only rearranges them."""
    counts = Counter(starts[0][cell.index] for cell in cells)
    if len(counts) < 2 or any(Counter(start[cell.index] for cell in cells) != counts for start in starts):
        return None
    place = {cell: at for at, cell in enumerate(cells)}
    steps, shuffles = [], []
    for case in decoupled(task, place):
        shuffle = _shuffle(case, place, counts)
        if shuffle is None or any(var in place for var in variables_of(case.region.conditions)):
            return None
        steps.append(case)
        shuffles.append(shuffle)
    goal = task.goal_values(cells if len(counts) == len(cells) else ())
    system = of_variables((var for var in task.problem.variables if var not in place), steps, goal)
    background, most = counts.most_common(1)[0]  # the empty squares of a board are not worth following
    factor_of = {}
    for token, copies in sorted(counts.items()):
        if most == 1 or token != background:
            factor_of[token] = len(system.factors)
            system.factors.append(Factor(cells, token, copies))
            system.goals.append(tuple(_places(token, copies, goal, cells)))
            for case, shuffle, label in zip(steps, shuffles, system.labels, strict=True):
                effort.spend(1 + len(cells) // 16)
                places = _places(token, copies, case.region.domains, cells)
                label.moves[factor_of[token]] = tuple((at, shuffle.target[at]) for at in places)
    system = system._replace(exclusive=frozenset(factor_of.values()))
    for token in sorted({token for shuffle in shuffles for token in shuffle.assumed}):
        assumed = [shuffle.assumed.get(token) for shuffle in shuffles]
        pointers = _prove(system, factor_of[token], assumed, starts, effort)
        if pointers is None:
            return None
        system = system._replace(redundant=system.redundant | pointers)
    return _without_clashes(system)


def _shuffle(case: Case, place: dict[Var, int], counts: Counter[int]) -> _Shuffle | None:
    """A case as a permutation of the cells. Each constant that it writes must leave an overwritten cell."""
    target: dict[int, int] = {}
    written = []
    for cell, at in place.items():
        value = case.after.get(cell, cell)
        if isinstance(value, Const):
            written.append((at, value.value))
        elif not isinstance(value, Var) or value not in place or target.setdefault(place[value], at) != at:
            return None
    cleared = {at: case.region.fixed.get(cell) for cell, at in place.items() if at not in target}
    assumed = {}
    for at, token in written:
        source = next((source for source, old in cleared.items() if old and old.lo == token), None)
        if source is None:
            source = next((source for source, old in cleared.items() if old is None), None)
            if source is None or counts[token] != 1 or token in assumed:
                return None
            assumed[token] = source
        del cleared[source]
        target[source] = at
    return _Shuffle([target[at] for at in range(len(place))], assumed)


def _places(token: int, copies: int, allowed: Mapping[Var, Domain], cells: tuple[Var, ...]) -> list[int]:
    """Where a copy of a token may be."""
    possible = [at for at, cell in enumerate(cells) if cell not in allowed or token in allowed[cell]]
    sure = [at for at in possible if cells[at] in allowed and allowed[cells[at]].size == 1]
    return sure if len(sure) >= copies else possible


def _prove(
    system: FactoredSystem, token: int, assumed: list[int | None], starts: Sequence[RawState], effort: Effort
) -> frozenset[int] | None:
    """Prove that a token is where each label assumes, and restrict the labels to that; None if it fails.

    This is induction over the reachable positions of the token and of the variables that those labels fix.
    It returns those variables if they only repeat the token's place, as a puzzle's `blank` does.
    """
    needy = [label for label, place in zip(system.labels, assumed, strict=True) if place is not None]
    others = [at for at in needy[0].moves if at not in system.exclusive]
    followed = [token, *(at for at in others if all(len(label.moves.get(at, ())) == 1 for label in needy))]
    reached = {tuple(system.factors[at].position(start) for at in followed) for start in starts}
    pending = list(reached)
    while pending:
        state = pending.pop()
        effort.spend(1 + len(assumed) // 4)
        for label, place in zip(system.labels, assumed, strict=True):
            nexts = [
                [after for before, after in label.moves[at] if before == now] if at in label.moves else [now]
                for at, now in zip(followed, state, strict=True)
            ]
            if place not in (None, state[0]) and all(nexts):
                return None
            pending += (fresh := set(product(*nexts)) - reached)
            reached |= fresh
    for label, place in zip(system.labels, assumed, strict=True):
        label.moves[token] = tuple(move for move in label.moves[token] if place in (None, move[0]))
    return frozenset(followed[1:] if len({state[0] for state in reached}) == len(reached) else ())


def _without_clashes(system: FactoredSystem) -> FactoredSystem:
    """Keep every token off the place that another is sure to have."""
    labels = []
    for label in system.labels:
        owner = {label.moves[at][0]: at for at in system.exclusive if len(label.moves[at]) == 1}
        apart = {
            at: tuple(move for move in label.moves[at] if owner.get(move, at) == at)
            for at in system.exclusive
        }
        labels.append(Label({**label.moves, **apart}, label.cost))
    return system._replace(labels=labels)
