"""The page's graph layouts, on random graphs in headless Chromium."""

import random
from itertools import combinations, pairwise
from math import dist

import pytest

# A layout, and points all along each edge as it is drawn.
LAY_OUT = """([name, sizes, edges]) => {
  const layout = { layeredLayout, treeLayout }[name](sizes, edges);
  const along = ({ points }) => {
    const path = svg("path", { d: curveThrough(points) });
    const length = path.getTotalLength();
    return range(41).map((at) => path.getPointAtLength((at * length) / 40)).map(({ x, y }) => [x, y]);
  };
  const centre = ({ x, y }) => [x, y];
  const { width, height, nodes, edges: placed } = layout;
  return { width, height, nodes: nodes.map(centre), labels: placed.map(centre), curves: placed.map(along) };
}"""


@pytest.fixture
def lay_out(view):
    page = view("graph")
    return lambda name, sizes, edges: page.evaluate(LAY_OUT, [name, sizes, edges])


def random_sizes(rng, count):
    return [{"width": rng.choice([34, 60, 200]), "height": rng.choice([24, 24, 66])} for _ in range(count)]


def box(centre, width, height):
    x, y = centre
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def holds(box, point, margin):
    return all(box[axis] - margin < point[axis] < box[axis + 2] + margin for axis in (0, 1))


def assert_readable(layout, sizes, edges):
    nodes = [box(centre, **size) for centre, size in zip(layout["nodes"], sizes, strict=True)]
    labels = [
        box(at, 7 * len(edge[2]), 12) for at, edge in zip(layout["labels"], edges, strict=True) if edge[2]
    ]
    page = (0, 0, layout["width"], layout["height"])
    assert all(holds(page, each[:2], 0) and holds(page, each[2:], 0) for each in nodes + labels)
    for a, b in combinations(nodes + labels, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    for (tail, head, label, _), curve, at in zip(edges, layout["curves"], layout["labels"], strict=True):
        assert holds(nodes[tail], curve[0], 1) and holds(nodes[head], curve[-1], 1)
        assert not any(holds(node, point, -1) for node in nodes for point in curve)
        assert all(holds(page, point, 0) for point in curve)
        steps = [dist(a, b) for a, b in pairwise(curve)]
        if label:  # it lies on the curve, between two of its points
            assert any(dist(a, at) + dist(at, b) < 1.5 * max(steps) for a, b in pairwise(curve))


def test_nothing_overlaps_in_a_graph(lay_out):
    for seed in range(30):
        rng = random.Random(seed)
        count = rng.choice([1, 2, 4, 7, 12, 20])
        pairs = [(a, b) for a in range(count) for b in range(count) if a != b]
        chosen = rng.sample(pairs, min(len(pairs), rng.randint(0, 2 * count)))
        edges = [(a, b, rng.choice(["", "7", "1250.5"]), rng.random() < 0.5) for a, b in chosen]
        sizes = random_sizes(rng, count)
        assert_readable(lay_out("layeredLayout", sizes, edges), sizes, edges)


def test_a_grid_is_drawn_without_crossings(lay_out):
    number = list(range(16))
    number[1:] = random.Random(0).sample(number[1:], 15)
    pairs = [(at, at + 1) for at in range(16) if at % 4 < 3] + [(at, at + 4) for at in range(12)]
    edges = [(number[a], number[b], "", True) for a, b in pairs]
    centres = lay_out("layeredLayout", [{"width": 34, "height": 24}] * 16, edges)["nodes"]

    def straddles(line, other):
        (x, y), (u, v) = line
        first, second = ((u - x) * (q - y) - (v - y) * (p - x) for p, q in other)
        return first * second < 0

    lines = [(centres[a], centres[b]) for a, b, *_ in edges]
    assert not any(straddles(a, b) and straddles(b, a) for a, b in combinations(lines, 2))


def test_trees_are_tidy(lay_out):
    for seed in range(15):
        rng = random.Random(seed)
        count = rng.choice([1, 3, 10, 30])
        edges = [(rng.randrange(child), child, "", True) for child in range(1, count) if rng.random() < 0.9]
        sizes = random_sizes(rng, count)
        layout = lay_out("treeLayout", sizes, edges)
        assert_readable(layout, sizes, edges)
        for parent in {edge[0] for edge in edges}:
            xs, ys = zip(*(layout["nodes"][edge[1]] for edge in edges if edge[0] == parent), strict=True)
            assert list(xs) == sorted(xs)
            assert layout["nodes"][parent][0] == pytest.approx((xs[0] + xs[-1]) / 2)
            assert layout["nodes"][parent][1] < min(ys) == max(ys)
