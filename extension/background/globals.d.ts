/** The daemon's constants, from the generated script. */
declare var PROTOCOL: {
  version: number;
  maxMessageBytes: number;
  maxBatchEvents: number;
  maxHops: number;
};
