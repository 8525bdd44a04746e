import * as vscode from "vscode";
import { toLocation } from "../convert";
import { messageOf } from "../errors";
import type { Sample } from "../protocol";
import type { Server } from "../server";
import { Batch } from "./batch";
import { itemsOf, SampleTree } from "./sample_tree";

function covers(items: readonly vscode.TestItem[], item: vscode.TestItem): boolean {
  return items.some((other) => other === item || other === item.parent);
}

function report(run: vscode.TestRun, item: vscode.TestItem, { outcome, failures }: Sample) {
  const messages = failures.map(({ message, location }) =>
    Object.assign(new vscode.TestMessage(message), { location: toLocation(location) }),
  );
  if (outcome === "passed") run.passed(item);
  if (outcome === "failed") run.failed(item, messages);
  if (outcome === "error") run.errored(item, messages);
  if (outcome === "unknown") run.skipped(item);
}

/** Runs the samples in the Testing view. */
export class SampleTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("earley", "Grammar samples");
  private readonly tree: SampleTree;

  constructor(server: Server) {
    this.tree = new SampleTree(this.controller, server);
    this.tree.onOutdated((file) => this.controller.invalidateTestResults(file));
    this.controller.resolveHandler = () => this.tree.discovered();
    this.controller.refreshHandler = () => this.tree.discover();
    const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
      request.continuous ? this.runOnChanges(request, token) : this.run(request, token);
    this.controller.createRunProfile("Parse", vscode.TestRunProfileKind.Run, run, true, undefined, true);
  }

  dispose() {
    this.tree.dispose();
    this.controller.dispose();
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    if (!request.include) await this.tree.discovered();
    const run = this.controller.createTestRun(request);
    const included = request.include ?? itemsOf(this.controller.items);
    for (const file of new Set(included.map((item) => item.parent ?? item))) {
      if (token.isCancellationRequested) break;
      try {
        for (const [item, sample] of await this.tree.run(vscode.Uri.parse(file.id))) {
          if (covers(included, item) && !covers(request.exclude ?? [], item)) report(run, item, sample);
        }
      } catch (error) {
        run.errored(file, new vscode.TestMessage(messageOf(error)));
      }
    }
    run.end();
  }

  private runOnChanges(request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    const changed = new Batch<vscode.TestItem>(async (files) => {
      const present = files.filter(({ id }) => this.controller.items.get(id));
      const included = request.include?.filter((item) => covers(present, item)) ?? present;
      if (included.length === 0) return;
      await this.run(new vscode.TestRunRequest(included, request.exclude, request.profile, true), token);
    });
    const subscription = vscode.Disposable.from(
      changed,
      this.tree.onOutdated((file) => changed.add(file)),
    );
    token.onCancellationRequested(() => void subscription.dispose());
  }
}
