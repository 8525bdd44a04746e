// Where the language client's own ways do not suit.
import * as vscode from "vscode";
import type { Middleware, StaticFeature } from "vscode-languageclient";
import { messageOf } from "./errors";
import { withoutIcons } from "./labels";

/** The server's commands that show a picture as text, and ours that show it in the panel. */
const PANEL_COMMANDS: Record<string, string> = {
  "earley.showDiagram": "earley.openDiagram",
  "earley.showTable": "earley.openTables",
};

export const ownCapabilities: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { earleyShowText: true, earleyDiagnosticsInHover: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** A command that fails would get a modal dialog, though mostly it only has nothing to work on. */
export function tellOfFailure(error: unknown) {
  void vscode.window.showInformationMessage(messageOf(error));
}

export const middleware: Middleware = {
  async provideCodeLenses(document, token, next) {
    const lenses = await next(document, token);
    for (const { command } of lenses ?? []) if (command) command.title = withoutIcons(command.title);
    return lenses;
  },
  executeCommand(command, parameters: unknown[], next) {
    const own = PANEL_COMMANDS[command];
    if (own) return vscode.commands.executeCommand(own, ...parameters);
    return Promise.resolve<unknown>(next(command, parameters)).catch(tellOfFailure);
  },
};

/** The client traces only while its channel's log level is Trace. This one's level follows `earley.trace.server`. */
export function traceChannel(output: vscode.LogOutputChannel): vscode.LogOutputChannel {
  const level = () =>
    vscode.workspace.getConfiguration("earley").get("trace.server") === "off"
      ? vscode.LogLevel.Info
      : vscode.LogLevel.Trace;
  const onDidChangeLogLevel: vscode.Event<vscode.LogLevel> = (listener) =>
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("earley.trace.server")) listener(level());
    });
  return Object.create(output, {
    logLevel: { get: level },
    onDidChangeLogLevel: { value: onDidChangeLogLevel },
    trace: { value: (message: string) => output.info(message) },
  }) as vscode.LogOutputChannel;
}
