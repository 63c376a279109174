// The features of every page view. A site's adapter adds its own. See ViewFeature for the hooks.

import { CornerControl } from "./control/control.js";
import { HistoryCardFeature } from "./history-card/history-card.js";
import { trackResultClicks } from "./result-clicks.js";
import { StudyPrompt } from "./study-prompt.js";

/** @type {ViewFeatureFactory[]} */
export const COMMON_FEATURES = [
  (view) => new CornerControl(view),
  (view) => new HistoryCardFeature(view),
  (view) => new StudyPrompt(view),
  trackResultClicks,
];
