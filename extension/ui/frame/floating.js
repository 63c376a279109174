// Applies the host page's theme to a floating frame, and reports the frame's content size.

import { main, sendAction } from "./session.js";

/** @param {Pick<FrameState, "theme" | "room" | "menu">} state */
export function applyTheme({ theme, room, menu }) {
  const { style } = document.documentElement;
  style.colorScheme = theme.dark ? "dark" : "light";
  style.setProperty("--background", theme.background);
  style.setProperty("--accent", theme.accent);
  style.setProperty("--font", theme.font);
  style.setProperty("--width", `${Math.min(menu ? 280 : 360, room.width - 32)}px`);
  style.setProperty("--height", `${Math.min(640, room.height - 120)}px`);
}

let reportedSize = "";

export function reportSize() {
  const { width, height } = main.getBoundingClientRect();
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  if (!height || JSON.stringify(size) === reportedSize) return;
  reportedSize = JSON.stringify(size);
  sendAction({ do: "resize", ...size });
}

new ResizeObserver(reportSize).observe(main);
