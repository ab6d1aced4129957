"""Counting on several threads, each under one assignment of the first few variables at a time."""

import sys
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import NamedTuple

from srch.budget import Budget
from srch.constraints.backtracking.engine import Engine
from srch.constraints.backtracking.search import EXHAUSTED, FOUND, Choice
from srch.native.crew import Crew
from srch.problem.problem import State


class Part(NamedTuple):
    """Plain data: all that an engine for the same problem and options needs to count a part."""

    prefix: list[Choice]
    ceiling: int


class Tally(NamedTuple):
    solutions: int
    first: State | None
    stats: dict[str, int]


def count_part(engine: Engine, part: Part) -> Tally:
    search, before, first = engine.search, engine.stats(), None
    search.confine(part.prefix)
    search.solutions, search.reporting = 0, 1
    engine.start(part.ceiling)
    while (signal := engine.advance(sys.maxsize)) != EXHAUSTED:
        if signal == FOUND:
            first, search.reporting = engine.solution(), 0
    return Tally(
        search.solutions, first, {name: count - before[name] for name, count in engine.stats().items()}
    )


def tallies(
    hire: Callable[[Budget], Engine], ceiling: int, threads: int, budget: Budget
) -> Generator[Tally, None, None]:
    """Those of parts that have no solution in common, and together have all."""
    crew, splitter = Crew(threads, budget, hire), hire(budget)
    parts_at = partial(_parts, splitter, ceiling)
    return crew.results(count_part, [*parts_at(crew.depth_to_split(parts_at))])


def _parts(engine: Engine, ceiling: int, depth: int) -> Iterator[Part]:
    engine.search.stop_at(depth)
    engine.start(ceiling)
    while (signal := engine.advance(sys.maxsize)) != EXHAUSTED:
        if signal == FOUND:
            yield Part(engine.search.choices_made(), ceiling)
