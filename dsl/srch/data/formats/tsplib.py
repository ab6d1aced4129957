"""TSPLIB's tours, and CVRPLIB's routing problems, which share their format.

The libraries for it fall short. `vrplib` does not round EUC_2D, and lacks GEO, ATT and most matrix layouts.
`tsplib95` pins old releases of networkx and tabulate, and computes GEO with another value of pi than TSPLIB.
Neither says on which line a file is wrong.
"""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from srch.data.formats.distances import LAYOUTS, METRICS, places
from srch.data.formats.text import Line, Text, quoted
from srch.errors import counted, did_you_mean

Number = int | Decimal
Distances = dict[tuple[int, int], Number]
Coordinates = dict[int, tuple[Number, Number]]  # (x, y); empty if the file lists its distances

_DESCRIPTIVE = {"NAME", "COMMENT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE", "DISPLAY_DATA_SECTION"}
_COMMON = {"TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT"}
_COMMON |= {"NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION"}
_TOUR = _COMMON | {"FIXED_EDGES_SECTION"}
_ROUTING = _COMMON | {"CAPACITY", "VEHICLES", "DEMAND_SECTION", "DEPOT_SECTION"}
_KEYWORDS = _DESCRIPTIVE | _TOUR | _ROUTING

_PROBLEMS = {
    "TSP": "a travelling salesman's tour, which `tsplib` reads",
    "ATSP": "a travelling salesman's tour, which `tsplib` reads",
    "CVRP": "vehicle routing, which `cvrplib` reads",
    "SOP": "sequential ordering",
    "HCP": "a Hamiltonian cycle",
    "TOUR": "an answer and not a problem",
}
_ENTRY = re.compile(r"([A-Za-z]\w*)\s*(:?)\s*(.*)")


class TourProblem(NamedTuple):
    nodes: list[int]
    distance: Distances
    fixed: list[tuple[int, int]]  # edges that the tour must use
    directed: bool  # whether it must use them in the direction given
    coordinates: Coordinates


class Routing(NamedTuple):
    nodes: list[int]
    distance: Distances
    demand: dict[int, Number]
    capacity: Number
    depots: list[int]
    vehicles: int  # the most that may be used
    coordinates: Coordinates


def read_tour(text: Text) -> TourProblem:
    file = _File(text, ("TSP", "ATSP"), _TOUR)
    nodes, distance = file.distances()
    ends = file.node_list("FIXED_EDGES_SECTION", nodes)
    if len(ends) % 2:
        raise ends[-1][0].error("leaves a fixed edge with one end.", "Write two nodes on each line.")
    fixed = []
    for (line, a), (_, b) in zip(ends[::2], ends[1::2], strict=True):
        if a == b:
            raise line.error(f"fixes an edge from node {a} to itself.", "Name two different nodes.")
        fixed.append((a, b))
    directed = file.kind == "ATSP" or any(distance[b, a] != d for (a, b), d in distance.items())
    return TourProblem(nodes, distance, fixed, directed, file.coordinates)


def read_routing(text: Text) -> Routing:
    file = _File(text, ("CVRP", "ACVRP"), _ROUTING)
    nodes, distance = file.distances()
    rows = file.node_rows("DEMAND_SECTION", 1, "one demand")
    demand = {}
    for node, (line, (word,)) in sorted(rows.items()):
        _require_node(line, node, nodes)
        demand[node] = _amount(line, word, "a demand")
    capacity = file.entry("CAPACITY")
    section = file.entry("DEPOT_SECTION")
    depots = list(dict.fromkeys(node for _, node in file.node_list("DEPOT_SECTION", nodes)))
    if not depots:
        raise section.line.error("starts a DEPOT_SECTION with no depot.", "List the depot's node, then -1.")
    vehicles = file.count("VEHICLES") if "VEHICLES" in file.entries else len(nodes) - len(depots)
    load = _amount(capacity.line, capacity.value, "the CAPACITY")
    return Routing(nodes, distance, demand, load, depots, vehicles, file.coordinates)


class _Entry(NamedTuple):
    """A keyword's line, with the value after it or, for a section, the lines below it."""

    line: Line
    value: str
    rows: list[Line]

    def words(self) -> list[tuple[Line, str]]:
        return [(row, word) for row in self.rows for word in row.text.split()]


class _File:
    def __init__(self, text: Text, kinds: tuple[str, ...], honoured: Collection[str]) -> None:
        self.text = text
        self.entries = _entries(text)
        self.coordinates: Coordinates = {}
        self.kind = kinds[0]
        if given := self.entries.get("TYPE"):
            self.kind = given.value.upper().partition(" ")[0]  # si175 puts its author after the type
            if self.kind not in kinds:
                meaning = f": {_PROBLEMS[self.kind]}" if self.kind in _PROBLEMS else ""
                cause = f"gives the TYPE {quoted(self.kind)}{meaning}."
                raise given.line.error(cause, f"Give a file of the type {' or '.join(kinds)}.")
        for keyword, entry in self.entries.items():
            if keyword not in honoured and keyword not in _DESCRIPTIVE:
                advice = did_you_mean(keyword, honoured) if keyword not in _KEYWORDS else ""
                advice += " Remove it if the problem is the same without it."
                cause = f"has {quoted(keyword)}, which srch does not support in a {self.kind} file."
                raise entry.line.error(cause, advice.lstrip())
        self.size = self.count("DIMENSION")

    def entry(self, keyword: str) -> _Entry:
        if keyword not in self.entries:
            advice = f"Check that it is a whole {self.kind} file in TSPLIB's format."
            raise self.text.error(f"has no {keyword}.", advice)
        return self.entries[keyword]

    def count(self, keyword: str) -> int:
        line, value, _ = self.entry(keyword)
        if not (count := line.whole(value, f"the {keyword}")):
            raise line.error(f"gives 0 as the {keyword}.", "It must be at least 1.")
        return count

    def choice(self, keyword: str, known: Collection[str]) -> str:
        line, value, _ = self.entry(keyword)
        if value.upper() not in known:
            cause = f"gives the {keyword} {quoted(value)}, which srch does not support."
            raise line.error(cause, f"Use one of {', '.join(known)}.")
        return value.upper()

    def distances(self) -> tuple[list[int], Distances]:
        """The nodes, and the distance for each pair of them. From a node to itself it is 0."""
        matrix = self.entries.get("EDGE_WEIGHT_SECTION")
        if matrix and "EDGE_WEIGHT_TYPE" not in self.entries:
            return self._listed()
        metric = self.choice("EDGE_WEIGHT_TYPE", [*METRICS, "EXPLICIT"])
        if metric == "EXPLICIT":
            return self._listed()
        if matrix:
            cause = f"starts a list of distances, but the EDGE_WEIGHT_TYPE {metric} computes them."
            raise matrix.line.error(cause, "Remove the section, or make the type EXPLICIT.")
        return self._measured(metric)

    def _measured(self, metric: str) -> tuple[list[int], Distances]:
        axes, measure = METRICS[metric]
        rows = self.node_rows("NODE_COORD_SECTION", axes, f"{axes} coordinates for {metric}")
        exact = {
            node: [line.exact(word, "a coordinate") for word in words]
            for node, (line, words) in sorted(rows.items())
        }
        x, y = (1, 0) if metric == "GEO" else (0, 1)  # GEO gives the latitude first
        self.coordinates = {node: (point[x], point[y]) for node, point in exact.items()}
        points = {node: list(map(float, point)) for node, point in exact.items()}
        self.text.spend(self.size**2)
        distance: Distances = {}
        for a, p in points.items():
            self.text.spend(self.size)
            for b, q in points.items():
                distance[a, b] = distance[b, a] if b < a else measure(p, q) if b > a else 0
        return list(points), distance

    def _listed(self) -> tuple[list[int], Distances]:
        layout, n = self.choice("EDGE_WEIGHT_FORMAT", LAYOUTS), self.size
        section = self.entry("EDGE_WEIGHT_SECTION")
        self.text.spend(n * n)
        nodes = list(range(1, n + 1))
        wanted = sum(len(LAYOUTS[layout](node, n)) for node in nodes)
        if (found := sum(len(row.text.split()) for row in section.rows)) != wanted:
            cause = f"starts {counted(found, 'distance')}, but {layout} with DIMENSION {n} has {wanted:,}."
            raise section.line.error(cause, "Check the DIMENSION and the layout, and that the file is whole.")
        distance: Distances = {}
        for a in nodes:
            self.text.spend(n)
            distance.update(((a, b), 0) for b in nodes)
        pairs = places(layout, n)
        for row in section.rows:
            words = row.text.split()
            self.text.spend(len(words))
            for word, (a, b) in zip(words, pairs, strict=False):
                weight = row.exact(word, "a distance")
                if a != b:  # files fill the diagonal with 0 or with a huge number
                    distance[a, b] = weight
                    if layout != "FULL_MATRIX":
                        distance[b, a] = weight
        return nodes, distance

    def node_rows(self, keyword: str, width: int, values: str) -> dict[int, tuple[Line, list[str]]]:
        """A section with a line for each node: its number, and then `width` values."""
        section = self.entry(keyword)
        rows: dict[int, tuple[Line, list[str]]] = {}
        for line in section.rows:
            first, *rest = line.text.split()
            if len(rest) != width:
                cause = f"has {quoted(line.text)} in the {keyword}."
                raise line.error(cause, f"Write a node's number and {values}, with spaces between.")
            if (node := line.whole(first, "a node")) in rows:
                cause = f"repeats node {node} of line {rows[node][0].number}."
                raise line.error(cause, "Give each node a number of its own.")
            rows[node] = line, rest
        if len(rows) != self.size:
            cause = f"starts a {keyword} of {counted(len(rows), 'node')}, but the DIMENSION is {self.size}."
            raise section.line.error(cause, "Correct the DIMENSION, or check that the file is whole.")
        return rows

    def node_list(self, keyword: str, nodes: list[int]) -> list[tuple[Line, int]]:
        """A section that lists nodes, and may end with -1."""
        words = self.entries[keyword].words() if keyword in self.entries else []
        if words and words[-1][1] == "-1":
            words.pop()
        found = [(line, line.whole(word, f"a node of the {keyword}")) for line, word in words]
        for line, node in found:
            _require_node(line, node, nodes)
        return found


def _entries(text: Text) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    section: list[Line] | None = None
    for raw in text.lines():
        line = raw._replace(text=raw.text.strip())
        if not line.text or line.text.startswith("#"):
            continue
        if line.text.upper() == "EOF":
            break
        match = _ENTRY.fullmatch(line.text)
        keyword = match[1].upper() if match else ""
        is_section = keyword.endswith("_SECTION")
        if not match or not (match[2] or is_section or keyword in _KEYWORDS):
            if section is not None:
                section.append(line)
            elif entries:  # what comes above the first keyword is a title
                advice = "Write `KEYWORD: value`, put data under its section, or start a remark with COMMENT."
                raise line.error(f"has {quoted(line.text)} outside any section.", advice)
            continue
        if keyword in entries and keyword not in _DESCRIPTIVE:
            cause = f"repeats the {keyword} of line {entries[keyword].line.number}."
            raise line.error(cause, "Remove one of them.")
        rows = [line._replace(text=match[3])] if is_section and match[3] else []
        entries[keyword] = _Entry(line, " ".join(match[3].split()), rows)
        # Under a keyword that is to be refused, numbers are no fault of their own.
        section = rows if is_section or keyword not in _KEYWORDS else None
    return entries


def _require_node(line: Line, node: int, nodes: list[int]) -> None:
    if node not in nodes:
        advice = f"The nodes are numbered from {nodes[0]} to {nodes[-1]}."
        raise line.error(f"names node {node}, which does not exist.", advice)


def _amount(line: Line, word: str, role: str) -> Number:
    if (amount := line.exact(word, role)) < 0:
        raise line.error(f"has {quoted(word)} as {role}.", "It cannot be negative.")
    return amount
