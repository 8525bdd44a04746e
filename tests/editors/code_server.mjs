// Drives real VS Code: code-server on loopback, with the extension installed from its .vsix, in headless Chromium.
// The driver extension sets each scene. What a test is about is clicked, typed and seen in the page.
/* global AbortSignal */
import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import * as os from "node:os";
import * as path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const TIMEOUT_MS = Number(process.env.EARLEY_TEST_TIMEOUT_MS ?? 60_000);
const POLL_MS = 100;
const START_TIMEOUT_MS = 240_000;
/** The first tries are short, so that a lost key press costs little. The last suits a busy machine. */
const ATTEMPT_TIMEOUTS_MS = [1 / 30, 1 / 15, 1 / 8, 1 / 4, 3 / 4].map((part) => part * TIMEOUT_MS);
const VIEWPORT = { width: 1400, height: 900 };
const BROWSER_OPTIONS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.autoClosingBrackets": "never",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "testing.automaticallyOpenTestResults": "neverOpen",
  "workbench.editor.enablePreview": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function onPath(name) {
  return execFileSync("which", [name], { encoding: "utf8" }).trim();
}

function writeFile(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
    if (address) return address[0];
  }
  throw new Error("code-server ended before it listened");
}

/** The line to one window's driver extension. */
class Driver {
  #replies = new EventEmitter();
  #requests = 0;

  constructor(socket) {
    this.socket = socket;
    createInterface({ input: socket })
      .on("line", (line) => {
        const reply = JSON.parse(line);
        this.#replies.emit(String(reply.id), reply);
      })
      // A window that closes may reset the line. A request that is left open then times out.
      .on("error", () => socket.destroy());
  }

  async ask(action, ...parameters) {
    const id = ++this.#requests;
    this.socket.write(`${JSON.stringify({ id, action, parameters })}\n`);
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const [{ result, error }] = await once(this.#replies, String(id), { signal }).catch(() => [{ error: "no reply" }]);
    if (error) throw new Error(`${action} ${JSON.stringify(parameters)}: ${error}`);
    return result;
  }
}

/** One window at a time, on a folder of its own. */
export class Editor {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), "earley-"));
  #windows = 0;

  async start(vsix, settings = {}) {
    this.settings = { ...QUIET_SETTINGS, ...settings };
    const extensions = path.join(this.scratch, "extensions");
    fs.cpSync(path.join(import.meta.dirname, "driver"), path.join(extensions, "tests.driver-1.0.0"), {
      recursive: true,
    });
    const socket = path.join(this.scratch, "driver.sock");
    this.listener = net.createServer().listen(socket);

    const env = { ...process.env, HOME: this.scratch, EXTENSIONS_GALLERY: "{}", DRIVER_SOCKET: socket };
    const options = [
      ...["--config", path.join(this.scratch, "config.yaml")],
      ...["--user-data-dir", path.join(this.scratch, "user")],
      ...["--extensions-dir", extensions],
      ...["--disable-telemetry", "--disable-update-check"],
    ];
    execFileSync("code-server", [...options, "--install-extension", path.resolve(vsix)], { env });
    this.server = spawn("code-server", [...options, "--bind-addr", "127.0.0.1:0", "--auth", "none"], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.address = await addressOf(this.server);
    this.server.stdout.resume();
    this.browser = await chromium.launch({ executablePath: onPath("chromium"), args: BROWSER_OPTIONS });
  }

  async stop() {
    await this.browser?.close();
    this.driver?.socket.destroy();
    this.listener?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Leaves a window with no editor open and no setting changed, on a folder that has just `files`. */
  async reset(files, { trusted = true } = {}) {
    // Trust is given for good.
    if (!trusted) await this.closeWindow();
    if (!this.driver) await this.#openWindow();
    if (trusted) await this.trust();
    await this.page.setViewportSize(VIEWPORT);
    await this.driver.ask("tidy");
    for (const name of fs.readdirSync(this.folder)) {
      if (name !== ".vscode") fs.rmSync(this.path(name), { recursive: true });
    }
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  async closeWindow() {
    this.driver?.socket.destroy();
    this.driver = undefined;
    await this.page?.close();
  }

  async #openWindow() {
    this.folder = path.join(this.scratch, `grammars-${++this.#windows}`);
    this.write(".vscode/settings.json", "{}");
    writeFile(path.join(this.scratch, "user/User/settings.json"), JSON.stringify(this.settings));
    this.page = await this.browser.newPage({ viewport: VIEWPORT });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    const [[socket]] = await Promise.all([
      once(this.listener, "connection", { signal: AbortSignal.timeout(START_TIMEOUT_MS) }),
      this.page.goto(`${this.address}/?folder=${encodeURIComponent(this.folder)}`, { timeout: START_TIMEOUT_MS }),
    ]);
    this.driver = new Driver(socket);
    await this.see(".statusbar-item", "Restricted Mode");
  }

  async trust() {
    await this.retry(async () => {
      if (await this.driver.ask("isTrusted")) return;
      await this.command("workbench.trust.manage");
      await this.click(".workspace-trust-editor .monaco-button", /^Trust/);
      await this.seeNo(".statusbar-item", "Restricted Mode");
    });
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, text) {
    writeFile(this.path(name), text);
  }

  /** A value of null resets its setting. The scope is "Global" or "Workspace". */
  configure(settings, scope = "Global") {
    return this.driver.ask("configure", settings, scope);
  }

  command(id, ...parameters) {
    return this.driver.ask("command", id, ...parameters);
  }

  async open(name) {
    await this.driver.ask("open", this.path(name));
    await this.see(".editor-group-container.active .tab.active", path.basename(name));
  }

  async goTo(line, column) {
    await this.retry(async () => {
      await this.driver.ask("goTo", line, column);
      await this.see(".statusbar-item", new RegExp(`Ln ${line}, Col ${column}\\b`));
      await this.see(".editor-group-container.active .monaco-editor.focused");
    });
  }

  /** Edits a document, and does not save it. */
  replace(name, oldText, newText) {
    return this.driver.ask("replace", this.path(name), oldText, newText);
  }

  find(selector, text, scope = this.page) {
    return scope.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  /** Waits for an element with this text. */
  async see(selector, text, scope) {
    const element = this.find(selector, text, scope);
    await element.waitFor();
    return element;
  }

  async seeNo(selector, text, scope) {
    await this.find(selector, text, scope).waitFor({ state: "detached" });
  }

  async click(selector, text, scope) {
    await this.find(selector, text, scope).click();
  }

  /**
   * Repeats steps until they succeed. Whatever closes when it loses the focus, or is drawn again while it is clicked,
   * needs this. The steps must end by looking for their result, and must do no harm when they are repeated.
   */
  async retry(steps) {
    if (this.attemptTimeout) return steps();
    try {
      for (this.attemptTimeout of ATTEMPT_TIMEOUTS_MS) {
        this.page.setDefaultTimeout(this.attemptTimeout);
        try {
          return await steps();
        } catch (error) {
          if (error.name !== "TimeoutError" || this.attemptTimeout === ATTEMPT_TIMEOUTS_MS.at(-1)) throw error;
        }
      }
    } finally {
      this.attemptTimeout = undefined;
      this.page.setDefaultTimeout(TIMEOUT_MS);
    }
  }

  /** For what does not show in the page. */
  async until(holds) {
    for (const end = Date.now() + TIMEOUT_MS; !(await holds()); await setTimeout(POLL_MS)) {
      if (Date.now() > end) throw new Error(`Waited in vain for ${holds}`);
    }
  }

  /** Runs a command from the palette. `seeResult` waits for what it does. */
  async pick(title, seeResult) {
    await this.retry(async () => {
      await this.command("workbench.action.quickOpen", `>${title}`);
      await this.click(".quick-input-list .monaco-list-row", title);
      await seeResult();
    });
  }

  /** `selector` looks inside the hover. */
  async seeHover(line, column, text, selector = "") {
    return this.retry(async () => {
      await this.command("editor.action.hideHover");
      await this.goTo(line, column);
      await this.command("editor.action.showHover");
      return this.see(`.monaco-hover ${selector}`, text);
    });
  }

  /** Clicks a lens, and waits for the forest panel to show `heading`. */
  async openForest(lens, heading = lens) {
    await this.see(".codelens-decoration a", lens);
    await this.retry(async () => {
      await this.find(".codelens-decoration a", lens).click({ position: { x: 4, y: 4 } });
      await this.see(".tab", "Forest");
    });
    await this.see("h1", heading, this.panel);
  }

  /** Runs a command that opens a panel, and returns its page. */
  async openPanel(command, heading) {
    await this.command(command);
    await this.see("h1", heading, this.panel);
    return this.panel;
  }

  /** The page of the one panel that is open. */
  get panel() {
    return this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  }
}
