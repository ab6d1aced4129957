"""English peg solitaire by depth-first search, with the pegs as bits and a set of the positions that fail."""

HOLES = [(row, column) for row in range(7) for column in range(7) if 2 <= row <= 4 or 2 <= column <= 4]
BIT = {hole: 1 << at for at, hole in enumerate(HOLES)}
JUMPS = [
    (BIT[row, column] | BIT[row + down, column + right], BIT[end])
    for row, column in HOLES
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
    if (end := (row + 2 * down, column + 2 * right)) in BIT
]
failed = set()


def plan(pegs: int) -> list[tuple[int, int]] | None:
    if pegs == BIT[3, 3]:
        return []
    if pegs not in failed:
        for pair, end in JUMPS:
            if pegs & (pair | end) == pair and (rest := plan(pegs ^ pair ^ end)) is not None:
                return [(pair, end), *rest]
        failed.add(pegs)
    return None


print("cost", len(plan(sum(BIT.values()) - BIT[3, 3]) or ()))
