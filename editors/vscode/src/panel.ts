import * as vscode from "vscode";
import { toLocation } from "./convert";
import { messageOf } from "./errors";
import { onFileEvent } from "./file_events";
import type { FromPanel, PanelRequest, ToPanel, ViewName } from "./messages";
import { type Location, RECORD_COMMAND, type Target } from "./protocol";
import type { Server } from "./server";

/** The page has no text of the user's: that arrives in messages. */
function page(webview: vscode.Webview, assets: vscode.Uri, view: ViewName): string {
  const nonce = crypto.randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<link rel="stylesheet" nonce="${nonce}" href="${asset("panel.css")}">
<title>Earley</title>
</head>
<body data-view="${view}"><script nonce="${nonce}" src="${asset("panel.js")}"></script></body>
</html>`;
}

function isAtOrBelow(uri: string, folder: vscode.Uri): boolean {
  return `${uri}/`.startsWith(`${folder.toString()}/`);
}

/** A panel beside the editor. Its page asks the server through it, and hears from it when the grammar changes. */
export class Panel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  /** What the page showed last, for when it is loaded again. */
  private target?: Target;
  private revealed?: vscode.Range;
  private subscriptions?: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly assets: vscode.Uri,
    private readonly view: ViewName,
    private readonly title: string,
  ) {}

  /** With `takesFocus`, the keyboard goes on in the panel. */
  open(target: Target, takesFocus: boolean) {
    this.target = target;
    if (this.panel) {
      this.panel.reveal(undefined, !takesFocus);
      this.post({ kind: "show", target });
    } else {
      this.create(takesFocus);
    }
  }

  /** Passes on a move of the cursor, unless the page itself has asked for it. */
  follow(target: Target, selection: vscode.Range) {
    if (this.panel?.visible && !this.revealed?.isEqual(selection)) this.post({ kind: "follow", target });
  }

  dispose() {
    this.panel?.dispose();
  }

  private create(takesFocus: boolean) {
    const panel = (this.panel = vscode.window.createWebviewPanel(
      `earley.${this.view}`,
      this.title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: !takesFocus },
      // What the reader has decided and unfolded lives in the page.
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.assets] },
    ));
    const refreshFor = (uri: vscode.Uri) => isAtOrBelow(this.target?.uri ?? "", uri) && this.refresh();
    this.subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message)),
      panel.onDidChangeViewState(() => this.refresh()),
      this.server.onStatus(({ uri }) => uri === this.target?.uri && this.refresh()),
      this.server.onState(() => this.refresh()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => refreshFor(uri)),
      vscode.workspace.onDidRenameFiles(({ files }) => this.followRenames(files)),
      onFileEvent(refreshFor),
    );
    panel.onDidDispose(() => {
      this.subscriptions?.dispose();
      this.panel = undefined;
    });
    panel.webview.html = page(panel.webview, this.assets, this.view);
  }

  private post(message: ToPanel) {
    void this.panel?.webview.postMessage(message);
  }

  private refresh() {
    if (this.panel?.visible) this.post({ kind: "refresh" });
  }

  private followRenames(files: vscode.FileRenameEvent["files"]) {
    for (const { oldUri, newUri } of files) {
      if (!this.target || !isAtOrBelow(this.target.uri, oldUri)) continue;
      const uri = newUri.toString() + this.target.uri.slice(oldUri.toString().length);
      this.target = { ...this.target, uri };
      this.post({ kind: "move", uri });
    }
  }

  private async receive(message: FromPanel) {
    if (message.kind === "ready" && this.target) this.post({ kind: "show", target: this.target });
    if (message.kind === "reveal") await this.reveal(message.location);
    if (message.kind !== "request") return;
    const { id } = message;
    const outcome = await this.forward(message).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    this.post({ kind: "reply", id, ...outcome });
  }

  private async forward({ method, params }: PanelRequest): Promise<unknown> {
    if ("command" in params && params.command !== RECORD_COMMAND) throw new Error("A panel cannot run that command.");
    const before = this.target;
    const result = (await this.server.request(method, params)) as { target?: Target } | null;
    if (this.target === before) this.target = result?.target ?? before;
    return result;
  }

  private async reveal(location: Location) {
    const { uri, range } = toLocation(location);
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.One;
    this.revealed = range;
    // After showTextDocument, a file and its warnings would outlive its tab.
    await vscode.commands.executeCommand("vscode.open", uri, { selection: range, viewColumn, preserveFocus: true });
  }
}
