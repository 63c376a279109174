// Prints each app's server-rendered HTML and its script for the browser, as JSON.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { compile } from "svelte/compiler";

async function buildBundle(contents, side) {
  const loadSvelte = ({ path }) => ({
    contents: compile(readFileSync(path, "utf8"), { generate: side }).js.code,
  });
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    minify: true,
    platform: side === "server" ? "node" : "browser",
    define: { "process.env.NODE_ENV": '"production"' },
    plugins: [{ name: "svelte", setup: (to) => to.onLoad({ filter: /\.svelte$/ }, loadSvelte) }],
  });
  return outputFiles[0].text;
}

const apps = {};
for (const name of ["react", "svelte", "vue"]) {
  const server = { exports: {} };
  const code = await buildBundle(`export { renderHtml } from "./${name}.js"`, "server");
  new Function("module", "require", code)(server, createRequire(import.meta.url));
  apps[name] = {
    html: await server.exports.renderHtml(),
    script: await buildBundle(
      `import { hydrate } from "./${name}.js";
      self.errors = [];
      console.error = console.warn = self.onerror = (error) => errors.push(String(error));
      self.hydrate = () => hydrate(document.getElementById("app"));`,
      "client",
    ),
  };
}
// React leaves a message channel open, which would keep this process alive.
process.stdout.write(JSON.stringify(apps), () => process.exit());
