// Talking to the server, and what the tab remembers across a reload.

const DATA = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const address = (path) => path + location.search; // which holds the token

/** The reply, or an Error with the server's own words and the reply's `status`. */
async function ask(method, path, body, signal) {
  const reply = await fetch(address(path), { method, body: body && JSON.stringify(body), signal }).catch(
    (error) => Promise.reject(signal?.aborted ? error : new Error("The server has stopped.")),
  );
  if (reply.ok) return reply;
  const text = await reply.text();
  throw Object.assign(new Error(text.startsWith("{") ? JSON.parse(text).error : text), { status: reply.status });
}

/** Runs one job at a time: starting another abandons the last. */
class Lane {
  /** Gives each message to `hear`. Resolves to false if the job was abandoned. */
  async start(order, hear) {
    this.abandon();
    const { signal } = (this.controller = new AbortController());
    try {
      const reply = await ask("POST", "/jobs", order, signal);
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop();
        for (const message of lines.map((line) => JSON.parse(line))) {
          if (signal.aborted) break;
          this.job = message.job ?? this.job;
          hear(message);
        }
      }
    } catch (error) {
      if (!signal.aborted) hear({ stopped: error.message });
    }
    return !signal.aborted;
  }

  /** Asks for the best answer so far. */
  stop() {
    if (this.job) ask("POST", `/jobs/${this.job}/stop`).catch(() => this.abandon());
  }

  abandon() {
    this.controller?.abort();
    this.job = null;
  }
}

const recall = (key, otherwise) => JSON.parse(sessionStorage.getItem(key)) ?? otherwise;

/** Whether there was room for it. */
function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    sessionStorage.removeItem(key);
    return false;
  }
}

function download(name, blob) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function button(text, onclick, attributes = {}) {
  return Object.assign(html("button", { type: "button", ...attributes }, text), { onclick });
}

/** A message's `code` between backticks, as elements. */
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
