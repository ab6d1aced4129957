// Things that slide. Each keeps its element from frame to frame, and the style sheet animates the move.

const LOOKS = ["name", "tint", "width", "height"];

class Pieces {
  /** `dress(element, piece)` draws a piece whose looks are new to that element. */
  constructor(dress) {
    this.element = svg("g");
    this.dress = dress;
    this.shown = [];
  }

  /** Each piece has a `name`, `x` and `y`. One that was shown before is told where it came `from`. */
  show(pieces) {
    const spare = new Set(this.shown);
    const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
    const rules = [
      (old, piece) => old.name === piece.name && distance(old, piece) === 0,
      (old, piece) => old.name === piece.name,
      (old, piece) => distance(old, piece) <= SQUARE, // it changed its mark as it moved
    ];
    for (const matches of rules) {
      for (const piece of pieces.filter((each) => !each.element)) {
        const [old] = [...spare]
          .filter((each) => matches(each, piece))
          .sort((a, b) => distance(a, piece) - distance(b, piece));
        if (!old) continue;
        spare.delete(old);
        piece.element = old.element;
        piece.from = { x: old.x, y: old.y };
        if (LOOKS.some((part) => old[part] !== piece[part])) this.dress(piece.element, piece);
      }
    }
    for (const old of spare) old.element.remove();
    for (const piece of pieces) {
      if (!piece.element) this.dress((piece.element = this.element.appendChild(svg("g"))), piece);
      moveTo(piece.element, piece.x, piece.y);
    }
    this.shown = pieces;
  }
}

function dressPiece(element, { name, width, height, tint, gap, font }) {
  set(element, { class: `piece ${tintClass(tint)}` });
  element.replaceChildren(
    svg("rect", {
      x: gap,
      y: gap,
      width: width - 2 * gap,
      height: height - 2 * gap,
      rx: tint === "player" && width === height && width <= SQUARE ? SQUARE : 8,
    }),
    svg("text", { x: width / 2, y: height / 2, "font-size": fontFor(name, width - 4 * gap, font) }, name),
  );
}
