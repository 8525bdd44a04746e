import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import type { PictureTarget } from "../src/protocol";
import { coalesced } from "../webview/coalesced";
import { Trail } from "../webview/pages/trail";

const page = (rule: string) => ({ title: rule, target: { uri: "a", view: "diagram", rule } satisfies PictureTarget });

await test("a page reached by a link stays while the cursor moves inside its rule", () => {
  const trail = new Trail(page("start").target);
  assert.ok(trail.follow(page("expr")));
  trail.goTo(page("term").target);
  assert.ok(!trail.follow(page("expr")));
  assert.equal(trail.target.rule, "term");
  assert.ok(trail.follow(page("atom")));
});

await test("the way back outlasts a rename", () => {
  const trail = new Trail(page("start").target);
  trail.goTo(page("expr").target);
  trail.move("b");
  trail.goBack();
  assert.deepEqual([trail.target.uri, trail.target.rule, trail.canGoBack], ["b", "start", false]);
});

await test("a burst of calls makes two runs, and the first knows that it is outdated", async () => {
  const outdated: boolean[] = [];
  const refresh = coalesced(async (isOutdated) => {
    await Promise.resolve();
    outdated.push(isOutdated());
  });
  for (let call = 0; call < 5; call++) refresh();
  await setImmediate();
  assert.deepEqual(outdated, [true, false]);
});
