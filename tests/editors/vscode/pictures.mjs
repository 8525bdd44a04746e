// The panel of railroad diagrams and tables.
import { editor, scene, STATUS } from "./scene.mjs";

const LISTS = "%%\nlist: list ',' item | item;\nitem: 'a' | '(' list ')';\n";

scene(
  "a diagram follows the cursor, its links and edits, and the tables have states",
  { "drawn.y": LISTS },
  async () => {
    await editor.open("drawn.y");
    await editor.see(STATUS, "yacc ·");
    await editor.goTo(2, 1);
    const panel = await editor.openPanel("earley.openDiagram", /^list$/);
    await editor.goTo(3, 1);
    await editor.see("h1", /^item$/, panel);
    await editor.replace("drawn.y", "'a'", "'z'");
    await editor.see("svg text", "z", panel);

    await editor.click("svg a", "list", panel);
    await editor.see("h1", /^list$/, panel);
    await editor.click("button", "←", panel);
    await editor.see("h1", /^item$/, panel);

    await editor.click("button", "Tables", panel);
    await editor.see("main", /state/i, panel);
    await editor.see('.tab[aria-pressed="true"]', "Tables", panel);
  },
);
