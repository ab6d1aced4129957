// Names and values, with those that a frame changed marked; a grid with headings; and plain text.

function tablePicture({ title, names, rest, listed, tape: recorded }) {
  const tape = new Tape(recorded);
  const rows = names.map((name) => html("div", {}, html("dt", {}, name), html("dd")));
  const element = html(
    "div",
    { class: `values ${listed ? "listed" : ""}` },
    title && html("h2", {}, title),
    html("dl", {}, rows),
    rest > 0 &&
      html("p", { class: "note" }, `To keep the page small, ${rest.toLocaleString("en")} more are left out.`),
  );
  const characters = longest(names) + longest(tape.looks.map(({ text }) => text));
  element.style.setProperty("--wide", `${Math.min(46, characters + 7)}ch`);

  function show(frame) {
    for (const at of tape.seek(frame)) rows[at].lastChild.textContent = tape.look(at).text;
    const changed = tape.changed();
    for (const [at, row] of rows.entries()) {
      const { role } = tape.look(at);
      set(row, { class: role === "value" && changed.has(at) ? "changed" : role });
      row.hidden = role === "floor";
    }
    const marked = element.querySelector(".current, .failed") ?? element.querySelector(".changed");
    if (marked) scrollToShow(element.parentNode, marked);
  }

  return { element, show };
}

/** A table whose headings stay in view as it scrolls. */
function gridPicture({ caption, rows, columns, tape: recorded }) {
  const tape = new Tape(recorded);
  const cells = rows.map(() => columns.map(() => html("td")));
  const head = html(
    "tr",
    {},
    html("td"),
    columns.map((name) => html("th", { scope: "col" }, html("span", {}, name))),
  );
  const body = rows.map((name, at) => html("tr", {}, html("th", { scope: "row" }, name), cells[at]));
  const isUpright = columns.length > 10 && longest(columns) > 2 + longest(tape.looks.map(({ text }) => text));
  const table = html(
    "table",
    { class: `grid ${isUpright ? "upright" : ""}` },
    caption && html("caption", {}, caption),
    html("thead", {}, head),
    html("tbody", {}, body),
  );

  function show(frame) {
    for (const at of tape.seek(frame)) {
      const [{ role, text, tint }, cell] = [
        tape.look(at),
        cells[Math.floor(at / columns.length)][at % columns.length],
      ];
      set(cell, { class: `${role} ${tintClass(tint)}` });
      cell.textContent = text;
    }
  }

  return { element: viewport("Grid", table), show };
}

function textPicture(data) {
  const tape = new Tape(data.tape);
  const element = html("pre", { class: "shown" });

  function show(frame) {
    tape.seek(frame);
    element.textContent = tape.look(0).text;
  }

  return { element, show };
}
