// The toolbar popup: history search, connection status, pause controls and the dashboard link.

import { getElement, setText, setVisible } from "../dom.js";
import { requestFromDaemon, sendToBackground } from "../messaging.js";
import { offerPermissions } from "./permissions.js";
import "./search.js";
import { SiteSection } from "./site.js";

const INDEFINITE_PAUSE_TIMESTAMP = 2 ** 35;
const NO_CONSENT_MESSAGE = "Nothing is recorded until you run `berrypick setup` and agree.";
/** @type {Record<string, string>} */
const PAGE_STATUS_MESSAGES = {
  unreadable: "This page could not be read, so it is left alone.",
  challenge: "The site is asking for a check. Nothing to read yet.",
  empty: "No results were found on this page.",
  off: "This page is not recorded.",
};

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
/** @type {(message: ToTab) => Promise<any>} */
const sendToActiveTab = (message) =>
  chrome.tabs.sendMessage(tab?.id ?? 0, message, { frameId: 0 }).catch(() => null);

const siteSection = new SiteSection(tab);

/** @type {Description | null} */
let page = null;
/** @type {Status} */
let status = await sendToBackground({ kind: "status" });

/** @type {string | null} Why the last pairing code failed. Kept across status updates. */
let pairingError = null;

/** @param {number} until */
function formatPause(until) {
  if (until * 1000 - Date.now() > 365 * 86_400_000) return "Paused until you switch it on";
  const format = /** @type {const} */ ({ weekday: "short", hour: "numeric", minute: "2-digit" });
  return `Paused until ${new Date(until * 1000).toLocaleString(undefined, format)}`;
}

async function renderModelNotice() {
  const notice = await requestFromDaemon({ type: "model_notice" });
  setText("model-notice", notice || "");
  setVisible("model-notice", notice);
}

/** @param {Status} newStatus */
function renderStatus(newStatus) {
  status = newStatus;
  const { connected, settings, problem } = status;
  const until = settings?.paused_until ?? 0;
  const paused = until > Date.now() / 1000;
  const consented = Boolean(settings?.consented);
  setText("state", paused ? "Paused" : connected ? "Connected" : "Not connected");
  getElement("state").classList.toggle("on", connected && consented && !paused);
  if (connected) pairingError = null;
  setText("problem", pairingError ?? problem ?? (settings && !consented ? NO_CONSENT_MESSAGE : ""));
  setVisible("repair", !connected);
  const wasSearchHidden = getElement("search").hidden;
  setVisible("search", connected);
  if (connected && wasSearchHidden) {
    getElement("search-text").focus();
    renderModelNotice();
  }
  setVisible("controls", consented);
  getElement("everywhere").checked = !paused;
  setText("until", paused ? formatPause(until) : "");
  setVisible("breaks", !paused);
  const isSiteActive = siteSection.renderSettings(settings);
  setVisible("site", page && isSiteActive && !paused);
  setText("site-name", page?.name ?? "");
  setText("site-state", PAGE_STATUS_MESSAGES[page?.status ?? ""] ?? "");
  getElement("here").checked = !settings?.paused_sites?.includes(page?.site ?? "");
  setVisible("save-fixture", page?.status === "unreadable" || page?.hasStaleRules);
  getElement("history-card").checked = settings?.history_card !== false;
  // Shown after the permission offer, which would otherwise shift the button under the pointer.
  offerPermissions(connected && consented, settings).then(() =>
    setVisible("dashboard", status.connected),
  );
}

async function refreshStatus() {
  renderStatus(await sendToBackground({ kind: "status" }));
  const description = await sendToActiveTab({ kind: "describe" });
  // The site's switch and buttons appear together, so that neither moves the other.
  await siteSection.loadUrl();
  page = description;
  renderStatus(status);
}

/** @param {Partial<Protocol.Settings>} changes */
const changeSettings = async (changes) =>
  renderStatus(await sendToBackground({ kind: "pause", changes }));

getElement("everywhere").onchange = () =>
  changeSettings({
    paused_until: getElement("everywhere").checked ? 0 : INDEFINITE_PAUSE_TIMESTAMP,
  });

getElement("history-card").onchange = () =>
  changeSettings({ history_card: getElement("history-card").checked });

getElement("here").onchange = () => {
  if (!page) return;
  const sites = new Set(status.settings?.paused_sites);
  sites[getElement("here").checked ? "delete" : "add"](page.site);
  changeSettings({ paused_sites: [...sites] });
};

for (const button of getElement("breaks").querySelectorAll("button")) {
  button.onclick = () => {
    getElement("everywhere").focus();
    changeSettings({
      paused_until: Math.round(Date.now() / 1000) + 60 * Number(button.dataset.minutes),
    });
  };
}

getElement("dashboard").onclick = async () => {
  const url = await requestFromDaemon({ type: "dashboard_link" });
  if (!url) return setText("problem", "The dashboard did not open. Try `berrypick status`.");
  await chrome.tabs.create({ url });
  window.close();
};

getElement("retry").onclick = async () => {
  pairingError = null;
  renderStatus(await sendToBackground({ kind: "pair" }));
};
getElement("pair").onsubmit = async (event) => {
  event.preventDefault();
  const newStatus = await sendToBackground({ kind: "pair", code: getElement("code").value });
  pairingError = newStatus.problem;
  renderStatus(newStatus);
};
getElement("save-fixture").onclick = () => sendToActiveTab({ kind: "save-fixture" });

chrome.runtime.onMessage.addListener((message) => {
  if (message.kind === "status-changed") refreshStatus();
});
renderStatus(status);
getElement("by-code").toggleAttribute("open", !status.settings);
refreshStatus();
