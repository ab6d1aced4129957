// Where a graph's nodes and edges go. Each layout gives a size, each node's centre and each edge's points.

/** `steady` keeps nodes in the order given, so that a growing tree does not shuffle. */
function layeredLayout(sizes, edges, rankdir, steady = false) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 16, edgesep: 12, ranksep: steady ? 26 : 14, marginx: 8, marginy: 8 });
  sizes.forEach((size, at) => graph.setNode(`n${at}`, { ...size }));
  edges.forEach(([from, to, label], at) =>
    graph.setEdge(`n${from}`, `n${to}`, { width: 7 * label.length + 6, height: label ? 12 : 6, labelpos: "c" }, `e${at}`));
  dagre.layout(graph, { disableOptimalOrderHeuristic: steady });
  return {
    ...graph.graph(),
    nodes: sizes.map((_, at) => graph.node(`n${at}`)),
    edges: edges.map(([from, to], at) => graph.edge(`n${from}`, `n${to}`, `e${at}`)),
  };
}

/** Across or downwards, whichever can be drawn larger on a stage of the usual shape. */
function fittingLayout(sizes, edges) {
  const extent = ({ width, height }) => Math.max(width / 1.7, height);
  return ["LR", "TB"].map((rankdir) => layeredLayout(sizes, edges, rankdir)).sort((a, b) => extent(a) - extent(b))[0];
}

function ringLayout(sizes, edges) {
  const widest = largest(sizes.map((size) => size.width));
  const radius = Math.max(110, (sizes.length * (widest + 26)) / (2 * Math.PI));
  const middle = radius + widest / 2 + 8;
  const around = (turns) => ({ x: middle + radius * Math.sin(2 * Math.PI * turns), y: middle - radius * Math.cos(2 * Math.PI * turns) });
  const clear = (widest / 2 + 4) / (2 * Math.PI * radius);
  const arc = ([from]) => range(9).map((at) => around(from / sizes.length + clear + (at / 8) * (1 / sizes.length - 2 * clear)));
  return {
    width: 2 * middle,
    height: 2 * middle,
    nodes: sizes.map((_, at) => around(at / sizes.length)),
    edges: edges.map((edge) => ({ points: arc(edge) })),
  };
}
