// The Testing view.
import { editor, scene } from "./scene.mjs";

const ROW = ".test-explorer .monaco-list-row";

scene(
  "the Testing view runs the samples, of closed files too",
  { "opened.bnf": "S ::= a\n", "good.bnf": "# @sample a\nS ::= a\n", "bad.bnf": "# @sample b\nS ::= a\n" },
  async () => {
    await editor.open("opened.bnf");
    await editor.command("workbench.view.testing.focus");
    await editor.see(ROW, "good.bnf");
    await editor.see(ROW, "bad.bnf");
    await editor.command("testing.runAll");
    await editor.see(`${ROW}[aria-label*="Passed"]`, "good.bnf");
    await editor.see(`${ROW}[aria-label*="Failed"]`, "bad.bnf");
  },
);
