// Permissions whose request needs a user gesture in the popup.

import { getHostPatterns } from "../../common/enabled-sites.js";
import { getElement, setVisible } from "../dom.js";

const manifest = chrome.runtime.getManifest();
const scrollPermissions = { origins: manifest.optional_host_permissions };
// Firefox lets these be revoked, and does not grant those that an update adds.
const revocablePatterns =
  location.protocol === "moz-extension:"
    ? (manifest.content_scripts?.flatMap(({ matches }) => matches ?? []) ?? [])
    : [];
let sites = { origins: revocablePatterns };

/** @param {boolean} recording @param {Protocol.Settings | null} settings */
export async function offerPermissions(recording, settings) {
  // A site may have been enabled in another browser.
  sites = { origins: [...revocablePatterns, ...getHostPatterns(settings)] };
  const [{ scrollOffered }, hasScroll, hasSites] = await Promise.all([
    chrome.storage.local.get("scrollOffered"),
    chrome.permissions.contains(scrollPermissions),
    chrome.permissions.contains(sites),
  ]);
  setVisible("scroll-offer", recording && !scrollOffered && !hasScroll);
  setVisible("access", !hasSites);
}

function closeOffer() {
  setVisible("scroll-offer", false);
  chrome.storage.local.set({ scrollOffered: true });
  getElement("dashboard").focus();
}

getElement("refuse-scroll").onclick = closeOffer;
getElement("grant-scroll").onclick = () => {
  chrome.permissions.request(scrollPermissions);
  closeOffer();
};
getElement("grant-sites").onclick = async () => {
  setVisible("access", !(await chrome.permissions.request(sites)));
};
