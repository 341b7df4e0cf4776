// `node bundle.mjs FOLDER` writes the extension as one file, and the licences of the npm packages in it.
import fs from "node:fs";
import path from "node:path";
import { argv } from "node:process";
import { build } from "esbuild";

const folder = argv[2];
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: path.join(folder, "dist/extension.js"),
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const packages = new Set(Object.keys(metafile.inputs).flatMap((input) => input.match(packageFolder) ?? []));
const notices = [...packages].sort().map((root) => {
  const read = (file) => fs.readFileSync(path.join(root, file), "utf8");
  const { name, version } = JSON.parse(read("package.json"));
  const licence = fs.readdirSync(root).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} is bundled, but has no licence file`);
  return `==== ${name} ${version} ====\n\n${read(licence).trim()}\n`;
});
fs.writeFileSync(path.join(folder, "NPM_NOTICES.txt"), notices.join("\n"));
