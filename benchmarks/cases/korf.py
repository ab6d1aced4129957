"""Korf's 15-puzzle instances, one process each, against C written for the puzzle."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.harness import Bench, Command, srch


class Instance(NamedTuple):
    tiles: list[int]
    length: int


def instances(bench: Bench) -> list[Instance]:
    lines = (bench.folder("korf100") / "korf100.txt").read_text().splitlines()
    numbers = [[*map(int, line.split())] for line in lines if line and not line.startswith("#")]
    return [Instance(tiles, length) for _, *tiles, length in numbers]


def board(tiles: list[int]) -> list[list[int]]:
    return [tiles[at : at + 4] for at in range(0, 16, 4)]


def ours(chosen: list[Instance], *options: str) -> list[Command]:
    common = "run", "models/sliding.srch", "--json", "-p", f"target={board([*range(16)])}", *options
    return [
        srch(*common, "-p", f"start={board(tiles)}", answer=f'"cost": {length},') for tiles, length in chosen
    ]


def peer(bench: Bench, chosen: list[Instance]) -> list[Command]:
    program = bench.compiled("fifteen.c")
    return [Command([program, *map(str, tiles)], f"cost {length} ") for tiles, length in chosen]


def rows(bench: Bench) -> Iterator[str]:
    ten = instances(bench)[:10]
    manhattan = ours(ten, "-s", "idastar", "--heuristic", "manhattan")
    title = "Korf's first ten, `idastar` with `manhattan`"
    yield bench.once().compare(title, manhattan, "`fifteen.c`", peer(bench, ten), "CPU ratio ≤ 1.1")
