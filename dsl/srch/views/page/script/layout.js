// Where a graph's nodes and edges go. Each layout gives a size, each node's centre, and each edge's points
// and the centre of its label.

const STAGE_SHAPE = 1.7; // its usual width over its height
const MOST_ITEMS_TO_TRY = 20_000; // a second layering that needs more is not worth the wait
const SIBLING_GAP = 12;
const BRANCH_HEIGHT = 26;

/** Of two layerings in two directions, the drawing that best combines a good fit with short, clear edges. */
function layeredLayout(sizes, edges) {
  const graphs = [breadthFirstLayers, longestPathLayers]
    .map((layering) => rowsAndChains(layering(sizes.length, edges), edges))
    .filter(({ rows }, at) => at === 0 || rows.flat().length <= MOST_ITEMS_TO_TRY);
  const layouts = graphs.flatMap((graph) => {
    const layersPassed = sum(graph.chains.map(({ items }) => (items.length - 3) / 2));
    const tangle = 1 + (reduceCrossings(graph) + layersPassed / 3) / (3 + edges.length / 10);
    straightenDips(graph);
    return [false, true].map((sideways) => {
      const layout = placeRows(graph, sizes, sideways);
      return { ...layout, badness: Math.max(layout.width / STAGE_SHAPE, layout.height) * tangle };
    });
  });
  return layouts.reduce((best, layout) => (layout.badness < best.badness ? layout : best));
}

/**
 * A tidy tree, or several side by side (Reingold and Tilford): each parent is centred over its children, and
 * each subtree lies as close to the one before as their outlines allow. Children keep their order, so a
 * growing tree does not shuffle.
 */
function treeLayout(sizes, edges) {
  const nodes = sizes.map((size) => ({ ...size, children: [] }));
  for (const [parent, child] of edges) {
    nodes[parent].children.push(nodes[child]);
    nodes[child].hasParent = true;
  }

  /** Set each sibling's x from their middle. Gives their outline: the left and right end at each depth. */
  function pack(siblings) {
    const outline = [];
    for (const node of siblings) {
      const own = [[-node.width / 2, node.width / 2], ...pack(node.children)];
      const shared = own.slice(0, outline.length);
      node.x = largest([0, ...shared.map(([left], depth) => outline[depth][1] + SIBLING_GAP - left)]);
      for (const [depth, [left, right]] of own.entries()) {
        outline[depth] = [outline[depth]?.[0] ?? node.x + left, node.x + right];
      }
    }
    const middle = siblings.at(-1)?.x / 2;
    for (const node of siblings) node.x -= middle;
    return outline.map((ends) => ends.map((end) => end - middle));
  }

  let level = nodes.filter((node) => !node.hasParent);
  const ends = pack(level).flat();
  for (const root of level) root.x += MARGIN - smallest(ends);
  let top = MARGIN;
  for (; level.length; level = level.flatMap((node) => node.children)) {
    const height = largest(level.map((node) => node.height));
    for (const node of level) {
      Object.assign(node, { y: top + height / 2, rowHeight: height });
      for (const child of node.children) child.x += node.x;
    }
    top += height + BRANCH_HEIGHT;
  }
  const branch = (parent, child) => [...exitPoints(parent, child), ...exitPoints(child, parent).reverse()];
  return {
    width: largest(ends) - smallest(ends) + 2 * MARGIN,
    height: top - BRANCH_HEIGHT + MARGIN,
    nodes,
    edges: edges.map(([parent, child]) => ({ points: branch(nodes[parent], nodes[child]) })),
  };
}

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
