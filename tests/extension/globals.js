// Defines the globals that generated.js and the browser provide. Import it first.

import { readdirSync, readFileSync } from "node:fs";

for (const name of ["scrub", "phrases", "youtube"]) {
  const path = new URL(`../../shared/${name}.json`, import.meta.url);
  globalThis[name.toUpperCase()] = JSON.parse(readFileSync(path, "utf8"));
}

const sitesDirectory = new URL("../../shared/sites/", import.meta.url);
globalThis.SITES = readdirSync(sitesDirectory).map((name) =>
  JSON.parse(readFileSync(new URL(name, sitesDirectory), "utf8")),
);

// Node 20 lacks Map.groupBy.
Map.groupBy ??= (items, getKey) => {
  const groups = new Map();
  for (const item of items) groups.set(getKey(item), [...(groups.get(getKey(item)) ?? []), item]);
  return groups;
};
