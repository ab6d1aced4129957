// A graph or a tree, whose nodes and edges change their looks.

const LINE = 14;
const PADDING = 5;

function curveThrough(points) {
  const at = ({ x, y }) => `${x} ${y}`;
  const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const bends = points
    .slice(1, -1)
    .map(
      (point, index) =>
        `Q ${at(point)} ${at(index === points.length - 3 ? points.at(-1) : between(point, points[index + 2]))}`,
    );
  return `M ${at(points[0])} ${bends.join(" ")} L ${at(points.at(-1))}`;
}

function edgeShapes({ points, x, y }, [, , label, bothWays]) {
  const [before, tip] = points.slice(-2);
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${angle})`;
  return [
    svg("path", { d: curveThrough(points) }),
    !bothWays && svg("polygon", { points: "1,0 -8,4.5 -8,-4.5", transform }),
    label && svg("text", { x, y }, label),
  ].filter(Boolean);
}

function nodeShape(lines, { width, height }) {
  const row = (index) => PADDING + (index + 0.5) * LINE - height / 2;
  return svg(
    "g",
    { class: "node floor" },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 8 }),
    lines.map((line, index) => svg("text", { y: row(index), class: lines.length > 1 ? "rows" : "" }, line)),
    svg("text", { class: "small", y: row(lines.length) }),
  );
}

function scrollToShow(scroller, child) {
  const [inner, outer] = [child.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const off = (low, high) => {
    const hidden = inner[low] < outer[low] + inner.width || inner[high] > outer[high] - inner.height;
    return hidden ? (inner[low] + inner[high] - outer[low] - outer[high]) / 2 : 0;
  };
  scroller.scrollBy(off("left", "right"), off("top", "bottom"));
}

function graphPicture(data) {
  const [tape, edgeTape] = [new Tape(data.tape), new Tape(data.edgeTape)];
  const figures = largest(tape.looks.map((look) => look.text.length));
  const texts = data.nodes.map((name) => name.split("\n"));
  const sizes = texts.map((lines) => ({
    width: Math.max(34, 7.9 * largest(lines.map((line) => line.length)) + 16, 5.8 * figures + 8),
    height: (lines.length + (figures ? 1 : 0)) * LINE + 2 * PADDING,
  }));
  const edges = data.edges.map(() => svg("g", { class: "edge floor" }));
  const nodes = texts.map((lines, at) => nodeShape(lines, sizes[at]));
  const picture = svg("svg", { role: "img", "aria-label": `A graph of ${nodes.length} nodes` }, edges, nodes);
  const element = html(
    "div",
    { class: `scroller ${data.grows ? "tree" : ""} ${figures ? "figured" : ""}`, tabindex: 0 },
    picture,
  );
  let arranged = 0;

  /** Lay out the first `count` nodes. A tree's nodes and edges are listed in the order that they appear. */
  function arrange(count) {
    const [boxes, links] = [
      sizes.slice(0, count),
      data.edges.filter(([from, to]) => Math.max(from, to) < count),
    ];
    const layout = (data.ring ? ringLayout : data.grows ? treeLayout : layeredLayout)(boxes, links);
    layout.nodes.forEach(({ x, y }, at) => moveTo(nodes[at], x, y));
    layout.edges.forEach((placed, at) => edges[at].replaceChildren(...edgeShapes(placed, links[at])));
    set(picture, { viewBox: `0 0 ${layout.width} ${layout.height}` });
    fitted(picture, layout.width, layout.height, data.grows ? 1.1 : 1.6);
    picture.style.minWidth = `${layout.width * (data.ring ? 0.3 : 0.68)}px`; // a large graph scrolls, and stays legible
    arranged = count;
  }

  function show(frame) {
    for (const at of edgeTape.seek(frame)) set(edges[at], { class: `edge ${edgeTape.look(at).role}` });
    for (const at of tape.seek(frame)) {
      set(nodes[at], { class: `node ${tape.look(at).role}` });
      nodes[at].lastChild.textContent = tape.look(at).text;
    }
    const count = nodes.filter((_, at) => tape.look(at).role !== "unseen").length;
    if (count && count !== arranged) arrange(count);
    const current = nodes.find((_, at) => tape.look(at).role === "current");
    if (current) scrollToShow(element, current);
  }

  return { element, show };
}
