"""Solve many seeded starts with srch: `starts.py puzzle|maze shared|afresh`. Prints the total cost."""

import random
import sys
from itertools import combinations

import srch

SIDE = 100
chance = random.Random(1)


def puzzles():
    """200 solvable 8-puzzles, each as parameters and as a start."""
    for _ in range(200):
        tiles = [0, 2, 1]
        while sum(a > b > 0 for a, b in combinations(tiles, 2)) % 2:
            tiles = chance.sample(range(9), 9)
        rows = [tiles[:3], tiles[3:6], tiles[6:]]
        yield {"start": rows}, {"tile": rows, "blank": divmod(tiles.index(0), 3)}


def mazes():
    """100 places in one maze, a fifth of which is wall."""
    cells = {(r, c): "#" if chance.random() < 0.2 else "." for r in range(SIDE) for c in range(SIDE)}
    cells[SIDE // 2, SIDE // 2] = "T"
    for place in chance.sample([place for place in cells if cells[place] == "."], 100):
        marked = cells | {place: "S"}
        text = "\n".join("".join(marked[r, c] for c in range(SIDE)) for r in range(SIDE))
        yield {"maze": text}, {"at": place}


path, cases = {"puzzle": ("models/sliding.srch", puzzles), "maze": ("models/maze.srch", mazes)}[sys.argv[1]]
model, total = None, 0
for params, start in cases():
    if sys.argv[2] == "shared":
        model = model or srch.load(path, params)
        total += model.solve(start=start, share=True).cost or 0
    else:
        total += srch.load(path, params).solve().cost or 0
print("total", total)
