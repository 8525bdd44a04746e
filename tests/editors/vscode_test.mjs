// usage: node tests/editors/vscode_test.mjs VSIX
// The tests share one window, since it is slow to start.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { Editor } from "./code_server.mjs";

const LENS = ".codelens-decoration > *";
const HOVER = ".monaco-hover";
const LINE = ".view-line";
const STATUS = ".statusbar-item";
const TEST_ROW = ".test-explorer .monaco-list-row";
const TOAST = ".notification-toast";

const workspaceSettings = { "earley.serverPath": "/the/workspace/chose/this" };
const files = {
  "sums.lark": '// @sample 1 + 2 + 3\nstart: sum\nsum: sum "+" term | term\nterm: /[0-9]+/\n%ignore " "\n',
  "markup.bnf": '# @sample <b>x</b> <b>x</b> <b>x</b>\nS ::= S S | "<b>x</b>"\n',
  "letters.bnf": "# @sample a b\nS ::= a S | b\n",
  "inputs.bnf": "# @sample(file=*.input)\nS ::= a\n",
  "first.input": "a",
  "expected.y": "// @sample n + n + n\n%expect 1\n%%\ne: e '+' e | 'n';\n",
  "tagged.bnf": "# @parser ll1\nS ::= a\n",
  "split.g4": "parser grammar split;\noptions { tokenVocab = Letters; }\n// @sample a\ns: A EOF;\n",
  "lib/Letters.g4": "lexer grammar Letters;\nA: 'a';\n",
};

const editor = new Editor();
const type = (text) => editor.page.keyboard.type(text);
const press = (key) => editor.page.keyboard.press(key);

before(() => editor.start(process.argv[2], { files, workspaceSettings }));
after(() => editor.stop());

test("the bundled server runs, whatever an untrusted workspace asks for", async () => {
  await editor.see(STATUS, "Restricted Mode");
  await editor.open("sums.lark");
  await editor.see(LENS, "1 parse");
  await editor.see(STATUS, "lark · unambiguous");
});

test("a hover, an edit, a save and the warning", async () => {
  await editor.seeHover(3, 1, "left-recursive");
  await press("Escape");

  await editor.goTo(3, 14);
  await press("Control+Delete");
  await type("sum");
  await editor.see(LENS, "2 parses");
  await press("Control+s");
  await editor.see(STATUS, "lark · ambiguous");
  await editor.seeHover(3, 1, "ambiguous-rule");
  await press("Escape");
});

test("a sample's hover has a picture of the trees", async () => {
  await editor.seeHover(1, 5, "1 + (2 + 3)");
  const picture = await editor.see(`${HOVER} img`);
  assert.ok(await picture.evaluate((image) => image.naturalWidth > 0));
  await press("Escape");
});

test("completion, rename and comment toggling", async () => {
  await editor.goTo(2, 11);
  await type(" | te");
  await press("Control+Space");
  await editor.see(".suggest-widget .monaco-list-row.focused", "term");
  await press("Enter");
  await editor.see(LINE, /start:\ssum\s\|\sterm/);

  await press("F2");
  await editor.find(".rename-box input").fill("digit");
  await press("Enter");
  await editor.see(LINE, /^digit:/);

  await editor.goTo(5, 1);
  await press("Control+/");
  await editor.see(LINE, /\/\/\s%ignore/);
  await editor.see(LENS, "rejected");
});

test("every notation is highlighted and analysed", async () => {
  for (const [name, word, status] of [
    ["calculator.y", "%token", "yacc · resolved"],
    ["Json.g4", "grammar", "antlr · unambiguous"],
    ["english.cfg", "@sample", "bnf · ambiguous"],
    ["tagged.bnf", "@parser", "bnf · unambiguous"],
    ["textbook.g", "@sample", "bnf · unambiguous"],
  ]) {
    await editor.open(name);
    await editor.see(STATUS, status);
    // mtk1 is the class of plain text.
    await editor.see(`${LINE} span span:not(.mtk1)`, new RegExp(`^${word}$`));
  }
});

test("the forest panel", async () => {
  const { panel } = editor;
  await editor.open("arithmetic.g");
  await editor.click(LENS, "2 parses");
  await editor.see("figcaption", "1 + (2 * 3)", panel);
  await editor.see("figcaption", "(1 + 2) * 3", panel);
  await editor.see(".forest .rule.marked", "1 + 2 * 3", panel);

  const widthOfForest = async () => (await panel.locator(".forest svg").boundingBox()).width;
  const width = await widthOfForest();
  await editor.click("button", "−", panel);
  assert.ok((await widthOfForest()) < width);

  await editor.click(".forest .choice", 'expr "*" expr', panel);
  await editor.see(STATUS, /Ln 15, Col \d+ \(13 selected\)/);

  await editor.goTo(9, 21);
  await type(" * 4");
  await editor.see("h1", "5 parses", panel);
  await editor.click("button", "›", panel);
  await editor.see("h2", "Readings 2 and 3", panel);
  await editor.click("button", "‹", panel);
  await editor.see("h2", "Readings 1 and 2", panel);

  await editor.click(".forest .folded", "2 * 3", panel);
  await editor.see(".forest .rule .detail", /^2 \* 3$/, panel);
});

test("grammar text stays text in the panel", async () => {
  await editor.click(".tab", "arithmetic.g");
  await editor.open("markup.bnf");
  await editor.click(LENS, "2 parses");
  await editor.see(".token text", "<b>x</b>", editor.panel);
  assert.equal(await editor.panel.locator("b").count(), 0);
  await editor.command("View: Close Editors in Other Groups");
});

test("the workbench opens a chart, a comparison, the normal form and sentences", async () => {
  await editor.open("letters.bnf");
  await editor.goTo(2, 14);
  await type(" | c");
  await editor.goTo(1, 5);
  for (const [title, text] of [
    ["Show the Chart of the Sample at the Cursor", /Set\s2,\safter\s`b`/],
    ["Compare with the Saved File", /Only\sthe\sedited\stext\saccepts/],
    ["Show the Chomsky Normal Form", /T_a\s->/],
    ["Generate Sentences", /Sentences\sthat\stogether/],
  ]) {
    await editor.click(".tab", "letters.bnf");
    await editor.command(`Earley: ${title}`);
    await editor.see(LINE, text);
  }
  await type("x");
  await editor.see(".monaco-editor-overlaymessage", "read-only");
  await editor.click(".tab", "Untitled-1");
  await editor.see(STATUS, "bnf · unambiguous");
});

test("the tool's reading comes first, and its conflicts are in the status", async () => {
  await editor.open("expected.y");
  await editor.see(STATUS, "bison builds it, with 1 shift/reduce conflict");
  await editor.see(LENS, "1 shift/reduce conflict, expected");
  await editor.click(LENS, "← bison");
  await editor.see(".reading-0 figcaption", "n + (n + n)", editor.panel);
  await editor.see(".reading-0 .standing", "bison", editor.panel);
  await editor.click(".tab", "expected.y");
  await editor.command("View: Close Editors in Other Groups");
});

test("a sample file that changes on disk is parsed again", async () => {
  await editor.open("inputs.bnf");
  await editor.see(STATUS, "1 sample");
  fs.writeFileSync(path.join(editor.folder, "second.input"), "b");
  await editor.see(STATUS, "1 of 2 samples fails");
});

test("once it is trusted, the workspace chooses the server, and a missing one is explained", async () => {
  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.click(".workspace-trust-editor .monaco-button", /^Trust/);
  await editor.see(TOAST, "Cannot start /the/workspace/chose/this: there is no such file");
  await editor.open("markup.bnf");
  await editor.see(STATUS, "earley-ls is not running");
  editor.configure({});
  await editor.see(STATUS, "bnf · ambiguous");
});

test("the Testing view runs the samples, of closed files too", async () => {
  await editor.command("Testing: Focus on Test Explorer View");
  await editor.see(TEST_ROW, "dangling-else.bnf");
  await editor.command("Test: Run All Tests");
  await editor.see(`${TEST_ROW}[aria-label*="Passed"]`, "Json.g4");
  await editor.see(`${TEST_ROW}[aria-label*="Failed"]`, "dangling-else.bnf");
  await editor.command("View: Toggle Panel Visibility");
});

test("imports are found in importFolders, until the folder is deleted", async () => {
  await editor.open("split.g4");
  await editor.see(".squiggly-error");
  editor.configure({ "earley.importFolders": ["lib"] });
  await editor.see(LENS, "1 parse");
  fs.renameSync(path.join(editor.folder, "lib"), path.join(editor.scratch, "lib"));
  await editor.seeNo(LENS, "1 parse");
});

test("settings take effect at once, and outlast a restart", async () => {
  await editor.open("calculator.y");
  await editor.see(LENS, "1 parse");
  editor.configure({ "earley.sampleLenses": false, "earley.dimUncovered": true });
  await editor.seeNo(LENS, "1 parse");
  await editor.see(".squiggly-inline-unnecessary");
  editor.configure({ "earley.budget": 0 });
  await editor.see(LENS, "1 parse");
  await editor.command("Earley: Restart the Server");
  await editor.see(STATUS, /yacc · .*unknown/);
  await editor.command("Earley: Search Longer for Ambiguity");
  await editor.see(STATUS, "yacc · resolved");
});

test("a missing daemon is explained, and a running one serves", async (context) => {
  const socket = path.join(editor.scratch, "earley.sock");
  editor.configure({ "earley.socket": socket });
  await editor.see(TOAST, "No daemon listens");

  const [server] = fs.globSync(path.join(editor.scratch, "extensions/*/dist/earley-ls"));
  const daemon = spawn(server, ["--listen", socket], { stdio: ["ignore", "ignore", "pipe"] });
  context.after(() => daemon.kill());
  await once(daemon.stderr, "data");
  await editor.click(STATUS, "earley-ls is not running");
  await editor.see(STATUS, "yacc · resolved");
});
