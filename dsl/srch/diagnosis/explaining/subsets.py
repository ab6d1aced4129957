"""A part of a set that still clashes, and from which nothing can be left out."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def minimal_subset(
    items: list[T], clash: Callable[[list[T]], bool], gave_up: Callable[[], bool] = lambda: False
) -> list[T]:
    """Junker's QuickXplain, on items known to clash. If `clash` misses some, the result still clashes."""

    def needed(kept: list[T], has_grown: bool, candidates: list[T]) -> list[T]:
        if gave_up():
            return candidates
        if has_grown and clash(kept):
            return []
        if len(candidates) <= 1:
            return candidates
        early, late = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        late = needed(kept + early, True, late)
        return needed(kept + late, bool(late), early) + late

    return needed([], False, items)
