"""Searches that work towards the same end, and share the effort by how they fare.

The evidence is the work that each took to reach the same *mark*: a bound that it proved, or an estimate
that it got down to (see `Searcher.progress`). One that took twice as much as another gets a quarter as much
from then on. So a loser costs little, and still has a chance to catch up.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

_DOUBT = 50_000  # work; differences that are small beside it say nothing

T = TypeVar("T", bound=Hashable)


class _Progress:
    def __init__(self) -> None:
        self.marks, self.works = [0], [0.0]  # each mark that it reached, and its work until then
        self.work = 0.0

    def work_for(self, mark: int) -> float:
        """The work that it took to reach a mark, or has spent in vain."""
        at = bisect_left(self.marks, mark)
        return _DOUBT + (self.works[at] if at < len(self.works) else self.work)

    def handicap(self, other: "_Progress") -> float:
        """How many times the other's work it needs."""
        behind, ahead = sorted((self, other), key=lambda each: each.marks[-1])
        mark = behind.marks[-1]
        if ahead.marks[-1] > mark and behind.work_for(mark + 1) > ahead.work_for(mark + 1):
            slower = max(behind.work_for(each) / ahead.work_for(each) for each in (mark, mark + 1))
        else:
            slower = behind.work_for(mark) / ahead.work_for(mark)
        return slower if self is behind else 1 / slower


class Race(Generic[T]):
    def __init__(self) -> None:
        self._progress: dict[T, _Progress] = {}

    def note(self, runner: T, work: float, mark: int) -> None:
        """A runner has done so much more work, and has reached a mark."""
        progress = self._progress.setdefault(runner, _Progress())
        progress.work += work
        if mark > progress.marks[-1]:
            progress.marks.append(mark)
            progress.works.append(progress.work)

    def shares(self, runners: Sequence[T], least: float) -> dict[T, float]:
        """They add up to 1, and the greatest comes first. None is less than `least` times that one."""
        all_progress = {runner: self._progress.setdefault(runner, _Progress()) for runner in runners}
        weights = {
            runner: max(least, max(map(progress.handicap, all_progress.values())) ** -2)
            for runner, progress in all_progress.items()
        }
        total = sum(weights.values())
        return {
            runner: weights[runner] / total for runner in sorted(runners, key=lambda each: -weights[each])
        }
