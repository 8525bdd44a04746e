// The forest panel.
/* global document, getComputedStyle */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { editor, example, LENS, LINE, press, scene, STATUS } from "./scene.mjs";

const CHOICE = ".choices .keep";
const see = (selector, text) => editor.see(selector, text, editor.panel);
const click = (selector, text) => editor.click(selector, text, editor.panel);

const ENGLISH_RULES = example("english.cfg").slice(example("english.cfg").indexOf("S -> NP VP"));
const PLACES =
  "with a telescope in the park with the dog in a park with a man in the telescope with the women in a dog";
/** It has 16,796 parses. */
const LONG_SENTENCE = `I saw the man ${PLACES} with the men`;
const LONG_SAMPLE = `# @sample(parses=any) ${LONG_SENTENCE}\n\n${ENGLISH_RULES}`;

/** The size of the smallest text, as it is on the screen, and how far the page can be scrolled sideways. */
function measurePanel() {
  return editor.panel.locator("body").evaluate((body) => {
    const hasText = (element) =>
      [...element.childNodes].some((node) => node.nodeType === node.TEXT_NODE && node.data.trim());
    const sizes = [...body.querySelectorAll(".explorer *")]
      .filter((element) => hasText(element) && element.checkVisibility())
      .map((element) => parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1));
    const page = document.documentElement;
    return { smallest: Math.round(Math.min(...sizes)), overflow: page.scrollWidth - page.clientWidth };
  });
}

/** By WCAG's formula. */
function contrastOf(element) {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const { color, backgroundColor } = getComputedStyle(element);
  const both = [luminance(color), luminance(backgroundColor)];
  return Math.max(...both) / Math.min(...both);
}

scene(
  "a small forest is two trees and a graph, which follow edits and a rename",
  { "arithmetic.g": example("arithmetic.g") },
  async () => {
    await editor.open("arithmetic.g");
    await editor.openForest("2 parses");
    await see("figcaption", "1 + (2 * 3)");
    await see("figcaption", "(1 + 2) * 3");
    await see(".forest .rule.marked", "1 + 2 * 3");

    await editor.replace("arithmetic.g", "@sample 1 + 2 * 3", "@sample 1 + 2 * 3 * 4");
    await see("h1", "5 parses");
    await click("button", "›");
    await see("h2", /^Readings? 2/);

    await editor.driver.ask("rename", editor.path("arithmetic.g"), editor.path("renamed.g"));
    await editor.replace("renamed.g", "* 3 * 4", "* 3");
    await see("h1", "2 parses");
    await editor.retry(async () => {
      await click(".forest .choice", 'expr "*" expr');
      await editor.see(STATUS, /Ln 15, Col \d+ \(13 selected\)/);
    });
    await editor.see(".tab.active", "renamed.g");

    await editor.replace("renamed.g", "@sample 1 + 2 * 3", "");
    await see(".notice", "is gone");
    await editor.seeNo("h1", "parses", editor.panel);
  },
);

scene("choices lead from a long sample to one tree, which is recorded", { "long.cfg": LONG_SAMPLE }, async () => {
  await editor.open("long.cfg");
  await editor.openForest("16,796 parses");
  await see(".sentence", LONG_SENTENCE);
  await see(CHOICE, /^\S?\[VP saw the man\]4,862$/);

  await editor.panel.locator("div.choice", { hasText: "[VP saw the man]" }).locator(".sign").click();
  await see("h1", "11,934 of 16,796 parses");
  await click("button", "Start over");
  await see("h1", /^16,796 parses/);
  let words = "saw the man";
  for (const [phrase, left] of [
    ["", "4,862"],
    [" with a telescope in the park", "858"],
  ]) {
    words += phrase;
    await click(CHOICE, `[VP ${words}]`);
    await see("h1", `${left} of 16,796 parses`);
  }
  for (let decisions = 3; !(await editor.find("h1", /^1 of/, editor.panel).isVisible()); decisions++) {
    await click(CHOICE);
    await editor.panel
      .locator(".decision")
      .nth(decisions - 1)
      .waitFor();
  }
  await click(".record.primary", "Record as @tree");
  await editor.see(LINE, /@tree\s\[S\s\[NP\sI\]/);
  await editor.see(LENS, "tree as expected");
  await see(".record", "This is the sample's @tree");
});

scene("a narrow panel wraps, and no text is smaller than the editor's", { "narrow.cfg": LONG_SAMPLE }, async () => {
  await editor.page.setViewportSize({ width: 700, height: 800 });
  await editor.configure({ "editor.fontSize": 16 });
  await editor.open("narrow.cfg");
  await editor.goTo(1, 5);
  await editor.openPanel("earley.openForest", "16,796 parses");
  await click(".outline .row .words", /^with the women in a dog with the men$|^saw the man/);
  await see(".forest .box");
  assert.deepEqual(await measurePanel(), { smallest: 16, overflow: 0 });
  const sentence = await see(".sentence");
  assert.ok(await sentence.evaluate((element) => element.scrollWidth <= element.clientWidth));
});

scene(
  "an unfolded node stays where it was, and stays open",
  { "folds.bnf": "# @sample (a) + (b) + (c) + (d)\nE ::= E '+' E | '(' E ')' | a | b | c | d\n" },
  async () => {
    await editor.open("folds.bnf");
    await editor.openForest("5 parses");
    await click("button", "+");
    const folded = await see(".forest .folded[role=button]");
    await folded.scrollIntoViewIfNeeded();
    const same = `.forest .rule[data-key="${await folded.getAttribute("data-key")}"]`;
    const before = await folded.boundingBox();
    await folded.click();
    const after = await (await see(same)).boundingBox();
    assert.ok(Math.hypot(after.x - before.x, after.y - before.y) < 3, JSON.stringify({ before, after }));

    await click("button", "›");
    await see("h2", /^Readings? 2/);
    await editor.replace("folds.bnf", "| d", "| d | e");
    await editor.command("workbench.action.focusSecondEditorGroup");
    await editor.command("workbench.action.files.newUntitledFile");
    await editor.see(".editor-group-container.active .tab.active", "Untitled");
    await editor.command("workbench.action.previousEditorInGroup");
    await see(same);
    await see("button", "125%");
    await see("h2", /^Readings? 2/);
  },
);

scene(
  "the marked words can be read in high contrast",
  { "contrast.bnf": "# @sample n + n + n\nE ::= E '+' E | n\n" },
  async () => {
    await editor.open("contrast.bnf");
    await editor.openForest("2 parses");
    for (const [theme, kind] of [
      ["Default High Contrast", "high-contrast"],
      ["Default High Contrast Light", "high-contrast-light"],
    ]) {
      await editor.configure({ "workbench.colorTheme": theme });
      await see(`body[data-vscode-theme-kind="vscode-${kind}"]`);
      const contrast = await editor.retry(async () => {
        await editor.page.mouse.move(0, 0);
        await (await see(".forest .rule.marked")).hover();
        return (await see("mark.pointed", "n + n + n")).evaluate(contrastOf);
      });
      assert.ok(contrast > 7, `${theme}: ${contrast}`);
    }
  },
);

scene(
  "the keyboard alone explores and records",
  { "keys.bnf": "# @sample a + b + c + d\nE ::= E '+' E | a | b | c | d\n" },
  async () => {
    await editor.open("keys.bnf");
    await editor.goTo(1, 5);
    await editor.openPanel("earley.openForest", "5 parses");
    const tabTo = async (selector) => {
      for (let presses = 0; !(await editor.panel.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 30, `Tab does not reach ${selector}`);
        await press("Tab");
      }
    };

    await tabTo(".sentence");
    for (const key of ["ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight"]) await press(key);
    await see("mark.selected", /^a \+ b$/);
    await see("h2", "Choices at the selection");
    await press("Escape");
    await see("h2", /^Choices$/);

    await tabTo(".keep");
    await press("Home");
    await see("mark.pointed", /^a \+ b$/);
    await press("x");
    await see("h1", "3 of 5");
    await press("u");
    await see("h1", /^5 parses/);
    await press("Home");
    await press("Space");
    await see("h1", "2 of 5");
    await see(".keep:focus");
    await press("Enter");
    await see(".record.primary:focus");
    await press("Enter");
    await editor.see(LINE, /@tree/);

    await tabTo(".readings [data-key]");
    await see("mark.pointed");
    await press("Enter");
    await editor.see(".selected-text");
    await press("ArrowDown");
    await see(".readings [data-key]:focus");
  },
);

const ITEMS = Array.from({ length: 1500 }, (_, index) => `{"id": [${index}, true]}`).join(",\n");

scene(
  "a large input is a folded tree",
  {
    "Big.g4": example("Json.g4")
      .replace(/^.*@(sample|reject).*\n/gm, "")
      .replace("grammar Json;", "// @sample(file=big.json)\n\ngrammar Big;"),
    "big.json": `[${ITEMS}]`,
  },
  async () => {
    assert.ok(fs.statSync(editor.path("big.json")).size > 28_000);
    await editor.open("Big.g4");
    await editor.openForest("1 parse");
    const item = await see('.row[aria-expanded="false"]', '{"id": [5, true]}');
    await item.locator(".twisty").click();
    await see(".row .words", /^"id": \[5, true\]$/);
  },
);

scene(
  "grammar text stays text in the lens and the panel",
  { "markup.bnf": '# @sample <b>x</b> $(add) <b>x</b>\nS ::= S S | "<b>x</b>" | "$(add)"\n' },
  async () => {
    await editor.open("markup.bnf");
    await editor.openForest("$(add)", "2 parses");
    await see(".token text", "<b>x</b>");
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
    await see(".reading-0 figcaption", "n + (n + n)");
    await see(".reading-0 .standing", "bison");
  },
);
