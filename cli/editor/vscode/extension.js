// Starts `riskctl lsp`. The server does everything else, the colours too.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const settings = vscode.workspace.getConfiguration("riskctl");
  const server = { command: settings.get("path"), args: ["lsp", "--rules", settings.get("rules")] };
  const documentSelector = [{ language: "riskctl-rules" }, { language: "riskctl-game" }];
  client = new LanguageClient("riskctl", "riskctl", server, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `"${server.command} lsp" did not start. Set riskctl.path to the program, and reload the window.`,
    );
  }
};

exports.deactivate = () => client?.stop();
