// The forest panel.
import assert from "node:assert/strict";
import { editor, example, LENS, scene, STATUS } from "./scene.mjs";

scene("the forest panel", { "arithmetic.g": example("arithmetic.g") }, async () => {
  const { panel } = editor;
  await editor.open("arithmetic.g");
  await editor.openForest("2 parses");
  await editor.see("figcaption", "1 + (2 * 3)", panel);
  await editor.see("figcaption", "(1 + 2) * 3", panel);
  await editor.see(".forest .rule.marked", "1 + 2 * 3", panel);

  await editor.retry(async () => {
    await editor.click(".forest .choice", 'expr "*" expr', panel);
    await editor.see(STATUS, /Ln 15, Col \d+ \(13 selected\)/);
  });

  await editor.replace("arithmetic.g", "@sample 1 + 2 * 3", "@sample 1 + 2 * 3 * 4");
  await editor.see("h1", "5 parses", panel);
  await editor.click("button", "›", panel);
  await editor.see("h2", "Readings 2 and 3", panel);
});

scene(
  "grammar text stays text in the panel",
  { "markup.bnf": '# @sample <b>x</b> <b>x</b> <b>x</b>\nS ::= S S | "<b>x</b>"\n' },
  async () => {
    await editor.open("markup.bnf");
    await editor.openForest("2 parses");
    await editor.see(".token text", "<b>x</b>", editor.panel);
    assert.equal(await editor.panel.locator("b").count(), 0);
  },
);

scene(
  "the tool's reading comes first, and its conflicts are in the status",
  { "expected.y": "// @sample n + n + n\n%expect 1\n%%\ne: e '+' e | 'n';\n" },
  async () => {
    await editor.open("expected.y");
    await editor.see(STATUS, "bison builds it, with 1 shift/reduce conflict");
    await editor.see(LENS, "1 shift/reduce conflict, expected");
    await editor.openForest("← bison", "2 parses");
    await editor.see(".reading-0 figcaption", "n + (n + n)", editor.panel);
    await editor.see(".reading-0 .standing", "bison", editor.panel);
  },
);
