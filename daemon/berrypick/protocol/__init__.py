"""The types of all websocket messages and logged events."""

VERSION = 1
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_BATCH_EVENTS = 1000
