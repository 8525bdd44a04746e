import assert from "node:assert/strict";
import { test } from "node:test";
import { Folds } from "../webview/explorer/folds";
import type { GraphNode } from "../webview/explorer/graph";
import { namedIn, outlineOf } from "../webview/explorer/outline";
import { type Sketch, treeOf } from "./trees";

function lines(root: GraphNode, folds = new Folds()): string[] {
  return outlineOf(root, folds).map((row) => {
    if ("count" in row) return `${row.count} more`;
    const names = namedIn(row.chain).map((node) => node?.symbol ?? "…");
    return `${" ".repeat(row.depth)}${row.level === 0 ? "+" : ""}${names.join(">")}`;
  });
}

await test("a chain of rules over the same words is one row, which names its ends and its marks", () => {
  const root = treeOf(["S", ["A", ["B", ["C!", ["D", ["E", "x"]]]]], ["P", "y", "z"]]);
  assert.deepEqual(lines(root), ["S", " A>…>C>…>E", " P", "  y", "  z"]);
});

await test("what the reader folds stays folded in another reading", () => {
  const folds = new Folds();
  folds.set({ symbol: "P", span: [2, 5] }, 0);
  assert.deepEqual(lines(treeOf(["S", "x", ["P", "y", "z"]]), folds), ["S", " x", " +P"]);
  assert.deepEqual(lines(treeOf(["T", ["Q", "x"], ["P", "y", "z"]]), folds), ["T", " Q", " +P"]);
});

await test("a wide node shows its mark, and more children each time it is asked", () => {
  const items = Array.from({ length: 500 }, (_, index): Sketch => [index === 300 ? "I!" : "I…"]);
  const root = treeOf(["S", ...items]);
  const first = lines(root);
  assert.deepEqual([first.length, first[1], first[22], first.at(-1)], [43, "280 more", " I", "180 more"]);
  const folds = new Folds();
  folds.set(root, 2);
  assert.equal(lines(root, folds).length, 83);
});

await test("a deep tree is open down to its mark, and otherwise only near the top", () => {
  const nested = (bottom: string) => {
    let sketch: Sketch = [bottom, "x", "y"];
    for (let depth = 0; depth < 40; depth++) sketch = ["E", sketch, "n"];
    return lines(treeOf(sketch)).map((line) => line.trim());
  };
  assert.ok(nested("M!").includes("M"));
  assert.ok(!nested("M").includes("M") && nested("M").includes("+E"));
});
