// Things piled on each other. Numbers are as wide as they are large, and one that is on no pile is held up.

function stacksPicture({ names, items, sizes, frames }) {
  const count = largest(frames.map((piles) => piles.length));
  const tallest = largest(frames.flat().map((pile) => pile.length));
  const [slot, level] = sizes
    ? [200, Math.min(34, 340 / tallest)]
    : [Math.max(84, 11 * largest(items.map((item) => item.length)) + 36), 56];
  const floor = (tallest + 1.5) * level;
  const width = count * slot;
  const pieces = new Pieces(dressPiece);
  const stands = names.map((name, at) => [
    svg("rect", {
      class: "stand",
      x: (at + 0.5) * slot - 4,
      y: level * 0.8,
      width: 8,
      height: floor - level * 0.8 + 4,
      rx: 4,
    }),
    svg(
      "text",
      { class: "name", x: (at + 0.5) * slot, y: floor + 28, "font-size": fontFor(name, slot - 8, 17) },
      name,
    ),
  ]);
  const ground = svg("rect", { class: "stand", y: floor, width, height: 8, rx: 4 });

  function piece(item, middle, y) {
    const wide = sizes ? 30 + (slot - 50) * sizes[item] : slot - 24;
    return {
      name: items[item],
      tint: item,
      x: middle - wide / 2,
      y,
      width: wide,
      height: level,
      gap: 1,
      font: Math.min(20, level * 0.55),
    };
  }

  function show(frame) {
    const piles = frames[frame];
    const piled = piles.flatMap((pile, at) =>
      pile.map((item, height) => piece(item, (at + 0.5) * slot, floor - (height + 1) * level)),
    );
    const lifted = (frames[frame - 1] ?? [])
      .flatMap((pile, at) => pile.map((item) => [item, at]))
      .filter(([item]) => !piles.flat().includes(item));
    pieces.show([
      ...piled,
      ...(lifted.length === 1 ? lifted : []).map(([item, at]) => piece(item, (at + 0.5) * slot, 0)),
    ]);
  }

  return { element: drawing("Stacks", width, floor + 44, 1.6, stands.flat(), ground, pieces.element), show };
}
