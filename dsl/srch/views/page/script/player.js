// A film: its pictures, the list of its frames, and the controls that wind it.

const PICTURES = {
  board: boardPicture,
  stacks: stacksPicture,
  graph: graphPicture,
  gantt: ganttPicture,
  grid: gridPicture,
  table: tablePicture,
  text: textPicture,
  each: eachPicture,
};
const WRITTEN = ["table", "text"]; // these lie under the others
const ICONS = {
  first: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15.5 5 17 6.5 11.5 12l5.5 5.5-1.5 1.5-7-7z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M8.5 5 7 6.5l5.5 5.5L7 17.5 8.5 19l7-7z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
};
const HINTS = [
  [["Space"], "play"],
  [["←", "→"], "step"],
  [["Home", "End"], "first, last"],
  [["+", "−"], "speed"],
  [["Shift", "←", "→"], "scroll"],
];
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
const noteList = (notes) => notes.map((note) => html("p", { class: "note" }, note));

const keyItem = ([classes, words]) => html("li", {}, classes && html("i", { class: classes }), words);

/** A different picture in each frame, such as the tour of each solution. */
function eachPicture({ pictures }) {
  const element = html("div", { class: "each" });

  function show(frame) {
    const data = pictures[Math.min(frame, pictures.length - 1)];
    const picture = PICTURES[data.kind](data);
    element.replaceChildren(picture.element);
    picture.show(Infinity);
  }

  return { element, show };
}

class Player {
  /** A `still` film shows only the frame of that number. */
  constructor({ captions, pictures, notes, legend = [], panel, atEnd, still }) {
    this.captions = captions;
    this.last = still === undefined ? captions.length - 1 : 0;
    this.frame = atEnd ? this.last : 0;
    this.still = still;
    this.timer = null;
    this.parts = pictures.map((picture) => PICTURES[picture.kind](picture));
    this.keysAt = (frame) => [
      ...legend,
      ...pictures.flatMap((each) => (each.pictures?.[frame] ?? each).key ?? []),
    ];
    this.key = html("ul", { class: "legend", "aria-label": "Key" });
    const [drawn, written] = [false, true].map((isWritten) =>
      this.parts
        .filter((_, at) => WRITTEN.includes(pictures[at].kind) === isWritten)
        .map((part) => part.element),
    );
    const values = { class: "written", tabindex: 0, role: "group", "aria-label": "Values" };
    this.stage = html("div", { class: "stage" });
    filled(this.stage, {}, [
      drawn.length > 0 && html("div", { class: "drawn" }, drawn),
      html("div", { class: "foot" }, this.key, drawn.length > 0 && zoomButtons(this.stage)),
      written.length > 0 && html("div", values, written),
    ]);
    const screen = html("div", { class: "card screen" }, this.stage, noteList(notes));
    this.element = html("div", { class: this.last ? "film" : "film single" }, screen);
    if (!this.last) return;
    const aside = panel && PANELS[panel.kind](panel, this.parts[0]);
    if (aside) this.parts.push(aside);
    this.element.append(
      html("div", { class: "side" }, aside?.element, this.list()),
      html("div", { class: "card controls" }, this.controls()),
    );
  }

  controls() {
    const button = (name, label, action) => {
      const element = html("button", { class: name, "aria-label": label, title: label }, icon(name));
      element.onclick = action;
      return element;
    };
    this.toggle = button("play", "Play", () => this.press(" "));
    this.slider = html("input", { type: "range", min: 0, max: this.last, "aria-label": "Step" });
    this.slider.oninput = () => this.jump(Number(this.slider.value));
    this.speed = html(
      "select",
      { "aria-label": "Speed" },
      SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`)),
    );
    this.speed.value = 1;
    this.caption = html("p", { class: "caption", "aria-live": "polite" });
    const hints = HINTS.map(([keys, words]) =>
      html(
        "span",
        {},
        keys.map((name) => html("kbd", {}, name)),
        words,
      ),
    );
    const transport = html(
      "div",
      { class: "transport" },
      button("first", "First", () => this.press("Home")),
      button("back", "Step back", () => this.press("ArrowLeft")),
      this.toggle,
      button("forward", "Step forward", () => this.press("ArrowRight")),
      button("last", "Last", () => this.press("End")),
      this.slider,
      this.speed,
    );
    return [this.caption, transport, html("p", { class: "hints" }, hints)];
  }

  list() {
    this.rows = this.captions.map((parts, frame) => {
      const row = html(
        "li",
        {},
        parts.slice(0, 3).map((part) => html("span", {}, part)),
      );
      row.onclick = () => this.jump(frame);
      return row;
    });
    this.steps = html("ol", { "aria-label": "Steps", tabindex: 0 }, this.rows);
    return html("div", { class: "card steps" }, this.steps);
  }

  /** Pictures are drawn only once they are on the page, where they have colours and sizes. */
  open(frame = this.frame) {
    this.show(frame);
  }

  show(frame) {
    this.rows?.[this.frame].removeAttribute("aria-current");
    this.frame = Math.max(0, Math.min(this.last, frame));
    const key = new Map(this.keysAt(this.frame).map((entry) => [entry.join(), entry]));
    this.key.replaceChildren(...[...key.values()].map(keyItem));
    for (const part of this.parts) part.show(this.still ?? this.frame);
    if (!this.last) return;
    const [number, words, figure, detail] = this.captions[this.frame];
    const row = this.rows[this.frame];
    set(row, { "aria-current": "step" });
    this.steps.scrollTop = row.offsetTop - this.steps.clientHeight / 2;
    this.slider.value = this.frame;
    set(this.slider, { "aria-valuetext": `${number} ${words}` });
    this.caption.replaceChildren(
      html("span", {}, number),
      html("b", {}, words),
      html("span", {}, detail ?? figure),
    );
  }

  jump(frame) {
    this.pause();
    this.show(frame);
  }

  /** A long film plays faster, so that it ends within about half a minute. */
  play() {
    const delay = Math.max(16, Math.min(550, 25000 / this.last) / this.speed.value);
    this.stage.style.setProperty("--move", `${Math.min(280, delay * 0.55)}ms`);
    this.timer = setTimeout(() => {
      this.show(this.frame + 1);
      if (this.frame < this.last) this.play();
      else this.pause();
      if (!this.timer) this.element.dispatchEvent(new Event("change", { bubbles: true }));
    }, delay);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.stage.style.removeProperty("--move");
    if (this.last) this.setPlaying(false);
  }

  setPlaying(playing) {
    const label = playing ? "Pause" : "Play";
    set(this.toggle, { "aria-label": label, title: label });
    set(this.caption, { "aria-live": playing ? "off" : "polite" });
    this.toggle.replaceChildren(icon(playing ? "pause" : "play"));
  }

  playOrPause() {
    if (this.timer) return this.pause();
    if (this.frame === this.last) this.show(0);
    this.setPlaying(true);
    this.play();
  }

  /** Act on a key, and say whether it meant anything. */
  press(key) {
    const pace = (change) =>
      (this.speed.value = SPEEDS[this.speed.selectedIndex + change] ?? this.speed.value);
    const action = {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.jump(this.frame - 1),
      ArrowRight: () => this.jump(this.frame + 1),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
      "+": () => pace(1),
      "=": () => pace(1),
      "-": () => pace(-1),
    }[key];
    if (!action || !this.last) return false;
    action();
    return true;
  }
}
