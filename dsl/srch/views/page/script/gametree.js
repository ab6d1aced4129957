// A game tree as an exam draws it: triangles for MAX and MIN, alpha and beta beside them, pruned branches cut.

const LEVEL = 104; // the height of a level
const WIDEST_AT_FIRST = 28; // leaves; deeper levels start folded

class GameTree {
  /** The nodes come depth first. A frame is a moment of the search: a node is entered, or left. */
  constructor({ nodes, notes, algorithm }) {
    this.nodes = nodes.map((node) => ({ ...node, children: [] }));
    for (const node of this.nodes) {
      node.up = this.nodes[node.parent];
      node.depth = node.up ? node.up.depth + 1 : 0;
      node.up?.children.push(node);
    }
    const widths = [];
    for (const { depth } of this.nodes) widths[depth] = (widths[depth] ?? 0) + 1;
    const tooWide = widths.findIndex((width, depth) => depth > 1 && width > WIDEST_AT_FIRST);
    for (const node of this.nodes) node.isFolded = tooWide > 0 && node.depth >= tooWide - 1;
    const isOneOperator = new Set(this.nodes.slice(1).map(({ step }) => step.split("(")[0])).size === 1;
    for (const node of this.nodes) {
      const brief = isOneOperator ? node.step.replace(/^[^(]*\((.*)\)$/, "$1") : node.step;
      node.label = [node.name ? "" : brief.slice(0, 18), node.odds].filter(Boolean).join(" · ");
    }

    this.picture = svg("svg", { role: "group", "aria-label": `Game tree of ${algorithm}` });
    this.viewport = html("div", { class: "viewport", tabindex: 0 }, this.picture);
    this.caption = html("div", { class: "caption", "aria-live": "polite" });
    this.state = html("pre");
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
    this.slider.oninput = () => this.jump(Number(this.slider.value));
    const stepper = (label, sign, by) => {
      const button = html("button", { "aria-label": label, title: label }, sign);
      button.onclick = () => this.jump(this.frame + by);
      return button;
    };
    const key = "▲ MAX, ▼ MIN, ● chance, ■ the end. Click a node to see its state, and to unfold or fold it.";
    const remarks = [key, ...notes].map((note) => html("p", { class: "note" }, note));
    this.element = html(
      "div",
      { class: "game-tree" },
      html("div", { class: "card tree" }, this.viewport, remarks),
      html("div", { class: "card position" }, this.state),
      html(
        "div",
        { class: "card controls" },
        this.caption,
        html("div", { class: "transport" }, stepper("Back", "◀", -1), stepper("Forward", "▶", 1), this.slider),
      ),
    );
    this.arrange();
  }

  open(frame) {
    if (frame !== undefined) this.jump(frame);
    else this.reveal(this.selected);
  }

  press(key) {
    const to = { ArrowLeft: this.frame - 1, ArrowRight: this.frame + 1, Home: 0, End: Infinity }[key];
    if (to !== undefined) this.jump(to);
    return to !== undefined;
  }

  /** Place the unfolded nodes, each over the middle of its children, and list the moments of their search. */
  arrange(selected) {
    [this.shown, this.moments] = [[], []];
    let right = 30;
    const pending = [[this.nodes[0], false]];
    while (pending.length) {
      const [node, isLeft] = pending.pop();
      const children = node.isFolded ? [] : node.children;
      if (isLeft) {
        node.x = (children[0].x + children.at(-1).x) / 2;
        node.left = this.moments.push(node) - 1;
        continue;
      }
      this.shown.push(node);
      node.y = 44 + LEVEL * node.depth;
      node.entered = node.left = this.moments.push(node) - 1;
      if (children.length) {
        pending.push([node, true], ...children.map((child) => [child, false]).reverse());
        right += 10;
      } else {
        const texts = 7.2 * longest([node.label, node.name, node.window]);
        const width = Math.max(34, texts, 9.6 * node.value.split(" ")[0].length) + 12; // a value is in bold
        node.x = right + width / 2;
        right += width;
      }
    }
    const [width, height] = [right + 60, largest(this.shown.map(({ y }) => y)) + 70];
    set(this.picture, { width, height, viewBox: `0 0 ${width} ${height}` });
    this.slider.max = this.moments.length - 1;
    this.jump(Infinity, selected);
  }

  jump(frame, selected) {
    this.frame = Math.max(0, Math.min(frame, this.moments.length - 1));
    this.slider.value = this.frame;
    const node = (this.selected = selected ?? this.moments[this.frame]);
    this.picture.replaceChildren(
      ...this.shown.filter(({ up }) => up).map((each) => this.branch(each)),
      ...this.shown.map((each) => this.mark(each)),
    );
    const window = this.windowOf(node);
    const outcome = node.fate === "pruned" ? "is pruned" : `has the value ${node.value}`;
    const verdict = node.left > this.frame ? "is entered" : outcome;
    this.caption.replaceChildren(html("b", {}, node.name || node.step), verdict, html("span", {}, window));
    this.state.textContent = node.state;
    if (!selected) this.reveal(node);
  }

  reveal({ x, y }) {
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.viewport;
    if (x < scrollLeft + 60 || x > scrollLeft + clientWidth - 120) this.viewport.scrollLeft = x - clientWidth / 2;
    if (y < scrollTop + 30 || y > scrollTop + clientHeight - 50) this.viewport.scrollTop = y - clientHeight / 2;
  }

  /** Alpha and beta as they stand: as the last child that is done left them. */
  windowOf(node) {
    if (node.entered > this.frame || node.side === "chance") return "";
    const done = node.children.filter((child) => child.after && (node.isFolded || child.left <= this.frame));
    return done.at(-1)?.after ?? node.window;
  }

  classesOf(node) {
    if (node.entered > this.frame) return "ahead";
    const isBest = node.isBest && this.frame === this.moments.length - 1;
    return node.fate === "pruned" ? "pruned" : isBest ? "best" : "";
  }

  branch(node) {
    const { up, x, y } = node;
    const [top, bottom] = [up.y + 18, y - 20];
    const [cutX, cutY] = [(up.x + x) / 2, (top + bottom) / 2];
    const isCut = node.fate === "pruned" && node.entered <= this.frame;
    return svg(
      "g",
      { class: `branch ${this.classesOf(node)}` },
      svg("path", { d: `M${up.x} ${top}L${x} ${bottom}` }),
      isCut && svg("path", { class: "cut", d: `M${cutX - 6} ${cutY - 6}l12 12m0 -12l-12 12` }),
      svg("text", { x, y: bottom - 6 }, node.label),
    );
  }

  mark(node) {
    const shapes = {
      MAX: "M0 -22L24 18H-24Z",
      MIN: "M0 20L24 -20H-24Z",
      chance: "M-19 -1a19 19 0 1 0 38 0a19 19 0 1 0 -38 0",
    };
    const isDone = node.left <= this.frame && node.fate !== "pruned";
    const [value, visits] = isDone ? node.value.split(/ ?(?=n=)/) : [""];
    const isOpen = node.children.length > 0 && !node.isFolded;
    const window = this.windowOf(node);
    const more = node.fate === "repeat" ? "again" : !isOpen && node.side && node.fate !== "pruned" ? "⋯" : "";
    const beside = isOpen && window ? window.split(" ") : [];
    const below = [isOpen ? "" : node.name, visits, isOpen ? "" : window, more].filter(Boolean);
    const element = svg(
      "g",
      {
        class: `node ${node.side || "leaf"} ${this.classesOf(node)} ${node === this.selected ? "selected" : ""}`,
        transform: `translate(${node.x} ${node.y})`,
      },
      svg("title", {}, `${node.step}\n${node.state}`),
      svg("path", { d: shapes[node.side] ?? "M-18 -19h36v36h-36Z" }),
      svg("text", { class: "value", y: { MAX: 10, MIN: -5 }[node.side] ?? 0 }, value),
      isOpen && svg("text", { class: "name", x: -30, y: 2 }, node.name),
      beside.map((text, at) => svg("text", { class: "window", x: 30, y: 14 * at - 6 }, text)),
      below.map((text, at) => svg("text", { class: "below", y: 35 + 13 * at }, text)),
    );
    element.onclick = () => {
      const before = node.x - this.viewport.scrollLeft;
      if (node.children.length && (node.isFolded || node === this.selected)) {
        node.isFolded = !node.isFolded;
        this.arrange(node);
        this.viewport.scrollLeft = node.x - before;
      } else this.jump(this.frame, node);
    };
    return element;
  }
}
