// Where a graph's nodes and edges go. Each layout gives a size, each node's centre and each edge's points.

const MOST_EDGES_TO_TRY = 50;

/** `steady` keeps nodes in the order given, so that a growing tree does not shuffle. */
function layeredLayout(sizes, edges, { steady = false, shuffle = 0, ...options }) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 22, edgesep: 14, ranksep: 20, marginx: 8, marginy: 8, ...options });
  const shuffled = (items) =>
    range(items.length).sort((a, b) => Math.sin(a * shuffle) - Math.sin(b * shuffle));
  for (const at of shuffled(sizes)) graph.setNode(`n${at}`, { ...sizes[at] });
  for (const at of shuffled(edges)) {
    const [from, to, label] = edges[at];
    const room = { width: 7 * label.length + 6, height: label ? 12 : 6, labelpos: "c" };
    graph.setEdge(`n${from}`, `n${to}`, room, `e${at}`);
  }
  dagre.layout(graph, { disableOptimalOrderHeuristic: steady });
  return {
    ...graph.graph(),
    nodes: sizes.map((_, at) => graph.node(`n${at}`)),
    edges: edges.map(([from, to], at) => graph.edge(`n${from}`, `n${to}`, `e${at}`)),
  };
}

function crossings({ edges }) {
  const segments = edges.flatMap(({ points }) => points.slice(1).map((point, at) => [points[at], point]));
  const side = ([a, b], c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const straddles = (line, [c, d]) => side(line, c) * side(line, d) < 0;
  return (
    segments.flatMap((one) => segments.filter((other) => straddles(one, other) && straddles(other, one)))
      .length / 2
  );
}

/** A small graph is laid out in several ways. The best has few crossings, and suits a stage of the usual shape. */
function fittingLayout(sizes, edges) {
  if (edges.length > MOST_EDGES_TO_TRY) return layeredLayout(sizes, edges, { rankdir: "TB" });
  const ways = ["LR", "TB"].flatMap((rankdir) => range(12).map((shuffle) => ({ rankdir, shuffle })));
  const layouts = ways.map((way) => layeredLayout(sizes, edges, way));
  const faults = layouts.map(
    (layout) => Math.max(layout.width / 1.7, layout.height) * (1 + crossings(layout) / 3),
  );
  return layouts[faults.indexOf(smallest(faults))];
}

const treeLayout = (sizes, edges) =>
  layeredLayout(sizes, edges, { rankdir: "TB", nodesep: 12, steady: true });

function ringLayout(sizes, edges) {
  const widest = largest(sizes.map((size) => size.width));
  const radius = Math.max(110, (sizes.length * (widest + 26)) / (2 * Math.PI));
  const middle = radius + widest / 2 + 8;
  const around = (turns) => ({
    x: middle + radius * Math.sin(2 * Math.PI * turns),
    y: middle - radius * Math.cos(2 * Math.PI * turns),
  });
  const clear = (widest / 2 + 4) / (2 * Math.PI * radius);
  const arc = ([from]) =>
    range(9).map((at) => around(from / sizes.length + clear + (at / 8) * (1 / sizes.length - 2 * clear)));
  return {
    width: 2 * middle,
    height: 2 * middle,
    nodes: sizes.map((_, at) => around(at / sizes.length)),
    edges: edges.map((edge) => ({ points: arc(edge) })),
  };
}
