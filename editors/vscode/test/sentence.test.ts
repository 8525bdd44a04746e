import assert from "node:assert/strict";
import { test } from "node:test";
import type { Span } from "../src/protocol";
import { Sentence } from "../webview/explorer/sentence";

const sentence = new Sentence("😀 saw the(man)");
const words = (span: Span | undefined) => span && sentence.phrase(span);

await test("a click selects its word, and a drag what it covers without the blanks", () => {
  assert.equal(words(sentence.selectionAt([3, 3])), "saw");
  assert.equal(words(sentence.selectionAt([5, 5])), "saw");
  assert.equal(words(sentence.selectionAt([9, 9])), "(");
  assert.equal(words(sentence.selectionAt([1, 8])), "saw th");
  assert.equal(sentence.selectionAt([5, 6]), undefined);
});

await test("the arrows move the selection by words, and with Shift its end", () => {
  assert.equal(words(sentence.stepped(undefined, 1, false)), "😀");
  assert.equal(words(sentence.stepped([2, 5], 1, false)), "the");
  assert.equal(words(sentence.stepped([2, 5], 1, true)), "saw the");
  assert.equal(words(sentence.stepped([2, 9], -1, true)), "saw");
  assert.equal(words(sentence.stepped([2, 5], -1, true)), "saw");
  assert.equal(words(sentence.stepped([0, 1], -1, false)), "😀");
});

await test("an excerpt keeps both ends, and cuts between words", () => {
  const long = new Sentence("the man\nwith a telescope in the park");
  assert.equal(long.excerpt([0, 12], 20), "the man with");
  assert.equal(long.excerpt([0, long.length], 20), "the man … the park");
});

await test("a span moves with an edit, unless the edit takes one of its ends", () => {
  const shift = new Sentence("a + b + c").shiftTo(new Sentence("a + xyz + c"));
  assert.deepEqual(
    [shift([0, 1]), shift([8, 9]), shift([0, 5]), shift([4, 9])],
    [
      [0, 1],
      [10, 11],
      [0, 7],
      [4, 11],
    ],
  );
  assert.equal(new Sentence("a + b + c").shiftTo(new Sentence("a - c"))([0, 5]), undefined);
});
