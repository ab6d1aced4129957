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
  // The columns up to the solver's name a run. As one heading, they stay in view when the table scrolls.
  const naming = columns.slice(0, 1 + columns.findIndex(({ title }) => title === "solver"));
  const others = columns.slice(naming.length);
  const name = (scope, text) =>
    html(
      "th",
      { scope },
      naming.map((column) => html("span", {}, `${text(column)} `)),
    );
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
    name("col", ({ title }) => title),
    others.map(({ title, numeric }) => html("th", { scope: "col", class: numeric ? "number" : "" }, title)),
    bars.map(({ title }, index) =>
      html("th", { scope: "col" }, title, scales[index].logarithmic && html("small", {}, "log scale")),
    ),
  );
  const rows = problems.map((problem, at) =>
    html(
      "tr",
      { class: at && problem !== problems[at - 1] ? "next" : "" },
      name("row", ({ cells }) => cells[at]),
      others.map((column) => plainCell(column, at)),
      bars.map((bar, index) => barCell(bar, index, at)),
    ),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, rows));
  const { element } = chartsView({ charts });
  const scroller = html(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Runs" },
    table,
  );
  element.append(html("div", { class: "card" }, scroller, noteList(notes)));
  return { element };
}
