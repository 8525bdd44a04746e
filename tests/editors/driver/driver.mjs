// An extension that sets the scene for the tests. Unlike a key press, each of its actions says when it is done.
import * as net from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";

const { commands, window, workspace } = vscode;
/** The settings that have been given a value, each with its scope. */
const configured = new Map();

function select(editor, position) {
  editor.selection = new vscode.Selection(position, position);
  editor.revealRange(editor.selection);
}

function rangeOf(document, text) {
  const offset = document.getText().indexOf(text);
  if (offset < 0) throw new Error(`${document.fileName} has no ${text}`);
  return new vscode.Range(document.positionAt(offset), document.positionAt(offset + text.length));
}

const actions = {
  async command(id, ...parameters) {
    await commands.executeCommand(id, ...parameters);
  },
  async open(file) {
    await window.showTextDocument(vscode.Uri.file(file), { viewColumn: vscode.ViewColumn.One });
  },
  async goTo(line, column) {
    select(window.activeTextEditor, new vscode.Position(line - 1, column - 1));
    await commands.executeCommand("workbench.action.focusActiveEditorGroup");
  },
  async replace(file, oldText, newText) {
    const document = await workspace.openTextDocument(file);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, rangeOf(document, oldText), newText);
    if (!(await workspace.applyEdit(edit))) throw new Error(`${file} refused an edit`);
  },
  async rename(from, to) {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
    if (!(await workspace.applyEdit(edit))) throw new Error(`${from} was not renamed`);
  },
  async configure(settings, scope) {
    for (const [key, value] of Object.entries(settings)) {
      configured.set(key, scope);
      await workspace.getConfiguration().update(key, value ?? undefined, vscode.ConfigurationTarget[scope]);
    }
  },
  /** The files that have diagnostics. */
  flaggedFiles: () => vscode.languages.getDiagnostics().flatMap(([uri, all]) => (all.length > 0 ? [uri.path] : [])),
  isTrusted: () => workspace.isTrusted,
  async tidy() {
    // VS Code writes the settings through a document too.
    for (const document of workspace.textDocuments.filter(
      ({ isDirty, uri }) => isDirty && !uri.path.endsWith("/settings.json"),
    )) {
      await window.showTextDocument(document);
      await commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
    await commands.executeCommand("workbench.action.closeAllGroups");
    for (const [key, scope] of configured) await actions.configure({ [key]: null }, scope);
    configured.clear();
    for (const id of ["closeQuickOpen", "closePanel", "closeSidebar"]) {
      await commands.executeCommand(`workbench.action.${id}`);
    }
    await commands.executeCommand("notifications.clearAll");
  },
};

export function activate() {
  const socket = net.connect(process.env.DRIVER_SOCKET);
  createInterface({ input: socket }).on("line", async (line) => {
    const { id, action, parameters } = JSON.parse(line);
    const reply = (outcome) => socket.write(`${JSON.stringify({ id, ...outcome })}\n`);
    try {
      reply({ result: await actions[action](...parameters) });
    } catch (error) {
      reply({ error: String(error) });
    }
  });
}
