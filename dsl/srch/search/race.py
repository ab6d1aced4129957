"""Optimal searches that work towards the same proof, and share the effort by how they fare.

The evidence is the work that each took to prove the same bound. One that took twice as much as another gets a
quarter as much from then on. So a loser costs little, and still has a chance to catch up.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

_DOUBT = 50_000  # work; differences that are small beside it say nothing
_LEAST = 1 / 32  # of the best one's share

T = TypeVar("T", bound=Hashable)


class _Progress:
    def __init__(self) -> None:
        self.bounds, self.works = [0], [0.0]  # each bound that it proved, and its work until then
        self.work = 0.0

    def work_for(self, bound: int) -> float:
        """The work that it took to prove a bound, or has spent in vain."""
        at = bisect_left(self.bounds, bound)
        return _DOUBT + (self.works[at] if at < len(self.works) else self.work)

    def handicap(self, other: "_Progress") -> float:
        """How many times the other's work it needs."""
        behind, ahead = sorted((self, other), key=lambda each: each.bounds[-1])
        bound = behind.bounds[-1]
        if ahead.bounds[-1] > bound and behind.work_for(bound + 1) > ahead.work_for(bound + 1):
            slower = max(behind.work_for(each) / ahead.work_for(each) for each in (bound, bound + 1))
        else:
            slower = behind.work_for(bound) / ahead.work_for(bound)
        return slower if self is behind else 1 / slower


class Race(Generic[T]):
    def __init__(self) -> None:
        self._progress: dict[T, _Progress] = {}

    def note(self, runner: T, work: float, bound: int) -> None:
        """A runner has done so much more work, and has proved a bound."""
        progress = self._progress.setdefault(runner, _Progress())
        progress.work += work
        if bound > progress.bounds[-1]:
            progress.bounds.append(bound)
            progress.works.append(progress.work)

    def shares(self, runners: Sequence[T]) -> dict[T, float]:
        """They add up to 1, and the greatest comes first."""
        all_progress = {runner: self._progress.setdefault(runner, _Progress()) for runner in runners}
        weights = {
            runner: max(_LEAST, max(map(progress.handicap, all_progress.values())) ** -2)
            for runner, progress in all_progress.items()
        }
        total = sum(weights.values())
        return {
            runner: weights[runner] / total for runner in sorted(runners, key=lambda each: -weights[each])
        }
