// What the VS Code tests share: one window, since it is slow to start. Each test gets it tidied, with files of its own.
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { Editor } from "../code_server.mjs";

export const LENS = ".codelens-decoration > *";
export const LINE = ".view-line";
export const STATUS = ".statusbar-item";
export const TOAST = ".notification-toast";

export const editor = new Editor();
export const type = (text) => editor.page.keyboard.type(text);
export const press = (key) => editor.page.keyboard.press(key);

before(() => editor.start(process.argv[2]));
after(() => editor.stop());

export function example(name) {
  return fs.readFileSync(path.join(import.meta.dirname, "../../../examples", name), "utf8");
}

const namesInUse = new Set();

/**
 * A test on a folder with `files`. VS Code remembers a closed file for a while, so no two tests share a file's name.
 * VS Code itself can stall on a busy machine, so a test that fails gets one more try in a new window, and says so.
 */
export function scene(title, files, steps, options = {}) {
  for (const name of Object.keys(files)) {
    if (namesInUse.has(name)) throw new Error(`Two tests have a file named ${name}`);
    namesInUse.add(name);
  }
  const play = async (context) => {
    try {
      await editor.reset(files, options);
      await steps(context);
    } catch (error) {
      await editor.closeWindow();
      throw error;
    }
  };
  test(title, (context) =>
    play(context).catch((error) => {
      context.diagnostic(`The first try failed: ${error.stack}`);
      return play(context);
    }),
  );
}
