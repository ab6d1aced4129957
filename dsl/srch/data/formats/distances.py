"""TSPLIB's distance functions and matrix layouts.

They follow G. Reinelt's "TSPLIB 95" step by step, in double precision, since the published optima depend on
how each distance is rounded.
"""

from collections.abc import Callable, Iterator, Sequence
from math import acos, ceil, cos, sqrt

Point = Sequence[float]

_PI = 3.141592  # TSPLIB's own value
_EARTH_RADIUS = 6378.388  # km


def _nearest(x: float) -> int:
    return int(x + 0.5)


def _squared(p: Point, q: Point) -> float:
    # Not `sum`, which compensates for rounding from Python 3.12 on.
    total = 0.0
    for a, b in zip(p, q, strict=True):
        total += (a - b) * (a - b)
    return total


def _euclidean(p: Point, q: Point) -> int:
    return _nearest(sqrt(_squared(p, q)))


def _ceiling(p: Point, q: Point) -> int:
    return ceil(sqrt(_squared(p, q)))


def _pseudo_euclidean(p: Point, q: Point) -> int:
    return ceil(sqrt(_squared(p, q) / 10.0))


def _manhattan(p: Point, q: Point) -> int:
    total = 0.0
    for a, b in zip(p, q, strict=True):
        total += abs(a - b)
    return _nearest(total)


def _maximum(p: Point, q: Point) -> int:
    return max(_nearest(abs(a - b)) for a, b in zip(p, q, strict=True))


def _radians(angle: float) -> float:
    """An angle is written DDD.MM. The paper rounds the degrees, but its FAQ and its optima truncate them."""
    degrees = int(angle)
    return _PI * (degrees + 5.0 * (angle - degrees) / 3.0) / 180.0


def _geographical(p: Point, q: Point) -> int:
    q1 = cos(_radians(p[1]) - _radians(q[1]))
    q2 = cos(_radians(p[0]) - _radians(q[0]))
    q3 = cos(_radians(p[0]) + _radians(q[0]))
    cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
    return int(_EARTH_RADIUS * acos(max(-1.0, min(1.0, cosine))) + 1.0)


# For each EDGE_WEIGHT_TYPE, the number of coordinates and the distance between two points.
METRICS: dict[str, tuple[int, Callable[[Point, Point], int]]] = {
    "EUC_2D": (2, _euclidean),
    "EUC_3D": (3, _euclidean),
    "CEIL_2D": (2, _ceiling),
    "ATT": (2, _pseudo_euclidean),
    "GEO": (2, _geographical),
    "MAN_2D": (2, _manhattan),
    "MAN_3D": (3, _manhattan),
    "MAX_2D": (2, _maximum),
    "MAX_3D": (3, _maximum),
}

# For each EDGE_WEIGHT_FORMAT, the columns that it lists for row `r` of `n`, both counted from 1.
LAYOUTS: dict[str, Callable[[int, int], range]] = {
    "FULL_MATRIX": lambda r, n: range(1, n + 1),
    "UPPER_ROW": lambda r, n: range(r + 1, n + 1),
    "LOWER_ROW": lambda r, n: range(1, r),
    "UPPER_DIAG_ROW": lambda r, n: range(r, n + 1),
    "LOWER_DIAG_ROW": lambda r, n: range(1, r + 1),
}
# In a symmetric matrix, the columns of one triangle are the rows of the other.
LAYOUTS |= {
    "UPPER_COL": LAYOUTS["LOWER_ROW"],
    "LOWER_COL": LAYOUTS["UPPER_ROW"],
    "UPPER_DIAG_COL": LAYOUTS["LOWER_DIAG_ROW"],
    "LOWER_DIAG_COL": LAYOUTS["UPPER_DIAG_ROW"],
}


def places(layout: str, n: int) -> Iterator[tuple[int, int]]:
    """The (row, column) of each number that a layout lists, in order."""
    return ((r, c) for r in range(1, n + 1) for c in LAYOUTS[layout](r, n))
