// The pages that `--html` would write, each in a frame that can touch nothing outside it.

class Output {
  /** The old page stays until the new one has loaded, so that nothing flickers. */
  show(name, isResult = true) {
    const frame = html("iframe", { title: "Result", sandbox: "allow-scripts", src: address(`/pages/${name}`) });
    frame.className = "loading";
    frame.onload = () => {
      while (frame.previousElementSibling) frame.previousElementSibling.remove();
      frame.className = "";
    };
    byId("output").append(frame);
    this.name = isResult ? name : null;
    remember("page", this.name);
    byId("download").disabled = !isResult;
  }

  clear() {
    byId("output").replaceChildren();
    remember("page", (this.name = null));
    byId("download").disabled = true;
  }

  say(text, mood = "") {
    byId("status").className = mood;
    byId("status").replaceChildren(...withCode(text));
  }

  async download(model) {
    const reply = await ask("GET", `/pages/${this.name}`);
    download(model.replace(/(\.srch)?$/, ".html"), await reply.blob());
  }
}
