// One result's menu: the reason for its move, the keep toggle, and the preference of its host
// or its channel.

import { getDisplayHost } from "../../common/history-format.js";
import { createElement } from "../dom.js";
import { sendAction, session, updatePanelOptimistically } from "./session.js";
import { createButton, createButtonGroup } from "./widgets.js";

const PREFERENCE_LEVELS = /** @type {const} */ ([
  ["pin", "Pin"],
  ["raise", "Raise"],
  ["lower", "Lower"],
  ["hide", "Hide"],
]);

/** @param {Row} row */
export function formatExplanation({ shift, reason, opened, folded }) {
  const distance = `${Math.abs(shift)} ${Math.abs(shift) === 1 ? "place" : "places"}`;
  const movement = shift && `${shift > 0 ? "Up" : "Down"} ${distance}`;
  return [
    folded ? "Hidden." : movement && (reason ? `${movement}.` : `${movement}, as others moved.`),
    (shift || folded) && reason,
    opened && "You have opened this before.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {string} label
 * @param {number} rank
 * @param {Protocol.SitePreferred["level"] | undefined} currentLevel
 * @param {(level: Protocol.SitePreferred["level"]) => void} setLevel
 */
function renderLevelButtons(label, rank, currentLevel, setLevel) {
  const buttons = PREFERENCE_LEVELS.map(([name, text]) => {
    const isSelected = currentLevel === name;
    return createButton(`${name}-${rank}`, text, () => setLevel(isSelected ? "normal" : name), {
      ariaPressed: String(isSelected),
    });
  });
  return [createElement("h3", { className: "line" }, label), createButtonGroup(label, ...buttons)];
}

/** @param {Row} row */
function renderSiteLevels({ rank, url }) {
  const { preferences = {} } = session.panel ?? {};
  const host = getDisplayHost(url);
  return renderLevelButtons(`Results from ${host}`, rank, preferences[host], (level) => {
    sendAction({ do: "advise", event: { type: "preference", host, level } });
    updatePanelOptimistically({ preferences: { ...preferences, [host]: level } });
  });
}

/** @param {number} rank @param {Protocol.Video} video */
function renderChannelLevels(rank, { channel, channel_id, channel_handle }) {
  if (session.panel && !session.panel.levels) return [];
  if (!channel) return [createElement("small", {}, "YouTube names no channel on this card.")];
  const { levels = {} } = session.panel ?? {};
  return renderLevelButtons(`Videos from ${channel}`, rank, levels[rank], (level) => {
    sendAction({
      do: "advise",
      event: { type: "channel_preference", channel, channel_id, channel_handle, level },
    });
    updatePanelOptimistically({ levels: { ...levels, [rank]: level } });
  });
}

/** @param {Row} row @param {import("../dom.js").Child[]} heading */
export function renderResultMenu(row, ...heading) {
  const { rank, url, title, video } = row;
  const { kept = [] } = session.panel ?? {};
  const isKept = kept.some((link) => link.url === url);
  const toggleKept = () => {
    sendAction({ do: "record", event: { type: "keep", url, title, kept: !isKept } });
    updatePanelOptimistically({
      kept: isKept ? kept.filter((link) => link.url !== url) : [...kept, { url, title }],
    });
  };
  return createElement(
    "div",
    { className: "menu" },
    ...heading,
    createButtonGroup(
      "This result",
      createButton(`keep-${rank}`, "Keep for this task", toggleKept, {
        ariaPressed: String(isKept),
      }),
    ),
    ...(video ? renderChannelLevels(rank, video) : renderSiteLevels(row)),
  );
}
