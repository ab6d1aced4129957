// A film: its pictures, the list of its frames, and the controls that wind it.

const PICTURES = {
  board: boardPicture,
  stacks: stacksPicture,
  graph: graphPicture,
  gantt: ganttPicture,
  table: tablePicture,
  text: textPicture,
};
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
];
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
const noteList = (notes) => notes.map((note) => html("p", { class: "note" }, note));

class Player {
  constructor({ captions, pictures, notes, legend = [], atEnd }) {
    this.captions = captions;
    this.last = captions.length - 1;
    this.frame = atEnd ? this.last : 0;
    this.timer = null;
    this.pictures = pictures.map((picture) => PICTURES[picture.kind](picture));
    this.stage = html(
      "div",
      { class: "stage" },
      this.pictures.map((picture) => picture.element),
    );
    const key = legend.map(([role, words]) => html("li", {}, role && html("i", { class: role }), words));
    const screen = html(
      "div",
      { class: "card screen" },
      this.stage,
      key.length > 0 && html("ul", { class: "legend" }, key),
      noteList(notes),
    );
    this.element = html("div", { class: this.last ? "film" : "" }, screen);
    if (!this.last) return;
    screen.append(...this.controls());
    this.element.append(this.list());
  }

  controls() {
    const button = (name, label, action) => {
      const element = html("button", { class: name, "aria-label": label, title: label }, icon(name));
      element.onclick = action;
      return element;
    };
    this.toggle = button("play", "Play", () => this.press(" "));
    this.slider = html("input", { type: "range", min: 0, max: this.last, "aria-label": "Frame" });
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
  open() {
    const [stage, screen] = [this.stage, this.stage.parentNode].map((each) => each.getBoundingClientRect());
    this.stage.style.setProperty("--around", `${scrollY + stage.top + screen.bottom - stage.bottom + 58}px`);
    this.show(this.frame);
  }

  show(frame) {
    this.rows?.[this.frame].removeAttribute("aria-current");
    this.frame = Math.max(0, Math.min(this.last, frame));
    for (const picture of this.pictures) picture.show(this.frame);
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
    this.stage.style.setProperty("--move", `${Math.min(300, delay * 0.8)}ms`);
    this.timer = setTimeout(() => {
      this.show(this.frame + 1);
      if (this.frame < this.last) this.play();
      else this.pause();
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
