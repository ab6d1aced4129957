"""Klotski by breadth-first search. A position is a set of blocks, and a block is its squares as bits."""

from collections import deque

BOARD = "ABBC ABBC DEEF DGHF I..J ".replace(" ", "#")  # a wall ends each row
INSIDE = sum(1 << at for at, mark in enumerate(BOARD) if mark != "#")
START = frozenset(sum(1 << at for at, mark in enumerate(BOARD) if mark == block) for block in "ABCDEFGHIJ")
EXIT = 0b1100011 << 16

steps, queue = {START: 0}, deque([START])
while EXIT not in (blocks := queue.popleft()):
    free = INSIDE - sum(blocks)
    for block in blocks:
        for moved in block << 1, block >> 1, block << 5, block >> 5:
            if not moved & ~(free | block) and moved.bit_count() == block.bit_count():
                after = blocks - {block} | {moved}
                if after not in steps:
                    steps[after] = steps[blocks] + 1
                    queue.append(after)
print("cost", steps[blocks], "states", len(steps))
