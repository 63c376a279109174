// Requests to YouTube.

interface BackgroundMessages {
  /** Performs the next fetch that the daemon has scheduled. Returns whether there was one. */
  "fetch-videos": { kind: "fetch-videos"; page: string };
}
