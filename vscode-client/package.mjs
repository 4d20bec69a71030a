// Bundles the extension into dist/, beside the server's wheel, and packages smellgauge.vsix.
import { readFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  // The extension runs on VS Code's own runtime: Node.js 20 at the minimum `engines.vscode`.
  // That minimum, which @types/vscode must not exceed, is vscode-languageclient's.
  target: "node20",
  format: "cjs",
  external: ["vscode"],
  define: {
    "import.meta.dirname": "__dirname",
    PYTHON_VERSION: JSON.stringify(readFileSync("../.python-version", "utf8").trim()),
  },
});
await createVSIX({
  packagePath: "smellgauge.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
