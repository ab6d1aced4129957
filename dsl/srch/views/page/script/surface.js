// The squares of a board: shapes with text on a small one, and one pixel each on a large one.

const SQUARE = 60;

function squareTexts({ role, text, small, struck }) {
  const middle = SQUARE / 2;
  const write = (words, x, y, size, kind = "") =>
    svg("text", { x, y, "font-size": size, class: kind }, words);
  const strike = (x, y, size) =>
    svg("path", { class: "strike", d: `M ${x - size} ${y + size} L ${x + size} ${y - size}` });
  if (role === "dot" && !text) return [svg("circle", { cx: middle, cy: middle, r: 6 })];
  if (role === "stop")
    return [
      svg("circle", { cx: middle, cy: middle, r: 15 }),
      write(text, middle, middle, fontFor(text, 26, 17)),
    ];
  if (!text) {
    const side = Math.ceil(Math.sqrt(small.length)); // pencil marks, each always in its own place
    const step = (SQUARE - 4) / side;
    return small.flatMap((value, at) => {
      const [x, y] = [at % side, Math.floor(at / side)].map((place) => 2 + step * (place + 0.5));
      const isStruck = value && (struck >> at) & 1;
      const mark = write(
        value,
        x,
        y,
        fontFor(value, step, Math.min(17, step * 0.9)),
        isStruck ? "small struck" : "small",
      );
      return isStruck ? [mark, strike(x, y, step * 0.38)] : value ? [mark] : [];
    });
  }
  const corners = small.map((words, at) =>
    write(words, SQUARE * (at ? 0.74 : 0.26), 13, fontFor(words, 28, 15), "small"),
  );
  const size = fontFor(text, SQUARE - 10, small.length ? 22 : 26);
  const isOut = ["pruned", "tried", "failed"].includes(role);
  return [
    ...corners,
    write(text, middle, small.length ? 38 : middle, size),
    ...(isOut ? [strike(middle, middle, 15)] : []),
  ];
}

/** `under` lies beneath the board's route, and `over` above it. */
function shapeSurface(rows, columns, chequered) {
  const under = svg("g");
  const over = svg("g");
  const squares = range(rows * columns).map((cell) => {
    const [row, column] = [Math.floor(cell / columns), cell % columns];
    const transform = `translate(${column * SQUARE} ${row * SQUARE})`;
    return {
      ground: under.appendChild(svg("rect", { transform, width: SQUARE, height: SQUARE })),
      writing: over.appendChild(svg("g", { transform })),
      shade: chequered && (row + column) % 2 ? "dark" : "",
    };
  });
  const paint = (cell, look) => {
    const { ground, writing, shade } = squares[cell];
    set(ground, { class: `square ${look.role} ${shade} ${tintClass(look.tint)}` });
    for (const each of [ground, writing]) each.style.setProperty("--depth", look.tint);
    set(writing, { class: `writing ${look.role} ${tintClass(look.tint)}` });
    writing.replaceChildren(...squareTexts(look));
  };
  return { under, over, paint };
}

function pixelSurface(rows, columns, repaint) {
  const canvas = html("canvas", { width: columns, height: rows });
  const context = canvas.getContext("2d");
  const probe = svg("rect");
  let colours = new Map();
  // The style sheet stays the one source of colours.
  const colourOf = ({ role, tint }) => {
    const key = `${role} ${tint}`;
    if (!colours.has(key)) {
      set(probe, { class: `square ${role === "mark" ? "tile" : role} ${tintClass(tint)}` });
      probe.style.setProperty("--depth", tint);
      colours.set(key, getComputedStyle(probe).fill);
    }
    return colours.get(key);
  };
  document.addEventListener("theme", () => {
    colours = new Map();
    repaint();
  });
  const paint = (cell, look) => {
    context.fillStyle = colourOf(look);
    context.fillRect(cell % columns, Math.floor(cell / columns), 1, 1);
  };
  return { canvas, under: probe, paint };
}
