import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { messageOf, toLocation } from "./convert";
import { type FromPanel, READINGS_SHOWN, type ToPanel } from "./messages";
import type { Location, Target } from "./protocol";
import type { Server } from "./server";

/** The page has no text of the user's: that arrives in messages, and the script sets it as text. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<link rel="stylesheet" nonce="${nonce}" href="${asset("panel.css")}">
<title>Forest</title>
</head>
<body><script nonce="${nonce}" src="${asset("panel.js")}"></script></body>
</html>`;
}

async function reveal(location: Location) {
  const { uri, range } = toLocation(location);
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  await vscode.window.showTextDocument(uri, {
    selection: range,
    viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
  });
}

/** The panel beside the editor. It shows one sample or witness, and follows it through edits. */
export class ForestPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private target?: Target;
  private firstReading = 0;
  /** Counts requests, so that only the answer to the last one is shown. */
  private requests = 0;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly assets: vscode.Uri,
  ) {
    this.subscription = server.onStatus(async ({ uri }) => {
      if (uri === this.target?.uri) await this.update();
    });
  }

  async open(target: Target) {
    const found = await this.server.request("earley/forest", { target, count: 0 });
    if (!found) {
      void vscode.window.showInformationMessage("Put the cursor on a sample or an ambiguous rule to see its forest.");
      return;
    }
    this.target = found.target;
    this.firstReading = 0;
    if (this.panel) {
      this.panel.reveal(undefined, true);
      await this.update();
    } else {
      this.panel = this.create();
    }
  }

  dispose() {
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "earley.forest",
      "Forest",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [this.assets] },
    );
    panel.webview.html = page(panel.webview, this.assets);
    panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message));
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  private async receive(message: FromPanel) {
    if (message.kind === "reveal") {
      await reveal(message.location);
      return;
    }
    if (message.kind === "turn") this.firstReading = message.firstReading;
    await this.update();
  }

  /** A hidden panel loses its page, and says "ready" when it has a new one. */
  private async update() {
    if (!this.panel?.visible || !this.target) return;
    const request = ++this.requests;
    let message: ToPanel;
    try {
      const params = { target: this.target, first: this.firstReading, count: READINGS_SHOWN };
      const result = await this.server.request("earley/forest", params);
      message = result
        ? { kind: "result", result, firstReading: params.first }
        : { kind: "notice", text: "The sample or the witness is gone." };
    } catch (error) {
      message = { kind: "notice", text: messageOf(error) };
    }
    if (request === this.requests) await this.show(message);
  }

  private async show(message: ToPanel) {
    if (message.kind === "result") {
      this.target = message.result.target;
      const lastFirst = Math.max(0, Number(message.result.parses) - READINGS_SHOWN);
      if (this.firstReading > lastFirst) {
        // An edit took readings away.
        this.firstReading = lastFirst;
        await this.update();
        return;
      }
    }
    await this.panel?.webview.postMessage(message);
  }
}
