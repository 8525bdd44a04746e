// Settings, and which server runs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { editor, example, LENS, scene, STATUS, TOAST } from "./scene.mjs";

const LETTER = "# @sample a\nS ::= a\n";

// This one is first only to save time, since it needs a new window.
scene(
  "a workspace chooses the server only once it is trusted",
  { "trusted.bnf": LETTER },
  async () => {
    await editor.configure({ "earley.serverPath": "/the/workspace/chose/this" }, "Workspace");
    await editor.open("trusted.bnf");
    await editor.see(STATUS, "bnf · unambiguous");

    await editor.trust();
    await editor.see(TOAST, "Cannot start /the/workspace/chose/this: there is no such file");
    await editor.open("trusted.bnf");
    await editor.see(STATUS, "earley-ls is not running");
    await editor.configure({ "earley.serverPath": null }, "Workspace");
    await editor.see(STATUS, "bnf · unambiguous");
  },
  { trusted: false },
);

scene("settings take effect at once, and outlast a restart", { "set.y": example("calculator.y") }, async () => {
  await editor.open("set.y");
  await editor.see(LENS, "1 parse");
  await editor.configure({ "earley.sampleLenses": false, "earley.dimUncovered": true });
  await editor.seeNo(LENS, "1 parse");
  await editor.see(".squiggly-inline-unnecessary");
  await editor.configure({ "earley.sampleLenses": null, "earley.budget": 0 });
  await editor.see(LENS, "1 parse");
  await editor.command("earley.restart");
  await editor.see(STATUS, /yacc · .*unknown/);
  await editor.command("earley.search");
  await editor.see(STATUS, "yacc · resolved");
});

scene("a missing daemon is explained, and a running one serves", { "served.bnf": LETTER }, async (context) => {
  await editor.open("served.bnf");
  await editor.see(STATUS, "bnf · unambiguous");
  const socket = `${editor.folder}.sock`;
  await editor.configure({ "earley.socket": socket });
  await editor.see(TOAST, "No daemon listens");

  const [server] = fs.globSync(path.join(editor.scratch, "extensions/*/dist/earley-ls"));
  const daemon = spawn(server, ["--listen", socket], { stdio: ["ignore", "ignore", "pipe"] });
  context.after(() => daemon.kill());
  await once(daemon.stderr, "data");
  await editor.click(STATUS, "earley-ls is not running");
  await editor.see(STATUS, "bnf · unambiguous");

  await editor.command("notifications.clearAll");
  daemon.kill("SIGKILL");
  await editor.see(TOAST, "No daemon listens");
  assert.equal(await editor.page.locator(TOAST).count(), 1);
});

scene("a command with nothing to do says so, and the trace shows it", { "idle.bnf": LETTER }, async () => {
  await editor.open("idle.bnf");
  await editor.see(STATUS, "bnf · unambiguous");
  await editor.configure({ "earley.trace.server": "messages" });
  await editor.goTo(2, 1);
  await editor.command("earley.chart");
  await editor.see(TOAST, "There is no sample here");
  await editor.command("earley.search");
  await editor.see(TOAST, "already proved unambiguous");
  await editor.command("earley.showOutput");
  await editor.see(".output-view .view-line", /Received\s(response|notification)/);
});
