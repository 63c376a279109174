// Reads a JSON list of [name, ...arguments] from standard input, and prints each call's result.

import "../extension/globals.js";
import { readFileSync } from "node:fs";
import { mayRecord, scrubUrl } from "../../extension/common/scrub.js";
import { looksSecret } from "../../extension/common/secrets.js";

const calls = JSON.parse(readFileSync(0, "utf8"));
const functions = {
  matches_phrase: (phrase, title) =>
    !mayRecord({ consented: true, excluded_words: [phrase] }, { title }),
  excludes_page: (entry, site, url) =>
    !mayRecord({ consented: true, excluded_hosts: [entry] }, { site, url }),
  contains_secret: looksSecret,
  scrub_url: scrubUrl,
};
console.log(JSON.stringify(calls.map(([name, ...args]) => functions[name](...args))));
