// The first steps of a layered drawing (Sugiyama's method): a layer for each node, and an order in each row.

/** Each node's layer is its number of steps from the start, so an edge may join two nodes of one layer. */
function breadthFirstLayers(count, edges) {
  const successors = range(count).map(() => []);
  for (const [from, to, , bothWays] of edges) {
    successors[from].push(to);
    if (bothWays) successors[to].push(from);
  }
  const layers = Array(count);
  for (const root of range(count)) {
    if (root in layers) continue;
    layers[root] = 0;
    const queue = [root];
    for (const node of queue) {
      for (const next of successors[node]) {
        if (next in layers) continue;
        layers[next] = layers[node] + 1;
        queue.push(next);
      }
    }
  }
  return layers;
}

/** No edge stays within a layer. Cycles are broken by directing every edge away from the start. */
function longestPathLayers(count, edges) {
  const steps = breadthFirstLayers(count, edges);
  const layers = Array(count);
  for (const node of range(count).sort((a, b) => steps[a] - steps[b])) {
    const neighbours = edges.flatMap(([from, to]) => (from === node ? [to] : to === node ? [from] : []));
    const earlier = neighbours.filter((each) => each in layers);
    layers[node] = largest([0, ...earlier.map((each) => layers[each] + 1)]);
  }
  return layers;
}

/**
 * Rows of items, in which every link joins two neighbouring rows. Even rows are the layers of nodes, and odd
 * rows hold the edges' labels. An edge becomes a chain, with a dummy item in each row that it passes. If it
 * joins two nodes of one layer, it dips into the row below.
 */
function rowsAndChains(layers, edges) {
  const rows = range(2 * largest(layers) + 2).map(() => []);
  const add = (row, more) => {
    const item = { row, above: [], below: [], ...more };
    rows[row].push(item);
    return item;
  };
  const nodes = layers.map((layer, node) => add(2 * layer, { node }));
  const chains = edges.map(([from, to, label]) => {
    const [first, last] = [nodes[from], nodes[to]];
    const [length, step] = [Math.abs(last.row - first.row) || 2, last.row < first.row ? -1 : 1];
    const dummies = range(length - 1).map((at) => add(first.row + step * (at + 1), {}));
    const labelled = dummies[2 * Math.floor(dummies.length / 4)];
    labelled.label = label;
    const items = [first, ...dummies, last];
    items.slice(1).forEach((item, at) => {
      const [upper, lower] = item.row < items[at].row ? [item, items[at]] : [items[at], item];
      upper.below.push(lower);
      lower.above.push(upper);
    });
    return { items, labelled };
  });
  return { rows, nodes, chains };
}

const renumber = (row) => row.forEach((item, at) => (item.order = at));

function crossingsBelow(row) {
  const earlier = []; // where the links of the items so far end, in rising order
  let count = 0;
  for (const item of row) {
    for (const end of item.below.map((each) => each.order).sort((a, b) => a - b)) {
      const at = earlier.findLastIndex((other) => other <= end) + 1;
      count += earlier.length - at;
      earlier.splice(at, 0, end);
    }
  }
  return count;
}

/** The barycentre heuristic: sort a row by the mean place of each item's neighbours on one side. */
function sortByNeighbours(row, side) {
  const linked = row.filter((item) => item[side].length);
  for (const item of linked) item.barycentre = mean(item[side].map((each) => each.order));
  linked.sort((a, b) => a.barycentre - b.barycentre).reverse();
  row.forEach((item, at) => (row[at] = item[side].length ? linked.pop() : item));
  renumber(row);
}

/** Swap two neighbours whenever their links then cross no more often. Swapping on a tie finds more orders. */
function transpose(row) {
  const crossings = (left, right) =>
    sum(
      ["above", "below"].flatMap((side) =>
        left[side].map((one) => right[side].filter((other) => other.order < one.order).length),
      ),
    );
  for (let at = 1; at < row.length; at++) {
    if (crossings(row[at], row[at - 1]) <= crossings(row[at - 1], row[at])) {
      [row[at - 1], row[at]] = [row[at], row[at - 1]];
    }
  }
  renumber(row);
}

const SWEEPS = 8;
const ORDERING_EFFORT = 6000; // tries times items, so that a large graph gets fewer tries

/** Reorder the rows for few crossings and short dips. Gives what is left of those faults, as one number. */
function reduceCrossings({ rows, chains }) {
  const dips = chains.map(({ items }) => items).filter((items) => items[0].row === items.at(-1).row);
  let best = { faults: Infinity };
  const keepIfBest = () => {
    const detours = sum(dips.map(([first, , last]) => Math.abs(first.order - last.order) - 1));
    const faults = sum(rows.map(crossingsBelow)) + detours / 2;
    if (faults < best.faults) best = { faults, rows: rows.map((row) => [...row]) };
  };
  let seed = 1; // the same graph is always drawn the same way
  const random = () => (seed = (seed * 48271) % 2147483647);
  for (let tries = ORDERING_EFFORT / rows.flat().length; tries > 0 && best.faults > 0; tries--) {
    rows.forEach(renumber);
    for (const sweep of range(SWEEPS)) {
      for (const row of sweep % 2 ? [...rows].reverse() : rows) {
        sortByNeighbours(row, sweep % 2 ? "below" : "above");
      }
      keepIfBest();
      rows.forEach(transpose);
      keepIfBest();
    }
    for (const row of rows) {
      for (const item of row) item.order = random();
      row.sort((a, b) => a.order - b.order);
    }
  }
  best.rows.forEach((row, at) => renumber((rows[at] = row)));
  return best.faults;
}
