// One measure over a sweep: a curve for each solver.

const figure = (value) =>
  value.toLocaleString("en", {
    notation: value >= 1e4 ? "compact" : "standard",
    maximumSignificantDigits: 3,
  });

/** Values that span orders of magnitude get a logarithmic scale. `share` maps a value into 0..1. */
function scaleFor(values) {
  const [low, high] = [smallest(values.filter((value) => value > 0)), largest(values)];
  if (smallest(values) >= 0 && high / low >= 50) {
    const [from, to] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
    const share = (value) => Math.max(0, (Math.log10(value) - from) / (to - from));
    return { logarithmic: true, share, marks: ticks(from, to, 6, 1).map((power) => 10 ** power) };
  }
  const [from, to] = [Math.min(0, smallest(values)), Math.max(0, high) || 1];
  return { logarithmic: false, share: (value) => (value - from) / (to - from), marks: ticks(from, to, 5) };
}

function chart({ title, axis, points, series }) {
  const [width, height, left, bottom] = [480, 250, 50, 208];
  const scale = scaleFor(series.flatMap(([, curve]) => curve.map(([, value]) => value)));
  const x = (at) => left + 10 + (at / (points.length - 1)) * (width - left - 34);
  const y = (value) => bottom - scale.share(value) * (bottom - 12);
  const levels = scale.marks.map((value) =>
    svg(
      "g",
      { class: "tick" },
      svg("line", { x1: left, x2: width - 8, y1: y(value), y2: y(value) }),
      svg("text", { class: "end", x: left - 8, y: y(value) }, figure(value)),
    ),
  );
  const every = Math.ceil(
    (points.length * (largest(points.map((point) => point.length)) * 7 + 12)) / (width - left),
  );
  const places = points.map(
    (point, at) => at % every === 0 && svg("text", { x: x(at), y: bottom + 14 }, point),
  );
  const curves = series.map(([name, curve], index) =>
    svg(
      "g",
      { class: `curve ${tintClass(index)}` },
      svg("polyline", { points: curve.map(([at, value]) => [x(at), y(value)]).join(" ") }),
      curve.map(([at, value, stopped]) =>
        svg(
          "circle",
          { cx: x(at), cy: y(value), r: 3.5, class: stopped ? "stopped" : "" },
          svg(
            "title",
            {},
            `${name}, ${axis} = ${points[at]}: ${value.toLocaleString("en")}${stopped ? ", with no answer" : ""}`,
          ),
        ),
      ),
    ),
  );
  return html(
    "figure",
    { class: "card" },
    html("figcaption", {}, title, scale.logarithmic && html("small", {}, "log scale")),
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${title}, by ${axis}` },
      levels,
      svg("g", { class: "tick" }, places, svg("text", { x: (left + width) / 2, y: height - 10 }, axis)),
      curves,
    ),
  );
}

function chartLegend({ series }) {
  const stopped = series.some(([, curve]) => curve.some((point) => point[2]));
  return html(
    "ul",
    { class: "legend" },
    series.map(([name], index) => html("li", {}, html("i", { class: `solver ${tintClass(index)}` }), name)),
    stopped && html("li", {}, html("i", { class: "stopped" }), "stopped with no answer"),
  );
}
