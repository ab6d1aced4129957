// The last steps of a layered drawing: coordinates for ordered rows, and each edge's way through them.

const MARGIN = 8;
const NODE_GAP = 22;
const EDGE_GAP = 10;
const LAYER_GAP = 22;
const MOST_PLACING_SWEEPS = 80;
const PLACING_EFFORT = 100_000; // sweeps times items, so that a large graph gets fewer sweeps

function labelSize(label) {
  const lines = label ? label.split("\n") : [];
  const arrow = lines.length > 1 ? 4 : 0;
  return { width: lines.length && 7 * (longest(lines) + arrow) + 6, height: 14 * lines.length };
}

const turned = ({ x, y, width, height }) => ({ x: y, y: x, width: height, height: width });

/**
 * Move a row's items as near to the x that each wants as their order and gaps allow. Items that would
 * collide move as one block, to the mean of their wishes (the pool-adjacent-violators algorithm).
 */
function spread(row, wanted) {
  const blocks = [];
  for (const item of row) {
    const block = { count: 1, total: wanted(item) - item.offset };
    while (blocks.length && blocks.at(-1).total / blocks.at(-1).count > block.total / block.count) {
      const { count, total } = blocks.pop();
      block.count += count;
      block.total += total;
    }
    blocks.push(block);
  }
  const shifts = blocks.flatMap(({ count, total }) => Array(count).fill(total / count));
  row.forEach((item, at) => (item.x = item.offset + shifts[at]));
}

/** Set each item's x, near those that it is linked to. Gives the drawing's width. */
function placeAcross(rows) {
  for (const row of rows) {
    row.forEach((item, at) => {
      const left = row[at - 1];
      const gap = Math.max(item.roomBefore, "node" in item || (left && "node" in left) ? NODE_GAP : EDGE_GAP);
      item.offset = left ? left.offset + (left.width + item.width) / 2 + gap : 0; // when packed tight
    });
    spread(row, ({ above }) => (above.length ? mean(above.map(({ x }) => x)) : 0));
  }
  const amongNeighbours = (item) => mean([item, ...item.above, ...item.below].map((each) => each.x));
  const items = rows.flat();
  for (const sweep of range(Math.min(MOST_PLACING_SWEEPS, Math.ceil(PLACING_EFFORT / items.length)))) {
    for (const row of sweep % 2 ? [...rows].reverse() : rows) spread(row, amongNeighbours);
  }
  const left = smallest(items.map((item) => item.x - item.width / 2));
  for (const item of items) item.x += MARGIN - left;
  return largest(items.map((item) => item.x + item.width / 2)) + MARGIN;
}

/** Set each item's y, and the height of its row. Gives the drawing's height. */
function placeDown(rows) {
  let top = MARGIN;
  for (const [at, row] of rows.entries()) {
    let height = largest([0, ...row.map((item) => item.height)]);
    if (at % 2 && (row.length || at < rows.length - 1)) {
      // Edges that run far sideways get more height, or they would lie too flat to tell apart.
      const reach = largest([0, ...row.flatMap((item) => item.above.map(({ x }) => Math.abs(x - item.x)))]);
      height += LAYER_GAP + Math.min(reach / 7, 3 * LAYER_GAP);
    }
    for (const item of row) Object.assign(item, { y: top + height / 2, rowHeight: height });
    top += height;
  }
  return top + MARGIN;
}

/** The points at which an edge leaves a node and its row, on the way to `next`. */
function exitPoints(node, next) {
  const x = node.x + Math.max(0, node.width / 2 - 6) * Math.tanh((next.x - node.x) / node.width);
  const at = (height) => ({ x, y: node.y + (Math.sign(next.y - node.y) * height) / 2 });
  const hasTallerNeighbour = node.rowHeight > node.height;
  return (hasTallerNeighbour ? [node.height, node.rowHeight - 1, node.rowHeight + 1] : [node.height]).map(at);
}

/** The way of an edge past a layer of nodes: straight, and a little beyond the layer at both ends. */
function passingPoints({ x, y, rowHeight }, before) {
  const ends = [-rowHeight / 2 - 6, -rowHeight / 2 + 6, rowHeight / 2 - 6, rowHeight / 2 + 6];
  return ends.map((end) => ({ x, y: y + Math.sign(y - before.y) * end }));
}

/** A step along one axis for a smooth curve through `b` that never swings beyond `a`, `b` and `c`. */
const tangent = (a, b, c) =>
  (Math.sign(b - a) + Math.sign(c - b)) * 0.2 * Math.min(Math.abs(b - a), Math.abs(c - b));

/** Points for `curveThrough`, which passes midway between each two. So a label gets one on either side. */
function chainPoints(items) {
  const inLayers = range((items.length + 1) / 2).map((layer) => {
    const at = 2 * layer;
    if (at === 0) return exitPoints(items[0], items[1]);
    if (at === items.length - 1) return exitPoints(items[at], items[at - 1]).reverse();
    return passingPoints(items[at], items[at - 1]);
  });
  return inLayers.flatMap((points, layer) => {
    if (layer === 0) return points;
    const [before, { x, y }, after] = [inLayers[layer - 1].at(-1), items[2 * layer - 1], points[0]];
    const [dx, dy] = [tangent(before.x, x, after.x), tangent(before.y, y, after.y)];
    return [{ x: x - dx, y: y - dy }, { x: x + dx, y: y + dy }, ...points];
  });
}

function straightEdge(from, to) {
  const side = Math.sign(to.x - from.x) / 2;
  const points = [from.x + side * from.width, to.x - side * to.width].map((x) => ({ x, y: from.y }));
  return { points, x: mean(points.map(({ x }) => x)), y: from.y };
}

/** An edge between two nodes that stand side by side needs no dip. Takes its dummy out of the rows. */
function straightenDips({ rows, chains }) {
  for (const chain of chains) {
    const [first, dummy, last] = chain.items;
    const right = first.order < last.order ? last : first;
    if (first.row !== last.row || Math.abs(first.order - last.order) !== 1 || right.straightEdge) continue;
    right.straightEdge = chain;
    chain.isStraight = true;
    for (const items of [rows[dummy.row], first.below, last.below]) items.splice(items.indexOf(dummy), 1);
  }
}

/** A layout from rows that are in order. If it is `sideways`, the layers run from left to right. */
function placeRows({ rows, nodes, chains }, sizes, sideways) {
  const facing = sideways ? turned : ({ x, y, width, height }) => ({ x, y, width, height });
  for (const item of rows.flat()) {
    const { width, height } = facing("node" in item ? sizes[item.node] : labelSize(item.label));
    const joining = item.straightEdge && facing(labelSize(item.straightEdge.labelled.label));
    Object.assign(item, { width, height, roomBefore: joining ? joining.width + LAYER_GAP + 6 : 0 });
  }
  const width = placeAcross(rows);
  const height = placeDown(rows);
  const edges = chains.map(({ items, labelled, isStraight }) =>
    isStraight ? straightEdge(items[0], items[2]) : { ...labelled, points: chainPoints(items) },
  );
  return {
    ...facing({ width, height }),
    nodes: nodes.map(facing),
    edges: edges.map((edge) => ({ ...facing(edge), points: edge.points.map(facing) })),
  };
}
