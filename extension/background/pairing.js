// Obtains the daemon's port and token from the native host, or with a pairing code.

import { createPersistedValue } from "./persisted-state.js";

/** @typedef {{port: number, token: string}} DaemonEndpoint */

const FETCH_TIMEOUT_MS = 2000;
const NO_HOST_MESSAGE =
  "The Berrypick program was not found. Run `berrypick setup`. " +
  "In a Snap or Flatpak browser, run `berrypick pair` and type its code here.";
const NOT_RUNNING_MESSAGE = "Berrypick is not running. Run `berrypick start`.";

export const endpoint = createPersistedValue(
  "local",
  "address",
  /** @type {DaemonEndpoint | null} */ (null),
);

/** @param {DaemonEndpoint} newEndpoint */
function saveEndpoint({ port, token }) {
  if (endpoint.value?.port === port && endpoint.value.token === token) return;
  endpoint.value = { port, token };
  endpoint.save();
}

/**
 * Returns whether the process at `endpoint` proves that it knows the token. Called before opening a
 * socket: another program may own the port, and Firefox delays sockets to a port that refused
 * earlier ones.
 */
export async function verifyDaemon() {
  if (!endpoint.value) return false;
  const { port, token } = endpoint.value;
  const challenge = crypto.randomUUID();
  const encodeUtf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  try {
    const [response, key] = await Promise.all([
      fetch(`http://127.0.0.1:${port}/ping?challenge=${challenge}`, {
        cache: "no-store",
        signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
      }),
      crypto.subtle.importKey("raw", encodeUtf8(token), algorithm, false, ["sign"]),
    ]);
    const signature = await crypto.subtle.sign("HMAC", key, encodeUtf8(`${port}:${challenge}`));
    const hexBytes = Array.from(new Uint8Array(signature), (byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    return (await response.json()).proof === hexBytes.join("");
  } catch {
    return false;
  }
}

/**
 * Asks the native host to start the daemon and send its endpoint. Returns an error message or null.
 * @param {boolean} needed The user is searching, which overrides `berrypick stop`.
 * @returns {Promise<string | null>}
 */
export async function callNativeHost(needed) {
  try {
    const first = !endpoint.value;
    const reply = await chrome.runtime.sendNativeMessage("berrypick", { needed, first });
    if (reply.problem) return reply.problem;
    saveEndpoint(reply);
    return null;
  } catch {
    return endpoint.value ? NOT_RUNNING_MESSAGE : NO_HOST_MESSAGE;
  }
}

/**
 * Exchanges `code` (the port, then eight letters) for a token. Returns an error message or null.
 * @param {string} code
 */
export async function pairByCode(code) {
  const normalized = code.normalize("NFKC").replace(/[^\da-z]/gi, "");
  const [, port, secret] = /^(\d{1,5})([A-Z]{8})$/.exec(normalized.toUpperCase()) ?? [];
  if (!secret) return "A code looks like 41234-BCDF-GHJK. Run `berrypick pair` to get one.";
  try {
    const response = await fetch(`http://127.0.0.1:${port}/pair`, {
      method: "POST",
      body: secret,
      signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
    });
    if (!response.ok) return await response.text();
    saveEndpoint({ port: Number(port), token: (await response.json()).token });
    return null;
  } catch {
    return "Berrypick does not answer to that code. Check its digits, or run `berrypick pair` again.";
  }
}
