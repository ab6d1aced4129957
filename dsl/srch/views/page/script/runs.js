// The runs of a comparison, side by side.

function badge(status) {
  return html(
    "span",
    { class: `badge ${status.endsWith("!") ? "disagree" : status.replace(/\W/g, "")}` },
    status,
  );
}

function runsView({ columns, bars, problems, charts, notes }) {
  const scales = bars.map((bar) => scaleFor(bar.values));
  const plainCell = ({ title, cells, numeric }, at) =>
    html("td", { class: numeric ? "number" : "" }, title === "status" ? badge(cells[at]) : cells[at]);
  const barCell = ({ values, texts, hints }, index, at) => {
    const bar = html("i", { class: tintClass(index) });
    bar.style.width = `${100 * scales[index].share(values[at])}%`;
    return html(
      "td",
      { class: "bar", title: hints?.[at] ?? "" },
      html("span", {}, texts[at]),
      texts[at] && html("div", {}, bar),
    );
  };
  const head = html(
    "tr",
    {},
    columns.map(({ title, numeric }) => html("th", { scope: "col", class: numeric ? "number" : "" }, title)),
    bars.map(({ title }, index) =>
      html("th", { scope: "col" }, title, scales[index].logarithmic && html("small", {}, "log scale")),
    ),
  );
  const rows = problems.map((problem, at) =>
    html(
      "tr",
      { class: at && problem !== problems[at - 1] ? "next" : "" },
      columns.map((column) => plainCell(column, at)),
      bars.map((bar, index) => barCell(bar, index, at)),
    ),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
  return {
    element: html(
      "div",
      { class: "runs" },
      charts.length > 0 && [chartLegend(charts[0]), html("div", { class: "charts" }, charts.map(chart))],
      html("div", { class: "card", tabindex: 0 }, table, noteList(notes)),
    ),
  };
}
