// Bundles the content scripts, which browsers cannot load as ES modules, into extension/bundles/.
// The bundles are committed, so that installing needs no Node. With --check, writes nothing and
// fails if they are out of date.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const extensionDirectory = fileURLToPath(new URL("..", import.meta.url));
const outputDirectory = join(extensionDirectory, "bundles");

const { outputFiles } = buildSync({
  absWorkingDir: extensionDirectory,
  entryPoints: {
    web: "content/web/main.js",
    youtube: "content/youtube/main.js",
    "youtube-player": "content/youtube/page-world/player.js",
    gestures: "content/features/history-card/gestures.js",
    scroll: "content/trail/scroll.js",
  },
  outdir: outputDirectory,
  bundle: true,
  format: "iife",
  banner: { js: "// Generated from extension/content by `npm run build`. Do not edit." },
  write: false,
});

if (process.argv.includes("--check")) {
  const expected = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  const isOutdated = (name) => {
    const path = join(outputDirectory, name);
    return !existsSync(path) || readFileSync(path, "utf8") !== expected.get(name);
  };
  const names = new Set([...expected.keys(), ...readdirSync(outputDirectory)]);
  const outdated = [...names].filter(isOutdated);
  if (outdated.length) {
    console.error(`Outdated in extension/bundles: ${outdated.join(", ")}. Run \`npm run build\`.`);
    process.exitCode = 1;
  }
} else {
  rmSync(outputDirectory, { recursive: true, force: true });
  mkdirSync(outputDirectory);
  for (const { path, contents } of outputFiles) writeFileSync(path, contents);
}
