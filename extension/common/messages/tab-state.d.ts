// Per-tab state, kept in the background's memory, where the site cannot read it.

interface BackgroundMessages {
  /** Saves `value` under `key` for the sender's tab. */
  remember: { kind: "remember"; key: string; value: unknown };
  /** Returns the value saved under `key`, or null. */
  recall: { kind: "recall"; key: string };
}
