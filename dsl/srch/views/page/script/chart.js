// One measure over a sweep or over time, with a curve for each solver or figure.

const figure = (value) =>
  value.toLocaleString("en", {
    notation: value >= 1e4 ? "compact" : "standard",
    maximumSignificantDigits: 4,
  });

/** Values that span orders of magnitude get a logarithmic scale. `share` maps a value into 0..1. */
function scaleFor(values, fromZero = true) {
  const [low, high] = [smallest(values.filter((value) => value > 0)), largest(values)];
  if (smallest(values) >= 0 && high / low >= 50) {
    const [from, to] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
    const share = (value) => Math.max(0, (Math.log10(value) - from) / (to - from));
    return { logarithmic: true, share, marks: ticks(from, to, 6, 1).map((power) => 10 ** power) };
  }
  const margin = (high - smallest(values)) / 10 || 1;
  const [from, to] = fromZero
    ? [Math.min(0, smallest(values)), Math.max(0, high) || 1]
    : [smallest(values) - margin, high + margin];
  return { logarithmic: false, share: (value) => (value - from) / (to - from), marks: ticks(from, to, 5) };
}

/** With `points`, a curve's places are their numbers. Without, they are times, and each value holds until the next. */
function chartShapes({ axis, points, series }, scale, width, height) {
  const [left, bottom] = [56, height - 42];
  const last = points
    ? points.length - 1
    : largest(series.flatMap(([, curve]) => curve.map(([at]) => at))) || 1;
  const x = (at) => left + 10 + (at / last) * (width - left - 34);
  const y = (value) => bottom - scale.share(value) * (bottom - 12);
  const place = (at) => (points ? points[at] : figure(at));
  const levels = scale.marks.map((value) =>
    svg(
      "g",
      { class: "tick" },
      svg("line", { x1: left, x2: width - 8, y1: y(value), y2: y(value) }),
      svg("text", { class: "end", x: left - 8, y: y(value) }, figure(value)),
    ),
  );
  const every = points && Math.ceil((points.length * (longest(points) * 7 + 12)) / (width - left));
  const marked = points ? range(points.length).filter((at) => at % every === 0) : ticks(0, last, width / 90);
  const places = marked.map((at) => svg("text", { x: x(at), y: bottom + 14 }, place(at)));
  const corners = (curve) =>
    curve.flatMap(([at, value], index) => [
      ...(points || !index ? [] : [[x(at), y(curve[index - 1][1])]]),
      [x(at), y(value)],
    ]);
  const dot = (name, [at, value, stopped]) => {
    const words = `${name}, ${axis} = ${place(at)}: ${value.toLocaleString("en")}${stopped ? ", with no answer" : ""}`;
    return svg(
      "circle",
      { cx: x(at), cy: y(value), r: 3.5, class: stopped ? "stopped" : "" },
      svg("title", {}, words),
    );
  };
  const curves = series.map(([name, curve], index) =>
    svg(
      "g",
      { class: `curve ${tintClass(index)}` },
      svg("polyline", { points: corners(curve).join(" ") }),
      curve
        .filter(([, value], at) => points || value !== curve[at - 1]?.[1])
        .map((point) => dot(name, point)),
    ),
  );
  const foot = svg(
    "g",
    { class: "tick" },
    places,
    svg("text", { x: (left + width) / 2, y: height - 10 }, axis),
  );
  return [...levels, foot, ...curves];
}

/** It is drawn anew for each width, so that its text keeps its size. */
function chart(data) {
  const { title, axis, points, series } = data;
  const values = series.flatMap(([, curve]) => curve.map(([, value]) => value));
  const scale = scaleFor(values, Boolean(points));
  const height = points ? 250 : 340;
  const picture = svg("svg", { width: "100%", height, role: "img", "aria-label": `${title}, by ${axis}` });
  const frame = html("div", {}, picture);
  onResize(frame, (width) => picture.replaceChildren(...chartShapes(data, scale, width, height)));
  const caption = html("figcaption", {}, title, scale.logarithmic && html("small", {}, "log scale"));
  return html("figure", { class: "card" }, caption, frame);
}

function chartsView({ charts }) {
  const parts = charts.length
    ? [chartLegend(charts[0]), html("div", { class: "charts" }, charts.map(chart))]
    : [];
  return { element: html("div", { class: "runs" }, parts) };
}

function chartLegend({ series }) {
  const stopped = series.some(([, curve]) => curve.some((point) => point[2]));
  return html(
    "ul",
    { class: "legend" },
    series.map(([name], index) => html("li", {}, html("i", { class: `painted ${tintClass(index)}` }), name)),
    stopped && html("li", {}, html("i", { class: "stopped" }), "stopped with no answer"),
  );
}
