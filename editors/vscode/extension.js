// Starts `srch lsp` and leaves the rest to it.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const [command, ...args] = vscode.workspace.getConfiguration("srch").get("command");
  client = new LanguageClient("srch", "srch", { command, args }, { documentSelector: [{ language: "srch" }] });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      "The srch language server did not start. Set srch.command to the full path of srch; its output says more.",
    );
  }
}

// A folder's settings can name any program, so nothing starts until the folder is trusted.
exports.activate = (context) =>
  vscode.workspace.isTrusted ? start() : context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(start));

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
