// The form of parameters. A field holds what would follow `-p NAME=`, or a file that the browser has read.

const WORKBOOK = /\.(xlsx|xlsm|xls|ods)$/i;
const ALL = "*"; // stands for the file that sets several parameters, as `--data` does

function uploaded(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve({ file: file.name, sheet: "", bytes: reader.result.split("base64,")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}

class Parameters {
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Shows the values that were given for this model. */
  open(name) {
    this.key = `parameters ${name}`;
    this.typed = recall(this.key, {});
    this.files = recall(`files for ${this.key}`, {});
    this.declared = null;
    this.declare(recall(`declared ${this.key}`, []));
  }

  declare(declared) {
    if (JSON.stringify(declared) === JSON.stringify(this.declared)) return;
    remember(`declared ${this.key}`, (this.declared = declared));
    this.draw();
  }

  /** The part of a job that gives the values. */
  get order() {
    const upload = (given) => given && { name: given.file + (given.sheet && `#${given.sheet}`), bytes: given.bytes };
    const values = this.declared.map(({ name }) => [name, upload(this.file(name)) ?? this.text(name)]);
    return { parameters: Object.fromEntries(values.filter(([, value]) => value)), data: upload(this.file(ALL)) };
  }

  // A parameter may be called `constructor`.
  text = (name) => (Object.hasOwn(this.typed, name) ? this.typed[name] : "");
  file = (name) => (Object.hasOwn(this.files, name) ? this.files[name] : undefined);

  changed() {
    remember(this.key, this.typed);
    remember(`files for ${this.key}`, this.files);
    this.onChange();
  }

  draw() {
    const rows = this.declared.map((each) => [
      html("label", { for: `parameter ${each.name}` }, each.name),
      html("div", { class: "field" }, this.file(each.name) ? null : this.input(each), this.picker(each.name)),
      each.help && html("small", {}, each.help),
    ]);
    const all = [html("span"), html("div", { class: "field" }, this.picker(ALL))];
    byId("fields").replaceChildren(...[...rows.flat(), ...all].filter(Boolean));
    byId("parameters").hidden = !rows.length;
  }

  input({ name, default: placeholder, isLong }) {
    const field = html(isLong ? "textarea" : "input", { id: `parameter ${name}`, placeholder, spellcheck: false });
    field.value = this.text(name);
    field.oninput = () => {
      this.typed = { ...this.typed, [name]: field.value };
      this.changed();
    };
    return field;
  }

  picker(name) {
    const title = name === ALL ? "several parameters" : name;
    const give = (file) => {
      this.files = { ...this.files, [name]: file };
      this.draw();
      this.changed();
    };
    const given = this.file(name);
    if (!given) {
      const input = html("input", { type: "file", hidden: "", "aria-label": `File for ${title}` });
      input.onchange = async () => input.files[0] && give(await uploaded(input.files[0]));
      const text = name === ALL ? "Set several from JSON, TOML or YAML…" : "File…";
      return [input, button(text, () => input.click(), { "aria-label": `Choose a file for ${title}` })];
    }
    const sheet = html("input", { placeholder: "sheet", "aria-label": `Sheet for ${title}`, value: given.sheet });
    sheet.oninput = () => {
      given.sheet = sheet.value;
      this.changed();
    };
    const remove = button("Remove", () => give(undefined), { "aria-label": `Remove the file for ${title}` });
    return [html("code", {}, given.file), WORKBOOK.test(given.file) && sheet, remove];
  }
}
