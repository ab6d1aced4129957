// A Gantt chart: a row for each resource, and a line that marks the time. Its text keeps its size at any width.

const nameWidth = (name) => 6.8 * name.length + 6;

/** A name that does not fit its bar goes above it, as near as the names beside it allow. */
function placeNames(bars, width) {
  const outside = bars.filter(({ element, name, from, to }) => {
    const isNarrow = (to - from) * width < nameWidth(name.textContent);
    element.classList.toggle("narrow", isNarrow);
    name.style.left = "";
    return isNarrow;
  });
  let offset = 0;
  for (const bar of outside) {
    const wide = nameWidth(bar.name.textContent);
    bar.offset = offset + wide / 2;
    offset += wide;
  }
  spread(outside, ({ from, to }) => ((from + to) / 2) * width);
  for (const bar of outside) {
    const x = Math.max(bar.offset, Math.min(bar.x, width - offset + bar.offset));
    bar.name.style.left = `${x - bar.from * width}px`;
  }
}

function ganttPicture({ rows, times }) {
  const [first, last] = [Math.min(0, times[0]), times.at(-1)];
  const share = (time) => (time - first) / (last - first);
  const placed = (element, time) =>
    Object.assign(element.style, { left: `${100 * share(time)}%` }) && element;
  const hint = `Makespan ${last}. Choose a bar to see its times.`;
  const readout = html("p", { class: "readout", "aria-hidden": true }, hint);

  function bar(row, [start, end, demand, label, tint]) {
    const name = html("span", {}, demand > 1 ? `${label} ×${demand}` : label);
    const words = `${name.textContent} on ${row}: from ${start} to ${end}`;
    const element = placed(
      html("button", { class: `task painted ${tintClass(tint)}`, "aria-label": words }, name),
      start,
    );
    element.style.width = `${100 * (share(end) - share(start))}%`;
    element.onfocus = element.onclick = element.onpointerenter = () => (readout.textContent = words);
    return { element, name, start, from: share(start), to: share(end) };
  }

  const lanes = [];
  const bands = rows.map(({ name, tasks }) => {
    const own = range(1 + largest([0, ...tasks.map((task) => task[5])])).map((lane) =>
      tasks.filter((task) => task[5] === lane).map((task) => bar(name, task)),
    );
    lanes.push(...own);
    const tracks = own.map((bars) =>
      html(
        "div",
        { class: "lane" },
        bars.map(({ element }) => element),
      ),
    );
    return [html("div", { class: "resource" }, name), html("div", { class: "band" }, tracks)];
  });
  const now = html("i", { class: "now" });
  const axis = html("div", { class: "axis" });
  const chart = html("div", { class: "gantt" }, bands, html("div", { class: "resource" }), axis);
  const crowd = largest(lanes.map((bars) => sum(bars.map(({ name }) => nameWidth(name.textContent)))));
  chart.style.setProperty("--narrowest", `${Math.max(1.5 * crowd, 160) + 130}px`);
  chart.style.gridTemplateRows = `${bands.map(([, band]) => `minmax(${band.children.length * 42}px, ${band.children.length}fr)`).join(" ")} 40px`;
  chart.style.maxHeight = `${lanes.length * 84 + 40}px`;
  onResize(axis, (width) => {
    for (const bars of lanes) placeNames(bars, width);
    const marks = ticks(first, last, width / 80, 1).map((time) =>
      placed(html("span", {}, String(time)), time),
    );
    axis.replaceChildren(...marks, html("b", {}, `makespan ${last}`), now);
  });

  function show(frame) {
    const time = times[Math.min(frame, times.length - 1)];
    placed(now, time);
    for (const { element, start } of lanes.flat()) element.classList.toggle("later", start > time);
  }

  return { element: html("div", { class: "schedule" }, viewport("Gantt chart", chart), readout), show };
}
