// A Gantt chart: a row for each resource, and a line that marks the time.

function ganttPicture({ rows, times }) {
  const [first, last] = [Math.min(0, times[0]), times.at(-1)];
  const left = Math.min(180, 8 * largest(rows.map((row) => row.name.length)) + 16);
  const width = 820;
  const x = (time) => left + ((time - first) / (last - first)) * (width - left - 16);
  const lanes = rows.map((row) => 1 + largest([0, ...row.tasks.map((task) => task[5])]));
  const lane = Math.max(20, Math.min(56, 440 / lanes.reduce((a, b) => a + b)));
  const bars = [];
  let bottom = 8;
  const bands = rows.map(({ name, tasks }, at) => {
    const [top, height] = [bottom, lanes[at] * lane];
    bottom += height + 6;
    for (const [start, end, demand, label, tint, level] of tasks) {
      const wide = x(end) - x(start);
      const words = demand > 1 ? `${label} ×${demand}` : label;
      const size = fontFor(words, wide - 2, Math.min(15, lane * 0.5));
      const element = svg(
        "g",
        { class: `piece task ${tintClass(tint)}`, transform: `translate(${x(start)} ${top + level * lane})` },
        svg("title", {}, `${words}: from ${start} to ${end}`),
        svg("rect", { x: 0.5, y: 3, width: Math.max(1, wide - 1), height: lane - 6, rx: 4 }),
        size >= 7 && svg("text", { x: wide / 2, y: lane / 2, "font-size": size }, words),
      );
      bars.push({ element, start });
    }
    return svg(
      "g",
      { class: "resource" },
      svg("rect", { x: left, y: top, width: x(last) - left, height, rx: 4 }),
      svg(
        "text",
        { class: "name end", x: left - 10, y: top + height / 2, "font-size": fontFor(name, left - 12, 14) },
        name,
      ),
    );
  });
  const axis = ticks(first, last, 12, 1).map((time) =>
    svg(
      "g",
      { class: "tick" },
      svg("line", { x1: x(time), x2: x(time), y1: 8, y2: bottom }),
      svg("text", { x: x(time), y: bottom + 12 }, String(time)),
    ),
  );
  const now = svg("line", { class: "now", y1: 0, y2: bottom });

  function show(frame) {
    moveTo(now, x(times[frame]), 0);
    for (const { element, start } of bars) element.classList.toggle("later", start > times[frame]);
  }

  return {
    element: drawing(
      "A Gantt chart",
      width,
      bottom + 26,
      1.3,
      bands,
      axis,
      bars.map((bar) => bar.element),
      now,
    ),
    show,
  };
}
