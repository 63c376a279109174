// Messages between a tab (content script, frame or popup) and the background. Each file in this
// directory adds one topic's messages to the two interfaces below, by declaration merging.
// Tabs use `runtime.sendMessage`, which, unlike a port, survives the back/forward cache.

/** Messages that a tab sends to the background, by `kind`. */
interface BackgroundMessages {}

/** Messages that a tab's content script and frames receive through `tabs.sendMessage`. */
interface TabMessages {}

type ToBackground = BackgroundMessages[keyof BackgroundMessages];
type ToTab = TabMessages[keyof TabMessages];
