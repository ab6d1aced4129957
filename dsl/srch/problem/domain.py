"""Finite sets of integers, held as intervals so that a wide one is never listed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter

INT_MIN = -(2**63)
INT_MAX = 2**63 - 1

_upper = itemgetter(1)


class Domain:
    """An immutable set of integers: ascending inclusive intervals with gaps between them."""

    __slots__ = ("_hash", "intervals", "size")

    def __init__(self, intervals: tuple[tuple[int, int], ...]) -> None:
        self.intervals = intervals
        self.size = 0
        for lo, hi in intervals:
            self.size += hi - lo + 1
        self._hash = hash(intervals)

    @staticmethod
    def between(lo: int, hi: int) -> Domain:
        return Domain(((lo, hi),) if lo <= hi else ())

    @staticmethod
    def of(values: Iterable[int]) -> Domain:
        ascending = sorted(set(values))
        if ascending and ascending[-1] - ascending[0] + 1 == len(ascending):
            return Domain.between(int(ascending[0]), int(ascending[-1]))
        return Domain.joining((value, value) for value in map(int, ascending))

    @staticmethod
    def joining(intervals: Iterable[tuple[int, int]]) -> Domain:
        """The union of intervals that may overlap or come in any order."""
        merged: list[tuple[int, int]] = []
        for lo, hi in sorted(intervals):
            if merged and lo <= merged[-1][1] + 1:
                merged[-1] = (merged[-1][0], max(hi, merged[-1][1]))
            elif lo <= hi:
                merged.append((lo, hi))
        return Domain(tuple(merged))

    @property
    def lo(self) -> int:
        return self.intervals[0][0]

    @property
    def hi(self) -> int:
        return self.intervals[-1][1]

    def __bool__(self) -> bool:
        return bool(self.intervals)

    def __contains__(self, value: int) -> bool:
        at = bisect_left(self.intervals, value, key=_upper)
        return at < len(self.intervals) and self.intervals[at][0] <= value

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(range(lo, hi + 1) for lo, hi in self.intervals)

    def __and__(self, other: Domain) -> Domain:
        few, many = self.intervals, other.intervals
        if len(few) > len(many):
            few, many = many, few
        common = []
        for lo, hi in few:
            at = bisect_left(many, lo, key=_upper)
            while at < len(many) and many[at][0] <= hi:
                common.append((max(lo, many[at][0]), min(hi, many[at][1])))
                at += 1
        return Domain(tuple(common))

    def __or__(self, other: Domain) -> Domain:
        return Domain.joining(self.intervals + other.intervals)

    def __sub__(self, other: Domain) -> Domain:
        return self & other.complement(self.lo, self.hi) if self else self

    def shifted(self, offset: int) -> Domain:
        return Domain(tuple((lo + offset, hi + offset) for lo, hi in self.intervals)) if offset else self

    def complement(self, lo: int, hi: int) -> Domain:
        """The integers of `lo..hi` that are not in this set."""
        starts = [lo, *(max(lo, end + 1) for _, end in self.intervals)]
        ends = [*(min(hi, start - 1) for start, _ in self.intervals), hi]
        return Domain(tuple((a, b) for a, b in zip(starts, ends, strict=True) if a <= b))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Domain) and self.intervals == other.intervals

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return "{" + ", ".join(str(lo) if lo == hi else f"{lo}..{hi}" for lo, hi in self.intervals) + "}"
