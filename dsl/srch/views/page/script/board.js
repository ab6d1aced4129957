// A board: its squares, the tiles that slide over them, and a route.

const WALL = { role: "wall", text: "", small: [], tint: 0 };
const FLOOR = { ...WALL, role: "floor" };
const slides = (look) => look.role === "tile" || look.role === "car";

function withRowNames(board, names) {
  const list = html(
    "div",
    { class: "row-names" },
    names.map((name) => html("span", {}, name)),
  );
  list.style.setProperty("--rows", names.length);
  return html("div", { class: "named" }, list, board);
}

function boardPicture(data) {
  const { rows, columns, walls, pixels, route = [], reach = [], boxes = [] } = data;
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
  const surface = pixels ? pixelSurface(data, paintAll) : shapeSurface(data);

  const pen = Math.max(data.chequered ? 3.5 : 7, Math.max(width, height) / (data.chequered ? 900 : 220));
  const line = svg("polyline", { class: data.faint ? "way faint" : "way", "stroke-width": pen });
  const token = svg("circle", { class: "token", r: Math.max(19, pen * 2), "stroke-width": pen * 0.7 });
  const outlines = boxes.map(([first, last]) => {
    const [[x, y], [right, bottom]] = [corner(first), corner(last)];
    return svg("rect", { class: "box", x, y, width: right - x + SQUARE, height: bottom - y + SQUARE });
  });
  const pieces = new Pieces(dressPiece);
  const label = `A board of ${rows} rows and ${columns} columns`;
  const shapes = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    surface.under,
    outlines,
    line,
    data.token && token,
    surface.over,
    pieces.element,
  );

  function tiles() {
    const found = new Map();
    for (const cell of [...tape.cells.keys()].sort((a, b) => a - b)) {
      const look = tape.look(cell);
      if (!slides(look)) continue;
      const [x, y] = corner(cell);
      const key = look.role === "car" ? look : cell;
      if (!found.has(key)) found.set(key, { name: look.text, tint: look.tint, x, y, gap: 3, font: 26 });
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
    const way = centres.slice(0, reach[frame] ?? 0);
    set(line, { points: way.join(" ") });
    token.style.display = way.length && !data.faint ? "" : "none";
    if (way.length) moveTo(token, ...way.at(-1));
  }

  const element = fitted(html("div", { class: "board" }, surface.canvas, shapes), width, height, 2);
  return { element: data.names ? withRowNames(element, data.names) : element, show };
}
