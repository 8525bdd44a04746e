// usage: node tests/editors/screenshots.mjs VSIX FOLDER
// Photographs the forest panel, a rule's hover and a sample's, in a dark and a light theme.
// The README's picture is docs/images/forest-dark.png.
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { Editor } from "./code_server.mjs";

const [vsix, folder] = process.argv.slice(2);
const settings = {
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.hover.above": false,
  "editor.lineNumbersMinChars": 3,
  "testing.gutterEnabled": false,
  "security.workspace.trust.banner": "never",
};
const editor = new Editor();

async function photograph(name) {
  await editor.page.mouse.move(0, 0);
  await editor.find(".part.editor").screenshot({ path: path.join(folder, `${name}.png`) });
}

async function photographHover(line, column, name) {
  await editor.seeHover(line, column, undefined, "img");
  await photograph(name);
  await editor.page.keyboard.press("Escape");
}

try {
  await editor.start(vsix, settings);
  await editor.reset({
    "arithmetic.g": fs.readFileSync(path.join(import.meta.dirname, "../../examples/arithmetic.g")),
  });
  await editor.page.setViewportSize({ width: 1300, height: 830 });
  await editor.open("arithmetic.g");
  await editor.see(".codelens-decoration a", /^ambiguous/);
  await editor.openForest("2 parses");
  await editor.see(".forest .choice", "expr", editor.panel);

  for (const [name, theme, className] of [
    ["dark", "Dark Modern", "vs-dark"],
    ["light", "Light Modern", "vs"],
  ]) {
    await editor.configure({ "workbench.colorTheme": theme });
    await editor.see(`.monaco-workbench.${className}`);
    await editor.see(`body.vscode-${name}`, "", editor.panel);
    await photographHover(14, 1, `rule-${name}`);
    await photographHover(9, 5, `sample-${name}`);
    await editor.goTo(10, 1);
    await editor.seeNo(".wordHighlightText, .wordHighlight");
    await photograph(`forest-${name}`);
  }
} finally {
  await editor.stop();
}
