import * as vscode from "vscode";
import { State } from "vscode-languageclient";
import { isGrammar } from "./documents";
import { withoutIcons } from "./labels";
import type { Status } from "./protocol";
import type { Server } from "./server";

const VERDICT_ICONS = { ambiguous: "git-branch", unambiguous: "check", resolved: "check", unknown: "question" };

function iconOf(status: Status): string {
  if (status.searching) return "loading~spin";
  if (status.lexer === undefined) return "circle-slash";
  if (status.tool?.builds === false) return "error";
  return status.failedSamples > 0 ? "warning" : VERDICT_ICONS[status.verdict];
}

/** The status bar's line about the active grammar. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("earley.status", vscode.StatusBarAlignment.Right, 200);
  private readonly statuses = new Map<string, Status>();
  private state = State.Starting;
  private readonly subscriptions: vscode.Disposable;

  constructor(server: Server) {
    this.item.name = "Earley";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onStatus((status) => {
        this.statuses.set(status.uri, status);
        this.draw();
      }),
      server.onState((state) => {
        this.state = state;
        this.statuses.clear();
        this.draw();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.statuses.delete(document.uri.toString())),
      // A change of language opens the document again.
      vscode.workspace.onDidOpenTextDocument(() => this.draw()),
      vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    );
    this.draw();
  }

  dispose() {
    this.subscriptions.dispose();
  }

  private draw() {
    const document = vscode.window.activeTextEditor?.document;
    const inGrammar = document !== undefined && isGrammar(document);
    void vscode.commands.executeCommand("setContext", "earley.inGrammar", inGrammar);
    if (!inGrammar) {
      this.item.hide();
      return;
    }
    const status = this.statuses.get(document.uri.toString());
    const stopped = this.state !== State.Running && this.state !== State.Starting;
    if (stopped) this.item.text = "$(error) earley-ls is not running";
    else this.item.text = status ? `$(${iconOf(status)}) ${withoutIcons(status.text)}` : "$(loading~spin) earley-ls";
    this.item.backgroundColor = stopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.tooltip = stopped ? "Start the server" : status?.lexer && `Samples use the ${status.lexer} lexer`;
    this.item.command = stopped
      ? "earley.restart"
      : { title: "Commands", command: "workbench.action.quickOpen", arguments: [">Earley: "] };
    this.item.show();
  }
}
