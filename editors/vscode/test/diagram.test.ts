import assert from "node:assert/strict";
import { test } from "node:test";
import { diagramOf } from "../webview/explorer/diagram";
import { Folding, wholeOf } from "../webview/explorer/folding";
import { Folds } from "../webview/explorer/folds";
import { layOut } from "../webview/explorer/layout";
import { Sentence } from "../webview/explorer/sentence";
import { type Sketch, treeOf } from "./trees";

const sentence = new Sentence("x ".repeat(200));

function nested(depth: number, bottom: Sketch): Sketch {
  return depth === 0 ? bottom : ["E", ["L", "x"], nested(depth - 1, bottom)];
}

await test("an unfolded box keeps its key, and is open in the next result too", () => {
  const folds = new Folds();
  const boxes = () => diagramOf(new Folding(treeOf(nested(30, "x")), folds), { style: "forest", sentence }).boxes;
  const folded = boxes().find((box) => box.kind === "folded");
  folded?.unfold?.();
  assert.equal(boxes().find((box) => box.key === folded?.key)?.kind, "rule");
});

await test("a deep mark is drawn with the way up folded, which opens a step at a time", () => {
  const folds = new Folds();
  const folding = () => new Folding(treeOf(nested(30, ["M!", "x", "x"])), folds);
  const { top } = folding();
  const { boxes } = diagramOf(folding(), { style: "forest", sentence });
  assert.ok(boxes.some((box) => box.label === "M"));
  boxes.find((box) => box.label === "…")?.unfold?.();
  assert.deepEqual(folding().top.span, top.parents[0]?.span);
});

await test("a tree's words are laid out in one row, in their order", () => {
  const diagram = diagramOf(wholeOf(treeOf(["S", ["A", ["B", "a"], "b"], "c"])), { style: "tree", sentence });
  const words = layOut(diagram, () => ({ width: 20, height: 10 }), 10).boxes.filter(({ box }) => box.kind === "token");
  assert.equal(
    words
      .toSorted((one, other) => one.x - other.x)
      .map(({ box }) => box.label)
      .join(""),
    "abc",
  );
  assert.equal(new Set(words.map(({ y }) => y)).size, 1);
});
