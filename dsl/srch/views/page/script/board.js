// A board: its numbered squares, the pieces that slide over them, a route, and shapes such as goals.

const WALL = { role: "wall", text: "", small: [], tint: 0 };
const FLOOR = { ...WALL, role: "floor" };
const MOST_NAMED = 40; // rows or columns, of which each has its name written
const UNDER_PIECES = ["arrow", "line", "box"];
const slides = (look) => look.role === "tile" || look.role === "car";

/** A shape's ends are rows and columns. It joins their centres, or frames the squares between them. */
function boardShape([kind, top, left, bottom, right, label], pen) {
  const [x1, y1, x2, y2] = [left, top, right, bottom].map((at) => (at + 0.5) * SQUARE);
  const group = (...parts) => svg("g", { class: `shape ${kind}`, "stroke-width": pen }, ...parts);
  if (kind === "line" || kind === "clash") {
    const inset = kind === "clash" ? 18 / (Math.hypot(x2 - x1, y2 - y1) || 1) : 0;
    const [dx, dy] = [(x2 - x1) * inset, (y2 - y1) * inset];
    return group(
      svg("line", { x1: x1 + dx, y1: y1 + dy, x2: x2 - dx, y2: y2 - dy }),
      label && svg("text", { x: (x1 + x2) / 2, y: (y1 + y2) / 2 }, label),
    );
  }
  if (kind === "arrow") {
    const length = Math.hypot(x2 - x1, y2 - y1) - SQUARE * 0.6;
    const transform = `translate(${x1} ${y1}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
    return group(svg("path", { transform, d: `M -10 0 H ${length} m -11 -10 l 11 10 l -11 10` }));
  }
  const half = kind === "box" ? SQUARE / 2 : Math.max(SQUARE / 2 - (kind === "goal" ? 6 : 2.5), 2.5 * pen);
  const size = { width: x2 - x1 + 2 * half, height: y2 - y1 + 2 * half };
  return group(
    svg("rect", { x: x1 - half, y: y1 - half, ...size, rx: kind === "box" ? 0 : 8 }),
    kind === "back" && svg("text", { x: x2 + half + 14, y: y2 }, "↩"),
  );
}

/**
 * The names of the rows and columns, and the room that they take. On a large board only some are written.
 * `follow` keeps them in view when the board is scrolled so far.
 */
function boardAxes(rows, columns) {
  const usual = Math.max(18, (Math.max(rows.length, columns.length * 0.8) * SQUARE) / 32);
  const size = rows.length <= MOST_NAMED ? Math.min(usual, SQUARE * 0.7) : usual;
  const tight = Math.max(size * 0.6, fontFor("0".repeat(longest(columns)), SQUARE - 12, size));
  const columnSize = columns.length <= MOST_NAMED ? tight : size;
  const [left, top] = [size * (0.6 * longest(rows) + 0.8), size * 1.6];
  const some = (names, room) => [...names.entries()].filter(([at]) => at % Math.ceil(room / SQUARE) === 0);
  const down = svg(
    "g",
    { "font-size": size },
    svg("rect", { x: -left - 2, width: left - 2, height: rows.length * SQUARE }),
    some(rows, size * 1.3).map(([at, name]) =>
      svg("text", { class: "end", x: -size / 2, y: (at + 0.5) * SQUARE }, name),
    ),
  );
  const across = svg(
    "g",
    { "font-size": columnSize },
    svg("rect", { y: -top - 2, width: columns.length * SQUARE, height: top - 2 }),
    some(columns, longest(columns) * columnSize * 0.62).map(([at, name]) =>
      svg("text", { x: (at + 0.5) * SQUARE, y: -size * 0.8 }, name),
    ),
  );
  const follow = (x, y) => {
    moveTo(down, x, 0);
    moveTo(across, 0, y);
  };
  return { element: svg("g", { class: "axes" }, down, across), left, top, follow };
}

function boardPicture(data) {
  const { walls, pixels, route = [], reach = [], shapes = [], overlays = [], variables } = data;
  const [rows, columns] = [data.rows.length, data.columns.length];
  const [width, height] = [columns * SQUARE, rows * SQUARE];
  const tape = new Tape(data.tape);
  const corner = (cell) => [(cell % columns) * SQUARE, Math.floor(cell / columns) * SQUARE];
  const centres = route.map((cell) => corner(cell).map((at) => at + SQUARE / 2));
  const paint = (cell) => {
    const look = walls[cell] === "#" ? WALL : tape.look(cell);
    surface.paint(cell, slides(look) && !pixels ? FLOOR : look);
  };
  let painted = false;
  const paintAll = () => {
    for (let cell = 0; cell < rows * columns; cell++) paint(cell);
  };
  const surface = pixels
    ? pixelSurface(rows, columns, paintAll)
    : shapeSurface(rows, columns, data.chequered);

  const pen = Math.max(data.chequered ? 3.5 : 7, Math.max(width, height) / (data.chequered ? 900 : 220));
  const line = svg("polyline", { class: data.token ? "way" : "way faint", "stroke-width": pen });
  const token = svg("circle", { class: "token", r: Math.max(19, pen * 2), "stroke-width": pen * 0.7 });
  const [under, over, spotlight] = [svg("g"), svg("g"), svg("g")];
  const pieces = new Pieces(dressPiece);
  const axes = boardAxes(data.rows, data.columns);
  const right = variables ? 30 : 8;
  const [whole, tall] = [axes.left + width + right, axes.top + height + 8];
  const picture = svg(
    "svg",
    {
      viewBox: `${-axes.left} ${-axes.top} ${whole} ${tall}`,
      role: "img",
      "aria-label": `A board of ${rows} rows and ${columns} columns`,
    },
    [
      surface.under,
      under,
      line,
      data.token && token,
      surface.over,
      pieces.element,
      over,
      spotlight,
      axes.element,
    ],
  );
  if (pixels) {
    const box = {
      left: axes.left / whole,
      top: axes.top / tall,
      width: width / whole,
      height: height / tall,
    };
    for (const [side, share] of Object.entries(box)) surface.canvas.style[side] = `${100 * share}%`;
  }
  const drawn = (list) => list.map((shape) => boardShape(shape, Math.max(4, pen / 2)));

  function tiles() {
    const found = new Map();
    for (const cell of [...tape.cells.keys()].sort((a, b) => a - b)) {
      const look = tape.look(cell);
      if (!slides(look)) continue;
      const [x, y] = corner(cell);
      const key = look.role === "car" ? look : cell;
      if (!found.has(key)) found.set(key, { name: look.text, tint: look.tint, x, y, gap: 4, font: 26 });
      const piece = found.get(key);
      Object.assign(piece, { width: x - piece.x + SQUARE, height: y - piece.y + SQUARE });
    }
    return [...found.values()];
  }

  function show(frame) {
    const touched = tape.seek(frame);
    if (painted) touched.forEach(paint);
    else paintAll();
    painted = true;
    if (!pixels) pieces.show(tiles());
    const at = (frames) => frames[Math.min(frame, frames.length - 1)];
    const all = [...shapes, ...(at(overlays) ?? [])];
    under.replaceChildren(...drawn(all.filter(([kind]) => UNDER_PIECES.includes(kind))));
    over.replaceChildren(...drawn(all.filter(([kind]) => !UNDER_PIECES.includes(kind))));
    const way = centres.slice(0, at(reach) ?? 0);
    set(line, { points: way.join(" ") });
    if (way.length) moveTo(token, ...way.at(-1));
    const current = picture.querySelector(".square:is(.current, .failed), .token, .shape.moved");
    if (current) scrollToShow(result.element, current);
  }

  /** Frame some variables' squares, for the reason that is being read. */
  function spot(list) {
    spotlight.replaceChildren(...drawn(list.map((variable) => ["spot", ...variables[variable].slice(1)])));
  }

  const board = html("div", { class: `board ${variables ? "askable" : ""}` }, surface.canvas, picture);
  // Figures in the corners of squares stay legible on a phone, unless the board is too large to be read anyway.
  const hasFigures = tape.looks.some((look) => look.text && look.small.length && !slides(look));
  const least = pixels ? 0 : Math.min(hasFigures ? 0.7 : variables ? 0.5 : 0.35, 620 / whole, 480 / tall);
  const result = { element: fit(viewport("Board", board), whole, tall, { least, most: 2 }), show, spot };
  result.element.onscroll = ({ target }) => {
    const { a: scale } = picture.getScreenCTM();
    axes.follow(target.scrollLeft / scale, target.scrollTop / scale);
  };
  picture.onclick = (event) => {
    const { x, y } = clickedPoint(picture, event);
    const [row, column] = [y, x].map((at) => Math.floor(at / SQUARE));
    const holds = ([, top, left, bottom, end]) =>
      top <= row && row <= bottom && left <= column && column <= end;
    if (variables) result.onPick?.(variables.findIndex(holds));
    else if (holds(["", 0, 0, rows - 1, columns - 1])) {
      const look = tape.look(row * columns + column);
      announce(
        picture,
        `(${row + data.origin[0]}, ${column + data.origin[1]})`,
        slides(look) ? look.small[0] : look.text,
      );
    }
  };
  return result;
}
