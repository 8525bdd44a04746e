import * as vscode from "vscode";

export type FileEventKind = "created" | "changed" | "deleted";

/** For any file or folder of the workspace. A folder that comes or goes may have no events for what is in it. */
export function onFileEvent(listener: (uri: vscode.Uri, kind: FileEventKind) => unknown): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*");
  watcher.onDidCreate((uri) => listener(uri, "created"));
  watcher.onDidChange((uri) => listener(uri, "changed"));
  watcher.onDidDelete((uri) => listener(uri, "deleted"));
  return watcher;
}
