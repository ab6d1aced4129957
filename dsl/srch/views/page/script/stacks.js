// Things piled on each other. Numbers are as wide as they are large, and one that is on no pile is held up.

/** A thing that changes pile is lifted over the others. */
function carry({ element, from, x, y }) {
  const duration = parseFloat(getComputedStyle(element).getPropertyValue("--move")) * 1.6;
  const stops = [
    [from.x, from.y],
    [from.x, 0],
    [x, 0],
    [x, y],
  ];
  for (const animation of element.getAnimations()) animation.cancel();
  element.animate(
    { transform: stops.map(([a, b]) => `translate(${a}px, ${b}px)`) },
    { duration, easing: "ease-in-out" },
  );
}

function stacksPicture({ names, keys, items, values, tints, sizes, frames, moving }) {
  const count = largest(frames.map((piles) => piles.length));
  const tallest = largest(frames.flat().map((pile) => pile.length));
  const [slot, level] = sizes
    ? [count > 1 ? 150 : 240, Math.min(34, 340 / tallest)]
    : [Math.max(72, 11 * longest(items) + 30, 8 * longest(names)), tallest > 5 ? 36 : 52];
  const floor = (tallest + (moving ? 1.5 : 0.2)) * level;
  const [width, height] = [count * slot, floor + (names.length ? 44 : 12)];
  const pieces = new Pieces(dressPiece);
  const stands = names.map((name, at) => [
    sizes &&
      moving &&
      svg("rect", {
        class: "stand",
        x: (at + 0.5) * slot - 4,
        y: level * 1.2,
        width: 8,
        height: floor - level * 1.2 + 4,
        rx: 4,
      }),
    svg(
      "text",
      { class: "name", x: (at + 0.5) * slot, y: floor + 28, "font-size": fontFor(name, slot - 4, 18) },
      name,
    ),
  ]);
  const ground = svg("rect", { class: "stand", y: floor, width, height: 8, rx: 4 });

  function piece(item, pile, y) {
    const wide = sizes ? 30 + (slot - 40) * sizes[item] : slot - 12;
    const x = (pile + 0.5) * slot - wide / 2;
    return {
      name: items[item],
      tint: tints[item],
      x,
      y,
      width: wide,
      height: level,
      gap: 1.5,
      font: Math.min(20, level * 0.6),
    };
  }

  let frame = 0;

  function show(wanted) {
    frame = Math.min(wanted, frames.length - 1);
    const [piles, before] = [frames[frame], (moving && frames[frame - 1]) || null];
    const piled = piles.flatMap((pile, at) =>
      pile.map((item, height) => ({
        ...piece(item, at, floor - (height + 1) * level),
        isNew: before && before[at]?.[height] !== item,
      })),
    );
    const lifted = (before ?? [])
      .flatMap((pile, at) => pile.map((item) => [item, at]))
      .filter(([item]) => !piles.flat().includes(item));
    const isHeld =
      lifted.length === 1 &&
      frames
        .slice(frame + 1, frame + 2)
        .flat(2)
        .includes(lifted[0][0]);
    pieces.show([
      ...piled,
      ...(isHeld ? lifted : []).map(([item, at]) => ({ ...piece(item, at, 0), isNew: true })),
    ]);
    for (const each of pieces.shown) {
      each.element.classList.toggle("moved", Boolean(each.isNew));
      if (moving && each.from && each.from.x !== each.x) carry(each);
    }
  }

  const label = `${count} stack${count > 1 ? "s" : ""}`;
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    stands,
    ground,
    pieces.element,
  );
  picture.onclick = (event) => {
    const { x, y } = clickedPoint(picture, event);
    const at = Math.floor(x / slot);
    announce(picture, keys[at], values[frames[frame][at]?.[Math.floor((floor - y) / level)]]);
  };
  return { element: fit(viewport("Stacks", picture), width, height, { least: 0.5, most: 1.8 }), show };
}
