"""Sokoban levels and Rush Hour boards, each held to its published optimum."""

from collections.abc import Iterator

from benchmarks.harness import Bench, srch


def rows(bench: Bench) -> Iterator[str]:
    levels = ("models/sokoban.srch", "-p", f"level=@{bench.folder('microban') / 'microban-first10.xsb'}")
    job = [
        srch("run", *levels, "-p", f"number={number}", answer=f"optimal: cost {moves},")
        for number, moves in bench.optima("microban")
    ]
    yield bench.once().compare(f"{len(job)} Microban levels", job)

    boards = [line.split() for line in (bench.folder("rushhour") / "boards.txt").read_text().splitlines()]
    job = [
        srch("run", "models/rush_hour.srch", "-p", f"board={board}", answer=f"optimal: cost {int(moves)},")
        for moves, board, _ in boards
    ]
    yield bench.once().compare(f"{len(job)} Rush Hour boards", job)
