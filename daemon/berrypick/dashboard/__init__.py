"""The dashboard: server-rendered pages with no scripts and no external assets."""
