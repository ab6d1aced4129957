"""Simulated annealing: keep a random move that is worse by `d` with probability `exp(-d / temperature)`.

Violation and cost have a temperature each, scaled by the changes that moves are seen to make. A run cools
through a fixed number of stages; the next run is twice as long.
"""

import math

from srch.constraints.local.graph import CONSTANT
from srch.constraints.local.numbers import excess, packed
from srch.constraints.local.search import LocalSearch

_STAGES = 48
_FEWEST_RUNS = 2  # runs stop growing when only this many fit within the patience
_UNIT = 1 << 12  # temperatures and thresholds are in fixed point
_LARGEST = 1 << 36  # a larger change counts as this


class _Thermostat:
    """The temperature of one quantity."""

    def __init__(self) -> None:
        self.temperature = _LARGEST * _UNIT  # the first phase only measures
        self.rises = self.risen = 0
        self.smallest = _LARGEST
        self.hottest = 1.0

    def pressure(self, old: int, new: int, is_typical: bool) -> int:
        """The change divided by the temperature. Rises that are typical are averaged, to set its scale."""
        rise = min(excess(new, old), _LARGEST)
        if rise:
            self.smallest = min(self.smallest, rise)
            if is_typical and self.rises < _UNIT:
                self.rises += 1
                self.risen += rise
        return (rise - min(excess(old, new), _LARGEST)) * _UNIT * _UNIT // self.temperature

    def cool(self, stage: int, scale: float = 1.0) -> None:
        mean = self.risen / self.rises if self.rises else 1.0
        if stage == 0:
            self.hottest = mean / 3
        coldest = min(self.smallest, max(1.0, mean / 20)) / 7
        temperature = self.hottest * (coldest / self.hottest) ** (stage / (_STAGES - 1))
        self.temperature = max(1, round(temperature * scale * _UNIT))


class Annealing(LocalSearch):
    def prepare(self) -> None:
        self.of_violation, self.of_cost = _Thermostat(), _Thermostat()
        self.thresholds = packed(round(-math.log((at + 0.5) / 4096) * _UNIT) for at in range(4096))
        self.has_objective = (
            self.current.ceiling < 0 and self.current.operation[self.current.objective] != CONSTANT
        )
        self.stage = -1
        self.length = self.left = 4 * self.size
        self.feasible = 0  # the turns of this stage that ended with nothing violated
        self.leniency = 1.0

    def next_phase(self) -> None:
        self.stage += 1
        if self.stage == _STAGES:
            self.stage = 0
            self.restarts += 1
            self.leniency = 1.0
            self.length = max(self.length, min(2 * self.length, self.patience // (_FEWEST_RUNS * _STAGES)))
        elif self.stage and self.has_objective:
            # If few turns end in a solution, violations are cooled faster so as to outweigh the cost.
            too_lenient = 4 * self.feasible < self.length
            self.leniency = max(1e-6, self.leniency * 0.6) if too_lenient else min(1.0, self.leniency * 1.3)
        self.of_violation.cool(self.stage, self.leniency)
        self.of_cost.cool(self.stage)
        self.left, self.feasible = self.length, 0

    def turn(self) -> int:
        current = self.current
        violation = current.violation
        cost = current.cost()
        self.attempt(self.suspect())
        pressure = self.of_violation.pressure(violation, current.violation, True)
        pressure += self.of_cost.pressure(cost, current.cost(), current.violation <= violation)
        if pressure <= self.thresholds[self.chance.bits(12)]:
            self.keep()
        else:
            current.undo()
        self.feasible += not current.violation
        self.left -= 1
        return self.left == 0
