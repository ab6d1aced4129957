// A graph or a tree, whose nodes and edges change their looks.

const LINE = 15;
const PADDING = 5;
const TAG_ROOM = 6;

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

/** A label of two lines names the step each way, so each line gets an arrow. */
function edgeLabel(label, points, x, y) {
  const lines = label.split("\n");
  const turn = Math.atan2(points.at(-1).y - points[0].y, points.at(-1).x - points[0].x) / (2 * Math.PI);
  const arrow = (back) =>
    lines.length > 1 ? `${"→↘↓↙←↖↑↗"[(Math.round(8 * turn) + 8 + 4 * back) % 8]} ` : "";
  return lines.map((line, at) =>
    svg("text", { x, y: y + 14 * (at - (lines.length - 1) / 2) }, arrow(at) + line),
  );
}

function edgeShapes({ points, x, y }, [, , label, bothWays]) {
  const [before, tip] = points.slice(-2);
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${angle})`;
  return [
    svg("path", { d: curveThrough(points) }),
    ...(bothWays ? [] : [svg("polygon", { points: "1,0 -8,4.5 -8,-4.5", transform })]),
    ...(label ? edgeLabel(label, points, x, y) : []),
  ];
}

/** Its last child is the text of its figures. A tag sits on its upper edge. */
function nodeShapes(lines, { width, height }, tag, isDot) {
  const row = (index) => (isDot ? 26 * index - 13 : PADDING + (index + 0.5) * LINE - height / 2);
  const [wide, high] = isDot ? [tag ? 16 : 9, tag ? 16 : 9] : [width, height];
  const tagWidth = 7.6 * tag?.length + 10;
  const kind = ["start", "goal", "depot"].includes(tag) ? `is-${tag}` : "";
  return [
    svg("rect", { x: -wide / 2, y: -high / 2, width: wide, height: high, rx: 8, class: kind }),
    tag &&
      svg(
        "g",
        {
          class: `tag ${kind}`,
          transform: `translate(${isDot ? 0 : (tagWidth - width) / 2} ${isDot ? 18 : -height / 2 - 3})`,
        },
        svg("rect", { x: -tagWidth / 2, y: -7, width: tagWidth, height: 14, rx: 7 }),
        svg("text", {}, tag),
      ),
    ...lines.map((line, index) =>
      svg("text", { y: row(index), class: lines.length > 1 ? "rows" : "" }, line),
    ),
    svg("text", { class: "small", y: row(lines.length) }),
  ].filter(Boolean);
}

function graphPicture(data) {
  const { tags = {}, places, grows } = data;
  const [tape, edgeTape] = [new Tape(data.tape), new Tape(data.edgeTape)];
  const figures = longest(tape.looks.map((look) => look.text));
  const texts = data.nodes.map((name) => name.split("\n"));
  const sizes = texts.map((lines, at) => ({
    width: Math.max(
      34,
      (lines.length > 1 ? 8.5 : 8) * longest(lines) + 16,
      7 * figures + 8,
      7 * (tags[at]?.length ?? 0),
    ),
    height: (lines.length + (figures ? 1 : 0)) * LINE + 2 * PADDING,
  }));
  const edges = data.edges.map(() => svg("g", { class: "edge floor" }));
  const nodes = texts.map(() => svg("g", { class: "node floor" }));
  const picture = svg("svg", { role: "img", class: figures ? "figured" : "" }, edges, nodes);
  const element = viewport(grows ? "Search tree" : "Graph", picture);
  element.classList.toggle("tree", Boolean(grows));
  let arranged = null;
  nodes.forEach((node, at) => (node.onclick = () => announce(node, data.nodes[at])));

  /** Lay out some of the nodes, and the edges between them. */
  function arrange(shown) {
    const index = new Map(shown.map((node, at) => [node, at]));
    const kept = range(edges.length).filter((at) =>
      data.edges[at].slice(0, 2).every((end) => index.has(end)),
    );
    const links = kept
      .map((at) => data.edges[at])
      .map(([a, b, ...rest]) => [index.get(a), index.get(b), ...rest]);
    const boxes = shown.map((node) => sizes[node]);
    const layout = (places ? mapLayout : grows ? treeLayout : layeredLayout)(boxes, links, places);
    for (const [at, node] of shown.entries()) {
      moveTo(nodes[node], layout.nodes[at].x, layout.nodes[at].y);
      if (!nodes[node].firstChild)
        nodes[node].append(...nodeShapes(texts[node], sizes[node], tags[node], layout.dots));
      nodes[node].lastChild.textContent = tape.look(node).text;
    }
    layout.edges.forEach((placed, at) => edges[kept[at]].replaceChildren(...edgeShapes(placed, links[at])));
    const isCrowded = layout.dots && shown.length * 5000 > layout.width * layout.height * 1.6;
    picture.classList.toggle("dots", Boolean(layout.dots));
    picture.classList.toggle("crowded", Boolean(isCrowded));
    set(picture, {
      viewBox: `0 ${-TAG_ROOM} ${layout.width} ${layout.height + TAG_ROOM}`,
      "aria-label": `A ${grows ? "tree" : "graph"} of ${shown.length} nodes and ${links.length} edges`,
    });
    fit(element, layout.width, layout.height + TAG_ROOM, {
      least: layout.dots ? 0 : 0.85,
      most: grows ? 1.25 : 2,
    });
  }

  function show(frame) {
    const classOf = ({ role, tint }) => `${role} ${tintClass(tint)}`;
    for (const at of edgeTape.seek(frame))
      edges[at]?.setAttribute("class", `edge ${classOf(edgeTape.look(at))}`);
    for (const at of tape.seek(frame)) {
      nodes[at]?.setAttribute("class", `node ${classOf(tape.look(at))}`);
      nodes[at]?.lastChild?.replaceChildren(tape.look(at).text);
    }
    const shown = range(nodes.length).filter((at) => tape.look(at).role !== "unseen");
    if (shown.length && shown.join() !== arranged) arrange(shown);
    arranged = shown.join();
    const withRole = (role) => nodes.find((_, at) => tape.look(at).role === role);
    for (const node of [withRole("next"), withRole("current")]) if (node) scrollToShow(element, node);
  }

  return { element, show };
}
