"""Generators and chips by breadth-first search. A state is the lift and the sorted pairs of floors."""

from collections import deque
from itertools import combinations

START = 1, ((1, 1),) * 5 + ((1, 2),) * 2
GOAL = 4, ((4, 4),) * 7

steps, queue = {START: 0}, deque([START])
while (state := queue.popleft()) != GOAL:
    lift, pairs = state
    floors = [floor for pair in pairs for floor in pair]
    here = [item for item, floor in enumerate(floors) if floor == lift]
    for load in *combinations(here, 1), *combinations(here, 2):
        for to in {lift - 1, lift + 1} - {0, 5}:
            moved = floors[:]
            for item in load:
                moved[item] = to
            generators = moved[::2]
            after = to, tuple(sorted(zip(generators, moved[1::2], strict=True)))
            if after not in steps and all(chip == own or chip not in generators for own, chip in after[1]):
                steps[after] = steps[state] + 1
                queue.append(after)
print("cost", steps[GOAL], "states", len(steps))
