"""The valves of the gallery as a careful Python program would solve them: depth first, between valves."""

import sys
from functools import cache

RATE = {
    "Boiler": 19,
    "Cellar": 4,
    "Dome": 23,
    "Forge": 11,
    "Well": 7,
    "Kiln": 16,
    "Loft": 9,
    "North": 21,
    "Oven": 14,
}
TUNNELS = """Gate-Hall Gate-Cellar Hall-Boiler Hall-East East-Dome Cellar-Well Well-Kiln Boiler-Forge
             Forge-Loft Loft-Dome Cellar-Mill Mill-North Kiln-Oven"""

neighbours: dict[str, list[str]] = {}
for tunnel in TUNNELS.split():
    a, b = tunnel.split("-")
    neighbours.setdefault(a, []).append(b)
    neighbours.setdefault(b, []).append(a)


@cache
def distances(start: str) -> dict[str, int]:
    found, queue = {start: 0}, [start]
    for room in queue:
        for other in neighbours[room]:
            if other not in found:
                found[other] = found[room] + 1
                queue.append(other)
    return found


@cache
def most(at: str, left: int, shut: frozenset[str]) -> int:
    after = {valve: left - distances(at)[valve] - 1 for valve in shut}
    return max(
        (RATE[v] * rest + most(v, rest, shut - {v}) for v, rest in after.items() if rest > 0), default=0
    )


print("cost", most("Gate", int(sys.argv[1]), frozenset(RATE)))
