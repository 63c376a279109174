// Builds the state that the control and the result menu render.

import { background } from "../../background-client.js";
import { readPageTheme } from "../../frames/theme.js";
import { findChangedRanks, getOriginalLayout } from "../../ranking/ranking-state.js";

/** @param {PageView} view @returns {FrameState} */
export function buildFrameState({ id, rankingState, list, status, options, offersInPage }) {
  const original = getOriginalLayout(rankingState.drawn);
  /** @param {number | null | undefined} rank */
  const isAboveFold = (rank) =>
    list.getCards([rank ?? 0]).some((card) => {
      const { top, height } = card.getBoundingClientRect();
      return height > 0 && top + scrollY < innerHeight - Math.min(height, 60);
    });
  const waiting = findChangedRanks(rankingState.advised, rankingState.drawn).length > 0;
  const changed = findChangedRanks(original, rankingState.drawn).length > 0;
  return {
    page: id,
    theme: readPageTheme(),
    room: { width: document.documentElement.clientWidth, height: innerHeight },
    scrolled: scrollY > innerHeight / 3,
    unreadable: status === "unreadable",
    connected: background.status?.connected ?? false,
    intent: rankingState.intent ?? "unsure",
    siteIntent: rankingState.siteIntent,
    corrected: rankingState.corrected,
    changed,
    waiting: waiting && options.reorder !== "offer",
    undone: rankingState.undone,
    revealed: rankingState.revealed,
    revision: rankingState.revision,
    onVideoSite: options.page.site === "youtube",
    rows: rankingState.drawn.order.flatMap((rank, index) => {
      const { url, title = "", video } = list.results.get(rank) ?? {};
      const shift = original.order.indexOf(rank) - index;
      const [opened, folded] = [
        rankingState.opened.includes(rank),
        rankingState.drawn.hidden.includes(rank),
      ];
      return url
        ? [
            {
              rank,
              url,
              title,
              shift,
              reason: rankingState.reasons[rank] ?? "",
              opened,
              folded,
              video,
            },
          ]
        : [];
    }),
    offers: rankingState.offers
      .filter(({ rank, cross_site }) => cross_site || (!offersInPage && !isAboveFold(rank)))
      .map((offer) => {
        const entry = list.entries.get(offer.rank ?? 0);
        return { ...offer, href: entry?.result.host_only ? entry.link.href : offer.url };
      }),
    searchUrl: options.searchUrl,
  };
}
