// Names and values, with those that a frame changed marked; and plain text.

function tablePicture({ title, names, rest, tape: recorded }) {
  const tape = new Tape(recorded);
  const rows = names.map((name) => html("div", {}, html("dt", {}, name), html("dd")));
  const element = html(
    "div",
    { class: "values scroller", tabindex: 0 },
    title && html("h2", {}, title),
    html("dl", {}, rows),
    rest > 0 &&
      html("p", { class: "note" }, `To keep the page small, ${rest.toLocaleString("en")} more are left out.`),
  );

  function show(frame) {
    for (const at of tape.seek(frame)) rows[at].lastChild.textContent = tape.look(at).text;
    const changed = tape.changed();
    rows.forEach((row, at) => row.classList.toggle("changed", changed.has(at)));
  }

  return { element, show };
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
