// The words beside a search: its frontier in order, or why values left their domains.

const panel = (title, ...children) =>
  html("section", { class: "card panel", "aria-label": title, tabindex: 0 }, ...children);

function frontierPanel({ rule, headings, tape: recorded }) {
  const tape = new Tape(recorded);
  const [next, dropped, body] = [html("p", { class: "why" }), html("p", { class: "aside" }), html("tbody")];
  const head = html(
    "tr",
    {},
    ["Frontier", ...headings].map((name) => html("th", { scope: "col" }, name)),
  );
  const row = ({ role, text, small }) =>
    html(
      "tr",
      { class: role },
      html("th", { scope: "row" }, text),
      small.map((each) => html("td", {}, each)),
    );

  function show(frame) {
    tape.seek(frame);
    [next.textContent, dropped.textContent] = [tape.look(0).text, tape.look(1).text];
    const looks = range(tape.cells.size).map((at) => tape.look(at + 2));
    body.replaceChildren(...looks.filter(({ role }) => role !== "floor").map(row));
  }

  const table = html("table", {}, html("thead", {}, head), body);
  return { element: panel("Frontier", next, html("p", { class: "aside" }, rule), table, dropped), show };
}

/** It lists this step's reasons, or else all that hold for one variable. `picture` shows whom they concern. */
function reasonsPanel({ variables, facts: recorded, latest, exhausted }, picture) {
  const facts = recorded.map(([frame, earlier, kind, why, values, causes]) => ({
    frame,
    earlier,
    kind,
    why,
    values,
    causes,
  }));
  const options = variables.map((name, at) => html("option", { value: at }, name));
  const subject = html(
    "select",
    { "aria-label": "Reasons for" },
    html("option", { value: -1 }, "this step"),
    options,
  );
  const list = html("ul");
  let frame = 0;
  // A step back is about the variable that has no value left.
  const asked = () => [subject.value < 0 ? exhausted[frame] : Number(subject.value)].filter(Number.isInteger);

  /** Such as "5 leaves x, y". A list of one variable's facts need not name it. */
  function headline({ kind, values }) {
    const owners = new Map();
    for (const [variable, text] of values.filter(([each]) => !asked().length || each === asked()[0])) {
      owners.set(text, [...(owners.get(text) ?? []), variables[variable]]);
    }
    return [...owners].map(([text, names]) => {
      const value = html(kind === "chosen" ? "b" : "s", {}, text);
      const where = kind === "refused" ? " is refused for " : " from ";
      return html("span", {}, value, !asked().length && where + names.join(", "));
    });
  }

  function item(fact) {
    const element = html("li", {}, headline(fact), html("span", { class: "why" }, fact.why));
    element.onpointerenter = () => picture.spot?.([...fact.causes, ...asked()]);
    element.onpointerleave = () => picture.spot?.(asked());
    return element;
  }

  function show(wanted) {
    frame = wanted;
    const holding = [];
    for (let at = latest[frame]; at >= 0; at = facts[at].earlier) holding.push(facts[at]);
    const concerns = (fact) =>
      asked().length
        ? fact.values.some(([variable]) => variable === asked()[0])
        : fact.frame === frame && frame > 0 && fact.kind !== "chosen";
    const items = holding.filter(concerns).reverse().map(item);
    const nothing = asked().length ? "It has lost no value." : "No value is struck out in this step.";
    list.replaceChildren(...(items.length ? items : [html("li", { class: "aside" }, nothing)]));
    picture.spot?.(asked());
  }

  subject.onchange = () => show(frame);
  picture.onPick = (variable) => {
    subject.value = variable === Number(subject.value) ? -1 : variable;
    show(frame);
  };
  const hint =
    picture.spot && html("p", { class: "aside" }, "Choose a square to see why each of its values went.");
  return { element: panel("Reasons", html("label", {}, "Reasons for ", subject), list, hint), show };
}

const PANELS = { frontier: frontierPanel, reasons: reasonsPanel };
