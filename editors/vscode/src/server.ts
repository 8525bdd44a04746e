import * as vscode from "vscode";
import { type BaseLanguageClient, State } from "vscode-languageclient";
import { GRAMMAR_SELECTOR } from "./documents";
import { createClient, expandHome } from "./launch";
import { LaunchError } from "./launch_error";
import type { Requests, ShownText, Status } from "./protocol";
import { Results, showTextFeature } from "./results";

export const FOREST_COMMAND = "earley.openForest";
const LAUNCH_SETTINGS = ["earley.serverPath", "earley.socket"];
const SERVER_SETTINGS = ["budget", "sampleLenses", "ruleLenses", "lexer", "dimUncovered", "pictures"];

function serverSettings() {
  const settings = vscode.workspace.getConfiguration("earley");
  return {
    ...Object.fromEntries(SERVER_SETTINGS.map((key) => [key, settings.get(key)])),
    importFolders: settings.get<string[]>("importFolders", []).map(expandHome),
    forestCommand: FOREST_COMMAND,
  };
}

/** The connection to earley-ls, across restarts. */
export class Server implements vscode.Disposable {
  readonly output = vscode.window.createOutputChannel("Earley", { log: true });
  private readonly statusEmitter = new vscode.EventEmitter<Status>();
  private readonly stateEmitter = new vscode.EventEmitter<State>();
  readonly onStatus = this.statusEmitter.event;
  readonly onState = this.stateEmitter.event;

  private readonly results = new Results();
  private client?: BaseLanguageClient;
  private lastRestart = Promise.resolve();
  private readonly subscriptions = vscode.Disposable.from(
    this.output,
    this.results,
    this.statusEmitter,
    this.stateEmitter,
    vscode.workspace.onDidChangeConfiguration((change) => this.onSettingsChanged(change)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
  );

  constructor(private readonly dist: vscode.Uri) {}

  /** Also the first start. Restarts wait for each other. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.output.warn(String(error)));
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
  ): Promise<Requests[Method]["result"]> {
    await this.lastRestart;
    if (!this.client?.isRunning()) throw new Error("earley-ls is not running.");
    return this.client.sendRequest(method, params);
  }

  dispose() {
    this.subscriptions.dispose();
  }

  private async start() {
    this.stateEmitter.fire(State.Starting);
    try {
      this.client = await createClient(this.dist, {
        documentSelector: GRAMMAR_SELECTOR,
        initializationOptions: serverSettings,
        outputChannel: this.output,
      });
      this.client.registerFeature(showTextFeature);
      this.client.onNotification("earley/showText", (shown: ShownText) => this.results.show(shown));
      this.client.onNotification("earley/status", (status: Status) => this.statusEmitter.fire(status));
      this.client.onDidChangeState(({ newState }) => this.stateEmitter.fire(newState));
      await this.client.start();
    } catch (error) {
      this.stateEmitter.fire(State.Stopped);
      this.output.error(String(error));
      // The client reports its own failures.
      if (error instanceof LaunchError) void this.offerRemedies(error);
    }
  }

  private async offerRemedies(error: LaunchError) {
    const choice = await vscode.window.showErrorMessage(error.message, "Open Settings", "Try Again");
    if (choice === "Open Settings")
      await vscode.commands.executeCommand("workbench.action.openSettings", error.setting);
    if (choice === "Try Again") await this.restart();
  }

  private async onSettingsChanged(change: vscode.ConfigurationChangeEvent) {
    if (LAUNCH_SETTINGS.some((setting) => change.affectsConfiguration(setting))) {
      await this.restart();
    } else if (change.affectsConfiguration("earley") && this.client?.isRunning()) {
      await this.client.sendNotification("workspace/didChangeConfiguration", {
        settings: { earley: serverSettings() },
      });
    }
  }
}
