// The texts that can be edited: the opened file, a blank model and the gallery. Each keeps its own draft.

const FILE = "file";
const BLANK = { name: "model.srch", summary: "A blank model", text: "# Describe your problem here.\n" };
const POLL_MILLISECONDS = 700;

class Documents {
  /** `onOpen` is called when another text is chosen, and `onReload` when the file has changed on disk. */
  constructor(editor, onOpen, onReload) {
    Object.assign(this, { editor, onOpen, onReload });
    this.examples = new Map([BLANK, ...DATA.examples].map((each) => [each.name, each]));
    const entry = ({ name, summary }) => html("option", { value: name, title: summary }, name.replace(".srch", ""));
    byId("documents").append(
      html("optgroup", { label: "Yours" }, DATA.file && new Option(DATA.file, FILE), new Option("a blank model", BLANK.name)),
      html("optgroup", { label: "Gallery" }, DATA.examples.map(entry)),
    );
    byId("documents").onchange = (event) => this.open(event.target.value);
    byId("save").onclick = () => this.save();
    byId("keep-mine").onclick = () => this.download();
    byId("revert").onclick = byId("take-theirs").onclick = () => this.revert();
  }

  async start() {
    if (DATA.file) await this.poll();
    const chosen = recall("document");
    const isKnown = this.examples.has(chosen) || (chosen === FILE && DATA.file);
    this.open(isKnown ? chosen : DATA.file ? FILE : "hanoi.srch", true);
  }

  get name() {
    return this.key === FILE ? DATA.file.split(/[/\\]/).pop() : this.key;
  }

  /** The text as it is on disk or in the gallery, and its version. */
  get original() {
    return this.key === FILE ? (this.disk ?? { text: "", version: "" }) : this.examples.get(this.key);
  }

  open(key, isFirst = false) {
    remember("document", (this.key = byId("documents").value = key));
    const draft = recall(`draft ${key}`) ?? this.original;
    this.version = draft.version; // of the file, when the draft began
    this.editor.text = draft.text;
    document.title = `${this.name} · srch`;
    this.changed();
    this.onOpen(isFirst);
  }

  changed() {
    const { text, version } = this.original;
    this.isEdited = this.editor.text !== text;
    if (!this.isEdited) this.version = version;
    this.isKept = remember(`draft ${this.key}`, this.isEdited ? { text: this.editor.text, version: this.version } : null);
    byId("conflict").hidden = !version || version === this.version;
    byId("save").textContent = this.key === FILE ? "Save" : "Download model";
    byId("revert").disabled = !this.isEdited;
    byId("saved").textContent = this.isEdited ? "Not saved" : this.key === FILE && version ? "Saved" : "";
  }

  async poll() {
    const before = this.disk;
    try {
      const found = await (await ask("GET", "/file")).json();
      if (this.disk === before && !this.isSaving && found.version !== before?.version) this.found(found);
    } catch (error) {
      byId("saved").textContent = error.message;
    }
    setTimeout(() => this.poll(), POLL_MILLISECONDS);
  }

  found(disk) {
    this.disk = disk;
    if (this.key !== FILE) return;
    if (!this.isEdited && disk.version) {
      this.editor.text = disk.text;
      this.onReload();
    }
    this.changed();
  }

  async save() {
    if (this.key !== FILE) return this.download();
    if (this.isSaving) return;
    this.isSaving = true;
    try {
      this.disk = await (await ask("PUT", "/file", { text: this.editor.text, version: this.version })).json();
      if (this.key === FILE) this.version = this.disk.version;
      this.changed();
    } catch (error) {
      byId("saved").textContent = error.message;
    }
    this.isSaving = false;
  }

  download() {
    download(this.name, new Blob([this.editor.text], { type: "text/plain" }));
  }

  revert() {
    this.editor.area.select();
    this.editor.type(this.original.text);
  }
}
