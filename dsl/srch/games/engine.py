"""What every solver of games is to its caller: a `step` that is paced, and compiled once that pays."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf

from srch.errors import OutOfMemory
from srch.games.compiled import CompiledGame
from srch.games.numbers import Numbers
from srch.native.pace import Pacer
from srch.search.driver import COMPILING_PER_LINE


class Engine(ABC):
    is_compute_bound = False  # if so, its machine code is worth optimizing further, and caching

    def __init__(self, game: CompiledGame, on_slice: Callable[[], None]) -> None:
        """`on_slice` is called many times a second."""
        self.game = game
        self.on_slice = on_slice
        self.use(Numbers(game))

    def use(self, numbers: Numbers) -> None:
        """Hold scores in another kind of number, which calls for other code."""
        self.numbers = numbers
        compiling = COMPILING_PER_LINE * self.game.size if numbers.may_compile else inf
        self._pacer = Pacer(self.step, self.game.budget, compiling, keep=self.is_compute_bound)

    def slice(self) -> int:
        """Work for a moment, and return the signal."""
        try:
            signal = self._pacer.slice()
        except MemoryError as error:
            raise OutOfMemory("The machine ran out of memory.") from error
        self.game.raise_fault()
        self.on_slice()
        return signal

    @abstractmethod
    def step(self, quota: int) -> int:
        """Take at most `quota` turns. It allocates nothing."""

    @abstractmethod
    def stats(self) -> dict[str, int]: ...
