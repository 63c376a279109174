// "Use Berrypick on this site": enables or disables the active tab's site, if it has no rules.

import "../../generated.js";
import {
  createSiteRules,
  getHostPattern,
  getSiteId,
  isSiteEnabled,
} from "../../common/enabled-sites.js";
import { mayRecord } from "../../common/scrub.js";
import { findSite, parseSearchUrl } from "../../common/search-urls.js";
import { createElement, getElement, setText, setVisible } from "../dom.js";
import { sendToBackground } from "../messaging.js";
import { listQueryCandidates, readTextFields } from "./query-candidates.js";

// The limits of `SearchEndpoint` in daemon/berrypick/protocol/sites.py.
const ORIGIN_PATTERN = /^https?:\/\/[a-z0-9_.-]{1,180}(:\d+)?$/;
const MAX_PATH_LENGTH = 2000;
const FIREFOX_CLOSE_DELAY_MS = 300;

/** Returns the URL of `tabId` if its site can be enabled, else null. @param {number} tabId */
async function getEligibleUrl(tabId) {
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
  const url = URL.parse(frame?.url ?? "");
  if (!url || !ORIGIN_PATTERN.test(url.origin) || url.pathname.length > MAX_PATH_LENGTH)
    return null;
  const isDashboard = url.hostname === "127.0.0.1" && url.pathname.startsWith("/dashboard/");
  // Rules can cover only a part of their host, and the rest of it is not another site.
  const hasRules =
    findSite(SITES, url) ||
    url.hostname === "www.youtube.com" ||
    [...SITES.map(({ id }) => id), "youtube"].includes(getSiteId(url.origin)) ||
    SITES.some(({ matches }) => matches.some((pattern) => pattern.split("/")[2] === url.hostname));
  return isDashboard || hasRules ? null : url;
}

export class SiteSection {
  /** @type {URL | null} */
  #url = null;
  #tab;

  /** @param {chrome.tabs.Tab | undefined} tab */
  constructor(tab) {
    this.#tab = { id: tab?.id ?? chrome.tabs.TAB_ID_NONE, title: tab?.title ?? "" };
    getElement("enable-site").onclick = () => this.#showForm();
    getElement("cancel-site").onclick = () => this.#hideForm();
  }

  async loadUrl() {
    this.#url = await getEligibleUrl(this.#tab.id);
  }

  /**
   * Returns false if the tab's site could be enabled, but is not.
   * @param {Protocol.Settings | null} settings
   */
  renderSettings(settings) {
    const url = this.#url;
    setVisible("any-site", url && settings?.consented);
    if (!url) return true;
    const site = getSiteId(url.origin);
    const isEnabled = isSiteEnabled(settings, site);
    const rules = createSiteRules(settings, url);
    const isExcluded = !mayRecord(
      { consented: true, excluded_hosts: settings?.excluded_hosts },
      { url: url.origin },
    );
    setText("site-notice", isExcluded ? `${site} is excluded in your settings.` : "");
    setText(
      "enable-site",
      isEnabled ? "Read this page as a search too" : "Use Berrypick on this site",
    );
    setVisible(
      "enable-site",
      !isExcluded && !(rules && parseSearchUrl(rules, url)) && (!isEnabled || url.search),
    );
    setVisible("disable-site", isEnabled);
    getElement("disable-site").onclick = () => {
      getElement("dashboard").focus();
      sendToBackground({ kind: "disable-site", site });
    };
    return isEnabled;
  }

  async #showForm() {
    const url = /** @type {URL} */ (this.#url);
    const { id: tabId, title } = this.#tab;
    // `activeTab` allows this, except on pages that the browser protects.
    const [injection] = await chrome.scripting
      .executeScript({ target: { tabId }, func: readTextFields, injectImmediately: true })
      .catch(() => []);
    const candidates = listQueryCandidates(url, injection?.result ?? [], title);
    const options = candidates.map(({ parameter, query }, index) =>
      createElement(
        "label",
        { title: query },
        createElement("input", { type: "radio", name: "query", checked: index === 0 }),
        createElement("span", { dir: "auto" }, query),
        createElement("code", { className: "quiet" }, parameter),
      ),
    );
    getElement("query-options").replaceChildren(...options);
    setText("site-title", `Use Berrypick on ${getSiteId(url.origin)}`);
    for (const id of ["query-choice", "confirm-site"]) setVisible(id, candidates.length);
    setVisible("no-query", !candidates.length);
    setVisible("site-form", true);
    const inputs = [...getElement("query-options").querySelectorAll("input")];
    (inputs[0] ?? getElement("cancel-site")).focus();
    getElement("site-form").onsubmit = (event) => {
      event.preventDefault();
      const { parameter, isPosted } = candidates[inputs.findIndex(({ checked }) => checked)];
      this.#requestSite({ origin: url.origin, path: url.pathname, parameter, is_posted: isPosted });
    };
  }

  #hideForm() {
    setVisible("site-form", false);
    getElement("enable-site").focus();
  }

  /** @param {Protocol.SearchEndpoint} endpoint */
  async #requestSite(endpoint) {
    // Not awaited: Firefox accepts a permission request only during the user's input event.
    sendToBackground({ kind: "enable-site", endpoint, tabId: this.#tab.id });
    const answer = chrome.permissions.request({ origins: [getHostPattern(endpoint.origin)] });
    // Firefox can draw its prompt behind the popup.
    const isFirefox = location.protocol === "moz-extension:";
    const timer = isFirefox ? setTimeout(() => window.close(), FIREFOX_CLOSE_DELAY_MS) : 0;
    const isGranted = await answer.catch(() => false);
    clearTimeout(timer);
    this.#hideForm();
    if (isGranted) getElement("dashboard").focus();
    else setText("site-notice", "The browser did not allow it, so nothing is recorded here.");
  }
}
