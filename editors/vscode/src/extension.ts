import * as vscode from "vscode";
import { isGrammar, isNltkGrammar } from "./documents";
import { ForestPanel } from "./panel";
import type { Target } from "./protocol";
import { FOREST_COMMAND, Server } from "./server";
import { StatusItem } from "./status";
import { SampleTests } from "./testing";

interface Session {
  server: Server;
  panel: ForestPanel;
}

let session: Session | undefined;

/** Nothing is started or shown in a window until it has a grammar open. */
function ensureSession(context: vscode.ExtensionContext): Session {
  if (!session) {
    const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
    const server = new Server(dist);
    session = { server, panel: new ForestPanel(server, dist) };
    context.subscriptions.push(server, session.panel, new StatusItem(server), new SampleTests(server));
    void server.restart();
  }
  return session;
}

function cursorTarget(): Target | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

async function toggleCoverage() {
  const settings = vscode.workspace.getConfiguration("earley");
  const isWorkspaceSetting = settings.inspect("dimUncovered")?.workspaceValue !== undefined;
  await settings.update("dimUncovered", !settings.get("dimUncovered"), !isWorkspaceSetting);
}

function registerCommands(context: vscode.ExtensionContext) {
  const onActiveFile = (command: string) => async () => {
    const target = cursorTarget();
    if (!target) return;
    await ensureSession(context).server.request("workspace/executeCommand", { command, arguments: [target] });
  };
  const commands = {
    // A lens passes its target, and the context menu passes the file.
    [FOREST_COMMAND]: async (argument?: Target | vscode.Uri) => {
      const target = argument && !(argument instanceof vscode.Uri) ? argument : cursorTarget();
      if (target) await ensureSession(context).panel.open(target);
    },
    "earley.search": onActiveFile("earley.searchLonger"),
    "earley.cancelSearch": onActiveFile("earley.stopSearch"),
    "earley.chart": onActiveFile("earley.showChart"),
    "earley.compare": onActiveFile("earley.compareWithSaved"),
    "earley.normalForm": onActiveFile("earley.showNormalForm"),
    "earley.sentences": onActiveFile("earley.showSentences"),
    "earley.toggleCoverage": toggleCoverage,
    "earley.restart": () => (session ? session.server.restart() : void ensureSession(context)),
    "earley.showOutput": () => ensureSession(context).server.output.show(true),
  };
  for (const [name, run] of Object.entries(commands)) {
    context.subscriptions.push(vscode.commands.registerCommand(name, run));
  }
}

export function activate(context: vscode.ExtensionContext) {
  registerCommands(context);
  const onOpen = (document: vscode.TextDocument) => {
    if (isGrammar(document)) ensureSession(context);
    else if (["properties", "ini"].includes(document.languageId) && isNltkGrammar(document)) {
      void vscode.languages.setTextDocumentLanguage(document, "bnf");
    }
  };
  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(onOpen));
  vscode.workspace.textDocuments.forEach(onOpen);
}

export async function deactivate() {
  await session?.server.stop();
}
