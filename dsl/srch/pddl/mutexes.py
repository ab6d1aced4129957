"""Groups of facts of which at most one holds in any reachable state.

Guesses are made over predicates, as in "for each x, one of (at x *) and (carry x *)". Each is proved by
induction over the ground steps, and a step that refutes a guess suggests which predicate to add to it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from srch.pddl.grounding import TRUE, Change, Grounding, GroundStep, required

Key = tuple[str, ...]
Guess = frozenset[tuple[str, tuple[int, ...]]]  # predicates, each with the places that hold a group's key

_MOST_GUESSES = 3000
_MOST_WORK = 2_000_000  # facts and steps looked at


class MutexGroup(NamedTuple):
    name: str
    facts: list[int]


def mutex_groups(grounding: Grounding, check: Callable[[], None]) -> list[MutexGroup]:
    return list(_MutexProver(grounding, check).groups())


class _MutexProver:
    def __init__(self, grounding: Grounding, check: Callable[[], None]) -> None:
        self.grounding = grounding
        self.check = check
        self.work = 0
        self.facts: dict[str, list[int]] = defaultdict(list)
        for fact, (predicate, _) in enumerate(grounding.facts):
            self.facts[predicate].append(fact)
        self.adders: dict[str, dict[int, GroundStep]] = defaultdict(dict)
        for at, step in enumerate(grounding.steps):
            for change in step.changes:
                if change.adds:
                    self.adders[grounding.facts[change.fact][0]][at] = step

    def groups(self) -> Iterator[MutexGroup]:
        pending = deque(self._first_guesses())
        seen = set(pending)
        while pending and self.work < _MOST_WORK:
            guess = pending.popleft()
            keys = self._keys(guess)
            failure = self._refutation(guess, keys)
            if failure is None:
                yield from self._groups(guess, keys)
            elif len(seen) < _MOST_GUESSES:
                wider = [each for each in self._widened(guess, *failure) if each not in seen]
                seen.update(wider)
                pending += wider

    def _first_guesses(self) -> Iterator[Guess]:
        for predicate, facts in self.facts.items():
            arity = len(self.grounding.facts[facts[0]][1])
            for size in range(max(0, arity - 2), arity + 1):
                yield from (frozenset({(predicate, places)}) for places in combinations(range(arity), size))

    def _keys(self, guess: Guess) -> dict[int, Key]:
        """Each fact's group, leaving out the groups that start with several facts."""
        atoms = self.grounding.facts
        keys = {
            fact: tuple(atoms[fact][1][at] for at in places)
            for predicate, places in sorted(guess)
            for fact in self.facts[predicate]
        }
        self.work += len(keys)
        starting = Counter(key for fact, key in keys.items() if fact in self.grounding.initial)
        return {fact: key for fact, key in keys.items() if starting[key] <= 1}

    def _refutation(self, guess: Guess, keys: dict[int, Key]) -> tuple[GroundStep, Change, Key] | None:
        """A step that might leave two facts of a group true."""
        adders = [self.adders[predicate] for predicate, _ in sorted(guess) if keys]
        for number, steps in enumerate(adders):
            for at, step in steps.items():
                if any(at in earlier for earlier in adders[:number]):
                    continue
                self.work += 1
                self.check()
                own = [change for change in step.changes if change.fact in keys]
                for change in own:
                    if change.adds and not self._is_safe(step, change, own, keys):
                        return step, change, keys[change.fact]
        return None

    def _is_safe(self, step: GroundStep, add: Change, changes: list[Change], keys: dict[int, Key]) -> bool:
        """Whether the added fact is alone in its group afterwards, given at most one there before."""
        key, known = keys[add.fact], _known(step, add)
        held = [fact for fact in known if keys.get(fact) == key]
        if len(held) > 1:
            return True  # the step needs two facts of the group, so it never applies
        self.work += len(changes) // 4
        rivals = [each for each in changes if keys[each.fact] == key and each.fact != add.fact]
        for rival in rivals:
            if rival.adds and not any(
                ~fact in known or (held and keys.get(fact) == key and fact != held[0])
                for fact in required(rival.when)
            ):
                return False
        return held == [add.fact] or any(each.fact in held and _deletes(each, add, known) for each in rivals)

    def _widened(self, guess: Guess, step: GroundStep, add: Change, key: Key) -> Iterator[Guess]:
        """Wider guesses, each with one more predicate: one whose fact the step needs and deletes."""
        known = _known(step, add)
        for change in step.changes:
            predicate, objects = self.grounding.facts[change.fact]
            if change.fact in known and _deletes(change, add, known) and predicate not in dict(guess):
                options = [[at for at, each in enumerate(objects) if each == name] for name in key]
                yield from (guess | {(predicate, places)} for places in product(*options))

    def _groups(self, guess: Guess, keys: dict[int, Key]) -> Iterator[MutexGroup]:
        members: dict[Key, list[int]] = defaultdict(list)
        for fact, key in keys.items():
            members[key].append(fact)
        for facts in members.values():
            if len(facts) > 1:
                predicate, objects = self.grounding.facts[min(facts)]
                places = dict(guess)[predicate]
                shown = [each if at in places else "*" for at, each in enumerate(objects)]
                yield MutexGroup(f"({' '.join([predicate, *shown])})", sorted(facts))


def _known(step: GroundStep, change: Change) -> set[int]:
    """The literals that hold before a step in which a change happens."""
    known = set() if change.when is TRUE else set(required(change.when))
    for test, _ in step.preconditions:
        if isinstance(test, int):
            known.add(test)
        else:
            known.update(required(test))
    return known


def _deletes(change: Change, add: Change, known: set[int]) -> bool:
    """Whether a change is a delete that happens whenever an add does."""
    when = change.when
    if change.adds or when is TRUE or when == add.when:
        return not change.adds
    return when in known if isinstance(when, int) else when.every and known.issuperset(when.parts)
