// usage: node tests/editors/screenshots.mjs VSIX FOLDER
// Takes the manual's pictures of the forest panel: forest-dark.png and choices-light.png in docs/images.
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { Editor } from "./code_server.mjs";

const [vsix, folder] = process.argv.slice(2);
const settings = {
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.lineNumbersMinChars": 3,
  "editor.occurrencesHighlight": "off",
  "testing.gutterEnabled": false,
  "workbench.colorTheme": "Dark Modern",
};
const SENTENCE =
  "I saw the man with a telescope in the park with the dog in a park with a man in the telescope with the women in a dog with the men";
const example = (name) => fs.readFileSync(path.join(import.meta.dirname, "../../examples", name), "utf8");
const editor = new Editor();

async function photograph(selector, name) {
  await editor.find(selector).screenshot({ path: path.join(folder, `${name}.png`) });
}

try {
  await editor.start(vsix, settings);
  const english = `# @sample(parses=any) ${SENTENCE}\n${example("english.cfg")}`;
  await editor.reset({ "arithmetic.g": example("arithmetic.g"), "english.cfg": english });
  await editor.page.setViewportSize({ width: 1300, height: 980 });

  await editor.open("arithmetic.g");
  await editor.see(".codelens-decoration a", /^ambiguous/);
  await editor.openForest("2 parses");
  await editor.see(".forest .choice", "expr", editor.panel);
  await editor.goTo(10, 1);
  await editor.page.mouse.move(0, 0);
  await photograph(".part.editor", "forest-dark");

  await editor.configure({ "workbench.colorTheme": "Light Modern" });
  await editor.see("body.vscode-light", "", editor.panel);
  await editor.open("english.cfg");
  await editor.openForest("16,796 parses");
  await editor.click(".keep", "[NP the man with a telescope]", editor.panel);
  await editor.see(".decision", "", editor.panel);
  await editor.find(".keep", "[NP the man with a telescope in the park]", editor.panel).hover();
  await photograph("iframe.webview", "choices-light");
} finally {
  await editor.stop();
}
