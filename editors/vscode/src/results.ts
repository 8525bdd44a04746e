import * as vscode from "vscode";
import { languageOf } from "./documents";
import type { ShownText } from "./protocol";

const SCHEME = "earley-result";

/** Opens what the server's commands produce. A grammar is an untitled document to work on, and the rest is read-only. */
export class Results implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) =>
        this.texts.get(uri.toString()) ?? "This result is gone. Run its command again.",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  async show({ name, text, line }: ShownText) {
    const language = languageOf(name);
    const document = await (language
      ? vscode.workspace.openTextDocument({ language, content: text })
      : vscode.workspace.openTextDocument(this.add(name, text)));
    await vscode.window.showTextDocument(document, { selection: new vscode.Range(line, 0, line, 0) });
  }

  dispose() {
    this.subscriptions.dispose();
  }

  /** Each has a URI of its own, so that an older result stays as it was. */
  private add(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${++this.count}/${name}` });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
