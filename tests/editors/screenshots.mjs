// usage: node tests/editors/screenshots.mjs VSIX FOLDER
// Photographs the forest panel and a hover, in a dark and a light theme. The README's picture is forest-dark.png.
import * as path from "node:path";
import process from "node:process";
import { Editor } from "./code_server.mjs";

const [vsix, folder] = process.argv.slice(2);
const settings = {
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.lineNumbersMinChars": 3,
  "editor.wordWrap": "on",
  "security.workspace.trust.banner": "never",
};
const editor = new Editor();

async function photograph(name) {
  await editor.find(".part.editor").screenshot({ path: path.join(folder, `${name}.png`) });
}

try {
  await editor.start(vsix, { settings, viewport: { width: 1400, height: 800 } });
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.open("arithmetic.g");
  await editor.see(".codelens-decoration a", /^ambiguous/);
  await editor.click(".codelens-decoration a", "2 parses");
  await editor.see(".forest .choice", "expr", editor.panel);

  for (const [name, theme, className] of [
    ["dark", "Dark Modern", "vs-dark"],
    ["light", "Light Modern", "vs"],
  ]) {
    editor.configure({ "workbench.colorTheme": theme });
    await editor.see(`.monaco-workbench.${className}`);
    await editor.see(`body.vscode-${name}`, "", editor.panel);
    await editor.goTo(10, 1);
    await photograph(`forest-${name}`);
    await editor.hoverAt(9, 5);
    await editor.see(".monaco-hover img");
    await photograph(`hover-${name}`);
    await editor.page.keyboard.press("Escape");
  }
} finally {
  await editor.stop();
}
