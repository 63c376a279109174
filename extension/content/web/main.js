// The entry point on search engines.

import { background } from "../background-client.js";
import { NavigationController } from "../navigation/controller.js";
import { runWhenActivated } from "../navigation/prerendering.js";
import { createSearchProbe } from "../navigation/search-probe.js";
import { runOnSearchSite } from "../navigation/site-lookup.js";
import { SearchEngineAdapter } from "./adapter.js";
import { registerFolding } from "./blocks/folding.js";
import { saveScrubbedCopy } from "./scrubbed-copy.js";

runOnSearchSite((site) => {
  runWhenActivated(() => {
    const [timing] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    const adapter = new SearchEngineAdapter(site);
    const controller = new NavigationController(adapter, createSearchProbe(adapter.site));
    adapter.requestScan = () => controller.requestScan();
    const isHistoryTraversal = timing?.type === "back_forward";
    registerFolding(controller, () => adapter.site, isHistoryTraversal);
    controller.start(isHistoryTraversal);
  });
  background.addListener((message) => {
    if (message.kind === "save-fixture") saveScrubbedCopy();
  });
});
