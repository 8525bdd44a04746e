import * as vscode from "vscode";
import { tellOfFailure } from "./client_options";
import { isGrammar, isNltkGrammar } from "./documents";
import { Panel } from "./panel";
import type { PictureTarget, Target } from "./protocol";
import { FOREST_COMMAND, Server } from "./server";
import { StatusItem } from "./status";
import { SampleTests } from "./testing/sample_tests";

interface Session {
  server: Server;
  forest: Panel;
  pictures: Panel;
}

let session: Session | undefined;

/** Nothing is started or shown in a window until it has a grammar open. */
function ensureSession(context: vscode.ExtensionContext): Session {
  if (!session) {
    const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
    const server = new Server(dist);
    const forest = new Panel(server, dist, "explorer", "Forest");
    const pictures = new Panel(server, dist, "pages", "Diagrams");
    session = { server, forest, pictures };
    const follow = (editor: vscode.TextEditor | undefined) => {
      if (editor && isGrammar(editor.document)) pictures.follow(targetIn(editor), editor.selection);
    };
    context.subscriptions.push(
      server,
      forest,
      pictures,
      new StatusItem(server),
      new SampleTests(server),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor(follow),
    );
    void server.restart();
  }
  return session;
}

function targetIn({ document, selection }: vscode.TextEditor): Target {
  const { line, character } = selection.active;
  return { uri: document.uri.toString(), position: { line, character } };
}

/** A lens or a code action passes its target, a menu passes the file, and the palette nothing. */
type Argument = Target | vscode.Uri | undefined;

function targetOf(argument?: Argument): Target | undefined {
  if (argument && !(argument instanceof vscode.Uri)) return argument;
  const editor = vscode.window.activeTextEditor;
  return editor && targetIn(editor);
}

async function openForest({ server, forest }: Session, argument: Argument) {
  const target = targetOf(argument);
  const found = target && (await server.request("earley/forest", { target, count: 0, choices: 0 }));
  if (!found) throw new Error("Put the cursor on a sample or an ambiguous rule to see its forest.");
  // Whoever comes from the palette or a key goes on with the keyboard.
  forest.open(found.target, argument === undefined);
}

function openPictures({ pictures }: Session, view: PictureTarget["view"], argument: Argument) {
  const target = targetOf(argument);
  const page: PictureTarget | undefined = target && { ...target, view };
  if (page) pictures.open(page, false);
}

async function toggleCoverage() {
  const settings = vscode.workspace.getConfiguration("earley");
  const isWorkspaceSetting = settings.inspect("dimUncovered")?.workspaceValue !== undefined;
  await settings.update("dimUncovered", !settings.get("dimUncovered"), !isWorkspaceSetting);
}

function registerCommands(context: vscode.ExtensionContext) {
  const onActiveFile = (command: string) => async () => {
    const target = targetOf();
    if (!target) return;
    await ensureSession(context).server.request("workspace/executeCommand", { command, arguments: [target] });
  };
  const commands = {
    [FOREST_COMMAND]: (argument?: Argument) => openForest(ensureSession(context), argument),
    "earley.openDiagram": (argument?: Argument) => openPictures(ensureSession(context), "diagram", argument),
    "earley.openTables": (argument?: Argument) => openPictures(ensureSession(context), "table", argument),
    "earley.search": onActiveFile("earley.searchLonger"),
    "earley.cancelSearch": onActiveFile("earley.stopSearch"),
    "earley.chart": onActiveFile("earley.showChart"),
    "earley.compare": onActiveFile("earley.compareWithSaved"),
    "earley.normalForm": onActiveFile("earley.showNormalForm"),
    "earley.sentences": onActiveFile("earley.showSentences"),
    "earley.profileSamples": onActiveFile("earley.profile"),
    "earley.toggleCoverage": toggleCoverage,
    "earley.restart": () => (session ? session.server.restart() : void ensureSession(context)),
    "earley.showOutput": () => ensureSession(context).server.output.show(true),
  };
  for (const [name, run] of Object.entries(commands)) {
    const runAndTell = (argument?: Argument) => Promise.resolve(run(argument)).catch(tellOfFailure);
    context.subscriptions.push(vscode.commands.registerCommand(name, runAndTell));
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
