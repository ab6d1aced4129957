// Where a graph's nodes and edges go. Each layout gives a size, each node's centre, and each edge's points
// and the centre of its label.

const STAGE_SHAPE = innerWidth < innerHeight ? 0.9 : 1.7; // its usual width over its height
const MOST_ITEMS_TO_TRY = 20_000; // a second layering that needs more is not worth the wait
const SIBLING_GAP = 12;
const BRANCH_HEIGHT = 30;
const MOST_BOXES_ON_A_MAP = 150;
const LARGEST_MAP = [1300, 800];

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

/** How far to go from a box's centre towards a point to leave the box, as a share of the way. */
const shareToLeave = ({ width, height }, dx, dy) =>
  Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));

/** The least scale at which no two boxes touch, and each edge has room for its label. */
function scaleToPart(sizes, edges, places) {
  const needed = (a, b, room) => {
    const [dx, dy] = [0, 1].map((axis) => places[a][axis] - places[b][axis]);
    const width = sizes[a].width + sizes[b].width + 2 * room.width;
    return shareToLeave({ width, height: sizes[a].height + sizes[b].height + 2 * room.height }, dx, dy);
  };
  const apart = sizes.flatMap((_, a) => range(a).map((b) => needed(a, b, { width: 8, height: 10 })));
  const joined = edges.map(([a, b, label]) => {
    const { width, height } = labelSize(label);
    return a === b ? 0 : needed(a, b, { width: width + 14, height: height + 12 });
  });
  return largest([0, ...apart, ...joined]);
}

/** Nodes where the model puts them. If their boxes would need too large a map, they are `dots`. */
function mapLayout(boxes, edges, places) {
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [left, top] = [smallest(xs), largest(ys)];
  const [across, down] = [largest(xs) - left || 1e-9, top - smallest(ys) || 1e-9];
  const fitting = (width, height) => Math.min(width / across, height / down);
  const parting = boxes.length <= MOST_BOXES_ON_A_MAP ? scaleToPart(boxes, edges, places) : Infinity;
  const dots = parting > fitting(...LARGEST_MAP);
  const wide = Math.min(820, innerWidth - 100);
  const scale = dots ? fitting(wide, 460) : Math.max(parting, fitting(wide / 2, 280));
  const sizes = dots ? boxes.map(() => ({ width: 12, height: 12 })) : boxes;
  const padX = dots ? 30 : largest(sizes.map(({ width }) => width / 2)) + MARGIN;
  const padY = dots ? 24 : largest(sizes.map(({ height }) => height / 2)) + MARGIN;
  const nodes = places.map(([x, y]) => ({ x: padX + (x - left) * scale, y: padY + (top - y) * scale }));
  const joined = new Set(edges.map(([a, b]) => `${a} ${b}`));
  const labels = []; // each keeps clear of those before it, if it can
  const line = ([a, b, label]) => {
    const [dx, dy] = [nodes[b].x - nodes[a].x, nodes[b].y - nodes[a].y];
    const length = Math.hypot(dx, dy);
    const aside = joined.has(`${b} ${a}`) && length ? 22 / length : 0; // opposite edges bow apart
    const at = (share, bow = 0) => ({
      x: nodes[a].x + share * dx - bow * dy,
      y: nodes[a].y + share * dy + bow * dx,
    });
    const [from, to] = [a, b].map((end) => Math.min(0.5, shareToLeave(sizes[end], dx, dy)));
    const middle = (from + 1 - to) / 2;
    const size = labelSize(label);
    const isClear = ({ x, y }) =>
      labels.every((other) => Math.abs(other.x - x) > size.width || Math.abs(other.y - y) > size.height);
    const spots = [0, -0.2, 0.2].map((shift) => at(middle + shift * (1 - from - to), aside * 0.7));
    const spot = (label && !dots && spots.find(isClear)) || spots[0];
    labels.push(spot);
    return { points: [at(from), at(middle, aside), at(1 - to)], ...spot };
  };
  return {
    width: across * scale + 2 * padX,
    height: down * scale + 2 * padY,
    nodes,
    edges: edges.map(line),
    dots,
  };
}
