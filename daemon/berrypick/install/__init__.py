"""Installs the extension in browsers, and registers the native messaging host."""
