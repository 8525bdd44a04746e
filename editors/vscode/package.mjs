// usage: npm run package [-- SERVER [VSIX]]
// Bundles the extension with the server, and packs a .vsix for this platform.
import { copyFileSync, rmSync } from "node:fs";
import process from "node:process";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const [server = "../../build/earley-ls", vsix = "../../build/earley-ls.vsix"] = process.argv.slice(2);
const bundle = { bundle: true, minify: true, target: "es2022", outdir: "dist" };

rmSync("dist", { recursive: true, force: true });
await build({ ...bundle, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] });
await build({ ...bundle, entryPoints: ["webview/panel.ts", "webview/panel.css"] });
copyFileSync(server, "dist/earley-ls");

await createVSIX({
  packagePath: vsix,
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
