// Playing by clicking. The page holds the moves, and the server gives the position after them.

class Board {
  /** `send` starts a job of playing. */
  constructor(send) {
    this.send = send;
    window.onmessage = ({ source, data }) => {
      const isPicture = [...byId("output").children].some((frame) => frame.contentWindow === source);
      if (isPicture && Array.isArray(data?.clicked)) this.clicked(data.clicked);
    };
  }

  begin() {
    this.turns = []; // the moves as they were before each of the player's own
    this.option = null;
    this.go([]);
  }

  end() {
    byId("board").hidden = true;
  }

  go(moves, more = {}) {
    this.hadFocus = byId("board").contains(document.activeElement);
    for (const each of byId("board").querySelectorAll("button, select")) each.disabled = true;
    this.send({ moves, option: this.option, seed: this.seed ??= Math.floor(Math.random() * 1e9), ...more });
  }

  draw(position = this.position) {
    if (!(this.position = position)) return;
    const { status, moves, choices, said, hint, options, isDone } = position;
    const take = (move) => {
      this.turns.push(moves);
      if (!options.restarts) this.option = null;
      this.go([...moves, move]);
    };
    const steps = choices.map(({ move, text }) =>
      button(text, () => take(move), move === hint ? { class: "primary" } : {}),
    );
    const unless = (isUseless) => (isUseless ? { disabled: "" } : {});
    byId("board").replaceChildren(
      html(
        "div",
        { class: "bar" },
        html("b", { class: isDone ? "good" : "", role: "status" }, status),
        button("Undo", () => this.go(this.turns.pop()), unless(!this.turns.length)),
        button("Restart", () => this.restart(), unless(!moves.length)),
        button("Hint", () => this.go(moves, { hint: true }), unless(isDone && !choices.length)),
        options.values.length > 1 && this.chooser(options, moves),
      ),
      ...said.map((text) => html("p", { role: "status" }, withCode(text))),
      html("div", { class: "choices", role: "group", "aria-label": "Moves" }, steps),
    );
    byId("board").hidden = false;
    if (this.hadFocus) byId("board").querySelector(".choices .primary, .choices button, .bar button")?.focus();
  }

  /** A click on the picture keeps the moves that name what was clicked, and takes the move if one is left. */
  clicked(things) {
    const buttons = [...byId("board").querySelectorAll(".choices button:enabled")];
    if (byId("board").hidden || !buttons.length) return;
    const naming = (wanted) =>
      buttons.filter((_, at) => this.position.choices[at].things?.some((thing) => wanted.includes(thing)));
    const isByColumn = this.position.choices.every((choice) => choice.things?.length === 1); // as in Connect Four
    const column = /^\(-?\d+, (-?\d+)\)$/.exec(things[0])?.[1];
    const named = naming(things).length || !isByColumn ? naming(things) : naming([column]);
    const narrowed = named.filter((each) => !each.hidden);
    const kept = narrowed.length ? narrowed : named.length ? named : buttons;
    for (const each of buttons) each.hidden = !kept.includes(each);
    if (named.length && kept.length === 1) kept[0].click();
  }

  restart() {
    this.turns = [];
    this.seed = null;
    this.go([]);
  }

  /** The start of a plan, the side to take in a game, or the variable to set. */
  chooser({ title, values, value, restarts }, moves) {
    const select = html("select", {}, values.map((each) => new Option(each, each, false, each === value)));
    select.onchange = () => {
      this.option = select.value;
      if (restarts) this.restart();
      else this.go(moves);
    };
    return html("label", {}, `${title} `, select);
  }
}
