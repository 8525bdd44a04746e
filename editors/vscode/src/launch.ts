// Decides from the settings which server to talk to, and makes sure that it is there.
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as net from "node:net";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  type BaseLanguageClient,
  LanguageClient,
  type LanguageClientOptions,
  type ServerOptions,
  TransportKind,
} from "vscode-languageclient/node";
import { LaunchError } from "./launch_error";

const VERSION_TIMEOUT_MS = 10_000;

export function expandHome(value: string): string {
  return value.replace(/^~(?=[\\/])/, () => os.homedir());
}

/** A relative path starts at the workspace, so it counts only where that is trusted. */
function resolvePath(value: string): string | undefined {
  const expanded = expandHome(value);
  if (path.isAbsolute(expanded)) return expanded;
  const folder = vscode.workspace.workspaceFolders?.[0];
  return expanded && folder && vscode.workspace.isTrusted ? path.join(folder.uri.fsPath, expanded) : undefined;
}

async function connect(socketPath: string) {
  const socket = net.connect(socketPath);
  await once(socket, "connect");
  return { reader: socket, writer: socket };
}

async function daemonOptions(socketPath: string): Promise<ServerOptions> {
  try {
    (await connect(socketPath)).writer.destroy();
  } catch {
    const message = `No daemon listens on ${socketPath}. Start one with "earley-ls --listen ${socketPath}".`;
    throw new LaunchError(message, "earley.socket");
  }
  return () => connect(socketPath);
}

async function processOptions(command: string): Promise<ServerOptions> {
  try {
    await promisify(execFile)(command, ["--version"], { timeout: VERSION_TIMEOUT_MS });
  } catch (error) {
    const { code, stderr } = error as { code?: string | number; stderr?: string };
    const reasons: Record<string, string> = { ENOENT: "there is no such file", EACCES: "it is not executable" };
    const reason = reasons[code ?? ""] ?? (stderr?.trim() || "it does not answer to --version");
    throw new LaunchError(`Cannot start ${command}: ${reason}.`, "earley.serverPath");
  }
  return { command, transport: TransportKind.stdio };
}

/** In an untrusted workspace VS Code leaves the workspace's values out of both settings: see package.json. */
async function serverOptions(dist: string): Promise<ServerOptions> {
  const settings = vscode.workspace.getConfiguration("earley");
  const socket = resolvePath(settings.get("socket", ""));
  if (socket) return daemonOptions(socket);

  const configured = settings.get<string>("serverPath", "");
  const isOnPath = configured !== "" && configured === path.basename(configured);
  const command = isOnPath ? configured : resolvePath(configured);
  return processOptions(command ?? path.join(dist, "earley-ls"));
}

export async function createClient(dist: vscode.Uri, options: LanguageClientOptions): Promise<BaseLanguageClient> {
  return new LanguageClient("earley", "Earley", await serverOptions(dist.fsPath), options);
}
