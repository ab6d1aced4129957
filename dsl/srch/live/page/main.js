// Joins the parts: what is typed is checked, and each button starts a job.

const PAUSE_MILLISECONDS = 300; // in the typing, before the text is checked
const PATIENCE_MILLISECONDS = 2000;

const settings = byId("settings");
const checking = new Lane();
const working = new Lane();
const output = new Output();
const editor = new Editor(() => (documents.changed(), checkSoon()));
const parameters = new Parameters(checkSoon);
const documents = new Documents(editor, opened, checkSoon);
const board = new Board((more) => work("play", more));
let timer, played, checkedUntil;

const model = () => ({ name: documents.name, text: editor.text, ...parameters.order });

function opened(isFirst) {
  parameters.open(documents.key);
  checkSoon();
  if (isFirst) return recall("page") && output.show(recall("page"));
  working.abandon();
  showWorking(false);
  board.end();
  output.clear();
  output.say("");
}

function checkSoon() {
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MILLISECONDS);
}

/** A check that is under way is given a while to finish, since abandoning it costs its worker. */
async function check() {
  if (performance.now() < checkedUntil) return checkSoon();
  checkedUntil = performance.now() + PATIENCE_MILLISECONDS;
  const [order, problems] = [model(), []];
  const isCurrent = () => order.text === editor.text;
  const ended = await checking.start({ task: "inspect", ...order }, ({ outline, error, stopped }) => {
    if (outline && isCurrent()) declare(outline);
    if (error) problems.push(error);
    if (stopped) problems.push({ message: `The model was not checked whole. ${stopped}`, start: 0, end: 0 });
  });
  if (!ended) return;
  checkedUntil = 0;
  if (isCurrent()) editor.mark(problems);
}

function declare(outline) {
  parameters.declare(outline.parameters);
  const chosen = settings.heuristic.value || recall("settings", {}).heuristic;
  const names = [...new Set([...outline.heuristics, ...DATA.heuristics])];
  const options = names.map((name) => new Option(name, name, false, name === chosen));
  settings.heuristic.replaceChildren(new Option("default", ""), ...options);
}

function chosenSettings() {
  const form = new FormData(settings);
  return { ...Object.fromEntries(form), trace: form.has("trace"), solvers: form.getAll("solvers") };
}

function showWorking(isWorking) {
  byId("stop").disabled = !isWorking;
  set(byId("output"), { "aria-busy": isWorking });
}

async function work(task, more = {}) {
  const { solver, variant, seconds, ...others } = chosenSettings();
  const order = task === "play" ? played : model();
  const asked = { ...others, solver: [solver, variant].filter(Boolean).join(":"), seconds: +seconds || null };
  let failed = false;
  if (task !== "play") board.end();
  output.say(task === "play" ? "" : "Working…");
  showWorking(true);
  const ended = await working.start({ task, ...order, ...asked, ...more }, (message) => {
    const { progress, page, position, error, stopped } = message;
    if (progress) output.say(progress);
    if (page) output.show(page, !position);
    if (position) board.draw(position);
    if (error && order.text === editor.text) editor.mark([error]);
    if (error && task !== "play") output.clear(); // an old answer would seem to be this model's
    if (error || stopped) output.say(error?.message ?? stopped, "bad");
    failed ||= Boolean(error || stopped);
  });
  if (!ended) return;
  showWorking(false);
  if (!failed) output.say("");
  else if (task === "play") board.draw();
}

function restoreSettings() {
  for (const { name, summary } of DATA.solvers) {
    settings.solver.append(html("option", { title: summary }, name));
    const box = html("input", { type: "checkbox", name: "solvers", value: name });
    byId("rivals").append(html("label", { title: summary }, box, ` ${name}`));
  }
  settings.solver.value = "auto";
  const { trace = true, solvers = [], ...values } = recall("settings", {});
  for (const [name, value] of Object.entries(values)) settings[name].value = value;
  for (const box of settings.solvers) box.checked = solvers.includes(box.value);
  settings.trace.checked = trace;
  settings.oninput = () => remember("settings", chosenSettings());
  settings.onsubmit = (event) => event.preventDefault();
}

for (const task of ["run", "check", "explore", "compare"]) byId(task).onclick = () => work(task);
byId("stop").onclick = () => working.stop();
byId("play").onclick = () => {
  played = model(); // typing on does not change a game that has begun
  board.position = null;
  board.begin();
};
byId("download").onclick = () => output.download(documents.name).catch(({ message }) => output.say(message, "bad"));
document.onkeydown = (event) => {
  const action = (event.ctrlKey || event.metaKey) && { Enter: "run", s: "save" }[event.key];
  if (!action) return;
  event.preventDefault();
  byId(action).click();
};
window.onbeforeunload = (event) => void (documents.isKept === false && event.preventDefault());

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => (document.documentElement.dataset.theme = darkness.matches ? "dark" : "light");
darkness.onchange();
restoreSettings();
documents.start();
