// The features of a YouTube page view.

import { COMMON_FEATURES } from "../features/index.js";
import { RecommendationShelf } from "./recommendation-shelf.js";

/** @param {Surface} surface @returns {ViewFeatureFactory[]} */
export function getYouTubeFeatures(surface) {
  return [...COMMON_FEATURES, (view) => new RecommendationShelf(view, surface)];
}
