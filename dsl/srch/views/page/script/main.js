// The page: its heading, a tab for each view, the theme and the keyboard.

/** The model with the parameters of this run beside their lines, or prose in which indented lines are quoted. */
function linesView({ title, lines, numbered, settings = {} }) {
  const rows = lines.map((line, at) => {
    const kind = numbered ? (/^\s*#/.test(line) ? "comment" : "") : line.startsWith(" ") ? "quoted" : "prose";
    return html(
      "span",
      { class: kind },
      line,
      settings[at + 1] && html("mark", {}, `in this run, ${settings[at + 1]}`),
      "\n",
    );
  });
  const attributes = {
    class: `card lines ${numbered ? "numbered" : ""}`,
    tabindex: 0,
    role: "group",
    "aria-label": title,
  };
  return { element: html("pre", attributes, rows) };
}

const VIEWS = {
  film: (view) => new Player(view),
  gameTree: (view) => new GameTree(view),
  runs: runsView,
  charts: chartsView,
  lines: linesView,
};

// The address keeps the view, the step and a chosen theme, for a reload or a link.
const kept = new URLSearchParams(location.hash.slice(1));

function keep(values) {
  const before = kept.toString();
  for (const [name, value] of Object.entries(values)) kept.set(name, value);
  // A page in a frame has no address that a reader sees.
  if (kept.toString() !== before && window === parent) history.replaceState(null, "", `#${kept}`);
}

function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = html("button", { class: "theme", "aria-label": "Dark theme", title: "Light or dark" }, "◐");
  const isDark = () => (kept.has("theme") ? kept.get("theme") === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    set(button, { "aria-pressed": isDark() });
    document.dispatchEvent(new Event("theme"));
  };
  system.onchange = apply;
  button.onclick = () => {
    keep({ theme: isDark() ? "light" : "dark" });
    apply();
  };
  apply();
  return button;
}

function heading({ title, given = [], status, summary, facts, remarks }, theme) {
  return html(
    "header",
    {},
    html(
      "div",
      { class: "title" },
      html("h1", {}, title),
      badge(status),
      html("p", { class: "summary" }, summary),
      given.length > 0 && html("code", {}, given.join(", ")),
    ),
    html(
      "dl",
      { class: "facts" },
      facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
    ),
    theme,
    remarks.map((remark) => html("p", { class: "remark" }, remark)),
  );
}

function start(page) {
  const main = html("main");
  const built = [];
  let [current, view] = [null, 0];
  const tabs = page.views.map(({ title }, at) => {
    const tab = html(
      "button",
      { "aria-keyshortcuts": at + 1 },
      title,
      html("kbd", { "aria-hidden": true }, String(at + 1)),
    );
    tab.onclick = (event) => {
      select(at);
      if (event.detail) tab.blur(); // after a click, Space plays
    };
    return tab;
  });

  function select(at, frame) {
    view = at;
    current?.pause?.();
    if (current) current.element.hidden = true;
    current = built[at] ??= VIEWS[page.views[at].kind](page.views[at]);
    if (!current.element.isConnected) main.append(current.element);
    current.element.hidden = false;
    tabs.forEach((tab, index) => set(tab, { "aria-pressed": index === at }));
    current.open?.(frame);
  }

  function onKey(event) {
    const { key, target } = event;
    const isSideways = key === "ArrowLeft" || key === "ArrowRight";
    if (event.ctrlKey || event.metaKey || event.altKey || (key === " " && target.matches("button"))) return;
    if (target.matches("select")) {
      if (!isSideways) return;
      current.slider.focus({ preventScroll: true }); // or the menu would take the key too
    }
    if (isSideways && event.shiftKey) {
      const scroller = target.closest(".viewport") ?? current?.element.querySelector(".viewport");
      scroller?.scrollBy(key === "ArrowLeft" ? -80 : 80, 0);
    } else if (/^[1-9]$/.test(key) && tabs[key - 1]) select(key - 1);
    else if (current?.press?.(key)) event.preventDefault();
  }

  const theme = themeButton();
  const nav = tabs.length > 1 && html("nav", { "aria-label": "Views" }, tabs);
  document.body.classList.toggle("bare", Boolean(page.bare));
  document.body.append(...[!page.bare && heading(page, theme), nav, main].filter(Boolean));
  const [first, step] = ["view", "step"].map((name) => Number.parseInt(kept.get(name)));
  if (tabs.length) select(tabs[first - 1] ? first - 1 : 0, step >= 0 ? step : undefined);
  document.addEventListener("keydown", onKey);
  if (page.bare)
    document.addEventListener("pick", ({ detail }) => parent.postMessage({ clicked: detail }, "*"));
  // Browsers limit how often an address may change, so it follows the reader's hand and not each frame.
  for (const type of ["keyup", "click", "change"]) {
    document.addEventListener(type, () => keep({ view: view + 1, step: current?.frame ?? 0 }));
  }
}

start(JSON.parse(document.getElementById("data").textContent));
