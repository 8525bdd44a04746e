import * as vscode from "vscode";
import {
  type BaseLanguageClient,
  CloseAction,
  ErrorAction,
  LSPErrorCodes,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient";
import { middleware, ownCapabilities, traceChannel } from "./client_options";
import { GRAMMAR_SELECTOR } from "./documents";
import { createClient, expandHome } from "./launch";
import { LaunchError } from "./launch_error";
import type { Requests, ShownText, Status } from "./protocol";
import { Results } from "./results";

export const FOREST_COMMAND = "earley.openForest";
const LAUNCH_SETTINGS = ["earley.serverPath", "earley.socket"];
const SERVER_SETTINGS = ["budget", "sampleLenses", "ruleLenses", "lexer", "dimUncovered", "pictures"];
const THEMES = {
  [vscode.ColorThemeKind.Light]: "light",
  [vscode.ColorThemeKind.Dark]: "dark",
  [vscode.ColorThemeKind.HighContrast]: "high-contrast",
  [vscode.ColorThemeKind.HighContrastLight]: "high-contrast-light",
};
/** A server that ends more often than this is not started again unasked. */
const LOSSES = { most: 4, withinMs: 180_000 };

function serverSettings() {
  const settings = vscode.workspace.getConfiguration("earley");
  return {
    ...Object.fromEntries(SERVER_SETTINGS.map((key) => [key, settings.get(key)])),
    importFolders: settings.get<string[]>("importFolders", []).map(expandHome),
    forestCommand: FOREST_COMMAND,
    theme: THEMES[vscode.window.activeColorTheme.kind],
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
  private lossTimes: number[] = [];
  private readonly subscriptions = vscode.Disposable.from(
    this.output,
    this.results,
    this.statusEmitter,
    this.stateEmitter,
    vscode.workspace.onDidChangeConfiguration((change) => this.onSettingsChanged(change)),
    vscode.window.onDidChangeActiveColorTheme(() => this.sendSettings()),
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
    try {
      return await this.client.sendRequest(method, params);
    } catch (error) {
      // An edit overtook it.
      if ((error as { code?: number }).code === LSPErrorCodes.ContentModified) return this.request(method, params);
      throw error;
    }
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
        traceOutputChannel: traceChannel(this.output),
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            // Once the client has wound down.
            setTimeout(() => this.onLoss());
            return { action: CloseAction.DoNotRestart, message: "The connection to earley-ls is lost.", handled: true };
          },
        },
      });
      this.client.registerFeature(ownCapabilities);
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

  /** Our own start checks that the server is there, and says what to do if it is not. */
  private onLoss() {
    this.lossTimes = [...this.lossTimes.filter((time) => Date.now() - time < LOSSES.withinMs), Date.now()];
    if (this.lossTimes.length <= LOSSES.most) void this.restart();
    else
      void this.offerRemedies(new LaunchError("earley-ls keeps ending. Its output may say why.", "earley.serverPath"));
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
    } else if (change.affectsConfiguration("earley")) {
      await this.sendSettings();
    }
  }

  private async sendSettings() {
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification("workspace/didChangeConfiguration", { settings: { earley: serverSettings() } });
  }
}
