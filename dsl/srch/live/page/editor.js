// The text area, which is transparent. Its colours, line numbers and marks are painted on a copy under it.

const TOKEN = /(#.*)|(f?"""[^]*?(?:"""|(?![^]))|f?"(?:\\.|[^"\\\n])*"?)|(\d[\d_]*(?:\.\d+)?)|([\p{L}_][\p{L}\p{M}\p{N}_]*)/gu;
const KEYWORDS = new Set(DATA.keywords);
const FUNCTIONS = new Set(DATA.functions);

function classOf([whole, comment, string, number], next) {
  if (comment || string || number) return comment ? "comment" : string ? "string" : "number";
  return KEYWORDS.has(whole) ? "keyword" : next === "(" && FUNCTIONS.has(whole) ? "function" : "";
}

class Editor {
  constructor(onChange) {
    this.area = byId("text");
    this.problems = [];
    this.area.oninput = () => {
      this.problems = []; // their places are stale, though the list stays until the next check
      this.paint();
      onChange();
    };
    this.area.onkeydown = (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
      const line = this.text.slice(0, this.area.selectionStart).split("\n").pop();
      this.type(`\n${/^operator\b/.test(line) ? "    " : line.trim() && line.match(/^\s*/)[0]}`);
      event.preventDefault();
    };
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.mark([]);
  }

  /** Replaces the selection as typing does, so that Undo takes it back. */
  type(text) {
    this.area.focus();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** The server counts code points, and JavaScript counts the halves of some. */
  mark(problems) {
    const points = [...this.text];
    const offset = (at) => points.slice(0, at).join("").length;
    this.problems = problems.map((problem) => {
      const start = offset(problem.start);
      const line = problem.start || problem.end ? this.text.slice(0, start).split("\n").length : 0;
      return { ...problem, start, end: offset(problem.end), line };
    });
    byId("problems").replaceChildren(...this.problems.map((problem) => this.listed(problem)));
    set(this.area, { "aria-invalid": problems.some((problem) => problem.is_error) });
    this.paint();
  }

  listed({ message, line, start, end, is_error }) {
    const go = () => {
      this.area.setSelectionRange(start, end);
      this.area.focus({ preventScroll: true });
      byId("painted").children[line - 1].scrollIntoView({ block: "center" });
    };
    const place = line > 0 && button(`Line ${line}`, go);
    return html("li", { class: is_error ? "error" : "note" }, place, html("span", {}, withCode(message)));
  }

  paint() {
    const { text } = this;
    const classes = new Array(text.length).fill("");
    for (const match of text.matchAll(TOKEN)) {
      const end = match.index + match[0].length;
      classes.fill(classOf(match, text[end]), match.index, end);
    }
    const errors = this.problems.filter((problem) => problem.is_error && problem.line);
    for (const { start, end } of errors) {
      for (let at = start; at < Math.min(text.length, Math.max(end, start + 1)); at++) classes[at] += " wrong";
    }
    let at = 0;
    const lines = text.split("\n").map((line, index) => {
      const element = html("div", errors.some((error) => error.line === index + 1) ? { class: "faulty" } : {});
      for (let from = 0, to = 1; from < line.length; to++) {
        if (to < line.length && classes[at + to] === classes[at + from]) continue;
        element.append(html("span", { class: classes[at + from] }, line.slice(from, to)));
        from = to;
      }
      at += line.length + 1;
      return element;
    });
    byId("painted").replaceChildren();
    for (const line of lines) byId("painted").append(line);
  }
}
