"""The least model of a set of rules, by semi-naive evaluation with hash joins."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import filterfalse, repeat
from typing import NamedTuple

from srch.problem.picking import picker

Row = tuple[str, ...]
Places = tuple[int, ...]
Picker = Callable[[Row], Row]

_BATCH = 512  # rows joined between two looks at the budget


class RuleAtom(NamedTuple):
    """A term that starts with `?` is a variable. A negated atom's relation never grows."""

    relation: Hashable
    terms: Row
    positive: bool = True


class HornRule(NamedTuple):
    heads: Sequence[RuleAtom]
    body: Sequence[RuleAtom]  # its positive atoms bind every variable


class Relation:
    def __init__(self) -> None:
        self.rows: dict[Row, None] = {}
        self._indexes: dict[Places, dict[Row, list[Row]]] = {}

    def add(self, rows: Collection[Row]) -> None:
        self.rows.update(dict.fromkeys(rows))
        for places, index in self._indexes.items():
            _file(rows, places, index)

    def index(self, places: Places) -> dict[Row, list[Row]]:
        if places not in self._indexes:
            self._indexes[places] = _file(self.rows, places, {})
        return self._indexes[places]


def _file(rows: Iterable[Row], places: Places, index: dict[Row, list[Row]]) -> dict[Row, list[Row]]:
    key = picker(places)
    for row in rows:
        index.setdefault(key(row), []).append(row)
    return index


def _constant_places(pattern: RuleAtom) -> Places:
    return tuple(at for at, term in enumerate(pattern.terms) if not term.startswith("?"))


class _Join:
    """One order in which to join a rule's body. A partial result is the matched rows, end to end."""

    def __init__(self, rule: HornRule, first: RuleAtom | None, relations: dict[Hashable, Relation]) -> None:
        terms = (term for pattern in (*rule.heads, *rule.body) for term in pattern.terms)
        self.constants = tuple(dict.fromkeys(term for term in terms if not term.startswith("?")))
        self._slots = {term: at for at, term in enumerate(self.constants)}
        self._width = len(self.constants)
        self._relations = relations
        self.steps: list[Callable[[list[Row]], list[Row]]] = []
        pending = [pattern for pattern in rule.body if pattern is not first]
        if first:
            self._append(first)
        while pending := [pattern for pattern in pending if not self._tested(pattern)]:
            best = min((pattern for pattern in pending if pattern.positive), key=self._fan_out)
            pending.remove(best)
            self._extend(best)
        self.heads = [(head.relation, self._pick(head.terms)) for head in rule.heads]

    def _pick(self, terms: Iterable[str]) -> Picker:
        return picker(tuple(map(self._slots.__getitem__, terms)))

    def _known(self, pattern: RuleAtom) -> Places:
        return tuple(at for at, term in enumerate(pattern.terms) if term in self._slots)

    def _fan_out(self, pattern: RuleAtom) -> float:
        relation = self._relations[pattern.relation]
        return len(relation.rows) / max(1, len(relation.index(self._known(pattern))))

    def _tested(self, pattern: RuleAtom) -> bool:
        """Add an atom as a filter, if all its terms are known."""
        if len(self._known(pattern)) < len(pattern.terms):
            return False
        key, known, wanted = (
            self._pick(pattern.terms),
            self._relations[pattern.relation].rows,
            pattern.positive,
        )
        self.steps.append(lambda rows: [row for row in rows if (key(row) in known) is wanted])
        return True

    def _extend(self, pattern: RuleAtom) -> None:
        places = self._known(pattern)
        key = self._pick(pattern.terms[at] for at in places)
        find = self._relations[pattern.relation].index(places).get
        self.steps.append(lambda rows: [row + match for row in rows for match in find(key(row), ())])
        self._append(pattern)

    def _append(self, pattern: RuleAtom) -> None:
        start = self._width
        self._width += len(pattern.terms)
        for at, term in enumerate(pattern.terms, start):
            if start <= (earlier := self._slots.setdefault(term, at)) < at:
                self._require_same(earlier, at)

    def _require_same(self, one: int, other: int) -> None:
        self.steps.append(lambda rows: [row for row in rows if row[one] == row[other]])

    def results(self, matches: list[Row], check: Callable[[], None]) -> Iterator[list[Row]]:
        work = [(0, [self.constants + match for match in matches])]
        while work:
            check()
            done, rows = work.pop()
            while done < len(self.steps) and 0 < len(rows) <= _BATCH:
                done, rows = done + 1, self.steps[done](rows)
            if len(rows) > _BATCH:
                work += [(done, rows[at : at + _BATCH]) for at in range(0, len(rows), _BATCH)]
            elif rows:
                yield rows


class Database:
    def __init__(self, check: Callable[[], None]) -> None:
        self.relations: dict[Hashable, Relation] = defaultdict(Relation)
        self._check = check
        self._joins: dict[tuple[int, int], tuple[int, _Join]] = {}
        self._new: dict[Hashable, dict[Row, None]] = defaultdict(dict)

    def saturate(self, rules: Sequence[HornRule]) -> None:
        """Add all that the rules derive. One relation grows at a time, and only its new rows are joined."""
        # By relation, places of constants and those constants: the rules and their atoms.
        readers: dict[Hashable, dict[Places, dict[Row, list[tuple[int, int]]]]] = defaultdict(dict)
        unmatched: list[set[int]] = []  # a rule waits until each positive atom has some row
        for number, rule in enumerate(rules):
            self._check()
            unmatched.append(set())
            for at, pattern in enumerate(rule.body):
                if pattern.positive:
                    places = _constant_places(pattern)
                    key = picker(places)(pattern.terms)
                    readers[pattern.relation].setdefault(places, {}).setdefault(key, []).append((number, at))
                    if key not in self.relations[pattern.relation].index(places):
                        unmatched[number].add(at)
            if not unmatched[number]:
                self._fire(_Join(rule, None, self.relations), [()])
        while self._new:
            name = next(iter(self._new))
            relation = self.relations[name]
            rows = list(filterfalse(relation.rows.__contains__, self._new.pop(name)))
            relation.add(rows)
            for places, by_key in readers[name].items():
                for key, matches in _file(rows, places, {}).items():
                    for number, at in by_key.get(key, ()):
                        unmatched[number].discard(at)
                        if not unmatched[number]:
                            self._fire(self._join(rules[number], number, at), matches)

    def _join(self, rule: HornRule, number: int, at: int) -> _Join:
        """The order is chosen again whenever the relations have doubled."""
        size = sum(len(self.relations[pattern.relation].rows) for pattern in rule.body)
        known = self._joins.get((number, at))
        if known is None or size > 2 * known[0]:
            known = self._joins[number, at] = size, _Join(rule, rule.body[at], self.relations)
        return known[1]

    def _fire(self, join: _Join, matches: list[Row]) -> None:
        for rows in join.results(matches, self._check):
            for name, pick in join.heads:
                self._new[name].update(zip(map(pick, rows), repeat(None)))
