// The Testing view.
import * as fs from "node:fs";
import { editor, scene, STATUS } from "./scene.mjs";

const ROW = ".test-explorer .monaco-list-row";
const LETTER = "S ::= a\n";

const seeResult = (name, state) => editor.see(`${ROW}[aria-label*="${state}"]`, name);

/** The extension starts with the first grammar that is opened. A refresh spares the test the wait for file events. */
async function openTests(grammar, ...rows) {
  await editor.open(grammar);
  await editor.see(STATUS, " · ");
  await editor.command("workbench.view.testing.focus");
  await editor.command("testing.refreshTests");
  for (const row of rows) await editor.see(ROW, row);
}

scene(
  "the Testing view runs closed files too, and fails what `check` fails",
  {
    "opened.bnf": LETTER,
    "good.bnf": `# @sample a\n${LETTER}`,
    "bad.bnf": `# @sample b\n${LETTER}`,
    "no-rule.bnf": `# @sample(from=nope) a\n${LETTER}`,
    "no-file.bnf": `# @sample(file=none/*.txt)\n${LETTER}`,
  },
  async () => {
    await openTests("opened.bnf", "good.bnf");
    await editor.command("testing.runAll");
    await seeResult("good.bnf", "Passed");
    for (const name of ["bad.bnf", "no-rule.bnf", "no-file.bnf"]) await seeResult(name, "Failed");
  },
);

scene(
  "a run reads an input as it is now, and a failure opens in that input",
  { "reader.bnf": "# @sample(file=read.txt)\nS ::= a S | a\n", "read.txt": "a a\na a a\n" },
  async () => {
    await openTests("reader.bnf", "reader.bnf");
    await editor.command("testing.runAll");
    await seeResult("reader.bnf", "Passed");
    await editor.open("read.txt");
    await editor.replace("read.txt", "a a a", "a a b");
    await editor.command("testing.runAll");
    await seeResult("reader.bnf", "Failed");

    await editor.open("reader.bnf");
    await editor.retry(async () => {
      await editor.command("testing.openOutputPeek");
      await editor.see(".editor-group-container.active .tab.active", "read.txt");
      await editor.see(".zone-widget", "rejects this sample");
    });
  },
);

scene(
  "Continuous Run follows an input and a split grammar's lexer",
  {
    "Lex.g4": "lexer grammar Lex;\nA: 'a';\n",
    "Par.g4": "parser grammar Par;\noptions { tokenVocab = Lex; }\n// @sample(file=watched.txt)\ns: A EOF;\n",
    "watched.txt": "a",
  },
  async () => {
    await openTests("Lex.g4", "Par.g4");
    await editor.command("testing.startContinuousRun");
    await editor.retry(async () => {
      editor.write("watched.txt", "b");
      await seeResult("Par.g4", "Failed");
    });
    await editor.replace("Lex.g4", "'a'", "'b'");
    await seeResult("Par.g4", "Passed");
    await editor.command("testing.stopContinuousRun");
  },
);

scene("a mended sample is run again as the same test", { "mended.bnf": `# @sample $(bug)\n${LETTER}` }, async () => {
  await openTests("mended.bnf", "mended.bnf");
  await editor.retry(async () => {
    await editor.goTo(1, 5);
    await editor.command("testing.runAtCursor");
    await seeResult("mended.bnf", "Failed");
  });
  await editor.replace("mended.bnf", "$(bug)", "a");
  await editor.command("testing.reRunLastRun");
  await seeResult("mended.bnf", "Passed");
});

scene(
  "the list follows a moved folder, and catches up after an outage",
  { "stays.bnf": LETTER, "before/moved.bnf": `# @sample a\n${LETTER}` },
  async () => {
    await openTests("stays.bnf", "before/moved.bnf");
    fs.renameSync(editor.path("before"), editor.path("after"));
    await editor.see(ROW, "after/moved.bnf");
    await editor.seeNo(ROW, "before/moved.bnf");

    await editor.configure({ "earley.serverPath": "/no/such/server" });
    await editor.see(STATUS, "earley-ls is not running");
    editor.write("meanwhile.bnf", `# @sample a\n${LETTER}`);
    await editor.command("testing.refreshTests");
    await editor.configure({ "earley.serverPath": null });
    await editor.see(ROW, "meanwhile.bnf");
    await editor.see(ROW, "after/moved.bnf");
  },
);
