"""Taking some of a sequence's items."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeVar

T = TypeVar("T")


@lru_cache(4096)
def picker(places: tuple[int, ...]) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    """As `itemgetter`, which itself gives a tuple only for two places or more."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def evenly_spaced(items: Sequence[T], most: int) -> Sequence[T]:
    """A sample that is the same in every run."""
    return items[:: len(items) // most + 1]
