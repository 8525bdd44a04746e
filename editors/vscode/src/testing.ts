import * as vscode from "vscode";
import { messageOf, toLocation, toRange } from "./convert";
import { GRAMMAR_GLOB } from "./documents";
import type { Sample } from "./protocol";
import type { Server } from "./server";

function itemsOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}

function covers(items: readonly vscode.TestItem[], item: vscode.TestItem): boolean {
  return items.some((other) => other === item || other === item.parent);
}

function report(run: vscode.TestRun, item: vscode.TestItem, sample: Sample) {
  if (sample.parses === "unknown") run.skipped(item);
  else if (sample.ok) run.passed(item);
  else {
    const messages = sample.failures.map(({ message, location }) =>
      Object.assign(new vscode.TestMessage(message), { location: toLocation(location) }),
    );
    run.failed(item, messages);
  }
}

/** The Testing view: an item for each grammar with samples, and under it one for each sample. */
export class SampleTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("earley", "Grammar samples");
  private readonly versions = new Map<string, number>();
  private readonly edited = new vscode.EventEmitter<vscode.TestItem>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = () => this.discover();
    this.controller.refreshHandler = () => this.discover();
    const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
      request.continuous ? this.runOnEdits(request, token) : this.run(request, token);
    this.controller.createRunProfile("Parse", vscode.TestRunProfileKind.Run, run, true, undefined, true);

    const watcher = vscode.workspace.createFileSystemWatcher(GRAMMAR_GLOB);
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      this.edited,
      watcher,
      watcher.onDidCreate((uri) => this.loadIfTagged(uri)),
      watcher.onDidChange((uri) => this.loadIfTagged(uri)),
      watcher.onDidDelete((uri) => this.controller.items.delete(uri.toString())),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (this.versions.delete(uri.toString())) void this.loadIfTagged(uri);
      }),
      server.onStatus(({ uri, version }) => this.onAnalysed(vscode.Uri.parse(uri), version)),
    );
  }

  dispose() {
    this.subscriptions.dispose();
  }

  private async discover() {
    for (const uri of await vscode.workspace.findFiles(GRAMMAR_GLOB, "**/node_modules/**"))
      await this.loadIfTagged(uri);
  }

  /** Spares the server the grammars that have no samples. */
  private async loadIfTagged(uri: vscode.Uri) {
    try {
      const isOpen = this.versions.has(uri.toString());
      if (isOpen || /@(sample|reject)/.test(Buffer.from(await vscode.workspace.fs.readFile(uri)).toString())) {
        await this.load(uri);
        return;
      }
    } catch (error) {
      this.server.output.debug(`No samples for ${uri.toString()}: ${messageOf(error)}`);
    }
    this.controller.items.delete(uri.toString());
  }

  private async onAnalysed(uri: vscode.Uri, version: number) {
    const isEdit = (this.versions.get(uri.toString()) ?? version) !== version;
    this.versions.set(uri.toString(), version);
    await this.loadIfTagged(uri);
    const file = this.controller.items.get(uri.toString());
    if (file && isEdit) {
      this.controller.invalidateTestResults(file);
      this.edited.fire(file);
    }
  }

  /** Brings a file's items up to date, and returns each with its result. */
  private async load(uri: vscode.Uri): Promise<Map<vscode.TestItem, Sample>> {
    const id = uri.toString();
    const samples = await this.server.request("earley/samples", { uri: id });
    const file =
      this.controller.items.get(id) ?? this.controller.createTestItem(id, vscode.workspace.asRelativePath(uri), uri);
    const results = new Map<vscode.TestItem, Sample>();
    for (const sample of samples) {
      const item = file.children.get(sample.id) ?? this.controller.createTestItem(sample.id, sample.label, uri);
      item.range = toRange(sample.range);
      item.description = sample.summary;
      results.set(item, sample);
    }
    file.children.replace([...results.keys()]);
    if (samples.length > 0) this.controller.items.add(file);
    else this.controller.items.delete(id);
    return results;
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    const run = this.controller.createTestRun(request);
    const included = request.include ?? itemsOf(this.controller.items);
    for (const file of new Set(included.map((item) => item.parent ?? item))) {
      if (token.isCancellationRequested) break;
      try {
        for (const [item, sample] of await this.load(vscode.Uri.parse(file.id))) {
          if (covers(included, item) && !covers(request.exclude ?? [], item)) report(run, item, sample);
        }
      } catch (error) {
        run.errored(file, new vscode.TestMessage(messageOf(error)));
      }
    }
    run.end();
  }

  private runOnEdits(request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    const subscription = this.edited.event(async (file) => {
      const included = request.include?.filter((item) => covers([file], item)) ?? [file];
      if (included.length === 0) return;
      await this.run(new vscode.TestRunRequest(included, request.exclude, request.profile, true), token);
    });
    token.onCancellationRequested(() => void subscription.dispose());
  }
}
