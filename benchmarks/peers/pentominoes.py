"""One tiling of a 6 x 10 board with the twelve pentominoes, by Algorithm X on sets.

Usage: python pentominoes.py MODEL, where the model's one long text draws the pieces.
"""

import sys
from itertools import product
from pathlib import Path

art = Path(sys.argv[1]).read_text().split('"""')[1].split()
board = set(product(range(6), range(10)))


def turns(squares):
    for a, b, s in product((1, -1), (1, -1), (0, 1)):
        turned = sorted((a * p[s], b * p[1 - s]) for p in squares)
        yield tuple((r - turned[0][0], c - turned[0][1]) for r, c in turned)


rows = []
for piece in sorted(set("".join(art)) - {"."}):
    squares = [(r, c) for r, line in enumerate(art) for c, mark in enumerate(line) if mark == piece]
    for shape, (r, c) in product(sorted(set(turns(squares))), sorted(board)):
        if board.issuperset(covered := [(r + down, c + right) for down, right in shape]):
            rows.append([piece, *covered])
columns = {}
for number, row in enumerate(rows):
    for column in row:
        columns.setdefault(column, set()).add(number)


def cover(left, alive):
    if not left:
        return []
    for number in min((columns[column] & alive for column in left), key=len):
        rest = alive.difference(*(columns[column] for column in rows[number]))
        if (found := cover([column for column in left if column not in rows[number]], rest)) is not None:
            return [number, *found]
    return None


print(len(cover(list(columns), set(range(len(rows))))), "pieces")
