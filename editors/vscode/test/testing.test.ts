import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutIcons } from "../src/labels";
import { pairUp, restsOn } from "../src/testing/matching";

await test("an edited sample continues its test, and an added one does not", () => {
  assert.deepEqual(pairUp(["a", "b", "c"], ["c", "a", "B"]), [2, 0, 1]);
  assert.deepEqual(pairUp(["a"], ["new", "a"]), [undefined, 0]);
});

await test("results rest on imports, on what a pattern may match, and on the folders of both", () => {
  const sources = { files: ["/w/lib/L.g4"], patterns: [{ start: "/w/in/", end: ".sql" }] };
  for (const path of ["/w/lib/L.g4", "/w/in/a/b.sql"]) assert.ok(restsOn(sources, path, false), path);
  for (const path of ["/w/lib", "/w/in", "/w/in/new"]) assert.ok(restsOn(sources, path, true), path);
  for (const path of ["/w/li", "/w/in/notes.md", "/w/out/b.sql"]) assert.ok(!restsOn(sources, path, true), path);
});

await test("only what VS Code would take for an icon is escaped", () => {
  assert.equal(withoutIcons("$(CC) $(a b) $(x~spin) $"), "\\$(CC) $(a b) \\$(x~spin) $");
});
