import * as vscode from "vscode";
import { State } from "vscode-languageclient";
import { toRange } from "../convert";
import { GRAMMAR_GLOB, mayBeGrammar } from "../documents";
import { messageOf } from "../errors";
import { type FileEventKind, onFileEvent } from "../file_events";
import { withoutIcons } from "../labels";
import type { Sample, Tests } from "../protocol";
import type { Server } from "../server";
import { Batch } from "./batch";
import { pairUp, restsOn, type Sources } from "./matching";

const NOT_SEARCHED = "node_modules";

export function itemsOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}

function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

function statOf(uri: vscode.Uri): Thenable<vscode.FileStat | undefined> {
  return vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
}

/** False too for a file that is gone, though its tab may still be open. */
async function hasSampleTags(uri: vscode.Uri): Promise<boolean> {
  const document = openDocument(uri);
  if (!document?.isUntitled && !(await statOf(uri))) return false;
  const text = document?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
  return /@(sample|reject)/.test(text);
}

/** The items of the Testing view: one for each grammar with samples, and under it one for each sample. */
export class SampleTree implements vscode.Disposable {
  private readonly outdated = new vscode.EventEmitter<vscode.TestItem>();
  /** A grammar's results no longer hold: it has changed, or something that it reads. */
  readonly onOutdated = this.outdated.event;
  private readonly sources = new WeakMap<vscode.TestItem, Sources>();
  /** An item keeps its own id when its sample is edited, so that it can be run again. */
  private readonly sampleIds = new WeakMap<vscode.TestItem, string>();
  private discovery?: Promise<void>;
  /** A checkout or a build brings files by the hundred. */
  private readonly listing = new Batch<string>((ids) =>
    Promise.all(ids.map((id) => this.update(vscode.Uri.parse(id)))),
  );
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.outdated,
      this.listing,
      onFileEvent((uri, kind) => this.onFileEvent(uri, kind)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.outdate(document.uri, false);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => controller.items.get(uri.toString()) && this.update(uri)),
      server.onStatus(({ uri }) => this.update(vscode.Uri.parse(uri))),
      // What changed while there was no server is not in the list.
      server.onState((state) => state === State.Running && this.discovery && this.discover()),
    );
  }

  dispose() {
    this.subscriptions.dispose();
  }

  /** Looks through the whole workspace again. */
  discover(): Promise<void> {
    return (this.discovery = this.updateAll(GRAMMAR_GLOB, itemsOf(this.controller.items)));
  }

  discovered(): Promise<void> {
    return this.discovery ?? this.discover();
  }

  /** Runs a grammar's samples on its files as the editor shows them now, and returns each item with its result. */
  async run(uri: vscode.Uri): Promise<Map<vscode.TestItem, Sample>> {
    const sources = this.sources.get(this.fileItem(uri));
    const unsaved = vscode.workspace.textDocuments
      .filter((document) => document.isDirty && sources && restsOn(sources, document.uri.path, false))
      .map((document) => ({ uri: document.uri.toString(), text: document.getText() }));
    return this.take(uri, await this.server.request("earley/tests", { uri: uri.toString(), fresh: true, unsaved }));
  }

  private async updateAll(pattern: vscode.GlobPattern, known: vscode.TestItem[] = []) {
    const found = await vscode.workspace.findFiles(pattern, `**/${NOT_SEARCHED}/**`);
    const uris = new Set([...found.map(String), ...known.map(({ id }) => id)]);
    for (const uri of uris) await this.update(vscode.Uri.parse(uri));
  }

  /** It spares the server the grammars that have no samples. If the server fails, the items stay as they are. */
  private async update(uri: vscode.Uri) {
    try {
      if (await hasSampleTags(uri)) this.take(uri, await this.server.request("earley/tests", { uri: uri.toString() }));
      else this.controller.items.delete(uri.toString());
    } catch (error) {
      this.server.output.debug(`No samples for ${uri.toString()}: ${messageOf(error)}`);
    }
  }

  private fileItem(uri: vscode.Uri): vscode.TestItem {
    const id = uri.toString();
    return (
      this.controller.items.get(id) ??
      this.controller.createTestItem(id, withoutIcons(vscode.workspace.asRelativePath(uri)), uri)
    );
  }

  private take(uri: vscode.Uri, { samples, files, patterns }: Tests): Map<vscode.TestItem, Sample> {
    const file = this.fileItem(uri);
    const pathOf = (other: string) => vscode.Uri.parse(other).path;
    this.sources.set(file, {
      files: [uri.path, ...files.map(pathOf)],
      patterns: patterns.map(({ start, end }) => ({ start: pathOf(start), end })),
    });

    const old = itemsOf(file.children);
    const partners = pairUp(
      old.map((item) => this.sampleIds.get(item) ?? ""),
      samples.map(({ id }) => id),
    );
    const results = new Map<vscode.TestItem, Sample>();
    samples.forEach((sample, index) => {
      let id = sample.id;
      while (file.children.get(id)) id += "'";
      const item = old[partners[index] ?? -1] ?? this.controller.createTestItem(id, "", uri);
      item.label = withoutIcons(sample.label);
      item.range = toRange(sample.range);
      item.description = sample.summary;
      this.sampleIds.set(item, sample.id);
      results.set(item, sample);
    });
    file.children.replace([...results.keys()]);
    if (samples.length > 0) this.controller.items.add(file);
    else this.controller.items.delete(file.id);
    return results;
  }

  /** Returns the grammars whose results rest on the path. */
  private outdate({ path }: vscode.Uri, mayBeFolder: boolean): vscode.TestItem[] {
    const files = itemsOf(this.controller.items).filter((file) => {
      const sources = this.sources.get(file);
      return sources && restsOn(sources, path, mayBeFolder);
    });
    for (const file of files) this.outdated.fire(file);
    return files;
  }

  private async onFileEvent(uri: vscode.Uri, kind: FileEventKind) {
    // An open document tells of its own changes, and saving it changes nothing.
    if (uri.path.split("/").includes(NOT_SEARCHED) || (kind === "changed" && openDocument(uri))) return;
    const affected = this.outdate(uri, kind !== "changed");
    if (mayBeGrammar(uri)) await this.update(uri);
    if (kind === "changed") return;
    for (const file of affected) this.listing.add(file.id);
    const isFolder = kind === "created" && (await statOf(uri))?.type === vscode.FileType.Directory;
    if (isFolder) await this.updateAll(new vscode.RelativePattern(uri, GRAMMAR_GLOB));
  }
}
