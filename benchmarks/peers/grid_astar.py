"""A* with the octile estimate on a Moving AI map, in plain Python with heapq. No step cuts a corner.

Usage: python grid_astar.py MAP START_ROW START_COLUMN GOAL_ROW GOAL_COLUMN
"""

import heapq
import sys
from pathlib import Path

DIAGONAL = 1.41421356
STEPS = [(r, c, DIAGONAL if r and c else 1) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]

rows = Path(sys.argv[1]).read_text().splitlines()[4:]
free = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in ".G"}
start, goal = tuple(map(int, sys.argv[2:4])), tuple(map(int, sys.argv[4:6]))


def octile(r, c):
    down, across = abs(r - goal[0]), abs(c - goal[1])
    return max(down, across) + (DIAGONAL - 1) * min(down, across)


cost, parent, closed = {start: 0}, {start: None}, set()
frontier = [(octile(*start), start)]
while (at := heapq.heappop(frontier)[1]) != goal:
    if at in closed:
        continue
    closed.add(at)
    r, c = at
    for dr, dc, length in STEPS:
        to = (r + dr, c + dc)
        if to in free and (r + dr, c) in free and (r, c + dc) in free:
            g = cost[at] + length
            if to not in cost or g < cost[to]:
                cost[to], parent[to] = g, at
                heapq.heappush(frontier, (g + octile(*to), to))

path = [goal]
while parent[path[-1]]:
    path.append(parent[path[-1]])
print(*reversed(path), f"cost {cost[goal]:.4f}", sep="\n")
