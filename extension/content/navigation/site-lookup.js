// Finds the rules for the current document: bundled, or from a site enabled in the popup.

import { createSiteRules } from "../../common/enabled-sites.js";
import { findSite } from "../../common/search-urls.js";
import { background, statusLoaded } from "../background-client.js";

// Enabling a site injects the bundle into an open tab, which may also load it as a content script.
const STARTED_KEY = Symbol.for("berrypick.started");

/**
 * Calls `callback` with the site's rules, if it has any, once per document. For bundled rules the
 * call is synchronous, since it must precede the first paint.
 * @param {(site: Site) => void} callback
 */
export async function runOnSearchSite(callback) {
  let site = findSite(SITES, location);
  if (!site) {
    await statusLoaded;
    site = createSiteRules(background.status?.settings, location);
  }
  if (!site || STARTED_KEY in globalThis) return;
  Object.assign(globalThis, { [STARTED_KEY]: true });
  callback(site);
}
