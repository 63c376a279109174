// Fetches the YouTube URLs that the daemon schedules. The daemon parses them and limits the rate.

import { registerTabHandler } from "../message-registry.js";
import { sendRequest } from "../pending-requests.js";

const ORIGIN = "https://www.youtube.com";
const FETCH_TIMEOUT_MS = 15_000;
// Escaped as JSON, a body of this size still fits in one message.
const MAX_BODY_BYTES = 3_000_000;

/**
 * @param {string} url
 * @returns {Promise<Pick<Protocol.Fetched, "outcome" | "body">>}
 */
async function fetchBody(url) {
  try {
    // A redirect is not followed: it leads to another host, such as the consent page's.
    const response = await fetch(url, {
      credentials: "omit",
      redirect: "manual",
      referrerPolicy: "no-referrer",
      cache: "no-store",
      signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
    });
    if (response.type === "opaqueredirect") return { outcome: "redirected" };
    if (!response.ok) return { outcome: "refused" };
    return { outcome: "ok", body: await (await response.blob()).slice(0, MAX_BODY_BYTES).text() };
  } catch {
    return { outcome: "unreachable" };
  }
}

/**
 * Makes one fetch for `page`. The tab requests each one, so fetching stops when it closes.
 * @param {string} page
 * @returns {Promise<boolean>} Whether a fetch was scheduled.
 */
async function fetchVideos(page) {
  const url = await sendRequest({ type: "plan_fetch", page });
  if (typeof url !== "string" || URL.parse(url)?.origin !== ORIGIN) return false;
  await sendRequest({ type: "fetched", url, ...(await fetchBody(url)) });
  return true;
}

registerTabHandler("fetch-videos", ({ page }) => fetchVideos(page));
