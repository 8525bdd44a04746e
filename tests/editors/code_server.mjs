// Drives real VS Code: code-server on loopback, with the extension installed from its .vsix, in headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const TIMEOUT_MS = 60_000;
const HOVER_ATTEMPTS = 4;
const EXAMPLES = path.join(import.meta.dirname, "../../examples");
const BROWSER_OPTIONS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.autoClosingBrackets": "never",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.editor.enablePreview": false,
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

/** A window on an untrusted folder with the examples and `files`. */
export class Editor {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), "earley-"));
  folder = path.join(this.scratch, "grammars");

  async start(vsix, { files = {}, settings = {}, workspaceSettings = {}, ...pageOptions }) {
    fs.cpSync(EXAMPLES, this.folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFile(path.join(this.folder, name), text);
    this.configure(workspaceSettings);
    writeFile(path.join(this.scratch, "user/User/settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

    const env = { ...process.env, HOME: this.scratch, EXTENSIONS_GALLERY: "{}" };
    const options = [
      ...["--config", path.join(this.scratch, "config.yaml")],
      ...["--user-data-dir", path.join(this.scratch, "user")],
      ...["--extensions-dir", path.join(this.scratch, "extensions")],
      ...["--disable-telemetry", "--disable-update-check"],
    ];
    execFileSync("code-server", [...options, "--install-extension", path.resolve(vsix)], { env });
    this.server = spawn("code-server", [...options, "--bind-addr", "127.0.0.1:0", "--auth", "none"], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const address = await addressOf(this.server);
    this.server.stdout.resume();

    this.browser = await chromium.launch({ executablePath: onPath("chromium"), args: BROWSER_OPTIONS });
    this.page = await this.browser.newPage({ viewport: { width: 1400, height: 900 }, ...pageOptions });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    await this.page.goto(`${address}/?folder=${encodeURIComponent(this.folder)}`);
    await this.see(".explorer-folders-view .monaco-list-row", "arithmetic.g");
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Replaces the workspace's settings. */
  configure(settings) {
    writeFile(path.join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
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

  async #pick(prefix, text) {
    await this.page.keyboard.press("F1");
    await this.find(".quick-input-box input").fill(prefix + text);
    await this.click(".quick-input-list .monaco-list-row", text);
  }

  async command(title) {
    await this.#pick(">", title);
  }

  async open(name) {
    await this.#pick("", name);
    await this.see(".editor-group-container.active .tab.active", name);
    await this.see(".editor-group-container.active .monaco-editor.focused");
  }

  async goTo(line, column) {
    await this.page.keyboard.press("Control+g");
    await this.find(".quick-input-box input").fill(`:${line}:${column}`);
    await this.page.keyboard.press("Enter");
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  async hoverAt(line, column) {
    await this.goTo(line, column);
    await this.command("Show or Focus Hover");
  }

  /** On a busy machine a hover can close by itself while the window settles, so it is asked for again. */
  async seeHover(line, column, text) {
    for (let attempt = 1; ; attempt++) {
      await this.hoverAt(line, column);
      try {
        return await this.find(".monaco-hover", text).waitFor({ timeout: TIMEOUT_MS / HOVER_ATTEMPTS });
      } catch (error) {
        if (attempt === HOVER_ATTEMPTS) throw error;
      }
    }
  }

  /** The forest panel's page. */
  get panel() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }
}
