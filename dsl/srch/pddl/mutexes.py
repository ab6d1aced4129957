"""Groups of facts of which at most one holds in any reachable state.

Guesses are made over predicates, as in "for each x, one of (at x *) and (carry x *)". Each is proved by
induction over the steps, and a step that refutes a guess suggests which predicate to add to it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from srch.pddl.conditions import TRUE, required
from srch.pddl.datalog import Row
from srch.pddl.grounding import Change, Grounding, Part, Piece, Steps
from srch.pddl.reachability import Clause
from srch.pddl.task import Formula, Literal, literals, names_of

Key = tuple[str, ...]
Guess = frozenset[tuple[str, tuple[int, ...]]]  # predicates, each with the places that hold a group's key

_MOST_GUESSES = 3000
_MOST_WORK = 2_000_000  # facts and steps looked at


class MutexGroup(NamedTuple):
    name: str
    facts: list[int]


def mutex_groups(grounding: Grounding, check: Callable[[], None]) -> list[MutexGroup]:
    return list(_MutexProver(grounding, check).groups())


class _Action:
    """An action's steps, with its effects and its parts listed by predicate."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self._effects: dict[str, list[tuple[Clause, Literal]]] = defaultdict(list)
        self._parts: dict[str, set[int]] = defaultdict(set)
        for at, part in enumerate(steps.parts):
            for formula in part.preconditions:
                for literal in literals(formula):
                    self._parts[literal.predicate].add(at)
            for clause in part.clauses:
                for change in clause.changes:
                    if isinstance(change, Literal):
                        self._effects[change.predicate].append((clause, change))
                        self._parts[change.predicate].add(at)
        self._only = [(row, steps.whole(row)) for row in steps.rows] if len(steps.rows) == 1 else None
        self.adds = [name for name, own in self._effects.items() if any(change.positive for _, change in own)]

    def to_check(self, guess: Guess) -> Iterable[tuple[Row, Piece]]:
        """As few pieces as will show whether all its steps keep a guess, each after a step that has it."""
        if self._only:
            return self._only
        return () if self._is_balanced(guess) else self.steps.combinations(self._parts_for(guess))

    def _effects_on(self, guess: Guess) -> list[tuple[Clause, Literal, Key]]:
        """Each with the terms that name its group."""
        return [
            (clause, change, tuple([change.terms[at] for at in places]))
            for predicate, places in guess
            for clause, change in self._effects.get(predicate, ())
        ]

    def _is_balanced(self, guess: Guess) -> bool:
        """Whether it plainly adds just one fact to a group, and then deletes one there that it needs."""
        effects = self._effects_on(guess)
        (clause, add, key), *others = [effect for effect in effects if effect[1].positive]
        if others or any(name in add.terms and name not in key for name in names_of(clause.parameters)):
            return False
        needs = (*self.steps.action.preconditions, *clause.conditions)
        return any(
            not change.positive
            and terms == key
            and (
                own.is_plain or (own.conditions is clause.conditions and own.parameters is clause.parameters)
            )
            and _is_among(change, needs)
            for own, change, terms in effects
        )

    def _parts_for(self, guess: Guess) -> list[Part]:
        """Those that bear on a guess: they speak of its predicates, or of what its effects depend on."""
        conditions = [formula for clause, _, _ in self._effects_on(guess) for formula in clause.conditions]
        predicates = {*dict(guess), *(each.predicate for formula in conditions for each in literals(formula))}
        chosen = {at for predicate in predicates for at in self._parts.get(predicate, ())}
        return [self.steps.parts[at] for at in sorted(chosen)]


def _is_among(fact: Literal, formulas: Iterable[Formula]) -> bool:
    return any(isinstance(each, Literal) and each.positive and each[:2] == fact[:2] for each in formulas)


class _MutexProver:
    def __init__(self, grounding: Grounding, check: Callable[[], None]) -> None:
        self.grounding = grounding
        self.check = check
        self.work = 0
        self.facts: dict[str, list[int]] = defaultdict(list)
        for fact, (predicate, _) in enumerate(grounding.facts):
            self.facts[predicate].append(fact)
        self.adders: dict[str, list[_Action]] = defaultdict(list)
        for action in map(_Action, grounding.actions):
            check()
            for predicate in action.adds:
                self.adders[predicate].append(action)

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

    def _refutation(self, guess: Guess, keys: dict[int, Key]) -> tuple[Piece, Change, Key] | None:
        """A step that might leave two facts of a group true."""
        adders = (action for predicate, _ in sorted(guess) if keys for action in self.adders[predicate])
        for action in dict.fromkeys(adders):
            self.work += 1
            for row, piece in action.to_check(guess):
                self.work += 1
                self.check()
                groups: dict[Key, list[Change]] = {}
                for change in piece.changes:
                    if (key := keys.get(change.fact)) is not None:
                        groups.setdefault(key, []).append(change)
                needs = _needs(piece)
                for key, changes in groups.items():
                    for change in changes:
                        if change.adds and not self._is_safe(needs, change, changes, keys):
                            return action.steps.whole(row), change, key
        return None

    def _is_safe(self, needs: set[int], add: Change, changes: list[Change], keys: dict[int, Key]) -> bool:
        """Whether the added fact is alone in its group afterwards, given at most one there before."""
        key, known = keys[add.fact], needs if add.when is TRUE else needs.union(required(add.when))
        held = [fact for fact in known if keys.get(fact) == key]
        if len(held) > 1:
            return True  # the step needs two facts of the group, so it never applies
        self.work += len(changes) // 4
        rivals = [each for each in changes if each.fact != add.fact]
        for rival in rivals:
            if rival.adds and not any(
                ~fact in known or (held and keys.get(fact) == key and fact != held[0])
                for fact in required(rival.when)
            ):
                return False
        return held == [add.fact] or any(each.fact in held and _deletes(each, add, known) for each in rivals)

    def _widened(self, guess: Guess, step: Piece, add: Change, key: Key) -> Iterator[Guess]:
        """Wider guesses, each with one more predicate: one whose fact the step needs and deletes."""
        known = _needs(step).union(required(add.when))
        for change in sorted(step.changes, key=lambda each: each.span.start):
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


def _needs(step: Piece) -> set[int]:
    """The literals that hold before a step."""
    known = set()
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
