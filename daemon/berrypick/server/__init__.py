"""The daemon: one event loop and one loopback port, for the websocket and the dashboard.

To extend it, add a module to `routes` (HTTP), `requests` (`ask` messages) or `background`.
"""
