import assert from "node:assert/strict";
import { test } from "node:test";
import type { ChoiceId, ForestResult } from "../src/protocol";
import { Progress } from "../webview/explorer/progress";

const target = { uri: "file:///a.g", id: "1" };
const sum: ChoiceId = { symbol: "E", span: [4, 9] };

function resultOf(sentence: string, remaining = "5"): ForestResult {
  return { target, title: "", sentence, parses: "5", remaining };
}

function started(): Progress {
  const progress = new Progress(target);
  assert.ok(progress.accept(resultOf("a + b + c + d")));
  return progress;
}

await test("a decision replaces an earlier one on its choice, and goes back to the first reading", () => {
  const progress = started();
  progress.decide(sum, true);
  progress.first = 1;
  progress.decide({ ...sum }, false);
  assert.deepEqual(progress.params.decisions, [{ choice: sum, keep: false }]);
  assert.equal(progress.first, 0);
});

await test("decisions, the selection and folds move with an edit, and the server is then asked again", () => {
  const progress = started();
  progress.decide(sum, true);
  progress.selection = [8, 13];
  progress.treeFolds.set(sum, 1);
  const edited = resultOf("x * a + b + c + d");
  assert.equal(progress.accept(edited), false);
  const { decisions, selection, unfolded } = progress.params;
  assert.deepEqual([decisions?.[0]?.choice.span, selection, unfolded], [[8, 13], [12, 17], [[8, 13]]]);
  assert.ok(progress.accept(edited));
});

await test("paging is taken back when an edit leaves fewer readings, but not for infinitely many", () => {
  const progress = started();
  progress.first = 4;
  assert.ok(progress.accept(resultOf("a + b + c + d", "infinite")));
  assert.equal(progress.accept(resultOf("a + b + c + d", "2")), false);
  assert.equal(progress.first, 1);
});

await test("progress belongs to one sample", () => {
  assert.ok(started().isAbout({ ...target }));
  assert.ok(!started().isAbout({ ...target, id: "2" }));
  assert.ok(!started().isAbout({ ...target, uri: "file:///b.g" }));
});
