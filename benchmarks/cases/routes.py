"""Grounding big data: a 512 x 512 map and a road network, against Python written for each."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Command, python, srch

SIDE = 225  # towns along each side of a square network, which then has just over 100,000 roads


def rows(bench: Bench) -> Iterator[str]:
    roads, last = write_roads(bench.scratch / "roads.csv"), f"T{SIDE - 1}_{SIDE - 1}"
    peer = python("roads_networkx.py", roads, "T0_0", last, answer="cost")
    cost = re.findall(r"cost \d+", bench.output(peer))[0]
    route = ("-p", f"roads=@{roads}", "-p", "start=T0_0", "-p", f"finish={last}")
    ours = srch("run", "models/route.srch", *route, answer=f"optimal: {cost},")
    yield bench.compare("100,800 roads from CSV", ours, "`roads_networkx.py`", peer, "CPU ratio ≤ 1")

    maze = bench.folder("movingai") / "maze512-32-9.map"
    longest = max(scenarios(maze), key=lambda scenario: float(scenario[4]))
    x, y, to_x, to_y, length = longest
    peer = python("grid_astar.py", maze, y, x, to_y, to_x, answer=f"cost {float(length):.4f}")
    title = "512 x 512 map, longest scenario"
    yield bench.compare(title, cross(maze, longest), "`grid_astar.py`", peer, "CPU ratio ≤ 1")
    for each in (maze, maze.with_name("arena.map")):
        job = [cross(each, scenario) for scenario in scenarios(each)]
        yield bench.once().compare(f"{len(job)} scenarios of `{each.stem}`", job)


def write_roads(file: Path) -> Path:
    draw = random.Random(1)
    with file.open("w") as table:
        print("from,to,km,one_way", file=table)
        for a in range(SIDE):
            for b in range(SIDE - 1):
                print(f"T{a}_{b},T{a}_{b + 1},{draw.randint(1, 99)},no", file=table)
                print(f"T{b}_{a},T{b + 1}_{a},{draw.randint(1, 99)},no", file=table)
    return file


def scenarios(map_file: Path) -> list[list[str]]:
    """The start's x and y, the finish's, and the published length."""
    return [line.split()[4:] for line in Path(f"{map_file}.scen").read_text().splitlines()[1:]]


def cross(map_file: Path, scenario: list[str]) -> Command:
    x, y, to_x, to_y, length = scenario

    def is_right(output: str) -> bool:
        found = re.search(r"optimal: cost ([\d.]+)", output)
        return found is not None and abs(float(found[1]) - float(length)) < 1e-4

    points = ("-p", f"start=({x}, {y})", "-p", f"finish=({to_x}, {to_y})")
    return srch("run", "models/movingai.srch", "-p", f"map=@{map_file}", *points, answer=is_right)
