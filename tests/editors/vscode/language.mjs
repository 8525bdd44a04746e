// Lenses, hovers, editing and the workbench's commands.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { editor, example, LENS, LINE, press, scene, STATUS, type } from "./scene.mjs";

const SUMS = '// @sample 1 + 2 + 3\nstart: sum\nsum: sum "+" term | term\nterm: /[0-9]+/\n%ignore " "\n';

scene("a hover, an edit, a save, the warning and the sample's picture", { "sums.lark": SUMS }, async () => {
  await editor.open("sums.lark");
  await editor.see(LENS, "1 parse");
  await editor.see(STATUS, "lark · unambiguous");
  await editor.seeHover(3, 1, "left-recursive");

  await editor.replace("sums.lark", '"+" term', '"+" sum');
  await editor.see(LENS, "2 parses");
  await editor.command("workbench.action.files.save");
  await editor.see(STATUS, "lark · ambiguous");
  await editor.seeHover(3, 1, "ambiguous-rule");

  await editor.seeHover(1, 5, "1 + (2 + 3)");
  const width = await editor.retry(async () => {
    const picture = await editor.seeHover(1, 5, undefined, "img");
    return picture.evaluate((image) => image.decode().then(() => image.naturalWidth));
  });
  assert.ok(width > 0);
});

scene("completion, rename and comment toggling", { "edited.lark": SUMS }, async () => {
  await editor.open("edited.lark");
  await editor.see(LENS, "1 parse");
  await editor.replace("edited.lark", "start: sum", "start: sum | te");
  await editor.retry(async () => {
    await editor.goTo(2, 16);
    await press("Control+Space");
    await editor.click(".suggest-widget .monaco-list-row.focused", "term");
    await editor.see(LINE, /start:\ssum\s\|\sterm/);
  });

  await editor.retry(async () => {
    await editor.goTo(4, 1);
    await press("F2");
    await editor.find(".rename-box input").fill("digit");
    await editor.find(".rename-box input").press("Enter");
    await editor.see(LINE, /start:\ssum\s\|\sdigit/);
  });

  await editor.goTo(5, 1);
  await editor.command("editor.action.addCommentLine");
  await editor.see(LINE, /\/\/\s%ignore/);
  await editor.see(LENS, "rejected");
});

const NOTATIONS = [
  ["calculator.y", "%token", "yacc · resolved"],
  ["english.cfg", "@sample", "bnf · ambiguous"],
  ["Json.g4", "grammar", "antlr · unambiguous"],
  ["textbook.g", "@sample", "bnf · unambiguous"],
];
const notationFiles = Object.fromEntries(NOTATIONS.map(([name]) => [name, example(name)]));

scene(
  "every notation is highlighted and analysed",
  { ...notationFiles, "tag.bnf": "# @parser ll1\nS ::= a\n" },
  async () => {
    for (const [name, word, status] of [...NOTATIONS, ["tag.bnf", "@parser", "LL(1)"]]) {
      await editor.open(name);
      await editor.see(STATUS, status);
      // mtk1 is the class of plain text.
      await editor.see(`${LINE} span span:not(.mtk1)`, new RegExp(`^${word}$`));
    }
  },
);

scene(
  "the workbench opens a chart, a comparison, the normal form and sentences",
  { "letters.bnf": "# @sample a b\nS ::= a S | b\n" },
  async () => {
    await editor.open("letters.bnf");
    await editor.replace("letters.bnf", "| b", "| b | c");
    await editor.goTo(1, 5);
    await editor.see(STATUS, "bnf ·");
    await editor.pick("Earley: Show the Chomsky Normal Form", () => editor.see(".tab", "Untitled-"));
    await editor.see(LINE, /T_a\s->/);
    await editor.see(STATUS, "bnf · unambiguous");
    for (const [command, text] of [
      ["earley.chart", /Set\s2,\safter\s`b`/],
      ["earley.compare", /Only\sthe\sedited\stext\saccepts/],
      ["earley.sentences", /Sentences\sthat\stogether/],
    ]) {
      await editor.open("letters.bnf");
      await editor.command(command);
      await editor.see(LINE, text);
    }
    await editor.retry(async () => {
      await editor.goTo(1, 1);
      await type("x");
      await editor.see(".monaco-editor-overlaymessage", "read-only");
    });
  },
);

scene(
  "a sample file that changes on disk is parsed again",
  { "inputs.bnf": "# @sample(file=*.input)\nS ::= a\n", "first.input": "a" },
  async () => {
    await editor.open("inputs.bnf");
    await editor.see(STATUS, "1 sample");
    // The watcher starts a little after the status is sent.
    await editor.retry(async () => {
      editor.write("second.input", "b");
      await editor.see(STATUS, "1 of 2 samples fails");
    });
  },
);

scene(
  "imports are found in importFolders, until the folder is deleted",
  {
    "split.g4": "parser grammar split;\noptions { tokenVocab = Letters; }\n// @sample a\ns: A EOF;\n",
    "lib/Letters.g4": "lexer grammar Letters;\nA: 'a';\n",
  },
  async () => {
    await editor.open("split.g4");
    await editor.see(".squiggly-error");
    await editor.configure({ "earley.importFolders": ["lib"] });
    await editor.see(LENS, "1 parse");
    fs.renameSync(editor.path("lib"), path.join(fs.mkdtempSync(path.join(editor.scratch, "moved-")), "lib"));
    await editor.seeNo(LENS, "1 parse");
  },
);

scene("a closed result takes its warnings with it", { "normal.bnf": "S ::= S S | a\n" }, async () => {
  const isFlagged = async () => (await editor.driver.ask("flaggedFiles")).some((name) => name.startsWith("Untitled"));
  await editor.open("normal.bnf");
  await editor.see(STATUS, "bnf · ambiguous");
  await editor.command("earley.normalForm");
  await editor.see(".tab.active", "Untitled");
  await editor.until(isFlagged);
  await editor.command("workbench.action.revertAndCloseActiveEditor");
  await editor.until(async () => !(await isFlagged()));
});

scene(
  "a hover says once that a sample is rejected, and keeps a warning's lines",
  { "lines.bnf": "# @sample n n\nE ::= E '+' E | n\n" },
  async () => {
    await editor.open("lines.bnf");
    await editor.see(STATUS, "bnf · ambiguous");
    const rejection = await editor.retry(async () => {
      await editor.seeHover(1, 13, "lexer");
      return (await editor.see(".monaco-hover", "rejected-sample")).innerText();
    });
    assert.equal(rejection.match(/reject(s|ed by)/g).length, 1);
    const warning = await editor.retry(async () =>
      (await editor.seeHover(2, 1, "ambiguous-rule", ".marker")).innerText(),
    );
    assert.match(warning, /\n +reads as +\(n/);
  },
);
