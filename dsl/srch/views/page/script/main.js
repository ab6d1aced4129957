// The page: its heading, a tab for each view, the theme and the keyboard.

function linesView({ lines, numbered }) {
  const rows = lines.map((line) => {
    const comment = numbered && /^\s*#/.test(line);
    return html("span", { class: comment ? "comment" : "" }, `${line}\n`);
  });
  return { element: html("pre", { class: `card lines ${numbered ? "numbered" : ""}`, tabindex: 0 }, rows) };
}

const VIEWS = { film: (view) => new Player(view), runs: runsView, lines: linesView };

function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = html("button", { class: "theme", "aria-label": "Dark theme", title: "Light or dark" }, "◐");
  const choose = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    set(button, { "aria-pressed": dark });
    document.dispatchEvent(new Event("theme"));
  };
  system.onchange = () => choose(system.matches);
  button.onclick = () => choose(document.documentElement.dataset.theme !== "dark");
  choose(system.matches);
  return button;
}

function heading({ title, status, summary, facts, remarks }) {
  return html(
    "header",
    {},
    html(
      "div",
      { class: "title" },
      html("h1", {}, title),
      badge(status),
      html("p", { class: "summary" }, summary),
    ),
    html(
      "dl",
      { class: "facts" },
      facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
    ),
    themeButton(),
    remarks.map((remark) => html("p", { class: "remark" }, remark)),
  );
}

function start(page) {
  const main = html("main");
  const built = [];
  let current = null;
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

  function select(at) {
    current?.pause?.();
    if (current) current.element.hidden = true;
    current = built[at] ??= VIEWS[page.views[at].kind](page.views[at]);
    if (!current.element.isConnected) main.append(current.element);
    current.element.hidden = false;
    tabs.forEach((tab, index) => set(tab, { "aria-pressed": index === at }));
    current.open?.();
  }

  document.body.append(heading(page), html("nav", { "aria-label": "Views" }, tabs.length > 1 && tabs), main);
  if (tabs.length) select(0);
  document.addEventListener("keydown", (event) => {
    const owned =
      event.target.matches("select") || (event.key === " " && event.target.matches("nav button, .theme"));
    if (owned || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[1-9]$/.test(event.key) && tabs[event.key - 1]) select(event.key - 1);
    else if (current?.press?.(event.key)) event.preventDefault();
  });
}

start(JSON.parse(document.getElementById("data").textContent));
